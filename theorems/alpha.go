package theorems

import "lacheck/ball"

// A Range is the open interval of α between two enclosed ends.
type Range struct{ Min, Max ball.Real }

// Alpha returns the exact set of α in (0, 1) that meets the goal at period k:
// (0, αmax) to stabilize and (αmin, 1) to accelerate. The verdict says whether
// the set has members; the range is meaningful only if it holds.
func (p *Problem) Alpha(k int) (Range, Verdict) {
	if v := p.Admissible(k); v != Holds {
		return Range{}, v
	}
	r := Range{Min: ball.Int(0), Max: ball.Int(1)}
	if c := p.cycle(k); p.Goal == Accelerate {
		r.Min = c.alphaMin()
	} else {
		r.Max = c.alphaMax()
	}
	return r, Below(r.Min, r.Max).Or(Undecided)
}

// A cycle is k steps of the base method.
type cycle struct {
	*Problem
	k      int
	period ball.Real // k, at a precision whose exponent range holds ρ0ᵏ
}

func (p *Problem) cycle(k int) cycle {
	prec := p.prec
	if p.log.Abs().Hi()*float64(k) > 150 {
		prec = max(prec, 64)
	}
	return cycle{p, k, ball.Int(k).At(prec)}
}

// A power describes z = λᵏ and w = 1 − z.
type power struct {
	modulus ball.Real // |z|
	excess  ball.Real // |z| − 1
	versine ball.Real // 1 − cos kθ
}

func (c cycle) power(m *mode) power {
	log, one := m.log.Mul(c.period), ball.Int(1)
	z := power{versine: versine(m.angle.Mul(ball.Int(c.k)))}
	if log.Lo() > -1 {
		z.excess = log.Expm1()
		z.modulus = z.excess.Add(one)
	} else {
		z.modulus = log.Exp()
		z.excess = z.modulus.Sub(one)
	}
	return z
}

func (z power) reW() ball.Real { return z.modulus.Mul(z.versine).Sub(z.excess) }

func (z power) normW() ball.Real {
	return z.excess.Sqr().Add(ball.Int(2).Mul(z.modulus).Mul(z.versine))
}

// alphaMax is min(1, 2 Re w/|w|²), which is 1 unless |λ| > 1.
func (c cycle) alphaMax() ball.Real {
	return c.largest(ball.Int(-1), func(m *mode) bool { return m.critical != Fails && !m.log.NonPositive() }, func(m *mode) ball.Real {
		z := c.power(m)
		return ball.Int(-2).Mul(z.reW()).Div(z.normW())
	}).Neg()
}

// quadratic returns the coefficients of |1 − α + αz|² − r² = a g² + 2 b g + c0 in
// g = 1 − α, where r = ρ0ᵏ. For a critical λ, c0 is exactly 0.
func (c cycle) quadratic(m *mode, r2 ball.Real) (a, b, c0 ball.Real) {
	z := c.power(m)
	if m.critical != Holds {
		c0 = r2.Mul(ball.Min(m.log.Sub(c.log), ball.Int(0)).Mul(c.period.Add(c.period)).Expm1())
	}
	return z.normW(), z.modulus.Mul(z.excess.Add(z.versine)).Neg(), c0
}

// alphaMin is the largest of the smaller roots in α. It is found both as 1 − g,
// which is accurate near 1, and from the product of the roots, (1 − r²)/|w|²,
// which is accurate near 0.
func (c cycle) alphaMin() ball.Real {
	one, logR2 := ball.Int(1), c.log.Mul(c.period.Add(c.period))
	r2, complement := logR2.Exp(), logR2.Expm1().Neg()
	gap, bound := one, ball.Int(0)
	for _, m := range c.modes {
		a, b, c0 := c.quadratic(m, r2)
		root := b.Sqr().Sub(a.Mul(c0)).Abs().Sqrt()
		g := root.Sub(b).Div(a)
		if b.Positive() {
			g = c0.Neg().Div(root.Add(b))
		}
		gap = ball.Min(gap, g)
		bound = ball.Max(bound, complement.Div(a.Add(b).Add(root)))
	}
	if bound.Hi() < 0.5 {
		return bound
	}
	return Complement(gap)
}

// Complement returns 1 − g, at a precision that keeps all the digits of a tiny g.
func Complement(g ball.Real) ball.Real {
	if size := g.Abs(); size.Positive() && size.Hi() < 0x1p-10 {
		low, _ := size.Bounds()
		g = g.At(max(g.Prec(), 64) + ball.Prec(min(-low.MantExp(nil), maxComplementBits)))
	}
	return ball.Int(1).Sub(g)
}

// maxComplementBits is how close to 1 an α may come: about 1 − 1e-20000.
const maxComplementBits = 1 << 16
