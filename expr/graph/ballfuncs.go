package graph

import (
	"math"

	"lacheck/ball"
)

// outsidePow finds 0 to a negative power, and a negative base under an exponent
// that is certainly no integer.
func outsidePow(a, b ball.Real) bool {
	return a.IsZero() && b.Negative() || a.Negative() && noInteger(b)
}

func noInteger(b ball.Real) bool { return b.Finite() && math.Ceil(b.Lo()) > b.Hi() }

func ballRelu(a ball.Real) ball.Real { return ball.Max(a, ball.Real{}) }

func ballRamp(a, b ball.Real) ball.Real {
	if a.Negative() {
		return ball.Real{}.At(a.Prec())
	}
	return ballRelu(a).Pow(b)
}

// ballJump is below for a < 0 and 1 for a > 0, and holds all between if a may be 0.
func ballJump(a ball.Real, below float64) ball.Real {
	switch {
	case !a.Defined():
		return a
	case a.Positive():
		return ball.Int(1).At(a.Prec())
	case a.Negative():
		return ball.Float(below).At(a.Prec())
	}
	return ball.Interval(below, 1)
}

func ballKink(a ball.Real) ball.Real {
	if a.Positive() || a.Negative() {
		return ball.Real{}
	}
	return ball.Undefined()
}

func ballLower(a ball.Real) ball.Real {
	if a.IsZero() {
		return a
	}
	return a.Sub(ball.Int(1))
}

func ballGiven(a, b ball.Real) ball.Real {
	if !b.Defined() {
		return b
	}
	return a
}

// ballShare is 1/(1 + b a). It uses a once, so it is tight on any box.
func ballShare(a, b ball.Real) ball.Real {
	one := ball.Int(1)
	return one.Div(one.Add(b.Mul(a)))
}

// ballCosine stays bounded where the norm may be 0.
func ballCosine(a, norm ball.Real) ball.Real {
	if !norm.Defined() {
		return norm
	}
	unit := ball.Interval(-1, 1)
	if !norm.Positive() {
		return unit
	}
	clipped, _ := ball.Intersect(a.Div(norm), unit)
	return clipped
}

// highest encloses the largest element.
func highest(src []ball.Real) ball.Real {
	result := src[0]
	for _, x := range src[1:] {
		result = ball.Max(result, x)
	}
	return result
}

// shift is a number near the largest element, exact if that is. Any would do:
// softmax and logsumexp subtract it only to keep exp in range.
func shift(top ball.Real) ball.Real {
	if !top.Finite() {
		return ball.Real{}
	}
	return top.Upper()
}

// logSumExp falls back on max ≤ logsumexp ≤ max + log n where a box is so wide
// that the sum underflows. zero carries the precision.
func logSumExp(zero ball.Real, src []ball.Real) ball.Real {
	top := highest(src)
	m, total := shift(top), zero
	for _, x := range src {
		total = total.Add(x.Sub(m).Exp())
	}
	if !total.Positive() {
		return top.Add(ball.Hull(zero, ball.Int(len(src)).Log()))
	}
	return m.Add(total.Log())
}

// softmax computes 1/(1 + exp(m − xᵢ) Σ_{j≠i} exp(xⱼ − m)), in which each element
// occurs once, so that it is tight on any box. zero carries the precision.
func softmax(zero ball.Real, dst, src []ball.Real) {
	m := shift(highest(src))
	terms := make([]ball.Real, len(src))
	before, after := zero, zero
	for i, x := range src {
		terms[i], dst[i] = x.Sub(m).Exp(), before
		before = before.Add(terms[i])
	}
	for i := len(src) - 1; i >= 0; i-- {
		dst[i] = ballShare(m.Sub(src[i]).Exp(), dst[i].Add(after))
		after = after.Add(terms[i])
	}
}
