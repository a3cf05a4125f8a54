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

// A Stage is K base steps, or K passes through inner stages, and then a sync at an exact rate Alpha in (0, 1).
type Stage struct {
	K     int
	Alpha ball.Real
	Inner []Stage
}

// Steps returns the base steps of one pass through the stages. That of no stages is one base step.
func Steps(stages []Stage) int {
	steps := 0
	for _, s := range stages {
		steps += s.K * Steps(s.Inner)
	}
	return max(steps, 1)
}

// Usual returns the customary setting, k = 5 and α = 0.5.
func Usual() []Stage { return []Stage{{K: 5, Alpha: ball.Float(0.5).At(ball.Double)}} }

// Schedule evaluates stages that are taken in turn, and send λ to Π(1 − α + αλᵏ). With
// part of a spectrum, the radius reaches up to the worst of the rest, if that is bounded.
func (p *Problem) Schedule(stages []Stage) Outcome {
	c := p.cycle(Steps(stages))
	syncs := c.syncs(stages)
	norm := p.largest(ball.Real{}, func(m *mode) bool { return m.members != nil }, func(m *mode) ball.Real { return c.norm(m, syncs) })
	radius := norm.Sqrt()
	partial := p.unseen > 0 && !math.IsInf(p.unseen, 1)
	if partial {
		radius = ball.Hull(radius, ball.Max(norm, c.norm(p.worstUnseen(), syncs)).Sqrt())
	}
	verdict := p.Meets(radius, p.Target(c.k))
	if verdict == Undecided && !partial {
		verdict = c.closeCall(norm, stages)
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

// A sync is a stage at the cycle's precision.
type sync struct {
	k                  int
	period, alpha, gap ball.Real // k, α and 1 − α
	inner              []sync
}

func (c cycle) syncs(stages []Stage) (list []sync) {
	prec := c.period.Prec()
	for _, s := range stages {
		list = append(list, sync{s.K, ball.Int(s.K).At(prec), s.Alpha.At(prec), ball.Int(1).Sub(s.Alpha).At(prec), c.syncs(s.Inner)})
	}
	return list
}

// norm returns |Π(1 − α + αλᵏ)|². Each factor is a sum of terms that are not negative.
func (c cycle) norm(m *mode, stages []sync) ball.Real {
	product := ball.Int(1)
	for _, s := range stages {
		modulus, angle := c.term(m, s)
		alpha, gap, cos := s.alpha, s.gap, half(angle).Cos()
		factor := gap.Sub(modulus).Sqr().Add(ball.Int(4).Mul(gap).Mul(modulus).Mul(cos.Sqr()))
		if s.inner == nil && m.isExact() {
			re, norm := m.algebraicPower(s.k)
			factor = ball.Narrow(factor, gap.Sqr().Add(ball.Int(2).Mul(gap).Mul(alpha).Mul(re)).Add(alpha.Sqr().Mul(norm)))
		}
		product = product.Mul(factor)
	}
	return product
}

// term returns the modulus and angle of αλᵏ. Inner stages replace λ by what they make of it.
func (c cycle) term(m *mode, s sync) (modulus, angle ball.Real) {
	log, angle := m.log, m.angle
	if s.inner != nil {
		log, angle = half(logOfNonNegative(c.norm(m, s.inner))), c.angle(m, s.inner)
	}
	return s.alpha.Mul(log.Mul(s.period).Exp()), angle.Mul(ball.Int(s.k))
}

// angle returns an argument of Π(1 − α + αλᵏ).
func (c cycle) angle(m *mode, stages []sync) (sum ball.Real) {
	for _, s := range stages {
		modulus, angle := c.term(m, s)
		re, im := s.gap.Add(modulus.Mul(angle.Cos())), modulus.Mul(angle.Sin())
		if re.Negative() { // away from the cut
			re, im, sum = re.Neg(), im.Neg(), sum.Add(ball.Pi(re.Prec()))
		}
		sum = sum.Add(ball.Atan2(im, re))
	}
	return sum
}

// closeCall decides a setting whose radius cannot be told from the target: by
// exact arithmetic, or by the range of α, which keeps its digits for tiny steps.
func (c cycle) closeCall(norm ball.Real, stages []Stage) Verdict {
	if c.Goal == Accelerate {
		if v := Below(norm, c.Problem.norm.PowInt(c.k)); v != Undecided {
			return v
		}
	} else if v := c.Meets(norm, ball.Int(1)); v != Undecided {
		return v
	}
	if len(stages) > 1 || stages[0].Inner != nil {
		return Undecided
	}
	r, v := c.Alpha(c.k)
	if v != Holds {
		return v
	}
	return Below(r.Min, stages[0].Alpha).And(c.Meets(stages[0].Alpha, r.Max))
}
