package game

import (
	"lacheck/autodiff"
	"lacheck/ball"
	"lacheck/expr/graph"
)

// ballEvaluators evaluate a game on balls of one precision.
type ballEvaluators struct {
	field    *autodiff.Evaluator[ball.Real]
	domain   *autodiff.Domain
	coupling box
}

// withBalls lends use the game's evaluators for precision p, which keep the constants they have computed.
func (g *Game) withBalls(p ball.Prec, use func(*ballEvaluators)) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.holder, p = g, g.affordable(p)
	if g.balls[p] == nil {
		g.balls[p] = &ballEvaluators{field: g.field.Ball(p)}
		g.balls[p].field.Poll(g.pollHolder)
		g.balls[p].field.Reserve(func(f graph.Footprint) { g.holder.reserveBalls(p, f) })
	}
	use(g.balls[p])
}

// withFloat lends use the game's own float64 evaluator.
func (g *Game) withFloat(use func(*Field)) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.holder = g
	use(g.float)
}

func (s *shared) pollHolder() { s.holder.poll() }

// encloseField encloses v over x.
func (g *Game) encloseField(x box, p ball.Prec) box {
	v := make(box, len(x))
	if g.face != nil {
		onBalls.tangent(g.face, v, g.whole().encloseField(g.embed(x, p), p))
		return v
	}
	g.withBalls(p, func(e *ballEvaluators) { e.field.Eval(v, x) })
	return v
}

// jacobianOver encloses H over x.
func (g *Game) jacobianOver(x box, p ball.Prec) ball.Matrix {
	if g.face != nil {
		return ball.Matrix{Rows: len(x), Cols: len(x), Data: onBalls.reduce(g.face, g.whole().jacobianOver(g.embed(x, p), p).Data)}
	}
	g.admit("bounding this game's Jacobian", g.enclosedBytes(g.affordable(p)))
	h := ball.NewMatrix(len(x), len(x))
	g.withBalls(p, func(e *ballEvaluators) { e.field.Jacobian(h.Data, x) })
	return h
}

// encloseJacobian is jacobianOver, and reports whether the game is proved to be
// defined, and v differentiable, throughout x. Only then may h be used in a proof.
func (g *Game) encloseJacobian(x box, p ball.Prec) (h ball.Matrix, smooth bool) {
	if g.whole().locate(g.embed(x, p), p) != autodiff.Inside {
		return h, false
	}
	h = g.jacobianOver(x, p)
	return h, h.Finite()
}

// roughAround, undefinedOn and insideDomain ask about the domain of the whole game, for a box that may be on a face.
func (g *Game) roughAround(x box) error { return g.whole().roughness(g.embed(x, ball.Double)) }

func (g *Game) undefinedOn(x box) bool {
	return len(g.restricted) > 0 && g.whole().outsideDomain(g.embed(x, ball.Plain))
}

func (g *Game) insideDomain(x box, p ball.Prec) bool { return g.whole().clearOfEdges(g.embed(x, p), p) }
