package graph

import (
	"math"

	"lacheck/ball"
)

// The functions here serve PartialBalls. Each is given defined arguments on which
// the plain operation is Undefined, and stays Undefined where it has no bound to offer.

// nonNegativePart is never just 0, so that its reciprocal has a lower bound.
func nonNegativePart(a ball.Real) ball.Real {
	if a.Negative() {
		return ball.Undefined()
	}
	return ball.Interval(max(a.Lo(), 0), max(a.Hi(), 0x1p-200))
}

// partialReciprocal encloses 1/a where a ≠ 0, for an a that may be 0.
func partialReciprocal(a ball.Real) ball.Real {
	switch {
	case !a.Defined() || a.IsZero():
		return ball.Undefined()
	case a.NonPositive():
		return partialReciprocal(a.Neg()).Neg()
	case !a.NonNegative():
		return ball.Interval(math.Inf(-1), math.Inf(1))
	case !a.Finite():
		return ball.Interval(0, math.Inf(1))
	}
	return ball.Interval(ball.Int(1).Div(a.Upper()).Lo(), math.Inf(1))
}

func partialDiv(a, b ball.Real) ball.Real { return a.Mul(partialReciprocal(b)) }

func partialLog(a ball.Real) ball.Real {
	if a.NonPositive() || !a.Finite() {
		return ball.Undefined()
	}
	return ball.Interval(math.Inf(-1), a.Upper().Log().Hi())
}

func partialPow(a, b ball.Real) ball.Real {
	if noInteger(b) {
		a = nonNegativePart(a)
	}
	if b.Negative() {
		return partialReciprocal(a.Pow(b.Neg()))
	}
	return a.Pow(b)
}
