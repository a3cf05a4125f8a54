package dense

import (
	"context"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"lacheck/internal/kernel"
)

// Symmetric returns the eigenvalues, ascending, of the symmetric matrix in the upper
// triangle of a. It may overwrite a.
func Symmetric(ctx context.Context, a *mat.Dense) ([]float64, error) {
	s, err := square(a)
	if err != nil {
		return nil, err
	}
	e, err := normalize(s)
	if err != nil {
		return nil, err
	}
	if s.Rows > bandWidth {
		reflectAtRandom(s)
	}
	values, err := tridiagonalize(ctx, s).values(ctx)
	if err != nil {
		return nil, err
	}
	return values, restore(values, e)
}

// reflectAtRandom applies a reflection to both sides of the symmetric matrix in the upper triangle of a.
// It leaves no equal entries, whose rounding errors in the long sums of toBand would add up, and not cancel.
func reflectAtRandom(a matrix) {
	space, x := newBandSpace(1, a.Rows), kernel.New(1, a.Rows)
	FillRandom(x.Data, rand.New(rand.NewPCG(1, 1)))
	v, t := space.factor(x, kernel.New(1, 1))
	space.update(a, v, t)
}
