package eigen

import (
	"context"
	"sync"

	"gonum.org/v1/gonum/mat"

	"lacheck/eigen/internal/dense"
)

// Approximate returns the eigenvalues of a, which it may overwrite, with no error estimate.
func Approximate(a *mat.Dense) ([]complex128, error) {
	return dense.Values(context.Background(), a)
}

// ApproximateWithCare returns the Values of [EstimateContext], which suit a graded or block-triangular matrix too.
func ApproximateWithCare(ctx context.Context, a *mat.Dense) ([]complex128, error) {
	e, err := estimate(ctx, a, false)
	if err != nil {
		return nil, err
	}
	return e.values, nil
}

// Vectors estimates the eigenvalues of a, which it keeps, and its right eigenvectors, of length 1. Conjugates are adjacent,
// and for a pair at j and j + 1 the vector of values[j] is column j plus i times column j + 1.
func Vectors(ctx context.Context, a *mat.Dense) (values []complex128, vectors *mat.Dense, err error) {
	return dense.Vectors(ctx, a)
}

// Modes are the eigenvalues and the eigenvectors of a matrix, as [Vectors] gives them, with the inverse of those.
type Modes struct {
	Values           []complex128
	Vectors, Inverse *mat.Dense
}

// A Modal is a matrix with its modes, which are found once and only if asked for. Neither may be changed.
type Modal struct {
	*mat.Dense
	// Modes returns nil if no basis of eigenvectors is found. It is safe for concurrent use.
	Modes func() *Modes
}

// NewModal takes over a.
func NewModal(ctx context.Context, a *mat.Dense) *Modal {
	return &Modal{a, sync.OnceValue(func() *Modes {
		var inverse mat.Dense
		values, vectors, err := Vectors(ctx, a)
		if err != nil || inverse.Inverse(vectors) != nil {
			return nil
		}
		return &Modes{values, vectors, &inverse}
	})}
}
