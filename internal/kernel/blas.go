package kernel

import (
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

// tuned is gonum's BLAS with its busiest routines replaced. Tiny calls stay with gonum.
type tuned struct{ gonum.Implementation }

// operand views a BLAS argument that is rows × cols after the transposition t.
func operand(t blas.Transpose, rows, cols int, data []float64, stride int) Matrix {
	if t == blas.NoTrans {
		mustFit(stride >= cols)
		return Matrix{data, rows, cols, stride, 1}
	}
	mustFit(stride >= rows)
	return Matrix{data, rows, cols, 1, stride}
}

func (tuned) Ddot(n int, x []float64, incX int, y []float64, incY int) float64 {
	if n < 48 || incX != 1 || incY != 1 {
		return stock.Ddot(n, x, incX, y, incY)
	}
	return Dot(x[:n], y[:n])
}

func (tuned) Daxpy(n int, alpha float64, x []float64, incX int, y []float64, incY int) {
	if n < 48 || incX != 1 || incY != 1 || alpha == 0 {
		stock.Daxpy(n, alpha, x, incX, y, incY)
		return
	}
	AddScaled(y[:n], alpha, x[:n])
}

func (tuned) Dgemv(t blas.Transpose, m, n int, alpha float64, a []float64, lda int, x []float64, incX int, beta float64, y []float64, incY int) {
	if n < 16 || m*n < 2000 || incX < 1 || incY < 1 {
		stock.Dgemv(t, m, n, alpha, a, lda, x, incX, beta, y, incY)
		return
	}
	if t != blas.NoTrans {
		m, n = n, m
	}
	mulStrided(y, incY, alpha, operand(t, m, n, a, lda), x, incX, beta)
}

func (tuned) Dgemm(ta, tb blas.Transpose, m, n, k int, alpha float64, a []float64, lda int, b []float64, ldb int, beta float64, c []float64, ldc int) {
	if m*n*k < 400 {
		stock.Dgemm(ta, tb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
		return
	}
	Mul(operand(blas.NoTrans, m, n, c, ldc), alpha, operand(ta, m, k, a, lda), operand(tb, k, n, b, ldb), beta)
}
