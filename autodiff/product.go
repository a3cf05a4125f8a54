package autodiff

import (
	"slices"

	"lacheck/expr"
	"lacheck/expr/graph"
)

// linear is a map that is linear in the Direction input: one root for each
// variable of its result, then the guard.
type linear struct{ roots []*graph.Node }

// directions returns Direction inputs for the variables s, width numbers an element.
func (f *Field) directions(g *graph.Graph, s expr.Span, width int) []*graph.Node {
	start, _ := f.extent(s)
	var nodes []*graph.Node
	for _, v := range f.variables(s) {
		nodes = append(nodes, g.Input(graph.Direction, (v.Offset-start)*width, v.Node.Widen(width)))
	}
	return nodes
}

// pushForward multiplies a block of the Jacobian by width directions.
func (f *Field) pushForward(rows, cols expr.Span, width int) *linear {
	g := f.graph.Extend()
	pass := newTangents(g, width)
	inputs := f.inputs(cols)
	for i, direction := range f.directions(g, cols, width) {
		pass.seed(inputs[i], direction)
	}
	order := graph.Order(f.outputs(rows)...)
	pass.run(order)
	var roots []*graph.Node
	for _, n := range f.outputs(rows) {
		block := pass.block(n)
		if block == nil {
			block = g.Zeros(n.Widen(width))
		}
		roots = append(roots, block)
	}
	return &linear{append(roots, guard(g, order, inputs))}
}

// pullBack multiplies the transposed Jacobian by one direction.
func (f *Field) pullBack() *linear {
	g, order := f.graph.Extend(), graph.Order(f.parts...)
	roots := reverse(g, order, f.inputs(f.All()), f.parts, f.directions(g, f.All(), 1))
	return &linear{append(roots, guard(g, order, f.inputs(f.All())))}
}

// productMachine applies a linear map at one direction.
type productMachine struct {
	machine *graph.Machine[float64]
	parts   int
	primed  bool
}

func newProductMachine(ar graph.Arithmetic[float64], l *linear, dim int) *productMachine {
	return &productMachine{machine: graph.NewMachine(ar, l.roots, dim, dim), parts: len(l.roots) - 1}
}

func (p *productMachine) apply(dst, x, u []float64) {
	if !p.primed || !slices.Equal(x, p.machine.Input(graph.Point)) {
		p.primed = false // the run may be abandoned
		p.machine.Run(graph.Point, x)
		p.primed = true
	}
	p.machine.Run(graph.Direction, u)
	p.machine.Read(dst, p.parts)
	void(graph.Floats(), dst, p.machine.Value(p.parts)[0])
}
