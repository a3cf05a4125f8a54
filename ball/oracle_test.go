package ball

import (
	"math"
	"math/big"
	"sync"
	"testing"
)

// oracle computes by brute force in big.Float with that many bits. It shares
// no code with the package, and reduces arguments in other ways.
type oracle uint

func (o oracle) new() *big.Float                { return new(big.Float).SetPrec(uint(o)) }
func (o oracle) of(x float64) *big.Float        { return o.new().SetFloat64(x) }
func (o oracle) add(x, y *big.Float) *big.Float { return o.new().Add(x, y) }
func (o oracle) sub(x, y *big.Float) *big.Float { return o.new().Sub(x, y) }
func (o oracle) mul(x, y *big.Float) *big.Float { return o.new().Mul(x, y) }
func (o oracle) quo(x, y *big.Float) *big.Float { return o.new().Quo(x, y) }
func (o oracle) neg(x *big.Float) *big.Float    { return o.new().Neg(x) }

func (o oracle) shift(x *big.Float, e int) *big.Float { return o.new().SetMantExp(o.new().Set(x), e) }

// sum adds the terms x, x·q·ratio(1), x·q²·ratio(1)·ratio(2), ….
func (o oracle) sum(x, q *big.Float, ratio func(k float64) (num, den float64)) *big.Float {
	sum := o.new().Set(x)
	for k, term := 1.0, o.new().Set(x); term.Sign() != 0 && exponent(term) > exponent(x)-int(o); k++ {
		num, den := ratio(k)
		term.Quo(term.Mul(term.Mul(term, q), big.NewFloat(num)), big.NewFloat(den))
		sum.Add(sum, term)
	}
	return sum
}

func (o oracle) expm1(x *big.Float) *big.Float {
	if x.Sign() != 0 && exponent(x) > -8 {
		h := o.expm1(o.shift(x, -1))
		return o.mul(h, o.add(h, o.of(2)))
	}
	return o.sum(x, x, func(k float64) (float64, float64) { return 1, k + 1 })
}

func (o oracle) exp(x *big.Float) *big.Float {
	if x.Sign() < 0 {
		return o.quo(o.of(1), o.exp(o.neg(x)))
	}
	return o.add(o.expm1(x), o.of(1))
}

func (o oracle) log(x *big.Float) *big.Float {
	if u := o.sub(x, o.of(1)); u.Sign() == 0 || exponent(u) <= -8 {
		return o.log1p(u)
	}
	return o.shift(o.log(o.new().Sqrt(x)), 1)
}

func (o oracle) log1p(x *big.Float) *big.Float {
	if x.Sign() != 0 && exponent(x) > -8 {
		return o.log(o.add(x, o.of(1)))
	}
	return o.sum(x, o.neg(x), func(k float64) (float64, float64) { return k, k + 1 })
}

func (o oracle) atan(x *big.Float) *big.Float {
	square := o.mul(x, x)
	if x.Sign() != 0 && exponent(x) > -8 {
		return o.shift(o.atan(o.quo(x, o.add(o.of(1), o.new().Sqrt(o.add(square, o.of(1)))))), 1)
	}
	return o.sum(x, o.neg(square), func(k float64) (float64, float64) { return 2*k - 1, 2*k + 1 })
}

const oracleBits oracle = 8000

var oraclePi = sync.OnceValue(func() *big.Float { return oracleBits.shift(oracleBits.atan(big.NewFloat(1)), 2) })

// turn reduces x modulo 2π.
func (o oracle) turn(x *big.Float) *big.Float {
	full := oracleBits.shift(oraclePi(), 1)
	n, _ := oracleBits.quo(x, full).Int(nil)
	return o.sub(x, oracleBits.mul(full, oracleBits.new().SetInt(n)))
}

func (o oracle) sin(x *big.Float) *big.Float {
	x = o.turn(x)
	return o.sum(x, o.neg(o.mul(x, x)), func(k float64) (float64, float64) { return 1, 2 * k * (2*k + 1) })
}

func (o oracle) cos(x *big.Float) *big.Float {
	x = o.turn(x)
	return o.sum(o.of(1), o.neg(o.mul(x, x)), func(k float64) (float64, float64) { return 1, 2 * k * (2*k - 1) })
}

