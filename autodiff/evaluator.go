package autodiff

import (
	"slices"

	"lacheck/ball"
	"lacheck/expr"
	"lacheck/expr/graph"
)

// Evaluator computes a field, its Jacobian and products with it on numbers of type T.
// It owns its working memory, which it allocates on first use: make one per goroutine,
// and keep it.
type Evaluator[T comparable] struct {
	field               *Field
	arithmetic          graph.Arithmetic[T]
	value               *graph.Machine[T]
	jacobian            *jacobianMachine[T]
	product, transposed productMachine[T]
}

// Float returns a float64 evaluator. After their first call, only Block and Differentiable allocate.
func (f *Field) Float() *Evaluator[float64] {
	return &Evaluator[float64]{field: f, arithmetic: graph.Floats()}
}

// Ball returns an evaluator whose results enclose the true ones for every point
// of the box x. It rounds x outward, or lifts it, to precision p.
func (f *Field) Ball(p ball.Prec) *Evaluator[ball.Real] {
	return &Evaluator[ball.Real]{field: f, arithmetic: graph.Balls(p)}
}

// PartialBall is Ball in float64 for a box that may hold a pole or leave the
// domain. Eval encloses v over the part of the box where the game is defined.
func (f *Field) PartialBall() *Evaluator[ball.Real] {
	return &Evaluator[ball.Real]{field: f, arithmetic: graph.PartialBalls()}
}

// Know makes e take some constants as they are. It must be set before e is first used.
func (e *Evaluator[T]) Know(c graph.Constants[T]) { e.arithmetic = graph.Knowing(e.arithmetic, c) }

// Poll makes e call poll often while it works. poll may panic to abandon the work,
// which leaves e usable. It must be set before e is first used.
func (e *Evaluator[T]) Poll(poll func()) { e.arithmetic = graph.Polled(e.arithmetic, poll) }

// Reserve makes e call reserve, which may panic in the same way, before it allocates much. It must be set after Poll.
func (e *Evaluator[T]) Reserve(reserve func(graph.Footprint)) {
	e.arithmetic = graph.Reserving(e.arithmetic, reserve)
}

// DomainOf returns a new Domain with the precision, the poll and the reserve of e.
func DomainOf(e *Evaluator[ball.Real]) *Domain { return e.field.domain(e.arithmetic) }

// Eval sets dst to v(x).
func (e *Evaluator[T]) Eval(dst, x []T) {
	if e.value == nil {
		e.value = graph.NewMachine(e.arithmetic, e.field.parts, e.field.program.Dim(), 0)
	}
	e.value.Run(graph.Point, x)
	e.value.Read(dst, len(e.field.parts))
}

// Jacobian sets dst, of n² numbers by row, to ∇v(x).
func (e *Evaluator[T]) Jacobian(dst, x []T) {
	if e.jacobian == nil {
		e.jacobian = newJacobianMachine(e.arithmetic, e.field.jacobian(), len(x))
	}
	e.jacobian.fill(dst, x)
}

// Product sets dst to ∇v(x) u. What depends on x alone is kept until x changes.
func (e *Evaluator[T]) Product(dst, x, u []T) {
	e.product.apply(e.arithmetic, e.field.product, dst, x, u)
}

// TransposedProduct sets dst to ∇v(x)ᵀ u, with the same caching as Product.
func (e *Evaluator[T]) TransposedProduct(dst, x, u []T) {
	e.transposed.apply(e.arithmetic, e.field.transposed, dst, x, u)
}

// Differentiable reports whether ∇v(x) is defined, at the cost of one product with it.
func (e *Evaluator[T]) Differentiable(x []T) bool {
	image := make([]T, len(x))
	e.Product(image, x, slices.Repeat([]T{e.arithmetic.One()}, len(x)))
	return !slices.ContainsFunc(image, func(y T) bool { return !e.arithmetic.Defined(y) })
}

// Block returns, by row, the derivative at x of the part of v that belongs to
// the variables rows with respect to the variables cols. Nothing outside the
// block is computed. The result may be one of the game's own constants, as A is
// for x'*A*y, so it must not be modified.
func (e *Evaluator[T]) Block(rows, cols expr.Span, x []T) []T {
	j := e.field.newJacobian(rows, cols)
	if n := j.constant(); n != nil {
		return graph.NewMachine(e.arithmetic, []*graph.Node{n}, 0, 0).Value(0)
	}
	dst := make([]T, j.rows*j.cols)
	newJacobianMachine(e.arithmetic, j, len(x)).fill(dst, x)
	return dst
}
