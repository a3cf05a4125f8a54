package dynamics

import (
	"math/bits"
	"math/cmplx"

	"lacheck/ball"
	"lacheck/eigen"
)

func narrowComplex(z, w ball.Complex) ball.Complex {
	return ball.Complex{Re: ball.Narrow(z.Re, w.Re), Im: ball.Narrow(z.Im, w.Im)}
}

// realPairValues encloses the eigenvalues of a real 2×2 matrix.
func realPairValues(d ball.Matrix) eigen.Spectrum {
	entry := func(i int) ball.Complex { return ball.Complex{Re: d.Data[i]} }
	values := pairValues(entry(0), entry(1), entry(2), entry(3))
	if !values[0].Im.HasZero() {
		z := eigen.NewValueWithNorm(values[0].Complex, cross(d.Data[0], d.Data[3], d.Data[1], d.Data[2]))
		return eigen.Spectrum{z, z.Conjugate()}
	}
	return values
}

// pairValues encloses the eigenvalues of [[a, b], [c, d]]. The smaller is also the determinant over the
// larger, which keeps its relative accuracy.
func pairValues(a, b, c, d ball.Complex) eigen.Spectrum {
	bc, half := b.Mul(c), ball.Float(0.5)
	if bc.Re.IsZero() && bc.Im.IsZero() {
		return eigen.Spectrum{eigen.NewValue(a), eigen.NewValue(d)}
	}
	centre, gap := a.Add(d).Scale(half), a.Sub(d).Scale(half)
	gapSquared := ball.Complex{Re: gap.Re.Sqr().Sub(gap.Im.Sqr()), Im: gap.Re.Mul(gap.Im).Mul(ball.Int(2))}
	offset := gapSquared.Add(bc).Sqrt()
	small, large := centre.Add(offset), centre.Sub(offset)
	if cmplx.Abs(small.Complex128()) > cmplx.Abs(large.Complex128()) {
		small, large = large, small
	}
	small = narrowComplex(small, a.Mul(d).Sub(bc).Div(large))
	return eigen.Spectrum{eigen.NewValue(small), eigen.NewValue(large)}
}

// Eigenvalues below smallValue in modulus get newtonSteps steps towards relative accuracy.
const smallValue, newtonSteps = 1.0 / 64, 3

// quarticValues encloses the eigenvalues of a real 4×4 block. A general enclosure is accurate only
// relative to the whole matrix, so the small ones are then narrowed on the characteristic polynomial.
func quarticValues(d ball.Matrix) (eigen.Spectrum, error) {
	values, err := eigen.Enclose(d, eigen.General)
	var poly []ball.Real
	for i, v := range values {
		if cmplx.Abs(v.Complex128()) >= smallValue {
			continue
		}
		if poly == nil {
			poly = characteristic(d)
		}
		for range newtonSteps {
			v.Complex = contract(poly, v.Complex)
		}
		v.Norm = ball.Narrow(v.Norm, v.Complex.Norm())
		values[i] = v
	}
	return values, err
}

// characteristic returns the coefficients of det(zI − d), highest first, as sums of principal minors.
// No term is then larger than the rows it comes from, however small those are.
func characteristic(d ball.Matrix) []ball.Real {
	poly, negated := make([]ball.Real, d.Rows+1), d.Map(ball.Real.Neg)
	for set := range uint(1) << d.Rows {
		size := bits.OnesCount(set)
		poly[size] = poly[size].Add(negated.Minor(set, set))
	}
	return poly
}

// contract is one interval Newton step: every root of poly in z also lies in mid − poly(mid)/poly′(z).
func contract(poly []ball.Real, z ball.Complex) ball.Complex {
	mid := ball.Complex{Re: z.Re.Mid(), Im: z.Im.Mid()}
	var value, slope ball.Complex
	for i, c := range poly {
		value = value.Mul(mid).Add(ball.Complex{Re: c})
		if power := len(poly) - 1 - i; power > 0 {
			slope = slope.Mul(z).Add(ball.Complex{Re: c.Mul(ball.Int(power))})
		}
	}
	return narrowComplex(z, mid.Sub(value.Div(slope)))
}
