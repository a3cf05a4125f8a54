package ball

import "math"

// hyperbolicReach is where the series give way to exponentials, which cancel near 0.
const hyperbolicReach = 0.85

// Sinh returns the hyperbolic sine of x.
func (x Real) Sinh() Real {
	return x.increasing(func(x Real) Real { return x.odd(sinhPoint) }, wholeLine())
}

// Cosh returns the hyperbolic cosine of x.
func (x Real) Cosh() Real { return x.Abs().increasing(coshPoint, Interval(1, math.Inf(1))) }

// Tanh returns the hyperbolic tangent of x.
func (x Real) Tanh() Real {
	return x.increasing(func(x Real) Real { return x.odd(tanhPoint) }, Real{lo: -1, hi: 1})
}

// Sech2 returns 1/cosh²x, the slope of Tanh. It uses x once, so it is tight on any interval.
func (x Real) Sech2() Real { return one.Div(x.Cosh().Sqr()) }

// halfExps returns e^x/2 and e^−x/2.
func halfExps(x Real) (rising, falling Real) {
	k, m := expParts(x)
	rising = m.Add(one).scale(k - 1)
	return rising, Float(0.25).Div(rising)
}

func sinhPoint(x Real) Real {
	if x.hi < hyperbolicReach {
		return sineSeries.odd(x, x.Sqr())
	}
	rising, falling := halfExps(x)
	return rising.Sub(falling)
}

func coshPoint(x Real) Real {
	if x.hi < hyperbolicReach {
		return cosineSeries.tail(x.Sqr()).Add(one)
	}
	rising, falling := halfExps(x)
	return rising.Add(falling)
}

func tanhPoint(x Real) Real {
	if x.hi < hyperbolicReach {
		return tangent(x, x.Sqr())
	}
	return one.Sub(two.Div(expPoint(x.Mul(two)).Add(one)))
}

// tangent returns tanh x for t = x², and tan x for t = −x², as
// x(1 + s)/(1 + c) = x + x(s − c)/(1 + c).
func tangent(x, t Real) Real {
	s, c := sineSeries.tail(t), cosineSeries.tail(t)
	return x.Add(x.Mul(s.Sub(c).Div(c.Add(one))))
}
