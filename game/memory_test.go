package game

import (
	"math"
	"testing"

	"lacheck/ball"
	"lacheck/internal/memory"
)

// acrossSamples keeps its vectors whole. The large constant makes the rounding of v far larger than its slope.
const acrossSamples = "u = randn(100000, seed = 1); field x: dot(softmax(x*u), u) + 1e4 - 9999.9; at x = 0"

func TestUncertaintyReportsARefusal(t *testing.T) {
	p := only(t, findWith(t, acrossSamples, Options{MatrixFree: true}))
	if x, h, err := p.Uncertainty(memory.With(t.Context(), 0)); err == nil {
		t.Errorf("without memory, the errors are %v and %v", x, h)
	}
	if x, h, err := p.Uncertainty(t.Context()); err != nil || !(0 < x[0] && x[0] < 1e-6 && h < 1e-6) {
		t.Errorf("the errors are %v and %v: %v", x, h, err)
	}
}

func TestRoundingIsEstimatedWithoutMemoryForBounds(t *testing.T) {
	g := compile(t, acrossSamples)
	s, bounded := newNewton(g, true), newNewton(g, true)
	s.moveTo([]float64{-0.1})
	bounded.moveTo(s.x)
	g.reserved = memory.Budget(g.ctx)
	estimate := s.noise()[0]
	g.reserved = 0
	if bound := bounded.noise()[0]; !(1e-14 < estimate && estimate < 10*bound) || estimate == bound {
		t.Errorf("the rounding is estimated as %v, and bounded by %v", estimate, bound)
	}
}

func TestMethodsWithoutAnErrorAreNotRefused(t *testing.T) {
	p := only(t, findWith(t, acrossSamples, Options{MatrixFree: true}))
	p.game.reserved, p.game.balls = memory.Budget(t.Context()), map[ball.Prec]*ballEvaluators{}
	if _, err := p.EncloseContext(t.Context(), ball.Plain); err == nil {
		t.Fatal("the budget is not spent")
	}
	e := p.Enclose(ball.Plain)
	p.game.balls = map[ball.Prec]*ballEvaluators{}
	// The slope of the field is the variance of u under softmax(x·u), which is near 1.
	if h := e.Jacobian(); !e.Proved || h.Rows != 1 || math.Abs(h.At(0, 0).Float64()-1) > 0.05 {
		t.Errorf("got %v and %v", e.X, h)
	}
}

func TestBoxFieldsKeepToTheBudget(t *testing.T) {
	const cores = 500 // each of which would hold a vector of 100,000 balls, and its derivative
	whole, inPieces := compile(t, acrossSamples), compile(t, "u = randn(200000, seed = 1); min x: mean(cosh(x*u)); at x = 0")
	if one, many, small := whole.AdmitBoxFields(t.Context(), 1), whole.AdmitBoxFields(t.Context(), cores), inPieces.AdmitBoxFields(t.Context(), cores/10); one != nil || many == nil || small != nil {
		t.Errorf("got %v, %v and %v", one, many, small)
	}
}
