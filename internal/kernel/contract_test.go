package kernel

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/blas"
)

func panicOf(call func()) (cause any) {
	defer func() { cause = recover() }()
	call()
	return nil
}

// mostly returns the legal value, or now and then one of the others.
func mostly[T any](r source, legal T, others ...T) T {
	if r.IntN(16) == 0 {
		return pick(r, others...)
	}
	return legal
}

// argument returns data for rows × cols numbers, and its stride. Either may be too short, but the capacity is not.
func (r source) argument(t blas.Transpose, rows, cols int) ([]float64, int) {
	if t != blas.NoTrans {
		rows, cols = cols, rows
	}
	stride := cols + r.IntN(2)
	return r.slice((rows-1)*stride + cols), mostly(r, stride, cols-1, 0, -stride)
}

func (r source) slice(n int) []float64 {
	return r.integers(max(0, n) + 8)[:max(0, mostly(r, n, n-1, 0))]
}

func (r source) vector(n int) ([]float64, int) {
	step := pick(r, 1, 1, 1, 1, 2, -1, -3)
	return r.slice((n-1)*max(step, -step) + 1), mostly(r, step, 0)
}

func TestContractIsGonums(t *testing.T) {
	onEachUnit(t, func(t *testing.T, r source) {
		size := func() int { return mostly(r, 48+r.IntN(8), 0, 1, -1, -50) }
		transpose := func() blas.Transpose { return mostly(r, pick(r, blas.NoTrans, blas.Trans, blas.ConjTrans), 0, 'x') }
		for trial := range 3500 {
			m, n, k, ta, tb := size(), size(), size(), transpose(), transpose()
			alpha, beta := pick(r, 1, -2.0, 0), pick(r, 0, 1, 0.5)
			var out []float64
			var call func(with blas.Float64, out []float64)
			switch routine := trial % 7; routine {
			case 0, 1:
				x, incX := r.vector(n)
				y, incY := r.vector(n)
				out, call = y, func(with blas.Float64, y []float64) { with.Daxpy(n, alpha, x, incX, y, incY) }
				if routine == 1 {
					out, call = []float64{0}, func(with blas.Float64, out []float64) { out[0] = with.Ddot(n, x, incX, y, incY) }
				}
			case 2:
				a, lda := r.argument(blas.NoTrans, m, n)
				rows, cols := m, n
				if ta != blas.NoTrans {
					rows, cols = n, m
				}
				x, incX := r.vector(cols)
				y, incY := r.vector(rows)
				out, call = y, func(with blas.Float64, y []float64) { with.Dgemv(ta, m, n, alpha, a, lda, x, incX, beta, y, incY) }
			case 3:
				a, lda := r.argument(ta, m, k)
				b, ldb := r.argument(tb, k, n)
				c, ldc := r.argument(blas.NoTrans, m, n)
				out, call = c, func(with blas.Float64, c []float64) { with.Dgemm(ta, tb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc) }
			case 4:
				uplo := mostly(r, pick(r, blas.Upper, blas.Lower), blas.All)
				a, lda := r.argument(ta, n, k)
				c, ldc := r.argument(blas.NoTrans, n, n)
				out, call = c, func(with blas.Float64, c []float64) { with.Dsyrk(uplo, ta, n, k, alpha, a, lda, beta, c, ldc) }
			default:
				side, uplo := mostly(r, pick(r, blas.Left, blas.Right), 'x'), mostly(r, pick(r, blas.Upper, blas.Lower), blas.All)
				diag := mostly(r, blas.Unit, 'x')
				if k = n; side == blas.Left {
					k = m
				}
				a, lda := r.argument(blas.NoTrans, k, k)
				for i, x := range a {
					a[i] = math.Trunc(x / 9) // keeps the inverse exact
				}
				b, ldb := r.argument(blas.NoTrans, m, n)
				triangular := pick(r, blas.Float64.Dtrsm, blas.Float64.Dtrmm)
				out, call = b, func(with blas.Float64, b []float64) {
					triangular(with, side, uplo, ta, diag, m, n, alpha, a, lda, b, ldb)
				}
			}
			if len(out) > 0 && (trial%7 < 5 || alpha == 0) {
				out[0] = pick(r, out[0], math.NaN())
			}
			want := slices.Clone(out[:cap(out)])
			wanted, got := panicOf(func() { call(stock, want[:len(out)]) }), panicOf(func() { call(tuned{}, out) })
			same := func(x, y float64) bool { return x == y || math.IsNaN(x) && math.IsNaN(y) }
			if got != wanted || !slices.EqualFunc(out[:cap(out)], want, same) {
				t.Fatalf("trial %d, alpha %v, beta %v: other numbers than gonum's, or panic %v for %v", trial, alpha, beta, got, wanted)
			}
		}
	})
}
