package dense

import (
	"context"

	"gonum.org/v1/gonum/mat"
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
	values, err := tridiagonalize(ctx, s).values(ctx)
	if err != nil {
		return nil, err
	}
	return values, restore(values, e)
}
