package theorems

import (
	"math/big"

	"lacheck/ball"
)

// An Assumption is one hypothesis of a theorem, with its verdict.
type Assumption struct {
	Statement string
	Verdict   Verdict
	Reason    string // why it does not hold; empty if it does
	Witness   int    // place in the spectrum of the eigenvalue responsible, or NoWitness
}

// NoWitness marks an assumption that no single eigenvalue breaks.
const NoWitness = -1

// Given returns an assumption that is known to be true or false.
func Given(statement string, holds bool, otherwise string) Assumption {
	if holds {
		return Assumption{statement, Holds, "", NoWitness}
	}
	return Assumption{statement, Fails, otherwise, NoWitness}
}

// A Result is a theorem's verdict on its assumptions and, if they hold, its interval.
type Result struct {
	Verdict     Verdict
	Assumptions []Assumption

	Beta1, Beta2 ball.Real
	First, Last  *big.Int // the integers certainly inside (β1, β2); nil if there is none
	Narrowed     bool     // doubt was settled on the safe side: the true interval may hold more
}

// OnAssumptions returns a result without an interval, whose verdict is that of all the assumptions together.
func OnAssumptions(assumptions ...Assumption) Result {
	r := Result{Verdict: Holds, Assumptions: assumptions}
	for _, a := range assumptions {
		r.Verdict = r.Verdict.And(a.Verdict)
	}
	return r
}

// Theorem4 checks the stabilization theorem: if ρ0 ≥ 1 and no critical
// eigenvalue is real, Lookahead converges locally for each integer k in (β1, β2)
// and every small enough α.
func (p *Problem) Theorem4() Result {
	return p.theorem(p.goalIs(Stabilize, "radius ≥ 1", "the radius is already below 1"))
}

// Theorem5 checks the acceleration theorem: if 0 < ρ0 < 1 and no critical
// eigenvalue is real, Lookahead converges faster than the base method for each
// integer k in (β1, β2) and every α close enough to 1.
func (p *Problem) Theorem5() Result {
	radius := p.goalIs(Accelerate, "0 < radius < 1", "the radius is not below 1")
	if positive := Below(ball.Int(0), p.norm); radius.Verdict == Holds && positive != Holds {
		radius.Verdict, radius.Reason = positive, "the radius cannot be told from 0"
		if positive == Fails {
			radius.Reason = "the radius is 0"
		}
	}
	return p.theorem(radius)
}

func (p *Problem) goalIs(want Goal, statement, otherwise string) Assumption {
	if p.Goal == UnknownGoal {
		return Assumption{statement, Undecided, "the radius cannot be told from 1", NoWitness}
	}
	return Given(statement, p.Goal == want, otherwise)
}

func (p *Problem) theorem(radius Assumption) Result {
	if radius.Verdict != Holds {
		return OnAssumptions(radius)
	}
	r := OnAssumptions(radius, p.rotation())
	if r.Verdict == Holds {
		p.fillInterval(&r)
	}
	return r
}

// rotation checks that no critical eigenvalue is real.
func (p *Problem) rotation() Assumption {
	const statement = "no critical eigenvalue is real"
	if m := p.certainlyCritical((*mode).isReal); m != nil {
		return Assumption{statement, Fails, "a critical eigenvalue is real", m.members[0]}
	}
	for _, m := range p.critical {
		switch {
		case m.isReal():
			return Assumption{statement, Undecided, "a real eigenvalue may be critical", m.members[0]}
		case m.value.Im.HasZero():
			return Assumption{statement, Undecided, "a critical eigenvalue may be real", m.members[0]}
		}
	}
	if p.blind {
		return Assumption{statement, Undecided, "an eigenvalue that was not computed may be critical", NoWitness}
	}
	return Given(statement, true, "")
}

// fillInterval counts every eigenvalue that may be critical as critical.
func (p *Problem) fillInterval(r *Result) {
	thetaMin, thetaMax := p.critical[0].angle, p.critical[0].angle
	for _, m := range p.critical {
		thetaMin, thetaMax = ball.Min(thetaMin, m.angle), ball.Max(thetaMax, m.angle)
	}
	for _, extreme := range []*ball.Real{&thetaMin, &thetaMax} {
		if m := p.certainlyCritical(func(m *mode) bool { return m.angle.Overlaps(*extreme) }); m == nil {
			r.Narrowed = true
		} else if !m.angle.Same(*extreme) { // the mode at the very end may not be critical
			*extreme = ball.Hull(*extreme, m.angle)
		}
	}
	r.Beta1, r.Beta2 = Betas(p.log.Abs(), thetaMin, thetaMax)
	if !r.Beta1.Finite() || !r.Beta2.Finite() {
		r.Narrowed = true
		return
	}
	below, above := floor(r.Beta1.Upper()), floor(r.Beta2.Lower().Neg())
	above.Neg(above)
	firstSettled, lastSettled := p.settle(&r.Beta1, below), p.settle(&r.Beta2, above)
	r.Narrowed = r.Narrowed || !(firstSettled && lastSettled || r.Beta2.LessEq(r.Beta1))
	one := big.NewInt(1)
	if first, last := below.Add(below, one), above.Sub(above, one); first.Cmp(last) <= 0 {
		r.First, r.Last = first, last
	}
}

// settle reports whether the integer n, left out at one end of the interval, is
// certainly outside it. Where n is that end exactly, it makes β exact.
func (p *Problem) settle(beta *ball.Real, n *big.Int) bool {
	end := ball.Rat(new(big.Rat).SetInt(n), max(p.prec, ball.Double))
	if n.Sign() == 0 || beta.IsExact() || !beta.Overlaps(end) {
		return true
	}
	if !n.IsInt64() || n.Int64() > MaxK || beta.Radius() > 0.25 {
		return false
	}
	k := int(n.Int64())
	ties := func(m *mode) bool { return p.algebraicMargin(m, k).IsZero() }
	// The mode that sets β must also have modulus ρ0 for its tie to be β's.
	exact := p.Goal == Accelerate || p.log.IsZero() || len(p.critical) == 1 && p.critical[0].isSingle()
	for _, m := range p.critical {
		exact = exact && ties(m)
	}
	if exact {
		*beta = end
	}
	spectral := *p // the theorem speaks of the radius alone
	spectral.local = false
	return spectral.Admissible(k) == Fails
}

// floor returns ⌊x⌋ for a one-point x.
func floor(x ball.Real) *big.Int {
	r, _ := x.Exact()
	return new(big.Int).Div(r.Num(), r.Denom())
}
