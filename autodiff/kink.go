package autodiff

import (
	"slices"

	"lacheck/expr/graph"
)

// moving returns the inputs, and the nodes of order that depend on them.
func moving(order, inputs []*graph.Node) map[*graph.Node]bool {
	moves := make(map[*graph.Node]bool, len(order))
	for _, n := range inputs {
		moves[n] = true
	}
	for _, n := range order {
		if !n.IsZero() && slices.ContainsFunc(n.Args, func(arg *graph.Node) bool { return moves[arg] }) {
			moves[n] = true
		}
	}
	return moves
}

// guard returns a scalar that is 0, but undefined where a node of order has a
// kink as a function of the inputs. This one number stands for every term 0·∞
// of a derivative, so a relu network pays nothing for them in each product.
func guard(g *graph.Graph, order, inputs []*graph.Node) *graph.Node {
	total := g.Int(0)
	if !slices.ContainsFunc(order, func(n *graph.Node) bool { return n.KinkAt() != nil }) {
		return total
	}
	moves := moving(order, inputs)
	for _, n := range order {
		if kink := n.KinkAt(); moves[kink] {
			delete(moves, kink) // relu and its slope share a kink
			total = g.Add(total, g.SumTo(g.Apply(graph.Kink, kink), graph.Scalar()))
		}
	}
	return total
}

// applyGuard overwrites a derivative whose guard is undefined.
func applyGuard[T any](ar graph.Arithmetic[T], dst []T, guard T) {
	if !ar.Defined(guard) {
		for i := range dst {
			dst[i] = guard
		}
	}
}
