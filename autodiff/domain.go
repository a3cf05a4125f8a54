package autodiff

import (
	"slices"

	"lacheck/ball"
	"lacheck/expr/graph"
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

// Domain returns a new Domain that works at precision p.
func (f *Field) Domain(p ball.Prec) *Domain {
	var d Domain
	var bodies, roots []*graph.Node
	for _, player := range f.program.Players {
		bodies = append(bodies, player.Body)
	}
	for _, n := range graph.Order(bodies...) {
		if n.Restricted() {
			d.restricted = append(d.restricted, n)
			roots = append(roots, n, n.Args[0], n.Args[len(n.Args)-1])
		}
	}
	d.machine = graph.NewMachine(graph.Balls(p), roots, f.program.Dim(), 0)
	return &d
}

// Locate places the box x, which may be a single point.
func (d *Domain) Locate(x []ball.Real) Membership {
	d.machine.Run(graph.Point, x)
	result := Inside
	for i, n := range d.restricted {
		if !slices.ContainsFunc(d.machine.Value(3*i), func(y ball.Real) bool { return !y.Defined() }) {
			continue
		}
		if n.Excludes(d.machine.Value(3*i+1), d.machine.Value(3*i+2)) {
			return Outside
		}
		result = Unknown
	}
	return result
}
