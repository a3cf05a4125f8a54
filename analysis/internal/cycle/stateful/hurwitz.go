package stateful

import (
	"slices"

	"lacheck/ball"
	"lacheck/theorems"
)

// maxHurwitz is the largest block whose stability conditions are written out.
const maxHurwitz = 4

// A bivariate lists the coefficients of 1, s, s², …, each a polynomial in t.
type bivariate []polynomial

// addProduct adds f(s)·g(t) to q.
func (q bivariate) addProduct(f, g polynomial) {
	for i, c := range f {
		q[i] = q[i].addScaled(c, g)
	}
}

// A disc is |z| < 1 + levelExcess, with the products that [halfPlane] needs for it.
type disc struct {
	levelExcess float64
	bases       [maxHurwitz + 1][]polynomial // by size; made when first needed
}

// basis returns n^(size − m) dᵐ for m = 0, …, size.
func (c *disc) basis(size int) []polynomial {
	if size == 0 {
		return []polynomial{{ball.Int(1)}}
	}
	if c.bases[size] == nil {
		excess := ball.Float(c.levelExcess)
		n, d := polynomial{excess, excess.Add(ball.Int(2))}, polynomial{ball.Int(1), ball.Int(-1)}
		lower := c.basis(size - 1)
		for _, p := range lower {
			c.bases[size] = append(c.bases[size], p.mul(n))
		}
		c.bases[size] = append(c.bases[size], lower[size-1].mul(d))
	}
	return c.bases[size]
}

// halfPlane returns the characteristic polynomial of the cycle over its target,
// with z = level·(1 + s)/(1 − s), which sends |z| < level to Re s < 0:
//
//	q(s) = Σ sums[i][j] αⁱ (n − γd)^(params − i) n^(states − j) d^(i + j),
//
// where z − 1 = n/d, d = 1 − s and n = level − 1 + (level + 1)s.
func halfPlane(sums ball.Matrix, alpha, gamma polynomial, basis []polynomial) bivariate {
	params, q, alphaPower := sums.Rows-1, make(bivariate, len(basis)), polynomial{ball.Int(1)}
	inS := make(polynomial, len(basis))
	for i := range params + 1 {
		weight := alphaPower // αⁱ (−γ)ᵍ times the binomial coefficient of (params − i, g)
		for g := 0; g <= params-i && len(weight) > 0; g++ {
			clear(inS)
			for j := range sums.Cols {
				inS.addScaled(sums.At(i, j), basis[i+j+g])
			}
			q.addProduct(inS, weight)
			if g < params-i {
				weight = polynomial(nil).addScaled(ball.Int(g+i-params).Div(ball.Int(g+1)), weight.mul(gamma))
			}
		}
		if i < params {
			alphaPower = alphaPower.mul(alpha)
		}
	}
	return q
}

// conditions returns the polynomials in t that are all positive exactly where the block's cycle has its eigenvalues in the disc.
func (b *block) conditions(ks run, sc scale, within *disc) []polynomial {
	alpha, gamma := sc.weights(b.D.Prec())
	re, im := b.minors(ks)
	basis := within.basis(b.sync.Carried / b.width())
	if b.Complex {
		return complexConditions(halfPlane(re, alpha, gamma, basis), halfPlane(im, alpha, gamma, basis))
	}
	return halfPlane(re, alpha, gamma, basis).conditions()
}

// complexConditions are those of q = re + i·im, of degree 1 or 2. With ⟨a, b⟩ = Re a·conj b, they are ⟨q₀, q₁⟩, or else
// ⟨q₁, q₂⟩ and ⟨q₁, q₂⟩⟨q₀, q₁⟩ − (Im q₀·conj q₂)². The last vanishes when a root lies on the boundary.
func complexConditions(re, im bivariate) []polynomial {
	one, minusOne := ball.Int(1), ball.Int(-1)
	inner := func(i, j int) polynomial { return re[i].mul(re[j]).addScaled(one, im[i].mul(im[j])) }
	if len(re) == 2 {
		return []polynomial{inner(0, 1)}
	}
	first, cross := inner(1, 2), im[0].mul(re[2]).addScaled(minusOne, re[0].mul(im[2]))
	return []polynomial{first, first.mul(inner(0, 1)).addScaled(minusOne, cross.mul(cross))}
}

// determinant returns the Hurwitz determinant of order size − 1. All roots of q
// have Re s < 0 exactly when it and every coefficient are positive (Liénard–Chipart).
// It vanishes when a complex pair lies on the boundary.
func (q bivariate) determinant() polynomial {
	minusOne := ball.Int(-1)
	switch len(q) - 1 {
	case 2:
		return slices.Clone(q[1])
	case 3:
		return q[1].mul(q[2]).addScaled(minusOne, q[0].mul(q[3]))
	case 4:
		inner := q[2].mul(q[3]).addScaled(minusOne, q[1].mul(q[4]))
		return q[1].mul(inner).addScaled(minusOne, q[0].mul(q[3]).mul(q[3]))
	}
	return polynomial{ball.Int(1)}
}

// conditions returns the polynomials in t that are all positive exactly where q is stable.
func (q bivariate) conditions() []polynomial { return append(q, q.determinant()) }

// settleTie uses what is known at t = 0, where α = 1 and the cycle is the base
// method: no root lies beyond the target, so no condition is negative, and in a
// critical block a root lies on it, so the first or last coefficient or the
// determinant is exactly zero.
func settleTie(conditions []polynomial, critical theorems.Verdict) {
	last := len(conditions) - 1
	var mayVanish []polynomial
	for i, c := range conditions {
		if len(c) > 0 && c[0].HasZero() {
			c[0] = ball.Max(c[0], ball.Int(0))
			if i == 0 || i >= last-1 {
				mayVanish = append(mayVanish, c)
			}
		}
	}
	if critical == theorems.Holds && len(mayVanish) == 1 {
		mayVanish[0][0] = ball.Int(0)
	}
}
