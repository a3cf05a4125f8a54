package ball

import (
	"math"
	"math/big"
	"math/bits"
)

// PowInt returns x^n, with 0^0 = 1. In float64 the error grows in proportion to n.
func (x Real) PowInt(n int) Real {
	size := uint(n)
	p := x.Prec()
	if p > Double {
		x = x.At(p + Prec(bits.UintSize))
	}
	if n < 0 {
		x, size = one.Div(x), -size
	}
	switch {
	case !x.Defined():
		return x
	case size%2 == 0:
		return x.Abs().power(size).At(p)
	case x.lo < 0 && x.hi > 0:
		return span(x.Lower().power(size), x.Upper().power(size)).At(p)
	}
	return x.power(size).At(p)
}

// power returns x^n by repeated squaring. It is tight for an x of one sign.
func (x Real) power(n uint) Real {
	if n == 0 {
		return one
	}
	z := x
	for i := bits.Len(n) - 2; i >= 0; i-- {
		z = z.Mul(z)
		if n>>i&1 == 1 {
			z = z.Mul(x)
		}
	}
	return z
}

// Pow returns x^y. An exact integer y allows any base, as PowInt does.
// Otherwise the result is Undefined unless x > 0, or x ≥ 0 and y > 0. In
// float64 the error grows in proportion to |y log x|.
func (x Real) Pow(y Real) Real {
	if !bothDefined(x, y) {
		return Undefined()
	}
	x = x.atLeast(y.Prec())
	if n, ok := y.smallInt(); ok {
		return x.PowInt(n)
	}
	if z, ok := x.exactPower(y); ok {
		return z
	}
	switch p := x.Prec(); {
	case y.is(0.5):
		return x.Sqrt()
	case x.Positive() && p > Double:
		return x.At(p + guardBits).Log().Mul(y).Exp().At(p)
	case x.Positive():
		return x.Log().Mul(y).Exp()
	case x.IsZero() && y.Positive():
		return x
	case x.NonNegative() && y.Positive():
		return span(Real{}, x.Upper().Pow(y))
	case y.IsExact() && y.rat().IsInt():
		return x.hugePower(y)
	}
	return Undefined()
}

func (x Real) smallInt() (int, bool) {
	return int(x.lo), x.lo == x.hi && x.lo == math.Trunc(x.lo) && math.Abs(x.lo) <= math.MaxInt32
}

// hugePower returns x^n for an integer n beyond smallInt and an x that may not be positive.
func (x Real) hugePower(n Real) Real {
	if x.HasZero() && n.Negative() {
		return Undefined()
	}
	size := x.Abs().Pow(n)
	switch {
	case n.rat().Num().Bit(0) == 0:
		return size
	case x.NonPositive():
		return size.Neg()
	}
	return span(x.Lower().Pow(n), x.Upper().Pow(n))
}

// exactPower returns x^y if both are rational and x has the root that y asks for.
func (x Real) exactPower(y Real) (Real, bool) {
	if !x.rational() || !y.rational() || !x.Positive() {
		return Real{}, false
	}
	if x.ext == nil { // only square roots can be exact, and they need no allocation
		if _, ok := y.scale(10).smallInt(); ok && x.Sqrt().IsExact() {
			return x.Sqrt().Pow(y.Mul(two)), true
		}
		return Real{}, false
	}
	power := y.rat()
	if ratBits(power) > 31 {
		return Real{}, false
	}
	root, ok := ratRoot(x.rat(), int(power.Denom().Int64()))
	if !ok {
		return Real{}, false
	}
	return ownRat(root, x.Prec()).PowInt(int(power.Num().Int64())), true
}

// ratRoot returns the root of a positive r if it is rational.
func ratRoot(r *big.Rat, degree int) (*big.Rat, bool) {
	den, ok := intRoot(r.Denom(), degree)
	if !ok {
		return nil, false
	}
	num, ok := intRoot(r.Num(), degree)
	if !ok {
		return nil, false
	}
	return new(big.Rat).SetFrac(num, den), true
}

// intRoot estimates the root of a positive n and checks whether it is exact.
func intRoot(n *big.Int, degree int) (*big.Int, bool) {
	var root *big.Int
	switch {
	case n.BitLen() <= degree: // the root is below 2
		return n, n.BitLen() == 1
	case degree == 2:
		root = new(big.Int).Sqrt(n)
	default:
		p := Double + guardBits + Prec(n.BitLen()/degree)
		estimate := Big(new(big.Float).SetInt(n), p).Log().Div(Int(degree)).Exp()
		root = truncated(estimate.ends(p).hi, 0)
	}
	return root, new(big.Int).Exp(root, big.NewInt(int64(degree)), nil).Cmp(n) == 0
}
