package ball

import (
	"math"
	"math/big"
)

// maxAngleExponent is the binary exponent beyond which an angle is not reduced.
const maxAngleExponent = 1 << 14

// Sin returns the sine of x.
func (x Real) Sin() Real { return x.evaluate(func(x Real) Real { return sinShifted(x, 0) }) }

// Cos returns the cosine of x.
func (x Real) Cos() Real { return x.evaluate(func(x Real) Real { return sinShifted(x, 1) }) }

// Tan returns the tangent of x, or Undefined if x may hold a pole.
func (x Real) Tan() Real {
	return x.evaluate(func(x Real) Real {
		a, ok := reduceArc(x)
		if !ok || a.passes(1) || a.passes(3) {
			return Undefined()
		}
		if a.from == a.to {
			return a.from.tan()
		}
		return span(a.from.tan(), a.to.tan())
	})
}

// sinShifted returns sin(x + shift·π/2).
func sinShifted(x Real, shift int) Real {
	unit := Real{lo: -1, hi: 1}
	a, ok := reduceArc(x)
	if !ok {
		return unit
	}
	a.from.quarters += shift
	a.to.quarters += shift
	y := a.from.sin()
	if a.from != a.to {
		y = Hull(y, a.to.sin())
	}
	if a.passes(1) {
		y = span(y, one)
	}
	if a.passes(3) {
		y = span(one.Neg(), y)
	}
	return y.clip(unit)
}

// angle is quarters·π/2 + rest modulo 4π, with |rest| about π/4 at most.
type angle struct {
	quarters int
	rest     Real
}

func (a angle) sin() Real {
	t := a.rest.Sqr().Neg()
	var y Real
	if a.quarters&1 == 0 {
		y = sineSeries.odd(a.rest, t)
	} else {
		y = cosineSeries.tail(t).Add(one)
	}
	if a.quarters&2 != 0 {
		return y.Neg()
	}
	return y
}

func (a angle) tan() Real {
	y := tangent(a.rest, a.rest.Sqr().Neg())
	if a.quarters&1 != 0 {
		return one.Div(y).Neg()
	}
	return y
}

// arc is an interval of angles less than 7 wide, so under 8 quarters.
type arc struct{ from, to angle }

// reduceArc fails if x is more than a full turn wide, or too large to reduce.
func reduceArc(x Real) (arc, bool) {
	if !x.Finite() || x.exponent() > maxAngleExponent {
		return arc{}, false
	}
	if x.IsExact() {
		a := reduce(x)
		return arc{a, a}, true
	}
	lower, upper := x.Lower(), x.Upper()
	if upper.Sub(lower).hi >= 7 {
		return arc{}, false
	}
	return arc{reduce(lower), reduce(upper)}, true
}

// passes reports whether the arc may hold quarter·π/2 modulo 2π.
func (a arc) passes(quarter int) bool {
	first, last := a.from.quarters, a.from.quarters+(a.to.quarters-a.from.quarters)&7
	if a.from.rest.Positive() {
		first++
	}
	if a.to.rest.Negative() {
		last--
	}
	return first+(quarter-first)&3 <= last
}

// reduce takes the nearest multiple of π/2 from a finite point.
func reduce(x Real) angle {
	if x.magnitude() < 0.786 {
		return angle{0, x}
	}
	if x.ext == nil && x.magnitude() < maxMultiple {
		k := nearestInt(x.lo * (2 / math.Pi))
		if rest := halfPi.subtract(x, Int(k)); rest.narrow() {
			return angle{k, rest}
		}
	}
	// Twice the precision leaves room for all that cancels next to a multiple.
	p := x.Prec()
	wide := 2*max(p, Double) + Prec(x.exponent())
	x = x.At(wide)
	k := truncated(x.Div(halfPi.at(wide)).Add(Float(math.Copysign(0.5, x.lo))).ends(wide).lo, 0)
	rest := halfPi.subtract(x, Big(new(big.Float).SetInt(k), wide))
	return angle{int(k.And(k, big.NewInt(7)).Int64()), rest.At(p)}
}
