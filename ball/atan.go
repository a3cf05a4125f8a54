package ball

// Atan returns the arctangent of x.
func (x Real) Atan() Real {
	limit := halfPi.at(x.Prec())
	return x.increasing(func(x Real) Real { return x.odd(atanPoint) }, span(limit.Neg(), limit))
}

func atanPoint(x Real) Real {
	switch {
	case x.hi < 0.49:
		return atanSmall(x)
	case x.hi < 2.05:
		return halfPi.at(x.Prec()).Mul(half).Add(atanSmall(x.Sub(one).Div(x.Add(one))))
	}
	return halfPi.at(x.Prec()).Sub(atanSmall(one.Div(x)))
}

func atanSmall(x Real) Real { return arcSeries.odd(x, x.Sqr().Neg()) }

// Atan2 returns the argument of x + iy, in [−π, π]. It is π on the negative
// axis and 0 at the origin, so for y ≥ 0 it lies in [0, π].
func Atan2(y, x Real) Real {
	p := max(x.Prec(), y.Prec())
	switch {
	case !bothDefined(x, y):
		return Undefined()
	case x.Positive():
		return y.Div(x).Atan()
	case y.Negative():
		return Atan2(y.Neg(), x).Neg()
	case y.Positive():
		return halfPi.at(p).Sub(x.Div(y).Atan()).clip(halfLine())
	case x.Negative() && y.NonNegative():
		return Pi(p).Add(y.Div(x).Atan())
	}
	// The box holds the origin or crosses the cut.
	var from, to Real
	limit := Pi(p)
	if x.NonNegative() {
		limit = halfPi.at(p)
	}
	if !y.NonNegative() {
		from = limit.Neg()
	}
	if !y.NonPositive() || !x.NonNegative() {
		to = limit
	}
	return span(from, to).At(p)
}
