package eigen

import (
	"math/cmplx"

	"lacheck/ball"
)

// encloseTwoByTwo solves a strongly connected 2×2 block in closed form.
func encloseTwoByTwo(a ball.Matrix, s Structure, p ball.Prec) Spectrum {
	const safeExponent = 200 // products of entries stay far inside the range of float64
	for _, x := range a.Data {
		if e := exponent(x); !x.IsZero() && max(e, -e) > safeExponent {
			balanced, e := balance(a, p, nil)
			spectrum := characteristicQuadratic(balanced, s, p).roots()
			for i, v := range spectrum {
				spectrum[i] = withNorm(complexTimesPow2(v.Complex, e), timesPow2(v.Norm, 2*e))
			}
			return spectrum
		}
	}
	return characteristicQuadratic(a, s, p).roots()
}

// A quadratic is z² − 2·mean·z + product, whose roots are mean ± √discriminant.
type quadratic struct {
	mean, product ball.Real
	discriminant  ball.Real // mean² − product, free of cancellation
}

func characteristicQuadratic(m ball.Matrix, s Structure, p ball.Prec) quadratic {
	a, d := m.At(0, 0).At(p), m.At(1, 1)
	bc := m.At(0, 1).At(p).Mul(m.At(1, 0))
	if s == Symmetric {
		bc = positivePart(bc)
	}
	half := ball.Float(0.5)
	return quadratic{
		mean:         a.Add(d).Mul(half),
		product:      a.Mul(d).Sub(bc),
		discriminant: a.Sub(d).Mul(half).Sqr().Add(bc),
	}
}

// complexPair encloses the eigenvalues of [[a, b], [c, d]].
func complexPair(a, b, c, d ball.Complex) Spectrum {
	bc, half := b.Mul(c), ball.Float(0.5)
	if bc.Re.IsZero() && bc.Im.IsZero() {
		return Spectrum{NewValue(a), NewValue(d)}
	}
	mean, gap := a.Add(d).Scale(half), a.Sub(d).Scale(half)
	gapSquared := ball.Complex{Re: gap.Re.Sqr().Sub(gap.Im.Sqr()), Im: gap.Re.Mul(gap.Im).Mul(ball.Int(2))}
	offset := gapSquared.Add(bc).Sqrt()
	small, large := mean.Add(offset), mean.Sub(offset)
	if cmplx.Abs(small.Complex128()) > cmplx.Abs(large.Complex128()) {
		small, large = large, small
	}
	// The product over the larger root keeps the smaller one's relative accuracy.
	return Spectrum{NewValue(narrowComplex(small, a.Mul(d).Sub(bc).Div(large))), NewValue(large)}
}

func (q quadratic) roots() Spectrum {
	switch {
	case q.product.IsZero():
		return Spectrum{realValue(q.mean.Add(q.mean)), realValue(q.product)}
	case q.discriminant.NonNegative():
		return q.realRoots()
	case q.discriminant.NonPositive():
		z := ball.Complex{Re: q.mean, Im: q.discriminant.Neg().Sqrt()}
		v := withNorm(z, ball.Narrow(q.product, z.Norm()))
		return Spectrum{v, v.Conjugate()}
	}
	v := NewValue(ball.Complex{
		Re: q.mean.Widen(q.discriminant.Upper().Sqrt()),
		Im: ball.Real{}.Widen(q.discriminant.Lower().Neg().Sqrt()),
	})
	return Spectrum{v, v}
}

func (q quadratic) realRoots() Spectrum {
	offset := q.discriminant.Sqrt()
	if q.mean.IsZero() {
		return Spectrum{
			withNorm(ball.Complex{Re: offset}, q.discriminant),
			withNorm(ball.Complex{Re: offset.Neg()}, q.discriminant),
		}
	}
	if q.mean.Negative() {
		offset = offset.Neg()
	}
	large, small := q.mean.Add(offset), q.mean.Sub(offset)
	if !large.HasZero() {
		small = ball.Narrow(small, q.product.Div(large))
	}
	return Spectrum{realValue(large), realValue(small)}
}

func positivePart(x ball.Real) ball.Real {
	return ball.Max(x, ball.Real{})
}
