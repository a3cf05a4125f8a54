package ball

import "math"

// guardBits is the precision that a function works with beyond that of its result.
const guardBits = 32

// evaluate applies f, which takes a Plain interval or one above Double. A
// rational at Double goes the slow way only if rounding it first loses digits.
func (x Real) evaluate(f func(Real) Real) Real {
	p := x.Prec()
	if !x.Defined() {
		return x
	}
	if p <= Double {
		if y := f(x.plain()); !x.hasRat() || y.narrow() {
			return y.tagged(p)
		}
	}
	return f(x.At(p + guardBits)).At(p)
}

// narrow reports whether the float64 ends of x are finite and a few places apart.
func (x Real) narrow() bool {
	return x.hi-x.lo <= 32*unitRoundoff*min(math.Abs(x.lo), math.Abs(x.hi))
}

// increasing applies an increasing function, given its values at finite points
// and an interval whose ends are its limits.
func (x Real) increasing(atPoint func(Real) Real, image Real) Real {
	return x.evaluate(func(x Real) Real {
		image := image.At(x.Prec())
		from, to := image, image
		if x.IsExact() {
			from = atPoint(x)
			to = from
		} else {
			if lower := x.Lower(); lower.Finite() {
				from = atPoint(lower)
			}
			if upper := x.Upper(); upper.Finite() {
				to = atPoint(upper)
			}
		}
		return span(from, to).clip(image)
	})
}

// clip returns the part of x inside an interval known to hold the true value.
func (x Real) clip(bounds Real) Real {
	if bounds.lo < x.lo && x.hi < bounds.hi {
		return x
	}
	z, _ := Intersect(x, bounds)
	return z
}

// odd applies an odd function, given its values from 0 up, at a point.
func (x Real) odd(f func(Real) Real) Real {
	if x.lo < 0 {
		return f(x.Neg()).Neg()
	}
	return f(x)
}
