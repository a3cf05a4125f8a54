package kernel

import (
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"

	"lacheck/internal/memory"
)

// Matrix is a view of a row-major array, or of its transpose. It may be empty.
type Matrix struct {
	Data             []float64
	Rows, Cols       int
	RowStep, ColStep int // element (i, j) is Data[i*RowStep+j*ColStep]; one step is 1
}

// New returns a matrix of zeros.
func New(rows, cols int) Matrix { return Shape(memory.Zeros[float64](rows*cols), rows, cols) }

// Padded is New with rows an odd number of cache lines apart, so that a column spreads over the whole cache.
func Padded(rows, cols int) Matrix { return New(rows, (cols+7)&^7|8).ColRange(0, cols) }

// Shape views the start of data as a row-major matrix.
func Shape(data []float64, rows, cols int) Matrix {
	return Matrix{data[:rows*cols], rows, cols, cols, 1}
}

// Of views one of gonum's matrices.
func Of(g blas64.General) Matrix { return Matrix{g.Data, g.Rows, g.Cols, g.Stride, 1} }

// T returns a view of the transpose.
func (a Matrix) T() Matrix { return Matrix{a.Data, a.Cols, a.Rows, a.ColStep, a.RowStep} }

// Slice returns a view of rows [i0, i1) and columns [j0, j1).
func (a Matrix) Slice(i0, i1, j0, j1 int) Matrix {
	return Matrix{a.Data[min(len(a.Data), i0*a.RowStep+j0*a.ColStep):], i1 - i0, j1 - j0, a.RowStep, a.ColStep}
}

// RowRange returns a view of rows [i0, i1).
func (a Matrix) RowRange(i0, i1 int) Matrix { return a.Slice(i0, i1, 0, a.Cols) }

// ColRange returns a view of columns [j0, j1).
func (a Matrix) ColRange(j0, j1 int) Matrix { return a.Slice(0, a.Rows, j0, j1) }

// Row returns row i of a row-major matrix.
func (a *Matrix) Row(i int) []float64 { return a.Data[i*a.RowStep:][:a.Cols] }

// At returns element (i, j).
func (a *Matrix) At(i, j int) float64 { return a.Data[i*a.RowStep+j*a.ColStep] }

// Set sets element (i, j).
func (a *Matrix) Set(i, j int, x float64) { a.Data[i*a.RowStep+j*a.ColStep] = x }

// SetIdentity overwrites a square row-major matrix with I.
func (a Matrix) SetIdentity() {
	for i := range a.Rows {
		clear(a.Row(i))
		a.Set(i, i, 1)
	}
}

// Clone returns a row-major copy.
func (a Matrix) Clone() Matrix {
	c := New(a.Rows, a.Cols)
	Copy(c, a)
	return c
}

func (a *Matrix) rowMajor() bool { return a.ColStep == 1 }

func (a *Matrix) empty() bool { return a.Rows == 0 || a.Cols == 0 }

// valid reports whether the view lies within its data.
func (a *Matrix) valid() bool {
	return a.empty() || min(a.Rows, a.Cols) > 0 && min(a.RowStep, a.ColStep) == 1 &&
		(a.Rows-1)*a.RowStep+(a.Cols-1)*a.ColStep < len(a.Data)
}

// layout describes the view in the terms of the BLAS.
func (a *Matrix) layout() (t blas.Transpose, stride int) {
	if a.rowMajor() {
		return blas.NoTrans, max(a.RowStep, a.Cols)
	}
	return blas.Trans, max(a.ColStep, a.Rows)
}

// Copy sets dst = src. They must not overlap.
func Copy(dst, src Matrix) {
	mustFit(dst.Rows == src.Rows && dst.Cols == src.Cols && dst.valid() && src.valid())
	if !dst.rowMajor() {
		dst, src = dst.T(), src.T()
	}
	switch {
	case dst.empty():
	case lanes == 0:
		copyElements(dst, src)
	case src.rowMajor():
		copyRows(lanes, src.Rows, src.Cols, &src.Data[0], src.RowStep, &dst.Data[0], dst.RowStep)
	default:
		rows, cols := dst.Rows&^3, dst.Cols&^3
		for j := 0; j < cols; j += 4 {
			transposeRows(rows, &src.Data[j*src.ColStep], src.ColStep, &dst.Data[j], dst.RowStep)
		}
		copyElements(dst.Slice(0, rows, cols, dst.Cols).T(), src.Slice(0, rows, cols, dst.Cols).T())
		copyElements(dst.RowRange(rows, dst.Rows), src.RowRange(rows, dst.Rows))
	}
}

func copyElements(dst, src Matrix) {
	for i := range dst.Rows {
		for j := range dst.Cols {
			dst.Set(i, j, src.At(i, j))
		}
	}
}
