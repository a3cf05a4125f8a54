package dynamics

import (
	"errors"
	"math"

	"lacheck/internal/slice"

	"gonum.org/v1/gonum/floats"
)

// ErrSlowSolve means that the iterative solve of an implicit step ran out of products.
var ErrSlowSolve = errors.New("the implicit step is singular, or too stiff to solve within the limit on products; try a smaller lr")

const (
	maxBasis    = 200
	maxRestarts = 20
)

// gmres solves A x = b by restarted GMRES, for an A of the form I + M. It allocates nothing once it is made.
type gmres struct {
	apply    func(dst, u []float64)
	basis    [][]float64
	columns  [][]float64 // of the Hessenberg matrix, rotated to triangular form
	cos, sin []float64
	y        []float64 // the rotated right-hand side, then the coordinates of the solution
	b        []float64
}

func newGMRES(n int, apply func(dst, u []float64)) *gmres {
	size := min(n, maxBasis)
	g := &gmres{apply: apply, cos: make([]float64, size), sin: make([]float64, size), y: make([]float64, size+1), b: make([]float64, n)}
	for k := range size + 1 {
		g.basis = append(g.basis, make([]float64, n))
		g.columns = append(g.columns, make([]float64, k+1))
	}
	return g
}

// solve replaces b by A⁻¹ b.
func (g *gmres) solve(x []float64) error {
	scale := slice.MaxAbs(x)
	if scale == 0 {
		return nil
	}
	if !(scale <= math.MaxFloat64) {
		return ErrOverflow
	}
	for i := range x {
		g.b[i], x[i] = x[i]/scale, 0
	}
	residual := g.basis[0]
	copy(residual, g.b)
	for range maxRestarts {
		if solved, err := g.cycle(x); solved || err != nil {
			floats.Scale(scale, x)
			return err
		}
		g.apply(residual, x)
		floats.SubTo(residual, g.b, residual)
	}
	return ErrSlowSolve
}

// cycle improves x in the Krylov space of the residual in basis[0].
func (g *gmres) cycle(x []float64) (solved bool, err error) {
	g.y[0] = makeUnit(g.basis[0])
	// The basis is orthogonal only to the rounding of its sums. The residual stalls there, and a restart gains more.
	k, goal := 0, max(solvedBelow, 0x1p-50*float64(len(x))*g.y[0])
	for ; k < len(g.cos) && math.Abs(g.y[k]) > goal; k++ {
		if err := g.extend(k); err != nil {
			return false, err
		}
	}
	for j := k - 1; j >= 0; j-- {
		g.y[j] /= g.columns[j][j]
		for i := range j {
			g.y[i] -= g.y[j] * g.columns[j][i]
		}
		floats.AddScaled(x, g.y[j], g.basis[j])
	}
	return math.Abs(g.y[k]) <= solvedBelow, nil
}

// extend is step k of Arnoldi's process, with the rotation that keeps the small problem triangular.
func (g *gmres) extend(k int) error {
	next, column := g.basis[k+1], g.columns[k]
	g.apply(next, g.basis[k])
	for i := range column {
		column[i] = floats.Dot(next, g.basis[i])
		floats.AddScaled(next, -column[i], g.basis[i])
	}
	below := makeUnit(next)
	for i := range k {
		column[i], column[i+1] = g.cos[i]*column[i]+g.sin[i]*column[i+1], g.cos[i]*column[i+1]-g.sin[i]*column[i]
	}
	pivot := math.Sqrt(column[k]*column[k] + below*below)
	if !(pivot <= math.MaxFloat64) {
		return ErrOverflow
	}
	if pivot <= singularBelow*(1+slice.MaxAbs(column)) {
		return ErrSingular
	}
	g.cos[k], g.sin[k], column[k] = column[k]/pivot, below/pivot, pivot
	g.y[k], g.y[k+1] = g.cos[k]*g.y[k], -g.sin[k]*g.y[k]
	return nil
}

// makeUnit scales u to length 1, unless it is zero, and returns its old length.
func makeUnit(u []float64) float64 {
	length := math.Sqrt(floats.Dot(u, u))
	if length > 0 {
		floats.Scale(1/length, u)
	}
	return length
}
