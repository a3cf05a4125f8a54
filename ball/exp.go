package ball

import "math"

// Exp returns e^x.
func (x Real) Exp() Real { return x.increasing(expPoint, halfLine()) }

// Expm1 returns e^x − 1, accurately near 0.
func (x Real) Expm1() Real { return x.increasing(expm1Point, Interval(-1, math.Inf(1))) }

// Sigmoid returns 1/(1 + e^−x).
func (x Real) Sigmoid() Real { return x.increasing(sigmoidPoint, Real{hi: 1}) }

// Softplus returns log(1 + e^x).
func (x Real) Softplus() Real { return x.increasing(softplusPoint, halfLine()) }

// expParts returns k and m with e^x = 2^k·(1 + m), for a narrow x. An x far
// outside the exponent range is first moved to where 2^k still saturates.
func expParts(x Real) (k int, m Real) {
	limit := 800.0
	if x.ext != nil {
		limit = maxExponent
	}
	if x.lo > limit || x.hi < -limit {
		x = Float(math.Copysign(limit, x.lo)).tagged(x.Prec())
	}
	k = nearestInt(x.lo * math.Log2E)
	r := ln2.subtract(x, Int(k))
	return k, expSeries.odd(r, r)
}

func expPoint(x Real) Real {
	k, m := expParts(x)
	return m.Add(one).scale(k)
}

func expm1Point(x Real) Real {
	k, m := expParts(x)
	if k < -50 || k > 50 {
		return m.Add(one).scale(k).Sub(one)
	}
	return m.scale(k).Add(one.scale(k).Sub(one))
}

func sigmoidPoint(x Real) Real {
	if x.lo >= 0 {
		return one.Div(expPoint(x.Neg()).Add(one))
	}
	e := expPoint(x)
	return e.Div(e.Add(one))
}

func softplusPoint(x Real) Real {
	if x.lo >= 0 {
		return x.Add(log1pPoint(expPoint(x.Neg())).clip(halfLine()))
	}
	return log1pPoint(expPoint(x))
}
