package dense

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"lacheck/internal/kernel"
)

const tridiagonalPanel = 16

// A tridiagonal is Q'AQ, where Q is the product of the reflectors I - tau[j] v v'
// and v is row j of reflectors, right of the diagonal.
type tridiagonal struct {
	diagonal, beside, tau []float64
	reflectors            matrix
}

// tridiagonalize takes over the upper triangle of a. It leaves off when ctx ends, which values then reports.
func tridiagonalize(ctx context.Context, a matrix) *tridiagonal {
	n := a.Rows
	t := &tridiagonal{make([]float64, n), make([]float64, n), make([]float64, n), a}
	width := min(tridiagonalPanel, n)
	vw, wv, weights := padded(2*width, n), padded(2*width, n), make([]float64, 2*width)
	for k := 0; k < n && ctx.Err() == nil; k += width {
		end := min(n, k+width)
		for j := k; j < end; j++ {
			t.eliminate(j, vw.RowRange(0, 2*(j-k+1)), weights[:2*(j-k)])
		}
		for r := range vw.Rows {
			copy(wv.Row(r)[end:], vw.Row(r ^ 1)[end:])
		}
		kernel.MulUpper(a.Slice(end, n, end, n), -1, vw.ColRange(end, n).T(), wv.ColRange(end, n), 1)
	}
	return t
}

// eliminate reduces row j. The matrix still lacks the updates -v w' - w v' of the pairs
// of rows of vw, whose last pair it fills in.
func (t *tridiagonal) eliminate(j int, vw matrix, weights []float64) {
	n, earlier := vw.Cols, len(weights)
	for r := range weights {
		weights[r] = vw.At(r^1, j)
	}
	row := t.reflectors.Row(j)[j:]
	kernel.MulVec(row, -1, vw.Slice(0, earlier, j, n).T(), weights, 1)
	if t.diagonal[j] = row[0]; j == n-1 {
		return
	}
	t.beside[j], t.tau[j] = reflector(row[1:])
	v, w, pending, tau := vw.Row(earlier)[j+1:], vw.Row(earlier + 1)[j+1:], vw.Slice(0, earlier, j+1, n), t.tau[j]
	copy(v, row[1:])
	kernel.Order(j%2 == 1).MulSymmetric(w, t.reflectors.Slice(j+1, n, j+1, n), v)
	kernel.MulVec(weights, 1, pending, v, 0)
	for r := 0; r < earlier; r += 2 {
		weights[r], weights[r+1] = weights[r+1], weights[r]
	}
	kernel.MulVec(w, -tau, pending.T(), weights, tau)
	kernel.AddScaled(w, -tau/2*kernel.Dot(w, v), v)
}

// values returns the eigenvalues, ascending.
func (t *tridiagonal) values(ctx context.Context) ([]float64, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	values := slices.Clone(t.diagonal)
	if !lapack64.Dsterf(len(values), values, slices.Clone(t.beside)) {
		return nil, errNoConvergence
	}
	return values, nil
}

// vectors returns orthonormal eigenvectors for the given eigenvalues, as rows, by inverse
// iteration from an offset below each. It also returns their largest residual, which may be NaN.
func (t *tridiagonal) vectors(ctx context.Context, values []float64, offset float64) (vt matrix, residual float64) {
	n := len(t.diagonal)
	vt = kernel.New(len(values), n)
	random, bands, weights := rand.New(rand.NewPCG(1, 1)), kernel.New(3, n), make([]float64, len(values))
	lower, diagonal, upper := bands.Row(0), bands.Row(1), bands.Row(2)
	for i, value := range values {
		v, earlier := vt.Row(i), vt.RowRange(0, i)
		FillRandom(v, random)
		for range 3 {
			copy(lower, t.beside)
			copy(upper, t.beside)
			copy(diagonal, t.diagonal)
			floats.AddConst(offset-value, diagonal)
			if ctx.Err() != nil || !lapack64.Dgtsv(n, 1, lower, diagonal, upper, v, 1) {
				return vt, math.NaN()
			}
			for range 2 {
				kernel.MulVec(weights[:i], 1, earlier, v, 0)
				kernel.MulVec(v, -1, earlier.T(), weights[:i], 1)
			}
			floats.Scale(1/norm(v), v)
		}
		t.mulShifted(diagonal, v, value)
		residual = max(residual, norm(diagonal))
	}
	return vt, residual
}

// mulShifted sets y = (T - shift I) x.
func (t *tridiagonal) mulShifted(y, x []float64, shift float64) {
	for j := range x {
		y[j] = (t.diagonal[j] - shift) * x[j]
		if j > 0 {
			y[j] += t.beside[j-1] * x[j-1]
			y[j-1] += t.beside[j-1] * x[j]
		}
	}
}

// backTransform multiplies each row of x by Q.
func (t *tridiagonal) backTransform(ctx context.Context, x matrix) {
	parts := kernel.Parts(x.Rows, 3)
	kernel.Parallel(parts, func(part int) {
		rows := x.RowRange(kernel.Span(x.Rows, 1, part, parts))
		for j := x.Cols - 2; j >= 0 && ctx.Err() == nil; j-- {
			t.reflect(j, rows)
		}
	})
}

// reflect applies reflector j to each row of x.
func (t *tridiagonal) reflect(j int, x matrix) {
	v := t.reflectors.Row(j)[j+1:]
	for i := range x.Rows {
		tail := x.Row(i)[j+1:]
		kernel.AddScaled(tail, -t.tau[j]*kernel.Dot(tail, v), v)
	}
}
