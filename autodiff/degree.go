package autodiff

import (
	"math"
	"slices"

	"lacheck/expr"
	"lacheck/expr/graph"
)

// NotPolynomial is the degree of anything not seen to be a polynomial.
// It exceeds every other degree.
const NotPolynomial = math.MaxInt32

// Degree bounds the degree of the part of v that belongs to the variables rows,
// as a polynomial in the variables cols with the others held fixed. So 0 proves
// that it does not depend on them, and Degree(All(), All()) ≤ 1 that v is affine.
// The bound is read from the graph, and does not see terms cancel.
func (f *Field) Degree(rows, cols expr.Span) int {
	return f.degreeIn(rows, f.inputs(cols))
}

// DegreeInRanges is Degree for all of v, as a polynomial in the constants that range.
func (f *Field) DegreeInRanges() int {
	return f.degreeIn(f.All(), slices.DeleteFunc(f.order(f.All()), func(n *graph.Node) bool { return n.Op != graph.Range }))
}

func (f *Field) degreeIn(rows expr.Span, unknowns []*graph.Node) int {
	degrees := map[*graph.Node]int{}
	for _, n := range unknowns {
		degrees[n] = 1
	}
	for _, n := range f.order(rows) {
		if len(n.Args) > 0 && !n.IsZero() {
			degrees[n] = int(min(degree(n, degrees), NotPolynomial))
		}
	}
	highest := 0
	for _, n := range append(f.outputs(rows), f.jumps...) {
		highest = max(highest, degrees[n])
	}
	return highest
}

// degree bounds the degree of n, given those of its arguments.
func degree(n *graph.Node, degrees map[*graph.Node]int) int64 {
	var highest int64
	for _, arg := range n.Args {
		highest = max(highest, int64(degrees[arg]))
	}
	if highest == 0 {
		return 0
	}
	first, last := int64(degrees[n.Args[0]]), int64(degrees[n.Last()])
	switch n.Op {
	case graph.Add, graph.Sub, graph.Reshape, graph.Gather, graph.Scatter, graph.Concat:
		return highest
	case graph.Mul, graph.MatMul, graph.Sqr:
		return first + last
	case graph.Div:
		if last == 0 {
			return first
		}
	case graph.Solve:
		if first == 0 {
			return last
		}
	case graph.Pow:
		if k, ok := n.Args[1].Int(); ok && k >= 0 {
			return first * int64(k)
		}
	}
	return NotPolynomial
}
