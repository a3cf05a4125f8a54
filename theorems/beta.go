package theorems

import (
	"math"
	"math/bits"

	"lacheck/ball"
)

// Betas encloses the positive roots of
//
//	β1 θmin = arccos(exp(−c β1))        (β1 = 0 when c = 0)
//	β2 θmax = 2π − arccos(exp(−c β2))
//
// for c = |ln ρ0| ≥ 0 and angles above 0. Between them, cos kθ < exp(−ck) for
// every θ in [θmin, θmax].
func Betas(c, thetaMin, thetaMax ball.Real) (beta1, beta2 ball.Real) {
	prec := max(c.Prec(), thetaMin.Prec(), thetaMax.Prec())
	turn := ball.Pi(prec).Mul(ball.Int(2))
	first := equation{offset: ball.Int(0), direction: 1}.solve(c.Div(thetaMin).At(prec))
	second := equation{offset: turn, direction: -1}.solve(c.Div(thetaMax).At(prec))
	return first.Div(thetaMin), turn.Sub(second).Div(thetaMax)
}

// An equation is x = arccos(exp(−s (offset + direction·x))), with s = c/θ.
// It has one root in (0, π/2), which grows with s.
type equation struct {
	offset    ball.Real
	direction int
}

// residual returns x − arccos(…), which has the sign of x less the root, and its slope.
func (e equation) residual(s, x ball.Real) (value, slope ball.Real) {
	direction := ball.Int(e.direction)
	u := s.Mul(e.offset.Add(direction.Mul(x)))
	sin, cos := u.Add(u).Neg().Expm1().Neg().Sqrt(), u.Neg().Exp()
	return x.Sub(ball.Atan2(sin, cos)), ball.Int(1).Sub(direction.Mul(s).Mul(cos).Div(sin))
}

func (e equation) solve(s ball.Real) ball.Real {
	switch {
	case s.NonPositive():
		return ball.Int(0)
	case !s.Finite():
		return ball.Interval(0, 2)
	case !s.Positive():
		return ball.Hull(ball.Int(0), e.solve(s.Upper()))
	}
	low := e.approximate(s.Lower())
	high := low
	if s.Radius() > 0x1p-40*s.Lo() {
		high = e.approximate(s.Upper())
	}
	return ball.Hull(e.bound(s.Lower(), low, -1), e.bound(s.Upper(), high, 1))
}

// approximate runs Newton's method from an upper bound, arccos(exp(−u)) ≤ √(2u).
func (e equation) approximate(s ball.Real) ball.Real {
	x := s.Add(s)
	if e.direction < 0 {
		x = x.Mul(e.offset).Sqrt()
	}
	x = ball.Min(x, ball.Float(math.Pi/2)).Mid()
	for range 8 + bits.Len(uint(s.Prec())) {
		value, slope := e.residual(s, x)
		if !value.Positive() && !value.Negative() {
			break
		}
		x = x.Sub(value.Div(slope)).Mid()
	}
	return x
}

// bound steps away from x, down for side −1 and up for +1, until the residual's
// sign proves that the root has been passed.
func (e equation) bound(s, x ball.Real, side int) ball.Real {
	sign := ball.Int(side)
	value, _ := e.residual(s, x)
	step := value.Abs().Upper()
	for range 16 {
		step = step.Add(step)
		end := x.Add(sign.Mul(step)).Mid()
		if value, _ = e.residual(s, end); end.Positive() && value.Mul(sign).Positive() {
			return end
		}
	}
	return ball.Int(1 + side) // 0 or 2: the root lies in (0, π/2)
}
