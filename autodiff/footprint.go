package autodiff

import (
	"slices"

	"lacheck/ball"
	"lacheck/expr/graph"
)

// ValueFootprint is that of a float64 evaluator's Eval.
func (f *Field) ValueFootprint() graph.Footprint {
	return graph.Measure(graph.Floats(), f.parts, f.program.Dim(), 0)
}

// ProductFootprint is that of a float64 evaluator's Eval and Product.
func (f *Field) ProductFootprint() graph.Footprint { return f.productFootprint() }

func (f *Field) measureProduct() graph.Footprint {
	value := f.ValueFootprint()
	product := graph.Measure(graph.Floats(), f.product(), f.program.Dim(), f.program.Dim())
	product.Shared = max(product.Shared, value.Shared)
	product.Nodes += value.Nodes
	product.Own += value.Own
	return product
}

// BallFootprint is that of all that a proof evaluates on balls: v twice, its Jacobian, the domain and, at a kink, a product.
func (f *Field) BallFootprint() (total graph.Footprint) {
	n, j := f.program.Dim(), f.jacobian()
	_, domain := f.restricted()
	machines := [][]*graph.Node{f.parts, f.parts, j.roots, domain}
	if slices.ContainsFunc(f.order(f.All()), func(n *graph.Node) bool { return !n.SmoothWhereDefined() }) {
		machines = append(machines, f.product())
	}
	for _, roots := range machines {
		size := graph.Measure(graph.Balls(ball.Plain), roots, n, n*max(1, j.width))
		total.Own, total.Nodes = total.Own+size.Own, total.Nodes+size.Nodes
	}
	return total
}
