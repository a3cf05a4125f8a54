package dense

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"lacheck/internal/kernel"
)

const (
	gramOrder    = 64   // from this order on, A'A is worth trying
	gramAccuracy = 1e-9 // the relative error accepted from it

	iterationError = 100 * epsilon // relative, of the bidiagonal and tridiagonal iterations
)

// Singular returns the singular values of a, descending, with an error estimate for each.
// An estimate is at most about 1e-9 of its value, or a small multiple of the rounding error of
// the largest value. It keeps a.
func Singular(ctx context.Context, a *mat.Dense) (values, errs []float64, err error) {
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
	if values, errs = throughGram(ctx, m, space); values == nil {
		space = slices.Grow(space[:0], m.Rows*m.Cols)
		tall := kernel.Shape(space, m.Rows, m.Cols)
		kernel.Copy(tall, m)
		if values, err = bidiagonalValues(ctx, tall); err != nil {
			return nil, nil, err
		}
		errs = slices.Repeat([]float64{roundoff(m) * values[0]}, len(values))
	}
	kernel.AddScaled(errs, iterationError, values)
	rescale(errs, e)
	if e < 0 { // scaling back may round to a subnormal number
		floats.AddConst(math.SmallestNonzeroFloat64, errs)
	}
	return values, errs, restore(values, e)
}

// roundoff estimates the backward error, relative to its norm, of reducing the tall matrix a.
// It grows linearly because the rounding errors of equal entries do not cancel.
func roundoff(a matrix) float64 { return epsilon * (8 + float64(a.Rows)) }

// bidiagonalValues returns the singular values of a tall row-major a, which it overwrites.
func bidiagonalValues(ctx context.Context, a matrix) ([]float64, error) {
	const width = 16
	m, n := a.Rows, a.Cols
	values, beside, tauQ, tauP := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
	x, y := kernel.New(m, width), kernel.New(n, width)
	for k := 0; k < n; k += width {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		rest, w := a.Slice(k, m, k, n), min(width, n-k)
		lapack64.Dlabrd(m-k, n-k, w, rest.Data, a.RowStep, values[k:], beside[k:], tauQ, tauP, x.Data, width, y.Data, width)
		trailing := rest.Slice(w, m-k, w, n-k)
		kernel.Mul(trailing, -1, rest.Slice(w, m-k, 0, w), y.Slice(w, n-k, 0, w).T(), 1)
		kernel.Mul(trailing, -1, x.Slice(w, m-k, 0, w), rest.Slice(0, w, w, n-k), 1)
	}
	if !lapack64.Dbdsqr(blas.Upper, n, 0, 0, 0, values, beside, nil, 1, nil, 1, nil, 1, make([]float64, 4*n)) || slices.ContainsFunc(values, math.IsNaN) {
		return nil, errNoConvergence
	}
	return values, nil
}
