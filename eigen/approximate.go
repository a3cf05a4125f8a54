package eigen

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"lacheck/eigen/internal/dense"
)

// Approximate returns the eigenvalues of a, which it may overwrite, with no error estimate.
func Approximate(a *mat.Dense) ([]complex128, error) {
	e, err := dense.Eigen(context.Background(), a, false)
	if err != nil {
		return nil, err
	}
	return e.Values, nil
}

// Vectors estimates the eigenvalues of a, which it keeps, and its right eigenvectors, of length 1. Conjugates are adjacent,
// and for a pair at j and j + 1 the vector of values[j] is column j plus i times column j + 1.
func Vectors(ctx context.Context, a *mat.Dense) (values []complex128, vectors *mat.Dense, err error) {
	return dense.Vectors(ctx, a)
}
