package graph

import (
	"slices"

	"lacheck/internal/slice"
)

// NodeByNode evaluates roots at x with every node whole, and without a Machine.
func NodeByNode(roots []*Node, x []float64) [][]float64 {
	values := map[*Node][]float64{}
	of := func(n *Node) []float64 { return values[n] }
	for _, n := range Order(roots...) {
		switch {
		case n.Stage == Constant:
			values[n] = n.Floats()
		case n.Op == Input:
			values[n] = x[n.View.Offset:][:n.Size()]
		case n.Op == Reshape:
			values[n] = values[n.Args[0]]
		default:
			values[n] = make([]float64, n.Size())
			kernel(Floats(), n, values[n], slice.Map(n.Args, of))()
		}
	}
	return slice.Map(roots, of)
}

// Tracks returns the most that a machine in float64 runs at once, and whether one reads a node of another.
func Tracks(roots []*Node) (most int, crossed bool) {
	for _, n := range Order(split(Order(roots...), roots, true)...) {
		most = max(most, int(n.track))
		crossed = crossed || slices.ContainsFunc(n.Args, func(arg *Node) bool { return n.track > 0 && arg.track > 0 && arg.track != n.track })
	}
	return most, crossed
}
