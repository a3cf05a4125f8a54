package game

import (
	"cmp"
	"math"
	"slices"

	"lacheck/internal/kernel"
	"lacheck/internal/slice"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"
)

// singularCondition is the reciprocal condition number below which a float64 matrix counts as singular.
const singularCondition = 1e-13

// A solver estimates the least-squares solution of a x = b of least norm, for a fixed a.
type solver func(b []float64) []float64

// newSolver factors a, which it keeps unchanged.
func (g *Game) newSolver(a *mat.Dense) solver {
	copied := func() *mat.Dense { return mat.DenseCopyOf(a) }
	return g.solverInPlace(copied(), copied)
}

// solverInPlace overwrites a, and asks for it again if it proves singular. Rows are
// equilibrated first: that changes no solution of a consistent system.
func (g *Game) solverInPlace(a *mat.Dense, again func() *mat.Dense) solver {
	rows, cols := a.Dims()
	weights := rowWeights(a)
	var solve solver
	if rows == cols {
		if solve = g.luSolver(g.scaleRows(a, weights)); solve == nil {
			a = again()
		}
	}
	switch {
	case solve != nil:
	case rows > 2*cols: // a a' would be much larger than a
		op := g.denseOperator(g.scaleRows(a, weights))
		solve = func(b []float64) []float64 { return op.leastSquares(b, 0) }
	default:
		solve = g.gramSolver(g.scaleRows(a, weights))
	}
	return func(b []float64) []float64 {
		return solve(floats.MulTo(make([]float64, rows), b, weights))
	}
}

// rowWeights are the powers of two that bring each row's largest entry near 1.
func rowWeights(a *mat.Dense) []float64 {
	weights := make([]float64, a.RawMatrix().Rows)
	for i := range weights {
		_, exponent := math.Frexp(slice.MaxAbs(a.RawRowView(i)))
		weights[i] = math.Ldexp(1, -max(exponent, -1000))
	}
	return weights
}

func (g *Game) scaleRows(a *mat.Dense, weights []float64) blas64.General {
	g.poll()
	for i, w := range weights {
		floats.Scale(w, a.RawRowView(i))
	}
	return a.RawMatrix()
}

func vector(x []float64) blas64.Vector { return blas64.Vector{N: len(x), Inc: 1, Data: x} }

// luSolver overwrites a. It is nil when a is singular.
func (g *Game) luSolver(a blas64.General) solver {
	n := a.Rows
	pivots, work := make([]int, 2*n), make([]float64, 4*n)
	norm := lapack64.Lange(lapack.MaxRowSum, a, work)
	if !g.factorLU(a, pivots[:n]) {
		return nil
	}
	// The estimate costs as much as the factors, so only a small pivot calls for it.
	if smallestPivot(a) < 1e-6 && lapack64.Gecon(lapack.MaxRowSum, a, norm, work, pivots[n:]) < singularCondition {
		return nil
	}
	return func(b []float64) []float64 {
		for i, p := range pivots[:n] {
			b[i], b[p] = b[p], b[i]
		}
		lu := kernel.Of(a) // gonum's Trsv has no vector instructions
		for i := range b {
			b[i] -= kernel.Dot(lu.Row(i)[:i], b[:i])
		}
		for i := n - 1; i >= 0; i-- {
			b[i] = (b[i] - kernel.Dot(lu.Row(i)[i+1:], b[i+1:])) / lu.At(i, i)
		}
		return b
	}
}

func smallestPivot(lu blas64.General) float64 {
	smallest := math.Inf(1)
	for i := range lu.Rows {
		smallest = min(smallest, math.Abs(lu.Data[i*lu.Stride+i]))
	}
	return smallest
}

// gramSolver repeats x += a'(a a' + μI)⁻¹(b − a x). Every step lies in a's row
// space, so x has least norm, and the repetition removes the bias of μ.
func (g *Game) gramSolver(a blas64.General) solver {
	n := a.Rows
	gram := blas64.Symmetric{N: n, Stride: n, Uplo: blas.Upper, Data: make([]float64, n*n)}
	for j := 0; j < a.Cols; j += panel {
		g.poll()
		blas64.Syrk(blas.NoTrans, 1, part(a, 0, j, n, min(panel, a.Cols-j)), 1, gram)
	}
	shift := singularCondition * max(1, lapack64.Lansy(lapack.MaxRowSum, gram, make([]float64, n)))
	for i := range n {
		gram.Data[i*n+i] += shift
	}
	factor := g.factorCholesky(gram) // the shift exceeds the rounding errors; callers check residuals
	return func(b []float64) []float64 {
		x, r := make([]float64, a.Cols), slices.Clone(b)
		for previous := math.Inf(1); slice.MaxAbs(r) < 0.9*previous; {
			g.poll()
			previous = slice.MaxAbs(r)
			blas64.Trsv(blas.Trans, factor, vector(r))
			blas64.Trsv(blas.NoTrans, factor, vector(r))
			blas64.Gemv(blas.Trans, 1, a, vector(r), 1, vector(x))
			copy(r, b)
			blas64.Gemv(blas.NoTrans, -1, a, vector(x), 1, vector(r))
		}
		return x
	}
}

// An operator is a matrix known by its products.
type operator struct {
	cols             int
	apply, transpose func(dst, u []float64)
	stepsLeft        *int // if set, an allowance that several solves share
}

func (g *Game) denseOperator(a blas64.General) operator {
	product := func(t blas.Transpose) func(dst, u []float64) {
		return func(dst, u []float64) {
			g.poll()
			blas64.Gemv(t, 1, a, vector(u), 0, vector(dst))
		}
	}
	return operator{cols: a.Cols, apply: product(blas.NoTrans), transpose: product(blas.Trans)}
}

// maxKrylovSteps caps the products spent on one linear system.
const maxKrylovSteps = 5000

// leastSquares minimizes |a x − b|² + shift·|x|² by conjugate gradients on the
// normal equations. Starting from 0 gives the solution of least norm.
func (a operator) leastSquares(b []float64, shift float64) []float64 {
	const tolerance = 1e-26
	x, gradient := make([]float64, a.cols), make([]float64, a.cols)
	r, image := slices.Clone(b), make([]float64, len(b))
	a.transpose(gradient, r)
	direction := slices.Clone(gradient)
	norm := floats.Dot(gradient, gradient)
	target, gain := tolerance*norm, 0.0 // gain estimates |a|²
	left := cmp.Or(a.stepsLeft, new(maxKrylovSteps))
	for step := 0; norm > target && step < min(20*a.cols, maxKrylovSteps) && *left > 0; step++ {
		*left--
		a.apply(image, direction)
		length := norm / (floats.Dot(image, image) + shift*floats.Dot(direction, direction))
		floats.AddScaled(x, length, direction)
		floats.AddScaled(r, -length, image)
		a.transpose(gradient, r)
		floats.AddScaled(gradient, -shift, x)
		previous := norm
		norm = floats.Dot(gradient, gradient)
		floats.AddScaledTo(direction, gradient, norm/previous, direction)
		// Once r is orthogonal to a's range but for rounding, further steps diverge.
		if gain = max(gain, 1/length); norm <= tolerance*gain*floats.Dot(r, r) {
			break
		}
	}
	return x
}
