package diagnose

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestMedianIsThatOfTheSortedValues(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 2000 {
		values := make([]float64, 1+random.IntN(60))
		for i := range values {
			values[i] = float64(random.IntN(2 + trial%100)) // with many ties, or few
		}
		before, sorted := slices.Clone(values), slices.Sorted(slices.Values(values))
		if got, want := median(values), (sorted[len(sorted)/2]+sorted[(len(sorted)-1)/2])/2; got != want || !slices.Equal(values, before) {
			t.Fatalf("median(%v) = %v, want %v; it left %v", before, got, want, values)
		}
	}
}
