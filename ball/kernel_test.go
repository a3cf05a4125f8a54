package ball

import (
	"testing"

	"gonum.org/v1/gonum/blas/blas64"

	"lacheck/internal/kernel"
)

// The other tests multiply with gonum's BLAS, and the program with the tuned kernels.
func TestProductsOnTunedKernels(t *testing.T) {
	defer blas64.Use(blas64.Implementation())
	kernel.Use()
	t.Run("worst cases", TestFloatProductAtItsWorst)
	t.Run("unbounded entries", TestProductsWithUndefinedAndUnboundedEntries)
	t.Run("largest digits", TestFixedProductsAreExactAtTheLargestDigits)
	t.Run("inverses", TestFloatInversesHoldEverySolution)
	t.Run("several tiles", func(t *testing.T) {
		s := newSource(t)
		for range 12 {
			r, n, c := 7+s.IntN(3), 7+s.IntN(20), 9+s.IntN(4)
			a, b := s.matrix(r, n, Plain), s.matrix(n, c, Plain)
			if got := mulFloat(a, b, Plain); !got.holds(s.members(a).mul(s.members(b))) {
				t.Fatalf("%v · %v = %v", a, b, got)
			}
		}
	})
}
