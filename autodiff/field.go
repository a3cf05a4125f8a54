// Package autodiff differentiates a game.
//
// The field v is built once, as a graph, by reverse mode. Its Jacobian and its
// Jacobian-vector products are further graphs, built by forward mode. The same
// graphs run on float64 and on balls.
//
// Where the argument of abs, relu or norm may be 0, v takes a subgradient: in
// float64 the one PyTorch takes, on balls an enclosure of them all. There, and
// at a pole, the Jacobian is not finite in float64 and is Undefined on balls.
// A derivative can exist outside its function's domain, as 1/x does for log x,
// so ask [Domain] whether the game itself is defined.
package autodiff

import (
	"fmt"
	"slices"
	"sync"

	"lacheck/expr"
	"lacheck/expr/derive"
	"lacheck/expr/graph"
	"lacheck/internal/slice"
)

// Field is the vector field of a game: for each player the gradient of its
// loss, its field statement, or x − F(x) for a step statement.
// It is safe for concurrent use; the evaluators that it makes are not.
type Field struct {
	program *expr.Program
	graph   *graph.Graph
	parts   []*graph.Node // v, variable by variable
	// jumps are those of the bodies, as in grad(abs(x), x). Each counts as a kink of v, which may not show it.
	jumps    []*graph.Node
	detaches bool

	jacobian            func() *jacobian
	product, transposed func() linear
	productFootprint    func() graph.Footprint
}

// New differentiates the losses of p. It fails only if the gradients would
// together pass expr.MaxNumbers.
func New(p *expr.Program) (*Field, error) {
	f := &Field{program: p, graph: p.Graph.Extend()}
	var numbers int64
	var marked bool
	for i, player := range p.Players {
		if player.Partner >= 0 && player.Partner < i {
			continue
		}
		order := graph.Order(player.Body)
		if numbers += varying(order); numbers > expr.MaxNumbers {
			return nil, fmt.Errorf("%s: the players' gradients together are past the limit of %d numbers", p.Name, expr.MaxNumbers)
		}
		for _, n := range order {
			marked = marked || n.Marks()
			if n.Jumps() {
				f.jumps = append(f.jumps, n)
			}
		}
		if player.Kind == expr.Min || player.Kind == expr.Max {
			f.parts = append(f.parts, f.gradients(player, order)...)
		} else {
			f.parts = append(f.parts, f.given(player)...)
		}
	}
	if marked { // so the Jacobian sees through detach
		f.parts, f.jumps = f.graph.Unmark(f.parts...), f.graph.Unmark(f.jumps...)
	}
	f.jacobian = sync.OnceValue(func() *jacobian { return f.newJacobian(f.All(), f.All()) })
	f.product = sync.OnceValue(func() linear { return f.pushForward(f.All(), f.All(), 1) })
	f.transposed = sync.OnceValue(f.pullBack)
	f.productFootprint = sync.OnceValue(f.measureProduct)
	return f, nil
}

// varying counts the numbers in the nodes that are not constant.
func varying(nodes []*graph.Node) int64 {
	var numbers int64
	for _, n := range nodes {
		if n.Stage != graph.Constant {
			numbers += int64(n.Size())
		}
	}
	return numbers
}

// All spans every variable.
func (f *Field) All() expr.Span { return expr.Span{To: len(f.program.Variables)} }

// gradients serves a player and its zero-sum partner with one reverse pass.
func (f *Field) gradients(player expr.Player, order []*graph.Node) []*graph.Node {
	g, span := f.graph, player.Variables
	if player.Partner >= 0 {
		span.To = f.program.Players[player.Partner].Variables.To
	}
	inputs := f.inputs(span)
	f.detaches = f.detaches || detaches(order, inputs)
	parts := derive.Reverse(g, order, inputs, []*graph.Node{player.Body}, []*graph.Node{g.Int(1)})
	for i := range parts {
		own := span.From+i < player.Variables.To
		if own == (player.Kind == expr.Max) {
			parts[i] = g.Neg(parts[i])
		}
	}
	return parts
}

// Detaches reports whether some loss detaches a part that depends on its player's own variables.
// That player's part of v need not be the gradient of its loss.
func (f *Field) Detaches() bool { return f.detaches }

func detaches(order, inputs []*graph.Node) bool {
	if !slices.ContainsFunc(order, func(n *graph.Node) bool { return n.Op == graph.Detach }) {
		return false
	}
	moves := derive.Moving(order, inputs)
	return slices.ContainsFunc(order, func(n *graph.Node) bool { return n.Op == graph.Detach && moves[n] })
}

// given splits the body of a field or step statement among its variables.
func (f *Field) given(player expr.Player) []*graph.Node {
	var parts []*graph.Node
	for _, v := range f.variables(player.Variables) {
		part := f.graph.Segment(player.Body, v.Offset-player.Offset, v.Node.Shape)
		if player.Kind == expr.Step {
			part = displacement(f.graph, v.Node, part)
		}
		parts = append(parts, part)
	}
	return parts
}

// displacement returns x − next. Where next is x ± a ± b…, x cancels
// symbolically, so that small steps keep their digits and boxes stay tight.
func displacement(g *graph.Graph, x, next *graph.Node) *graph.Node {
	rest, n := g.Zeros(x.Shape), next
	for ; n != x && (n.Op == graph.Add || n.Op == graph.Sub); n = n.Args[0] {
		if n.Op == graph.Add {
			rest = g.Sub(rest, n.Args[1])
		} else {
			rest = g.Add(rest, n.Args[1])
		}
	}
	if n != x {
		return g.Sub(x, next)
	}
	return rest
}

func (f *Field) variables(s expr.Span) []expr.Variable { return f.program.Variables[s.From:s.To] }

func (f *Field) outputs(s expr.Span) []*graph.Node { return slices.Clip(f.parts[s.From:s.To]) }

// order lists the nodes that decide the derivatives of the variables s, and where they exist.
func (f *Field) order(s expr.Span) []*graph.Node {
	return graph.Order(append(f.outputs(s), f.jumps...)...)
}

func (f *Field) inputs(s expr.Span) []*graph.Node {
	return slice.Map(f.variables(s), func(v expr.Variable) *graph.Node { return v.Node })
}

// extent returns where the variables of s start in a point, and how many numbers they hold.
func (f *Field) extent(s expr.Span) (offset, size int) {
	first, last := f.program.Variables[s.From], f.program.Variables[s.To-1]
	return first.Offset, last.Offset + last.Size - first.Offset
}
