package autodiff

import (
	"slices"

	"lacheck/ball"
	"lacheck/expr"
	"lacheck/expr/graph"
	"lacheck/internal/slice"
)

// Membership places a box against the domain of a game.
type Membership int

// Inside and Outside are proved.
const (
	Unknown Membership = iota
	Inside             // every player's body is defined on all of the box
	Outside            // some player's body is undefined on all of it
)

// Domain tells where the losses of a game, or its field and step statements,
// are defined. It is not safe for concurrent use.
type Domain struct {
	restricted []*graph.Node
	machine    *graph.Machine[ball.Real] // each restricted node, then its first and last argument
}

// Domain returns a new Domain that works at precision p. It calls poll as an [Evaluator] does.
func (f *Field) Domain(p ball.Prec, poll func()) *Domain {
	return f.domain(graph.Polled(graph.Balls(p), poll))
}

func (f *Field) domain(ar graph.Arithmetic[ball.Real]) *Domain {
	restricted, roots := f.restricted()
	return &Domain{restricted, graph.NewMachine(ar, roots, f.program.Dim(), 0)}
}

// restricted lists the operations that can leave their domain, and the roots of a Domain's machine.
func (f *Field) restricted() (nodes, roots []*graph.Node) {
	bodies := slice.Map(f.program.Players, func(player expr.Player) *graph.Node { return player.Body })
	for _, n := range graph.Order(bodies...) {
		if n.Restricted() {
			nodes = append(nodes, n)
			roots = append(roots, n, n.Args[0], n.Args[len(n.Args)-1])
		}
	}
	return nodes, roots
}

// Locate places the box x, which may be a single point.
func (d *Domain) Locate(x []ball.Real) Membership {
	d.machine.Run(graph.Point, x)
	result := Inside
	for i, n := range d.restricted {
		if d.defined(i) {
			continue
		}
		if n.Excludes(d.machine.Value(3*i+1), d.machine.Value(3*i+2)) {
			return Outside
		}
		result = Unknown
	}
	return result
}

func (d *Domain) defined(i int) bool {
	return !slices.ContainsFunc(d.machine.Value(3*i), func(y ball.Real) bool { return !y.Defined() })
}

// Edges lists the roots, powers and logarithms whose domain may end in the box x. If there is
// none and x is Inside, the game is defined on a neighbourhood of x: every other domain is open.
func (d *Domain) Edges(x []ball.Real) []*graph.Node {
	d.machine.Run(graph.Point, x)
	var doubtful []int
	for i, n := range d.restricted {
		if n.Borders(d.machine.Value(3*i+1), d.machine.Value(3*i+2)) || (n.Op == graph.Log || n.Op == graph.Log1p) && !d.defined(i) {
			doubtful = append(doubtful, i)
		}
	}
	if doubtful == nil {
		return nil
	}
	// An argument may reach 0 and not cross it, as in (x²)^2.5. Any wider box can show that.
	d.machine.Run(graph.Point, slice.Map(x, func(c ball.Real) ball.Real { return c.Widen(ball.Float(1e-100)) }))
	return slice.Map(slices.DeleteFunc(doubtful, d.defined), func(i int) *graph.Node { return d.restricted[i] })
}
