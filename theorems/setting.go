package theorems

import (
	"math"

	"lacheck/ball"
)

// An Outcome is what one choice of k and α achieves.
type Outcome struct {
	Radius  ball.Real // of one cycle of k base steps
	Verdict Verdict   // whether it meets the goal
}

// Rate returns the radius per base step, Radius^(1/k).
func (o Outcome) Rate(k int) ball.Real {
	if k == 1 || o.Radius.IsZero() {
		return o.Radius
	}
	return logOfNonNegative(o.Radius).Div(ball.Int(k)).Exp()
}

// Target returns the radius that a cycle must stay below: ρ0ᵏ to accelerate, else 1.
func (p *Problem) Target(k int) ball.Real {
	if p.Goal == Accelerate && p.Radius.IsZero() {
		return p.Radius
	}
	return p.LogTarget(k).Exp()
}

// LogTarget returns ln of [Problem.Target].
func (p *Problem) LogTarget(k int) ball.Real {
	if p.Goal != Accelerate {
		return ball.Int(0)
	}
	return p.log.Mul(p.cycle(k).period)
}

// Setting evaluates Lookahead with period k and an exact rate α in (0, 1). With
// part of a spectrum, the radius reaches up to the worst of the rest, if that is bounded.
func (p *Problem) Setting(k int, alpha ball.Real) Outcome {
	c := p.cycle(k)
	s := setting{c, alpha.At(c.period.Prec()), ball.Int(1).Sub(alpha).At(c.period.Prec())}
	var norm ball.Real
	for _, m := range p.modes {
		if m.members != nil {
			norm = ball.Max(norm, s.norm(m))
		}
	}
	radius := norm.Sqrt()
	partial := p.unseen > 0 && !math.IsInf(p.unseen, 1)
	if partial {
		worst := s.gap.Add(s.alpha.Mul(ball.Float(p.unseen).Log().Mul(s.period).Exp()))
		radius = ball.Hull(radius, ball.Max(radius, worst))
	}
	verdict := p.Meets(radius, p.Target(k))
	if verdict == Undecided && !partial {
		verdict = s.closeCall(norm)
	}
	return Outcome{radius, p.seen(p.Judge(verdict))}
}

// Judge turns the verdict on radius < [Problem.Target] into the verdict on the
// goal. Where ρ0 may be below 1, a setting that converges may still be too slow.
func (p *Problem) Judge(belowTarget Verdict) Verdict {
	if p.Goal == UnknownGoal {
		return belowTarget.And(Undecided)
	}
	return belowTarget
}

type setting struct {
	cycle
	alpha, gap ball.Real // α and 1 − α
}

// norm returns |1 − α + αλᵏ|², as a sum of terms that are not negative.
func (s setting) norm(m *mode) ball.Real {
	modulus := s.alpha.Mul(m.log.Mul(s.period).Exp())
	cos := half(m.angle.Mul(ball.Int(s.k))).Cos()
	polar := s.gap.Sub(modulus).Sqr().Add(ball.Int(4).Mul(s.gap).Mul(modulus).Mul(cos.Sqr()))
	if !m.isExact() {
		return polar
	}
	re, norm := m.algebraicPower(s.k)
	return ball.Narrow(polar, s.gap.Sqr().Add(ball.Int(2).Mul(s.gap).Mul(s.alpha).Mul(re)).Add(s.alpha.Sqr().Mul(norm)))
}

// closeCall decides a setting whose radius cannot be told from the target: by
// exact arithmetic, or by the range of α, which keeps its digits for tiny steps.
func (s setting) closeCall(norm ball.Real) Verdict {
	if s.Goal == Accelerate {
		if v := Below(norm, s.Problem.norm.PowInt(s.k)); v != Undecided {
			return v
		}
	} else if v := s.Meets(norm, ball.Int(1)); v != Undecided {
		return v
	}
	r, v := s.Alpha(s.k)
	if v != Holds {
		return v
	}
	return Below(r.Min, s.alpha).And(s.Meets(s.alpha, r.Max))
}
