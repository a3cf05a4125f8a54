package ball

import (
	"slices"
	"testing"
)

// The principal minors are 1; 2, 3, 4; 1, 8, 5; and −3.
func TestMinorSums(t *testing.T) {
	a := NewMatrix(3, 3)
	for i, x := range []int{2, 1, 0, 5, 3, 7, 1, 1, 4} {
		a.Data[i] = Int(x)
	}
	for split, want := range [][]int{{1, -9, 14, 3}, {1, -7, 5, -2, 9, 3}} {
		got := MinorSums(3, split, func(set uint) Real { return a.Minor(set, set) })
		if !slices.EqualFunc(got.Data, want, func(x Real, n int) bool { return x.Equal(Int(n)) }) {
			t.Errorf("split %d: got %v, want %v", split, got.Data, want)
		}
	}
}
