package expr

import (
	"encoding/binary"
	"hash/fnv"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
)

// Games depend on these bits. This test failing means that they have changed.
func TestNormalsNeverChange(t *testing.T) {
	hash := fnv.New64a()
	if err := binary.Write(hash, binary.LittleEndian, normals(1, 10_001)); err != nil {
		t.Fatal(err)
	}
	if got := hash.Sum64(); got != 0x8558e48a61ffd050 {
		t.Errorf("the hash is %#x", got)
	}
}

func TestNormalsAreStandardAndIndependent(t *testing.T) {
	const n = 200_000
	x, y := normals(1, n), normals(2, n)
	for _, r := range []float64{stat.Correlation(x, y, nil), stat.Correlation(x[1:], x[:n-1], nil)} {
		if math.Abs(r) > 4/math.Sqrt(n) {
			t.Errorf("correlation %v", r)
		}
	}
	slices.Sort(x)
	for i, value := range x { // Kolmogorov's test, at the level 0.001
		if gap := math.Abs(math.Erfc(-value/math.Sqrt2)/2 - float64(i)/n); gap > 1.95/math.Sqrt(n) {
			t.Fatalf("the distribution is off by %v at %v", gap, value)
		}
	}
}
