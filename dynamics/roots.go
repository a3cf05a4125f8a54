package dynamics

import (
	"math/bits"
	"math/cmplx"

	"lacheck/ball"
	"lacheck/eigen"
)

// narrow returns the better knowledge of a number that both x and y enclose.
func narrow(x, y ball.Real) ball.Real {
	switch {
	case x.IsExact() || !y.Defined():
		return x
	case y.IsExact():
		return y
	}
	both, _ := ball.Intersect(x, y)
	return both
}

func narrowComplex(z, w ball.Complex) ball.Complex {
	return ball.Complex{Re: narrow(z.Re, w.Re), Im: narrow(z.Im, w.Im)}
}

// withNorm is the eigenvalue z, given a second enclosure of |z|².
func withNorm(z ball.Complex, norm ball.Real) eigen.Value {
	v := eigen.NewValue(z)
	v.Norm = narrow(v.Norm, norm)
	if v.Re.IsExact() && v.Norm.IsExact() {
		offProximal := v.Norm.Add(v.Re) // |λ|² − Re λ
		v.OnUnitCircle = offProximal.Add(v.Re).IsZero()
		v.OnProximalCircle = offProximal.IsZero()
	}
	return v
}

// realPairValues encloses the eigenvalues of a real 2×2 matrix.
func realPairValues(d ball.Matrix) eigen.Spectrum {
	entry := func(i int) ball.Complex { return ball.Complex{Re: d.Data[i]} }
	values := pairValues(entry(0), entry(1), entry(2), entry(3))
	if !values[0].Im.HasZero() {
		z := withNorm(values[0].Complex, cross(d.Data[0], d.Data[3], d.Data[1], d.Data[2]))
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
		v.Norm = narrow(v.Norm, v.Complex.Norm())
		values[i] = v
	}
	return values, err
}

// characteristic returns the coefficients of det(zI − d), highest first, as sums of principal minors.
// No term is then larger than the rows it comes from, however small those are.
func characteristic(d ball.Matrix) []ball.Real {
	poly := make([]ball.Real, d.Rows+1)
	for set := range uint(1) << d.Rows {
		size := bits.OnesCount(set)
		poly[size] = poly[size].Add(negatedMinor(d, set, set))
	}
	return poly
}

// negatedMinor is the determinant of −d on the rows and columns in two bit sets.
func negatedMinor(d ball.Matrix, rows, columns uint) ball.Real {
	if rows == 0 {
		return ball.Int(1)
	}
	var sum ball.Real
	i, sign := bits.TrailingZeros(rows), -1
	for rest := columns; rest != 0; rest &= rest - 1 {
		j := bits.TrailingZeros(rest)
		sum = sum.Add(ball.Int(sign).Mul(d.At(i, j)).Mul(negatedMinor(d, rows&^(1<<i), columns&^(1<<j))))
		sign = -sign
	}
	return sum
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
