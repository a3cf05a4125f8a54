package ball

import (
	"math"
	"math/big"
)

// ratLimit is the most bits that the numerator or denominator of a result keeps exactly.
func ratLimit(p Prec) int { return 4096 + 4*int(p) }

func ratBits(r *big.Rat) int { return max(r.Num().BitLen(), r.Denom().BitLen()) }

// rational reports whether arithmetic on x is exact. A point with big ends,
// such as Mid gives, is left out: it is an approximation, and iterations on it
// would spend their time on greatest common divisors.
func (x Real) rational() bool { return x.lo == x.hi || x.hasRat() }

// limited returns x, rounded if it is a rational that has outgrown ratLimit.
func (x Real) limited() Real {
	if p := x.Prec(); x.hasRat() && ratBits(x.ext.rat) > ratLimit(p) {
		return x.ends(p).round(p)
	}
	return x
}

// combine finishes an operation above Plain, given its Plain result.
func combine(x, y, plain Real, exact func(z, x, y *big.Rat) *big.Rat, rounded func(x, y ends, p Prec) ends) Real {
	switch p := max(x.Prec(), y.Prec()); {
	case !x.Defined() || !y.Defined():
		return Undefined()
	case plain.lo == plain.hi:
		return plain.tagged(p)
	case x.rational() && y.rational():
		return ownRat(exact(new(big.Rat), x.rat(), y.rat()), p).limited()
	case p == Double && plain.Defined():
		return plain.tagged(p)
	default:
		return rounded(x.ends(p), y.ends(p), p).round(p)
	}
}

// atLeast returns x at precision p or above.
func (x Real) atLeast(p Prec) Real { return x.At(max(p, x.Prec())) }

func (x Real) is(f float64) bool { return x.lo == f && x.hi == f }

// Neg returns −x.
func (x Real) Neg() Real {
	if x.ext == nil {
		return Real{lo: -x.hi, hi: -x.lo}
	}
	return x.negExtended()
}

func (x Real) negExtended() Real {
	z := Real{-x.hi, -x.lo, x.ext}
	switch {
	case x.hasRat():
		z.ext = &extension{prec: x.ext.prec, rat: new(big.Rat).Neg(x.ext.rat)}
	case x.hasBigEnds():
		z.ext = &extension{prec: x.ext.prec, ends: x.ext.neg()}
	}
	return z
}

// Add returns x + y.
func (x Real) Add(y Real) Real {
	z := Real{lo: addDown(x.lo, y.lo), hi: addUp(x.hi, y.hi)}
	switch {
	case x.ext == nil && y.ext == nil:
		return z
	case x.IsZero():
		return y.atLeast(x.Prec())
	case y.IsZero():
		return x.atLeast(y.Prec())
	}
	return combine(x, y, z, (*big.Rat).Add, ends.add)
}

// Sub returns x − y.
func (x Real) Sub(y Real) Real { return x.Add(y.Neg()) }

// Mul returns x·y.
func (x Real) Mul(y Real) Real {
	switch {
	case x.ext == nil && y.ext == nil:
		return mulPlain(x, y)
	case x.is(1):
		return y.atLeast(x.Prec())
	case y.is(1):
		return x.atLeast(y.Prec())
	}
	return combine(x, y, mulPlain(x, y), (*big.Rat).Mul, ends.mul)
}

func mulPlain(x, y Real) Real {
	switch {
	case !y.Defined():
		return y
	case x.lo >= 0:
	case x.hi <= 0:
		y.lo, y.hi = y.hi, y.lo
	case !x.Defined():
		return x
	default:
		return Real{
			lo: min(mulDown(x.lo, y.hi), mulDown(x.hi, y.lo)),
			hi: max(mulUp(x.lo, y.lo), mulUp(x.hi, y.hi)),
		}
	}
	factors := [2]float64{x.lo, x.hi}
	return mulOutward(factors[bit(y.lo < 0)], y.lo, factors[bit(y.hi >= 0)], y.hi)
}

// Div returns x/y, or Undefined if y may be 0.
func (x Real) Div(y Real) Real {
	switch {
	case x.ext == nil && y.ext == nil:
		return divPlain(x, y)
	case y.HasZero():
		return Undefined()
	}
	return combine(x, y, divPlain(x.plain(), y.plain()), (*big.Rat).Quo, ends.div)
}

func divPlain(x, y Real) Real {
	if y.hi < 0 {
		x, y = x.Neg(), y.Neg()
	}
	if !(y.lo > 0) {
		return Undefined()
	}
	divisors := [2]float64{y.lo, y.hi}
	return Real{lo: divDown(x.lo, divisors[bit(x.lo >= 0)]), hi: divUp(x.hi, divisors[bit(x.hi < 0)])}
}

// Abs returns |x|.
func (x Real) Abs() Real {
	switch {
	case x.ext == nil: // without a branch on the sign, which is hard to predict
		return Real{lo: max(x.lo, -x.hi, 0), hi: x.magnitude()}
	case x.NonNegative():
		return x
	case x.NonPositive():
		return x.Neg()
	}
	return span(Real{}, Max(x, x.Neg()))
}

// Sqr returns x², which unlike x·x is never negative.
func (x Real) Sqr() Real {
	a := x.Abs()
	return a.Mul(a)
}

// Sqrt returns √x, or Undefined if x may be negative.
func (x Real) Sqrt() Real {
	p := x.Prec()
	if !x.NonNegative() {
		return Undefined()
	}
	if x.hasRat() {
		if r, ok := ratRoot(x.ext.rat, 2); ok {
			return ownRat(r, p)
		}
	}
	if p <= Double && x.floatEnds() {
		return Real{sqrtDown(math.Abs(x.lo)), sqrtUp(math.Abs(x.hi)), x.ext}
	}
	e := x.ends(p)
	return ends{sqrtEnd(e.lo, p, down), sqrtEnd(e.hi, p, up)}.round(p)
}

// scale returns x·2^e, for |e| up to about twice the exponent range.
func (x Real) scale(e int) Real {
	p := x.Prec()
	switch {
	case e == 0:
		return x
	case -1000 < e && e < 1000:
		factor := powerOfTwo(e, Plain)
		z := Real{float64(x.lo * factor.lo), float64(x.hi * factor.lo), x.ext}
		if x.floatEnds() && isNormal(z.lo) && isNormal(z.hi) {
			return z
		}
		return x.Mul(factor)
	}
	return x.Mul(powerOfTwo(e/2, p)).Mul(powerOfTwo(e-e/2, p))
}

// isNormal reports whether x is well inside the range in which scaling by a power of 2 is exact.
func isNormal(x float64) bool { return math.Abs(x) > 0x1p-1000 && math.Abs(x) < 0x1p1000 }
