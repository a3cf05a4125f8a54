package autodiff

import (
	"slices"

	"lacheck/ball"
	"lacheck/expr/graph"
)

// Nodes counts those of v that are not constant.
func (f *Field) Nodes() int {
	return len(slices.DeleteFunc(graph.Order(f.parts...), func(n *graph.Node) bool { return n.Stage == graph.Constant }))
}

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
	product.Own += value.Own
	return product
}

// BallFootprint is that of all that a proof evaluates on balls: v twice, its Jacobian, the domain and, at a kink, a product.
func (f *Field) BallFootprint() (total graph.Footprint) {
	n, j := f.program.Dim(), f.jacobian()
	restricted, domain := f.restricted()
	if summary := f.domainSummary(restricted); summary != nil {
		domain = summary
	}
	machines := [][]*graph.Node{f.parts, f.parts, j.roots, domain}
	if slices.ContainsFunc(f.order(f.All()), func(n *graph.Node) bool { return !n.SmoothWhereDefined() }) {
		machines = append(machines, f.product())
	}
	for _, roots := range machines {
		total.Own += graph.Measure(graph.Balls(ball.Plain), roots, n, n*max(1, j.width)).Own
	}
	return total
}

// Work estimates the time of one evaluation of v in float64, in nanoseconds, from the graph alone.
func (f *Field) Work() (work float64) {
	const perNode, perProduct, perMove, perFunction = 3, 1.0 / 32, 0.5, 8
	for _, n := range graph.Order(f.parts...) {
		if n.Stage == graph.Constant || n.Op == graph.Input || n.Op == graph.Reshape {
			continue
		}
		first := float64(n.Args[0].Size())
		size := max(float64(n.Size()), first)
		switch work += perNode; n.Op {
		case graph.MatMul: // with a narrow factor, reading the other takes the time
			left, _ := n.Factors()
			work += perProduct * float64(max(n.Rows, 4)*max(n.Cols, 4)) * float64(left.Shape().Cols)
		case graph.Solve:
			work += first * (4 + 4*perProduct*float64(n.Rows+n.Cols))
		case graph.Gather:
			work += perMove * float64(n.Size())
		default:
			if n.Op == graph.Scatter || n.Op == graph.Concat || n.Op.Cheap() {
				work += perMove * size
			} else {
				work += perFunction * size
			}
		}
	}
	return work
}
