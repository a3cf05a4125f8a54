package noise

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"lacheck/internal/kernel"
	"lacheck/internal/slice"
)

type dense = matrix[float64]

func identity(n int) dense {
	a := newMatrix[float64](n, n)
	view(a).SetIdentity()
	return a
}

func norm(a dense) float64 { return math.Sqrt(kernel.Dot(a.data, a.data)) }

func trace(a dense, n int) (total float64) {
	for i := range n {
		total += a.at(i, i)
	}
	return total
}

// congruence returns a X aᵀ for a symmetric X.
func (f onFloats) congruence(a, x dense) dense {
	return fold(halve(f.addUpper(newMatrix[float64](a.rows, a.rows), 1, view(f.mul(a, x)), view(a).T())))
}

func combination(weights []float64, terms ...dense) dense {
	c := newMatrix[float64](terms[0].rows, terms[0].cols)
	for i, term := range terms {
		kernel.AddScaled(c.data, weights[i], term.data)
	}
	return c
}

func isPositive(a dense) bool {
	var factor mat.Cholesky
	return slice.Finite(a.data) && factor.Factorize(mat.NewSymDense(a.rows, a.data))
}

// fold sets a = a + aᵀ, and returns it.
func fold(a dense) dense {
	const tile = 8 // rows, whose mirror images share a line of the cache
	for top := 0; top < a.rows; top += tile {
		for j := top; j < a.cols; j++ {
			across := a.row(j)[top:min(top+tile, j+1)]
			for i := range across {
				other := &a.data[(top+i)*a.cols+j]
				across[i] += *other
				*other = across[i]
			}
		}
	}
	return a
}

// halve makes a symmetric matrix, of which a holds the upper triangle, into one that folds to it.
func halve(a dense) dense {
	for i := range a.rows {
		clear(a.row(i)[:i])
		a.row(i)[i] /= 2
	}
	return a
}

// addUpper adds w a b to the upper triangle of y, and leaves the rest undefined.
func (f onFloats) addUpper(y dense, w float64, a, b kernel.Matrix) dense {
	f.left -= productCost(a.Rows, a.Cols/2, a.Rows)
	kernel.MulUpper(view(y), w, a, b, 1)
	return y
}
