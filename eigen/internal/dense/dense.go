// Package dense computes eigenvalues, eigenvectors and singular values of dense real
// matrices in float64. Results are backward stable estimates, not enclosures.
package dense

import (
	"errors"

	"gonum.org/v1/gonum/lapack/gonum"
	"gonum.org/v1/gonum/mat"

	"lacheck/internal/kernel"
)

const epsilon = 0x1p-52

var (
	errNotFinite     = errors.New("the matrix has a NaN or infinite entry")
	errNotSquare     = errors.New("the matrix is not square")
	errOverflow      = errors.New("the spectrum of the matrix overflows float64")
	errNoConvergence = errors.New("the eigenvalue iteration did not converge")
)

var lapack64 gonum.Implementation

type matrix = kernel.Matrix

func square(a *mat.Dense) (matrix, error) {
	m := kernel.Of(a.RawMatrix())
	if m.Rows != m.Cols {
		return m, errNotSquare
	}
	return m, nil
}
