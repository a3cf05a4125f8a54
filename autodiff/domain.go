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
	machine    *graph.Machine[ball.Real] // each restricted node, then its first and last argument; made on first use
	summary    *graph.Machine[ball.Real] // see Field.domainSummary; nil for a small game
	newMachine func() *graph.Machine[ball.Real]
}

// Domain returns a new Domain that works at precision p. It calls poll as an [Evaluator] does.
func (f *Field) Domain(p ball.Prec, poll func()) *Domain {
	return f.domain(graph.Polled(graph.Balls(p), poll))
}

func (f *Field) domain(ar graph.Arithmetic[ball.Real]) *Domain {
	restricted, roots := f.restricted()
	d := &Domain{restricted: restricted, newMachine: func() *graph.Machine[ball.Real] { return graph.NewMachine(ar, roots, f.program.Dim(), 0) }}
	if summary := f.domainSummary(restricted); summary != nil {
		d.summary = graph.NewMachine(ar, summary, f.program.Dim(), 0)
	}
	return d
}

// domainSummary returns sums that are all defined only well inside the domain, or nil if the restricted nodes
// are small. A machine takes long sums in pieces, so the usual case needs none of those nodes whole.
func (f *Field) domainSummary(restricted []*graph.Node) (sums []*graph.Node) {
	const large = 1 << 17
	if !slices.ContainsFunc(graph.Order(restricted...), func(n *graph.Node) bool { return n.Size() >= large }) {
		return nil
	}
	g := f.graph.Extend()
	for _, n := range restricted {
		sums = append(sums, g.SumTo(n, graph.Scalar()))
		if _, whole := n.Last().Int(); n.Stage != graph.Constant && (n.Op == graph.Sqrt || n.Op == graph.Pow && !whole) {
			sums = append(sums, g.SumTo(g.Apply(graph.Log, n.Args[0]), graph.Scalar()))
		}
	}
	return []*graph.Node{g.Concat(sums, graph.Column(len(sums)))}
}

// plainlyInside reports that the summary shows x to lie in the interior of the domain. Otherwise it runs the machine on x.
func (d *Domain) plainlyInside(x []ball.Real) bool {
	if d.summary != nil {
		if d.summary.Run(graph.Point, x); allDefined(d.summary.Value(0)) {
			return true
		}
	}
	if d.machine == nil {
		d.machine = d.newMachine()
	}
	d.machine.Run(graph.Point, x)
	return false
}

// restricted lists the operations that can leave their domain, and the roots of a Domain's machine.
func (f *Field) restricted() (nodes, roots []*graph.Node) {
	bodies := slice.Map(f.program.Players, func(player expr.Player) *graph.Node { return player.Body })
	for _, n := range graph.Order(bodies...) {
		if n.Restricted() {
			nodes = append(nodes, n)
			roots = append(roots, n, n.Args[0], n.Last())
		}
	}
	return nodes, roots
}

// Locate places the box x, which may be a single point.
func (d *Domain) Locate(x []ball.Real) Membership {
	if d.plainlyInside(x) {
		return Inside
	}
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

func (d *Domain) defined(i int) bool { return allDefined(d.machine.Value(3 * i)) }

func allDefined(values []ball.Real) bool {
	return !slices.ContainsFunc(values, func(y ball.Real) bool { return !y.Defined() })
}

// Edges lists the roots, powers and logarithms whose domain may end in the box x. If there is
// none and x is Inside, the game is defined on a neighbourhood of x: every other domain is open.
func (d *Domain) Edges(x []ball.Real) []*graph.Node {
	if d.plainlyInside(x) {
		return nil
	}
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
