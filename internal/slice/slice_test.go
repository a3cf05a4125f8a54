package slice

import (
	"math"
	"slices"
	"strconv"
	"testing"
)

func TestMapAndCount(t *testing.T) {
	if got := Map(Count(9, 3), strconv.Itoa); !slices.Equal(got, []string{"9", "10", "11"}) {
		t.Errorf("got %q", got)
	}
	if Map(nil, strconv.Itoa) == nil {
		t.Error("an empty result is nil, which JSON writes as null")
	}
}

func TestFiniteAndMaxAbs(t *testing.T) {
	for _, x := range []float64{-3, math.MaxFloat64, math.Inf(-1), math.NaN()} {
		xs := []float64{1, x, 2}
		if got := Finite(xs); got == (math.IsInf(x, 0) || math.IsNaN(x)) {
			t.Errorf("Finite(%v) = %v", xs, got)
		}
		if got := MaxAbs(xs); got != math.Abs(x) && !(math.IsNaN(got) && math.IsNaN(x)) {
			t.Errorf("MaxAbs(%v) = %v", xs, got)
		}
	}
}
