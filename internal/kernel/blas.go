package kernel

import (
	"math/bits"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/blas/gonum"
)

// Use makes gonum's matrices and LAPACK run on these kernels, in the whole process.
// Call it before starting goroutines that use gonum.
func Use() {
	if lanes > 0 {
		blas64.Use(tuned{})
	}
}

// tuned is gonum's BLAS with its busiest routines replaced. Tiny calls, quick returns and
// illegal arguments stay with gonum, so that its panics are the same.
type tuned struct{ gonum.Implementation }

// operand views a BLAS argument that is rows × cols after the transposition t.
// It reports whether the argument is legal and not empty.
func operand(t blas.Transpose, rows, cols int, data []float64, stride int) (_ Matrix, ok bool) {
	ok = min(rows, cols) > 0
	if t == blas.NoTrans {
		return Matrix{data, rows, cols, stride, 1}, ok && holds(data, rows, cols, stride)
	}
	return Matrix{data, rows, cols, 1, stride}, ok && (t == blas.Trans || t == blas.ConjTrans) && holds(data, cols, rows, stride)
}

// holds reports whether data has room for count runs of a length, stride apart. Nothing overflows.
func holds(data []float64, count, length, stride int) bool {
	high, last := bits.Mul(uint(count-1), uint(stride))
	return length <= min(stride, len(data)) && high == 0 && last <= uint(len(data)-length)
}

func (tuned) Ddot(n int, x []float64, incX int, y []float64, incY int) float64 {
	if n < 48 || incX != 1 || incY != 1 || min(len(x), len(y)) < n {
		return stock.Ddot(n, x, incX, y, incY)
	}
	return Dot(x[:n], y[:n])
}

func (tuned) Daxpy(n int, alpha float64, x []float64, incX int, y []float64, incY int) {
	if n < 48 || incX != 1 || incY != 1 || min(len(x), len(y)) < n || alpha == 0 {
		stock.Daxpy(n, alpha, x, incX, y, incY)
		return
	}
	AddScaled(y[:n], alpha, x[:n])
}

func (tuned) Dgemv(t blas.Transpose, m, n int, alpha float64, a []float64, lda int, x []float64, incX int, beta float64, y []float64, incY int) {
	rows, cols := m, n
	if t != blas.NoTrans {
		rows, cols = n, m
	}
	factor, ok := operand(t, rows, cols, a, lda)
	if n < 16 || m*n < 2000 || alpha == 0 || !ok || !holds(x, cols, 1, incX) || !holds(y, rows, 1, incY) {
		stock.Dgemv(t, m, n, alpha, a, lda, x, incX, beta, y, incY)
		return
	}
	mulStrided(y, incY, alpha, factor, x, incX, beta)
}

func (tuned) Dgemm(ta, tb blas.Transpose, m, n, k int, alpha float64, a []float64, lda int, b []float64, ldb int, beta float64, c []float64, ldc int) {
	left, okA := operand(ta, m, k, a, lda)
	right, okB := operand(tb, k, n, b, ldb)
	product, okC := operand(blas.NoTrans, m, n, c, ldc)
	if m*n*k < 400 || alpha == 0 || !okA || !okB || !okC {
		stock.Dgemm(ta, tb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
		return
	}
	Mul(product, alpha, left, right, beta)
}

// Dsyrk halves the triangle of c into two smaller ones and a rectangle, which goes to Mul.
func (tu tuned) Dsyrk(uplo blas.Uplo, t blas.Transpose, n, k int, alpha float64, a []float64, lda int, beta float64, c []float64, ldc int) {
	factor, okA := operand(t, n, k, a, lda)
	product, okC := operand(blas.NoTrans, n, n, c, ldc)
	if n <= 2*smallTriangle || alpha == 0 || !okA || !okC || uplo != blas.Upper && uplo != blas.Lower {
		stock.Dsyrk(uplo, t, n, k, alpha, a, lda, beta, c, ldc)
		return
	}
	if uplo == blas.Lower {
		product = product.T()
	}
	half := n / 2
	top, bottom := factor.RowRange(0, half), factor.RowRange(half, n)
	tu.Dsyrk(uplo, t, half, k, alpha, a, lda, beta, c, ldc)
	Mul(product.Slice(0, half, half, n), alpha, top, bottom.T(), beta)
	tu.Dsyrk(uplo, t, n-half, k, alpha, bottom.Data, lda, beta, c[half*(ldc+1):], ldc)
}
