package eigen

import (
	"math"
	"math/cmplx"
	"slices"

	"lacheck/ball"
)

// In a matrix of at most maxSharpened rows, eigenvalues below smallValue in modulus get newtonSteps steps
// towards relative accuracy.
const maxSharpened, smallValue, newtonSteps = 6, 1.0 / 64, 3

// EncloseSmall is [Enclose] for a matrix of a few rows, where a small eigenvalue should be accurate relative
// to itself and not only to the matrix. It is so for up to 6 rows, or 3 complex ones.
func EncloseSmall(a ball.Matrix) (Spectrum, error) {
	if a.Rows == a.Cols && a.Finite() {
		switch {
		case a.Rows == 1:
			return Spectrum{realValue(a.Data[0])}, nil
		case a.Rows == 2 && (a.Data[1].IsZero() || a.Data[2].IsZero()):
			return Spectrum{realValue(a.Data[0]), realValue(a.Data[3])}, nil
		case a.Rows == 2:
			return encloseTwoByTwo(a, General, a.Prec()), nil
		}
	}
	spectrum, err := Enclose(a, General)
	return spectrum.sharpen(a), err
}

// EncloseComplex is [EncloseSmall] for the n×n complex matrix with the given finite entries.
func EncloseComplex(n int, entry func(i, j int) ball.Complex) (Spectrum, error) {
	switch n {
	case 1:
		return Spectrum{NewValue(entry(0, 0))}, nil
	case 2:
		return complexPair(entry(0, 0), entry(0, 1), entry(1, 0), entry(1, 1)), nil
	}
	// The real form has the conjugates too. A shift by more than the norm puts them in the other half-plane.
	form := RealForm(n, entry)
	var bound ball.Real
	for _, x := range form.Data {
		bound = bound.Add(x.Abs())
	}
	_, e := math.Frexp(bound.Hi())
	shift := ball.Complex{Im: ball.Float(math.Ldexp(1, e))}
	spectrum, err := Enclose(form.Add(RealForm(n, func(i, j int) (z ball.Complex) {
		if i == j {
			z = shift
		}
		return z
	})), General)
	if err != nil {
		return nil, err
	}
	spectrum = slices.DeleteFunc(spectrum, func(v Value) bool { return v.Im.Negative() })
	if len(spectrum) != n {
		anywhere := ball.Real{}.Widen(bound)
		return slices.Repeat(Spectrum{NewValue(ball.Complex{Re: anywhere, Im: anywhere})}, n), nil
	}
	for i, v := range spectrum {
		spectrum[i] = NewValue(v.Sub(shift))
	}
	return spectrum.sharpen(form), nil
}

// RealForm writes each entry x + iy of an n×n complex matrix as [[x, −y], [y, x]].
func RealForm(n int, entry func(i, j int) ball.Complex) ball.Matrix {
	a := ball.NewMatrix(2*n, 2*n)
	for i := range n {
		for j := range n {
			z := entry(i, j)
			a.Set(2*i, 2*j, z.Re)
			a.Set(2*i, 2*j+1, z.Im.Neg())
			a.Set(2*i+1, 2*j, z.Im)
			a.Set(2*i+1, 2*j+1, z.Re)
		}
	}
	return a
}

// sharpen narrows, in place, small eigenvalues of a on its characteristic polynomial. That comes from
// principal minors, so no term is larger than the rows it comes from, however small those are.
func (s Spectrum) sharpen(a ball.Matrix) Spectrum {
	var poly []ball.Real
	for i, v := range s {
		if a.Rows > maxSharpened || cmplx.Abs(v.Complex128()) >= smallValue {
			continue
		}
		if poly == nil {
			poly = ball.MinorSums(a.Rows, 0, func(set uint) ball.Real { return a.Minor(set, set) }).Data
		}
		for range newtonSteps {
			v.Complex = newtonStep(poly, v.Complex)
		}
		v.Norm = ball.Narrow(v.Norm, v.Complex.Norm())
		s[i] = v
	}
	return s
}

// newtonStep narrows z: every root of poly in z also lies in mid − poly(mid)/poly′(z).
func newtonStep(poly []ball.Real, z ball.Complex) ball.Complex {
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

func narrowComplex(z, w ball.Complex) ball.Complex {
	return ball.Complex{Re: ball.Narrow(z.Re, w.Re), Im: ball.Narrow(z.Im, w.Im)}
}
