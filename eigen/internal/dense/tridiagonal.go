package dense

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"lacheck/internal/kernel"
)

// A tridiagonal is Q'AQ, where Q is a product of reflectors: first those that made a band of A,
// then those of each sweep down the band.
type tridiagonal struct {
	diagonal, beside []float64
	reflectors       matrix // those of the band above the diagonal, and the sweeps' below
	width            int    // of the band
}

// tridiagonalize takes over a, which has a symmetric matrix in its upper triangle. It leaves off
// when ctx ends, which values then reports.
func tridiagonalize(ctx context.Context, a matrix) *tridiagonal {
	n, b := a.Rows, toBand(ctx, a)
	t := &tridiagonal{make([]float64, n), make([]float64, max(0, n-1)), a, b.width}
	// One core takes a sweep from the middle to the end, while another brings the next up behind it.
	const leastShared = 8 * bandWidth
	ahead, behind := newBandSweep(b), newBandSweep(b)
	for i := 0; i < n-1 && ctx.Err() == nil; i++ {
		behind.start(i, t.ofSweep(i))
		if reached := ahead.first; len(ahead.v) > 0 {
			kernel.Parallel(2, func(part int) {
				if part == 0 {
					behind.runTo(reached)
				} else {
					ahead.runTo(n)
				}
			})
		}
		if n-i < leastShared {
			behind.runTo(n)
		}
		behind.runTo((i+n)/2 + bandWidth)
		ahead, behind = behind, ahead
	}
	for i := range n {
		if t.diagonal[i] = b.At(i, i); i < n-1 {
			t.beside[i] = b.At(i, i+1)
		}
	}
	return t
}

// ofSweep returns the reflectors of sweep i, which act on consecutive pieces of a vector from element i+1.
func (t *tridiagonal) ofSweep(i int) []float64 {
	length := len(t.diagonal) - 1 - i
	return t.reflectors.Row(length)[:length]
}

// values returns the eigenvalues, ascending.
func (t *tridiagonal) values(ctx context.Context) ([]float64, error) {
	return symmetricValues(ctx, t.diagonal, t.beside)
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

// transform multiplies each row of x by Q, or by Q' if transposed.
func (t *tridiagonal) transform(ctx context.Context, x matrix, transposed bool) {
	n := x.Cols
	ofBand, parts := max(0, n-t.width), kernel.Parts(x.Rows, 1)
	factors := ofBand + n - 1
	kernel.Parallel(parts, func(part int) {
		lo, hi := kernel.Span(x.Rows, 1, part, parts)
		for k := 0; k < factors && ctx.Err() == nil; k++ {
			j := factors - 1 - k
			if transposed {
				j = k
			}
			for r := lo; r < hi; r++ {
				if j < ofBand {
					reflectStored(x.Row(r)[j+t.width:], t.reflectors.Row(j)[j+t.width:])
					continue
				}
				stored, tail := t.ofSweep(j-ofBand), x.Row(r)[j-ofBand+1:]
				for i := 0; i < len(tail); i += t.width {
					end := min(len(tail), i+t.width)
					reflectStored(tail[i:end], stored[i:end])
				}
			}
		}
	})
}