func (o oracle) tan(x *big.Float) *big.Float { return o.quo(o.sin(x), o.cos(x)) }

func (o oracle) sinh(x *big.Float) *big.Float {
	return o.shift(o.sub(o.expm1(x), o.expm1(o.neg(x))), -1)
}

func (o oracle) cosh(x *big.Float) *big.Float { return o.shift(o.add(o.exp(x), o.exp(o.neg(x))), -1) }
func (o oracle) tanh(x *big.Float) *big.Float { return o.quo(o.sinh(x), o.cosh(x)) }
func (o oracle) sigmoid(x *big.Float) *big.Float {
	return o.quo(o.of(1), o.add(o.of(1), o.exp(o.neg(x))))
}
func (o oracle) softplus(x *big.Float) *big.Float { return o.log1p(o.exp(x)) }
func (o oracle) sqrt(x *big.Float) *big.Float     { return o.new().Sqrt(x) }

func oracleFor(p Prec) oracle { return oracle(p) + 300 }

// agrees reports whether x holds an oracle's value, give or take the oracle's own
// error, which is more than 100 bits below the last place of x.
func agrees(x Real, want *big.Float) bool {
	o := oracleFor(x.Prec())
	slack := o.shift(o.new().Abs(want), -int(x.Prec())-160)
	lo, hi := x.Bounds()
	return x.Defined() && lo.Cmp(o.add(want, slack)) <= 0 && hi.Cmp(o.sub(want, slack)) >= 0
}

type function struct {
	name   string
	f      func(Real) Real
	oracle func(oracle, *big.Float) *big.Float
	near   func(float64) float64
	above  float64 // the domain's open lower end
	reach  float64 // the largest argument that the oracle can take
	places float64 // the widest result allowed at a float64 point
}

var everywhere = math.Inf(1)

var functions = []function{
	{"Exp", Real.Exp, oracle.exp, math.Exp, -everywhere, 5000, 5},
	{"Expm1", Real.Expm1, oracle.expm1, math.Expm1, -everywhere, 5000, 12},
	{"Log", Real.Log, oracle.log, math.Log, 0, everywhere, 6},
	{"Log1p", Real.Log1p, oracle.log1p, math.Log1p, -1, everywhere, 12},
	{"Sin", Real.Sin, oracle.sin, math.Sin, -everywhere, everywhere, 8},
	{"Cos", Real.Cos, oracle.cos, math.Cos, -everywhere, everywhere, 8},
	{"Tan", Real.Tan, oracle.tan, math.Tan, -everywhere, everywhere, 24},
	{"Atan", Real.Atan, oracle.atan, math.Atan, -everywhere, everywhere, 10},
	{"Sinh", Real.Sinh, oracle.sinh, math.Sinh, -everywhere, 5000, 10},
	{"Cosh", Real.Cosh, oracle.cosh, math.Cosh, -everywhere, 5000, 8},
	{"Tanh", Real.Tanh, oracle.tanh, math.Tanh, -everywhere, 5000, 10},
	{"Sigmoid", Real.Sigmoid, oracle.sigmoid, func(x float64) float64 { return 1 / (1 + math.Exp(-x)) }, -everywhere, 5000, 12},
	{"Softplus", Real.Softplus, oracle.softplus, func(x float64) float64 { return math.Log(1 + math.Exp(x)) }, -everywhere, 5000, 14},
	{"Sqrt", Real.Sqrt, oracle.sqrt, math.Sqrt, 0, everywhere, 1},
}

func (f function) takes(x Real) bool { return x.lo > f.above && x.magnitude() <= f.reach }

func (f function) at(x *big.Rat, p Prec) *big.Float {
	return f.oracle(oracleFor(p), oracleBits.new().SetRat(x))
}

func TestOracleAgreesWithMath(t *testing.T) {
	for _, f := range functions {
		for _, x := range []float64{0.001, 0.7, 5, 100} {
			got, _ := f.at(Float(x).rat(), Plain).Float64()
			if want := f.near(x); math.Abs(got/want-1) > 1e-13 {
				t.Errorf("%s(%v) = %v, want %v", f.name, x, got, want)
			}
		}
	}
}
