package game

import (
	"slices"

	"lacheck/expr"
	"lacheck/expr/graph"
	"lacheck/internal/slice"
)

// maxTerms caps the symbolic work: the terms of a form, and the factors of a term.
const maxTerms = 128

// A form is the part of highest degree, 1 or 2, of a polynomial node. It has no terms for a constant.
type form struct {
	degree int
	terms  []term
}

// A term is L u, or the elementwise product of L u and R w, summed if its node is a scalar.
type term []image

// An image is a variable, flattened, times a product of constants.
type image struct {
	product
	variable int
}

// apply multiplies the first image of every term by p from the left.
func (f form) apply(p product) form {
	return form{f.degree, slice.Map(f.terms, func(t term) term {
		return append(term{{p.times(t[0].product), t[0].variable}}, t[1:]...)
	})}
}

func (f form) plus(e form) form {
	switch {
	case f.degree > e.degree:
		return f
	case f.degree < e.degree:
		return e
	}
	return form{f.degree, slices.Concat(f.terms, e.terms)}
}

func (f form) times(e form) form {
	out := form{degree: f.degree + e.degree}
	for _, s := range f.terms {
		for _, t := range e.terms {
			out.terms = append(out.terms, slices.Concat(s, t))
		}
	}
	return out
}

func (f form) manageable() bool {
	return f.degree <= 2 && len(f.terms) <= maxTerms &&
		!slices.ContainsFunc(f.terms, func(t term) bool { return len(t[0].factors)+len(t[0].scalars) > maxTerms })
}

// forms holds the form of each node that depends on a variable.
type forms map[*graph.Node]form

// leadingForm returns the form of root, if every operation under it is one that forms can follow.
func leadingForm(p *expr.Program, root *graph.Node) (form, bool) {
	if len(p.Variables) > maxTerms {
		return form{}, false
	}
	known := forms{}
	for i, v := range p.Variables {
		known[v.Node] = form{1, []term{{{identity(), i}}}}
	}
	for _, n := range graph.Order(root) {
		if n.Stage == graph.Constant || n.Op == graph.Input {
			continue
		}
		f, ok := known.of(n)
		if !ok || !f.manageable() {
			return form{}, false
		}
		known[n] = f
	}
	return known[root], true
}

func (known forms) of(n *graph.Node) (form, bool) {
	if n.Op.Elementwise() {
		return known.elementwise(n)
	}
	arg := known[n.Args[0]]
	switch n.Op {
	case graph.Reshape:
		return arg, true
	case graph.Gather:
		return arg.apply(productOf(factor{view: n.View})), arg.degree == 1
	case graph.Scatter:
		if arg.degree == 2 {
			return arg, n.Size() == 1
		}
		return arg.apply(productOf(factor{view: n.View, transposed: true})), true
	case graph.MatMul:
		if vector := known[n.Args[1]]; arg.degree == 0 && vector.degree == 1 && n.Cols == 1 {
			matrix := constantProduct(n.Args[0], false)
			if n.TransA {
				matrix = matrix.transpose()
			}
			return vector.apply(matrix), true
		}
	}
	return form{}, false
}

func (known forms) elementwise(n *graph.Node) (form, bool) {
	first, last := n.Args[0], n.Last()
	a, okA := known.broadcast(first, n.Shape)
	b, okB := known.broadcast(last, n.Shape)
	switch {
	case !okA || !okB:
		return form{}, false
	case n.Op == graph.Add:
		return a.plus(b), true
	case n.Op == graph.Sub:
		return a.plus(b.apply(identity().scaled(-1))), true
	case n.Op != graph.Mul && n.Op != graph.Sqr:
		return form{}, false
	case a.degree > 0 && b.degree > 0:
		return a.times(b), true
	case b.degree == 0:
		first, b = last, a
	}
	return b.apply(constantProduct(first, true)), first.Size() == 1 || first.Shape == n.Shape
}

// broadcast returns the form of n, repeated to fill shape.
func (known forms) broadcast(n *graph.Node, shape graph.Shape) (form, bool) {
	f := known[n]
	if n.Shape == shape || f.degree == 0 {
		return f, true
	}
	return f.apply(productOf(factor{view: graph.BroadcastView(n.Shape, shape)})), f.degree == 1
}
