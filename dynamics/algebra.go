package dynamics

import (
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/lapack64"

	"lacheck/ball"
	"lacheck/internal/kernel"
	"lacheck/internal/slice"
)

// singularBelow is the relative distance to a singular matrix at which a float64 solve gives up.
const singularBelow = 1e-14

type floatAlgebra struct{}

func (floatAlgebra) add(x, y float64) float64 { return x + y }

func (floatAlgebra) combine(dst []float64, a float64, u []float64, b float64, w []float64) {
	for i := range dst {
		dst[i] = a*u[i] + b*w[i]
	}
}

// multiply spends a matrix product only on the span of u's dense rows. The rows of a player who has not
// moved are zero, and those that come straight from the state have one entry.
func (floatAlgebra) multiply(dst, h, u []float64, n int) {
	rows, columns := len(h)/n, len(u)/n
	row := func(k int) []float64 { return u[k*columns : (k+1)*columns] }
	if clear(dst); floats.Count(func(x float64) bool { return x != 0 }, h) <= 4*n { // a look at each row of u would cost as much
		for k, x := range h {
			if x != 0 {
				kernel.AddScaled(dst[k/n*columns:][:columns], x, row(k%n))
			}
		}
		return
	}
	addSparse := func(k int) bool {
		j, sparse := onlyEntry(row(k))
		if sparse && row(k)[j] != 0 {
			for i := range rows {
				dst[i*columns+j] += h[i*n+k] * row(k)[j]
			}
		}
		return sparse
	}
	lo, hi := 0, n
	for lo < hi && addSparse(lo) {
		lo++
	}
	for lo < hi && addSparse(hi-1) {
		hi--
	}
	if lo < hi {
		left := blas64.General{Rows: rows, Cols: hi - lo, Stride: n, Data: h[lo:]}
		blas64.Gemm(blas.NoTrans, blas.NoTrans, 1, left, general(u[lo*columns:hi*columns], hi-lo), 1, general(dst, rows))
	}
}

// onlyEntry reports whether row is zero everywhere but at index.
func onlyEntry(row []float64) (index int, ok bool) {
	for j, x := range row {
		if x != 0 && j != index {
			if row[index] != 0 {
				return 0, false
			}
			index = j
		}
	}
	return index, true
}

func (floatAlgebra) solve(a, b []float64, n int) bool {
	lu, pivots, work := general(a, n), make([]int, n), make([]float64, 4*n)
	// a is I plus a matrix, so it has been rounded at the size of 1 even if it came out small.
	norm := 1 + lapack64.Lange(lapack.MaxRowSum, lu, work)
	if !slice.Finite(a) || !lapack64.Getrf(lu, pivots) || !(lapack64.Gecon(lapack.MaxRowSum, lu, norm, work, make([]int, n)) > singularBelow) {
		return false
	}
	lapack64.Getrs(blas.NoTrans, lu, general(b, n), pivots)
	return true
}

func general(data []float64, rows int) blas64.General {
	return blas64.General{Rows: rows, Cols: len(data) / rows, Stride: len(data) / rows, Data: data}
}

// A number is an enclosure or a rational function.
type number[T any] interface {
	Add(T) T
	Sub(T) T
	Mul(T) T
	Div(T) T
	Defined() bool
	HasZero() bool
}

// closedForms solves up to closedFormSize. On balls it is quick, keeps exact zeros, and is tight entry by
// entry, not only in norm.
type closedForms[T number[T]] struct{}

const closedFormSize = 2

func (closedForms[T]) add(x, y T) T { return x.Add(y) }

func (closedForms[T]) combine(dst []T, a T, u []T, b T, w []T) {
	for i := range dst {
		dst[i] = a.Mul(u[i]).Add(b.Mul(w[i]))
	}
}

func (closedForms[T]) multiply(dst, h, u []T, n int) {
	columns := len(u) / n
	for i := range dst {
		row, j := h[i/columns*n:], i%columns
		dst[i] = row[0].Mul(u[j])
		for k := 1; k < n; k++ {
			dst[i] = dst[i].Add(row[k].Mul(u[k*columns+j]))
		}
	}
}

func (closedForms[T]) solve(a, b []T, n int) bool {
	det := a[0]
	if n == closedFormSize {
		top, bottom := b[:len(b)/2], b[len(b)/2:]
		for j := range top {
			top[j], bottom[j] = cross(a[3], top[j], a[1], bottom[j]), cross(a[0], bottom[j], a[2], top[j])
		}
		det = cross(a[0], a[3], a[1], a[2])
	}
	for i := range b {
		b[i] = b[i].Div(det)
	}
	return det.Defined() && !det.HasZero()
}

// cross is a b − c d.
func cross[T number[T]](a, b, c, d T) T { return a.Mul(b).Sub(c.Mul(d)) }

// ballAlgebra serves the sizes above closedFormSize.
type ballAlgebra struct{ closedForms[ball.Real] }

func (ballAlgebra) multiply(dst, h, u []ball.Real, n int) {
	copy(dst, ballMatrix(h, len(h)/n).Mul(ballMatrix(u, n)).Data)
}

func (ballAlgebra) solve(a, b []ball.Real, n int) bool {
	x, regular := ball.Solve(ballMatrix(a, n), ballMatrix(b, n))
	copy(b, x.Data)
	return regular
}

func ballMatrix(data []ball.Real, rows int) ball.Matrix {
	return ball.Matrix{Rows: rows, Cols: len(data) / rows, Data: data}
}
