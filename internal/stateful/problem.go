// Package stateful finds the ranges of k and α for a method whose optimizer
// state is kept or reset at the sync. With P = Jᵏ split into parameters x and
// state s, the cycle's Jacobian is then no polynomial in J:
//
//	keep:  [(1 − α)I + αPxx   αPxs]        reset:  (1 − α)I + αPxx
//	       [       Psx         Pss]
//
// Blocks of up to four rows get proved ranges from the Hurwitz conditions, which
// are polynomials in α. Larger blocks are sampled.
package stateful

import (
	"lacheck/ball"
	"lacheck/theorems"
)

// A Block is one summand of J.
type Block struct {
	D        ball.Matrix // J − I, parameters first
	Params   int
	Growth   float64          // about the product of its eigenvalues' moduli above 1
	Critical theorems.Verdict // whether it has an eigenvalue of modulus ρ0
	Neutral  int              // eigenvalues at 1 to leave out, for a transverse analysis
}

// A Problem is a base method with state at one stationary point.
type Problem struct {
	base   *theorems.Problem
	blocks []*block
	reset  bool
	prove  bool
	coarse *Problem // the same in float64, which settles most periods; itself at that precision
	stride int      // Periods sampled every stride-th period
}

// New poses the problem. The goal and ρ0 come from base, the spectrum of all the
// blocks. Unless prove is set, a large block's radius is only estimated.
func New(base *theorems.Problem, blocks []Block, reset, prove bool) *Problem {
	p := &Problem{base: base, reset: reset, prove: prove, stride: 1}
	p.coarse = p
	if blocks[0].D.Prec() > ball.Plain {
		p.coarse = &Problem{base: base, reset: reset, prove: prove, stride: 1}
		p.coarse.coarse = p.coarse
	}
	for _, b := range blocks {
		if b.Params == 0 && reset {
			continue
		}
		p.blocks = append(p.blocks, p.newBlock(b))
		if p.coarse != p {
			b.D = b.D.WithPrec(ball.Plain)
			p.coarse.blocks = append(p.coarse.blocks, p.newBlock(b))
		}
	}
	return p
}

// Sampled reports that the ranges rest on samples of α, not on a proof.
func (p *Problem) Sampled() bool {
	for _, b := range p.blocks {
		if b.D.Rows > maxHurwitz || b.Neutral > 0 {
			return true
		}
	}
	return false
}

func (p *Problem) accelerating() bool { return p.base.Goal == theorems.Accelerate }

// A scale relates α at one period to a position t that is of order 1 where it matters.
// With E = P/target − I, the cycle over its target, less I, has the parameter
// rows αE + γI and the state rows E.
//
//	to stabilize:   α = t,       γ = 0
//	to accelerate:  α = 1 − κt,  γ = t,  κ = ρ0ᵏ/(1 − ρ0ᵏ)
type scale struct {
	accelerating bool
	kappa        ball.Real
}

func (p *Problem) scale(k int) scale {
	if !p.accelerating() {
		return scale{}
	}
	log := p.base.LogTarget(k)
	if p.coarse == p && log.Lo() > -500 {
		log = log.At(ball.Plain)
	}
	return scale{true, ball.Int(1).Div(log.Neg().Expm1())}
}

// step returns α, or 1 − α when accelerating, at t.
func (s scale) step(t ball.Real) ball.Real {
	if s.accelerating {
		return t.Mul(s.kappa)
	}
	return t
}

// position inverts step.
func (s scale) position(step ball.Real) ball.Real {
	if s.accelerating {
		return step.Div(s.kappa)
	}
	return step
}

// weights returns α and γ as polynomials in t.
func (s scale) weights(prec ball.Prec) (alpha, gamma polynomial) {
	t := polynomial{ball.Int(0), ball.Int(1)}
	if s.accelerating {
		return polynomial{ball.Int(1), s.kappa.At(prec).Neg()}, t
	}
	return t, nil
}

// alphaRange turns the ends of a piece in t into a range of α.
func (s scale) alphaRange(from, to ball.Real) theorems.Range {
	if s.accelerating {
		return theorems.Range{Min: theorems.Complement(s.step(to)), Max: theorems.Complement(s.step(from))}
	}
	return theorems.Range{Min: from, Max: to}
}
