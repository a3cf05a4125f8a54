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
	"context"
	"slices"
	"sync"

	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/eigen"
	"lacheck/theorems"
)

// A Block is one summand of J.
type Block struct {
	D        ball.Matrix  // J − I, parameters first; a large block that is only estimated has none
	Float    *eigen.Modal // the same in float64; it may be nil where there is a D
	Params   int
	Part     int              // is shared by large blocks that are one J at different strengths of the field
	Complex  bool             // D is known to be the real form of a complex matrix
	Growth   float64          // about the product of its eigenvalues' moduli above 1
	Critical theorems.Verdict // whether it has an eigenvalue of modulus ρ0
	Neutral  int              // null directions of H to leave out, for a transverse analysis
}

// Rows returns those of J − I.
func (b *Block) Rows() int {
	if b.Float != nil {
		return b.Float.RawMatrix().Rows
	}
	return b.D.Rows
}

// mid returns J − I in float64. The caller must not change it.
func (b *Block) mid() *mat.Dense {
	if b.Float != nil {
		return b.Float.Dense
	}
	return b.D.Mid()
}

// A Problem is a base method with state at one stationary point.
type Problem struct {
	ctx     context.Context // ends the searches early
	base    *theorems.Problem
	blocks  []*block
	state   dynamics.Policy
	prove   bool
	coarse  *Problem        // the same in float64, which settles most periods; itself at that precision
	sketch  func() *Problem // made when first needed
	binding []*block        // those that set the radius in the latest minimizations
	disc    disc            // of the latest proof

	logUnitRate float64 // about logUnit(1)
	stride      int     // Periods sampled every stride-th period
}

// New poses the problem. The goal and ρ0 come from base, the spectrum of all the
// blocks. Unless prove is set, a large block's radius is only estimated.
func New(ctx context.Context, base *theorems.Problem, blocks []Block, state dynamics.Policy, prove bool) *Problem {
	p, reset := &Problem{ctx: ctx, base: base, state: state, prove: prove, stride: 1}, state == dynamics.Reset
	p.coarse, p.logUnitRate = p, p.logUnit(1).Float64()
	if blocks[0].D.Prec() > ball.Plain {
		p.coarse = new(*p)
		p.coarse.coarse = p.coarse
	}
	p.coarse.sketch = sync.OnceValue(p.coarse.newSketch)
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
		if b.Rows() > maxHurwitz || b.Neutral > 0 {
			return true
		}
	}
	return false
}

func (p *Problem) mostRows() (rows int) {
	for _, b := range p.blocks {
		rows = max(rows, b.Rows())
	}
	return rows
}

// accelerating reports that radii are measured against ρ0ᵏ. A radius of 0, which
// nothing beats, is no such measure.
func (p *Problem) accelerating() bool {
	return p.base.Goal == theorems.Accelerate && !p.base.Radius.IsZero()
}

// logUnit returns ln of what the cycle is divided by: ρ0ᵏ when accelerating, else 1.
func (p *Problem) logUnit(k int) ball.Real {
	if !p.accelerating() {
		return ball.Int(0)
	}
	return p.base.LogTarget(k)
}

// Unbeatable reports that no setting can meet the goal: ρ0 is 0, or it is the rate
// at which a state decays that no parameter touches.
func (p *Problem) Unbeatable() bool {
	return p.base.Goal == theorems.Accelerate && (p.base.Radius.IsZero() || slices.ContainsFunc(p.blocks, func(b *block) bool {
		return b.Params == 0 && b.Critical == theorems.Holds
	}))
}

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

// scaleOver holds the scales of all periods of a run.
func (p *Problem) scaleOver(ks run) scale {
	sc := p.scale(ks.first)
	if sc.accelerating && ks.last > ks.first {
		sc.kappa = ball.Hull(sc.kappa, p.scale(ks.last).kappa)
	}
	return sc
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
		return theorems.Range{Min: ball.Max(theorems.Complement(s.step(to)), ball.Int(0)), Max: theorems.Complement(s.step(from))}
	}
	return theorems.Range{Min: from, Max: to}
}
