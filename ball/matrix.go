package ball

import (
	"fmt"
	"slices"

	"lacheck/internal/memory"
	"lacheck/internal/slice"

	"gonum.org/v1/gonum/mat"
)

// Matrix is a matrix of intervals, stored row by row. Only Set modifies one.
// Operands of the wrong shape are a programming error, and cause a panic.
type Matrix struct {
	Rows, Cols int
	Data       []Real
}

// NewMatrix returns the r × c matrix of exact zeros.
func NewMatrix(r, c int) Matrix { return Matrix{r, c, memory.Zeros[Real](r * c)} }

// Identity returns the n × n identity.
func Identity(n int) Matrix {
	a := NewMatrix(n, n)
	for i := range n {
		a.Set(i, i, one)
	}
	return a
}

// FromDense returns the Plain matrix whose entries are exactly those of d.
func FromDense(d *mat.Dense) Matrix {
	a := NewMatrix(d.Dims())
	for i := range a.Rows {
		for j, x := range d.RawRowView(i) {
			a.Set(i, j, Float(x))
		}
	}
	return a
}

// At returns the entry in row i and column j.
func (a Matrix) At(i, j int) Real { return a.row(i)[j] }

// Set replaces the entry in row i and column j.
func (a Matrix) Set(i, j int, x Real) { a.row(i)[j] = x }

func (a Matrix) row(i int) []Real { return a.Data[i*a.Cols : (i+1)*a.Cols] }

// T returns the transpose.
func (a Matrix) T() Matrix {
	t := NewMatrix(a.Cols, a.Rows)
	for i := range a.Rows {
		for j, x := range a.row(i) {
			t.Data[j*a.Rows+i] = x
		}
	}
	return t
}

// Slice returns a copy of rows i0 to i1 − 1 and columns j0 to j1 − 1.
func (a Matrix) Slice(i0, i1, j0, j1 int) Matrix {
	s := NewMatrix(i1-i0, j1-j0)
	for i := range s.Rows {
		copy(s.row(i), slices.Clip(a.row(i0 + i))[j0:j1])
	}
	return s
}

// Pick returns a copy of the given rows and columns, in their order.
func (a Matrix) Pick(rows, cols []int) Matrix {
	s := NewMatrix(len(rows), len(cols))
	for i, row := range rows {
		for j, col := range cols {
			s.Set(i, j, a.At(row, col))
		}
	}
	return s
}

func mustFit(fit bool, operation string, a, b Matrix) {
	if !fit {
		panic(fmt.Sprintf("ball: cannot %s matrices of shapes %d×%d and %d×%d", operation, a.Rows, a.Cols, b.Rows, b.Cols))
	}
}

// Map returns the matrix of f(x) for the entries x of a.
func (a Matrix) Map(f func(Real) Real) Matrix {
	c := NewMatrix(a.Rows, a.Cols)
	for i, x := range a.Data {
		c.Data[i] = f(x)
	}
	return c
}

func (a Matrix) zip(b Matrix, f func(x, y Real) Real) Matrix {
	mustFit(a.Rows == b.Rows && a.Cols == b.Cols, "add", a, b)
	c := NewMatrix(a.Rows, a.Cols)
	for i, x := range a.Data {
		c.Data[i] = f(x, b.Data[i])
	}
	return c
}

func all(xs []Real, holds func(Real) bool) bool {
	for _, x := range xs {
		if !holds(x) {
			return false
		}
	}
	return true
}

// Add returns a + b.
func (a Matrix) Add(b Matrix) Matrix { return a.zip(b, Real.Add) }

// Sub returns a − b.
func (a Matrix) Sub(b Matrix) Matrix { return a.zip(b, Real.Sub) }

// Scale returns s·a.
func (a Matrix) Scale(s Real) Matrix { return a.Map(s.Mul) }

// Mid returns the midpoints, rounded.
func (a Matrix) Mid() *mat.Dense {
	if len(a.Data) == 0 {
		return new(mat.Dense)
	}
	return mat.NewDense(a.Rows, a.Cols, slice.Map(a.Data, Real.Float64))
}

// WithPrec returns a copy with every entry at precision p.
func (a Matrix) WithPrec(p Prec) Matrix { return a.Map(func(x Real) Real { return x.At(p) }) }

// Prec returns the largest precision of an entry.
func (a Matrix) Prec() Prec {
	p := Plain
	for _, x := range a.Data {
		p = max(p, x.Prec())
	}
	return p
}

// IsExact reports whether every entry is exact.
func (a Matrix) IsExact() bool { return all(a.Data, Real.IsExact) }

// Finite reports whether every entry is defined and bounded.
func (a Matrix) Finite() bool { return all(a.Data, Real.Finite) }
