package game

import (
	"errors"
	"math"
	"slices"

	"lacheck/autodiff"
	"lacheck/ball"
	"lacheck/eigen"
	"lacheck/expr"
	"lacheck/expr/graph"
)

// The reasons why H says nothing about a point. Each also covers a point that cannot be told from such a one.
var (
	ErrEdge = errors.New("this point is on the edge of the game's domain, so the field is not defined all around it")
	ErrKink = errors.New("the field has a kink or a pole at this point, so it has no Jacobian there")
)

// DefinedEverywhere reports whether it is proved that the game's domain is the whole space.
// An affine field does not show that: a loss may hold the logarithm of another player's variable.
func (g *Game) DefinedEverywhere() bool {
	return !g.mayBeRough || g.ifItFits(func(g *Game) bool {
		return g.locate(slices.Repeat(box{ball.Interval(math.Inf(-1), math.Inf(1))}, g.Dim()), ball.Plain) == autodiff.Inside
	})
}

// roughness is nil if it is proved that the game is defined, and v continuously
// differentiable, on a neighbourhood of x. Otherwise it is ErrEdge or ErrKink.
func (g *Game) roughness(x box) error {
	err := g.roughnessAt(x, ball.Plain)
	if err != nil && g.small() {
		return g.roughnessAt(x, widePrec)
	}
	return err
}

func (g *Game) roughnessAt(x box, p ball.Prec) error {
	smooth := g.locate(x, p) == autodiff.Inside
	if !g.clearOfEdges(x, p) {
		return ErrEdge
	}
	if g.mayKink && smooth && !g.Affine() { // a slope is continuous wherever it is defined
		g.withBalls(p, func(e *ballEvaluators) { smooth = e.field.Differentiable(x) })
	}
	if !smooth {
		return ErrKink
	}
	return nil
}

// clearOfEdges reports whether a box in the domain is proved to lie in its interior.
func (g *Game) clearOfEdges(x box, p ball.Prec) bool {
	if !g.mayBeRough {
		return true
	}
	var edges []*graph.Node
	g.withDomain(p, func(d *autodiff.Domain) { edges = d.Edges(x) })
	return !slices.ContainsFunc(edges, func(n *graph.Node) bool {
		fixedPower := n.Op == graph.Sqrt || n.Op == graph.Pow && n.Args[1].Stage == graph.Constant
		return !fixedPower || !g.hasMinimum(n.Args[0], x)
	})
}

// hasMinimum proves that the scalar u is least on x, among the points nearby: it is
// stationary there and convex around. Intervals alone do not see that of x'Ax.
func (g *Game) hasMinimum(u *graph.Node, x box) bool {
	const largest = 1000
	if u.Size() > 1 || g.Dim() > largest {
		return false
	}
	p := *g.Program
	p.Graph = p.Graph.Extend()
	u = p.Graph.Unmark(u)[0]
	p.Players = []expr.Player{{Kind: expr.Min, Variables: g.field.All(), Size: g.Dim(), Body: u, Partner: -1}}
	descent, err := g.Changed(&p)
	if err != nil {
		return false
	}
	descent.ctx = g.ctx
	if !descent.encloseField(x, ball.Double).isZero() {
		return false
	}
	h, smooth := descent.encloseJacobian(inflate(x, tightRadius), ball.Double)
	return smooth && slices.Contains([]eigen.Definiteness{eigen.Positive, eigen.Semidefinite}, eigen.Definite(h))
}

func (g *Game) outsideDomain(x box) bool { return g.locate(x, ball.Plain) == autodiff.Outside }

func (g *Game) locate(x box, p ball.Prec) autodiff.Membership {
	m := autodiff.Inside
	g.withDomain(p, func(d *autodiff.Domain) { m = d.Locate(x) })
	return m
}

// withDomain lends use the game's domain at precision p, unless no operation restricts it.
func (g *Game) withDomain(p ball.Prec, use func(*autodiff.Domain)) {
	if len(g.restricted) > 0 {
		g.withBalls(p, func(e *ballEvaluators) {
			if e.domain == nil {
				e.domain = autodiff.DomainOf(e.field)
			}
			use(e.domain)
		})
	}
}
