package game

import (
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"
)

// panel is how many columns are factored between two polls. LAPACK's own drivers cannot be stopped.
const panel = 128

// part is the block of a that starts at (i, j).
func part(a blas64.General, i, j, rows, cols int) blas64.General {
	return blas64.General{Rows: rows, Cols: cols, Stride: a.Stride, Data: a.Data[i*a.Stride+j:]}
}

// factorLU is lapack64.Getrf for a square a, but stops at a zero pivot.
func (g *Game) factorLU(a blas64.General, pivots []int) bool {
	for k, n := 0, a.Rows; k < n; k += panel {
		g.poll()
		end := min(k+panel, n)
		width, rest := end-k, n-end
		if !lapack64.Getrf(part(a, k, k, n-k, width), pivots[k:end]) {
			return false
		}
		for i := k; i < end; i++ {
			pivots[i] += k
			u, w := a.Data[i*a.Stride:][:n], a.Data[pivots[i]*a.Stride:][:n]
			blas64.Swap(vector(u[:k]), vector(w[:k]))
			blas64.Swap(vector(u[end:]), vector(w[end:]))
		}
		if rest > 0 {
			lower := blas64.Triangular{N: width, Stride: a.Stride, Data: a.Data[k*a.Stride+k:], Uplo: blas.Lower, Diag: blas.Unit}
			right := part(a, k, end, width, rest)
			blas64.Trsm(blas.Left, blas.NoTrans, 1, lower, right)
			blas64.Gemm(blas.NoTrans, blas.NoTrans, -1, part(a, end, k, rest, width), right, 1, part(a, end, end, rest, rest))
		}
	}
	return true
}

// factorCholesky is lapack64.Potrf for the upper triangle of a positive definite a.
func (g *Game) factorCholesky(a blas64.Symmetric) blas64.Triangular {
	diagonal := func(k, size int) blas64.Symmetric {
		return blas64.Symmetric{N: size, Stride: a.Stride, Uplo: blas.Upper, Data: a.Data[k*a.Stride+k:]}
	}
	for k := 0; k < a.N; k += panel {
		g.poll()
		upper, _ := lapack64.Potrf(diagonal(k, min(panel, a.N-k)))
		if end := k + panel; end < a.N {
			right := part(blas64.General{Stride: a.Stride, Data: a.Data}, k, end, panel, a.N-end)
			blas64.Trsm(blas.Left, blas.Trans, 1, upper, right)
			blas64.Syrk(blas.Trans, -1, right, 1, diagonal(end, a.N-end))
		}
	}
	return blas64.Triangular{N: a.N, Stride: a.Stride, Data: a.Data, Uplo: blas.Upper, Diag: blas.NonUnit}
}
