package dense

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/mat"

	"lacheck/internal/kernel"
)

const (
	gramOrder    = 64   // from this order on, A'A is worth trying
	gramAccuracy = 1e-9 // the relative error accepted from it

	iterationError = 100 * epsilon // relative, of LAPACK's bidiagonal and tridiagonal iterations
)

// Singular returns the singular values of a, descending, with an error estimate for each.
// An estimate is at most about 1e-9 of its value, or a small multiple of the rounding error of
// the largest value. It keeps a.
func Singular(a *mat.Dense) (values, errs []float64, err error) {
	m := kernel.Of(a.RawMatrix())
	e, err := excess(m)
	if err != nil || m.Rows == 0 {
		return nil, nil, err
	}
	if e != 0 {
		m = m.Clone()
		rescale(m.Data, -e)
	}
	if m.Rows < m.Cols {
		m = m.T()
	}
	space := make([]float64, m.Cols*m.Cols)
	if values, errs = throughGram(m, space); values == nil {
		space = slices.Grow(space[:0], m.Rows*m.Cols)
		tall := kernel.Shape(space, m.Rows, m.Cols)
		kernel.Copy(tall, m)
		if values, err = bidiagonalValues(tall); err != nil {
			return nil, nil, err
		}
		errs = slices.Repeat([]float64{roundoff(m) * values[0]}, len(values))
	}
	kernel.AddScaled(errs, iterationError, values)
	rescale(errs, e)
	if e < 0 { // scaling back may round to a subnormal number
		for i := range errs {
			errs[i] += math.SmallestNonzeroFloat64
		}
	}
	return values, errs, restore(values, e)
}

// roundoff estimates the backward error, relative to its norm, of reducing the tall matrix a.
// It grows linearly because the rounding errors of equal entries do not cancel.
func roundoff(a matrix) float64 { return epsilon * (8 + float64(a.Rows)) }

// bidiagonalValues returns the singular values of a tall row-major a, which it overwrites.
func bidiagonalValues(a matrix) ([]float64, error) {
	values, work := make([]float64, a.Cols), []float64{0}
	svd := func(length int) bool {
		return lapack64.Dgesvd(lapack.SVDNone, lapack.SVDNone, a.Rows, a.Cols, a.Data, a.RowStep, values, nil, 1, nil, 1, work, length)
	}
	svd(-1)
	work = make([]float64, int(work[0]))
	if !svd(len(work)) || slices.ContainsFunc(values, math.IsNaN) {
		return nil, errNoConvergence
	}
	return values, nil
}
