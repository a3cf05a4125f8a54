package noise

import (
	"lacheck/ball"
	"lacheck/internal/kernel"
	"lacheck/internal/slice"
)

// A matrix is stored by rows, and not changed once it is made.
type matrix[T any] struct {
	rows, cols int
	data       []T
}

func newMatrix[T any](rows, cols int) matrix[T] { return matrix[T]{rows, cols, make([]T, rows*cols)} }

func (a matrix[T]) row(i int) []T { return a.data[i*a.cols:][:a.cols] }

func (a matrix[T]) at(i, j int) T { return a.data[i*a.cols+j] }

// corner returns a copy of the first rows and columns.
func (a matrix[T]) corner(rows, cols int) matrix[T] {
	c := newMatrix[T](rows, cols)
	for i := range rows {
		copy(c.row(i), a.row(i))
	}
	return c
}

// An arithmetic works on float64 or on balls. The zero value of T is the number 0.
type arithmetic[T any] interface {
	from(ball.Real) T
	add(x, y T) T
	times(x, y T) T
	mul(a, b matrix[T]) matrix[T]
}

func convert[T any](ar arithmetic[T], a ball.Matrix) matrix[T] {
	return matrix[T]{a.Rows, a.Cols, slice.Map(a.Data, ar.from)}
}

func sum[T any](ar arithmetic[T], a, b matrix[T]) matrix[T] {
	c := newMatrix[T](a.rows, a.cols)
	for i := range c.data {
		c.data[i] = ar.add(a.data[i], b.data[i])
	}
	return c
}

func mapMatrix[From, To any](a matrix[From], f func(From) To) matrix[To] {
	return matrix[To]{a.rows, a.cols, slice.Map(a.data, f)}
}

func scaled[T any](ar arithmetic[T], s T, a matrix[T]) matrix[T] {
	return mapMatrix(a, func(x T) T { return ar.times(s, x) })
}

type onFloats struct{ *budget }

func (onFloats) from(x ball.Real) float64   { return x.Float64() }
func (onFloats) add(x, y float64) float64   { return x + y }
func (onFloats) times(x, y float64) float64 { return x * y }

func (f onFloats) mul(a, b matrix[float64]) matrix[float64] {
	f.left -= productCost(a.rows, a.cols, b.cols)
	c := newMatrix[float64](a.rows, b.cols)
	kernel.Mul(view(c), 1, view(a), view(b), 0)
	return c
}

func view(a matrix[float64]) kernel.Matrix { return kernel.Shape(a.data, a.rows, a.cols) }

type onBalls struct {
	*budget
	prec ball.Prec
}

func (b onBalls) from(x ball.Real) ball.Real   { return x.At(b.prec) }
func (onBalls) add(x, y ball.Real) ball.Real   { return x.Add(y) }
func (onBalls) times(x, y ball.Real) ball.Real { return x.Mul(y) }

func (b onBalls) mul(x, y matrix[ball.Real]) matrix[ball.Real] {
	b.left -= ballCost * productCost(x.rows, x.cols, y.cols)
	return matrix[ball.Real]{x.rows, y.cols, enclosure(x).MulContext(b.ctx, enclosure(y)).Data}
}

func enclosure(a matrix[ball.Real]) ball.Matrix {
	return ball.Matrix{Rows: a.rows, Cols: a.cols, Data: a.data}
}
