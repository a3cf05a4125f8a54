package ball

import (
	"math"
	"math/big"
	"sync/atomic"
)

// Prec is a working precision. Above Double it is the number of bits in each
// end of an interval, and binary exponents reach ±2^26. A result has the
// larger Prec of its operands.
type Prec uint

const (
	// Plain has float64 ends and nothing else. It allocates only to reduce an
	// angle that is huge or all but a multiple of π/2.
	Plain Prec = 0
	// Double has float64 ends, and keeps rationals exact while they are small.
	Double Prec = 53
)

// Real is an immutable closed interval, or Undefined. An interval of one
// point is an exact number; an infinite end means that the members, all
// finite, are not bounded on that side. The zero value is exactly 0.
type Real struct {
	lo, hi float64    // rounded outward at any precision; NaN when undefined
	ext    *extension // nil for Plain
}

// extension holds at most one of rat and ends. With neither, the float64 ends are the true ones.
type extension struct {
	prec Prec
	rat  *big.Rat
	ends
}

var doubleExtension = extension{prec: Double}

var (
	one  = Real{lo: 1, hi: 1}
	two  = Real{lo: 2, hi: 2}
	half = Real{lo: 0.5, hi: 0.5}
)

// Undefined is the result of an operation that may have left its domain. Any
// operation on it gives Undefined, and every predicate on it is false, so the
// negation of a predicate proves nothing until Defined has been checked.
func Undefined() Real { return Real{lo: math.NaN(), hi: math.NaN()} }

// Int returns n exactly: Plain up to 2^53 in size, and Double beyond.
func Int(n int) Real {
	if m := int64(n); m > 1<<53 || m < -1<<53 {
		return Rat(big.NewRat(m, 1), Double)
	}
	return Real{lo: float64(n), hi: float64(n)}
}

// Float returns x exactly. NaN is Undefined, and +Inf is [MaxFloat64, +Inf].
func Float(x float64) Real { return Interval(x, x) }

// Interval returns [lo, hi], or Undefined unless lo ≤ hi.
func Interval(lo, hi float64) Real {
	// The conversions keep a caller's product from being fused into later sums.
	x := Real{lo: float64(lo), hi: float64(hi)}
	switch {
	case !(lo <= hi):
		return Undefined()
	case lo > math.MaxFloat64:
		x.lo = math.MaxFloat64
	case hi < -math.MaxFloat64:
		x.hi = -math.MaxFloat64
	}
	return x
}

// Around encloses [mid − radius, mid + radius].
func Around(mid, radius float64) Real { return Float(mid).Add(Interval(-radius, radius)) }

func wholeLine() Real { return Real{lo: math.Inf(-1), hi: math.Inf(1)} }
func halfLine() Real  { return Real{hi: math.Inf(1)} }

// Rat returns a copy of r, exact unless p is Plain.
func Rat(r *big.Rat, p Prec) Real { return ownRat(new(big.Rat).Set(r), p) }

// ownRat is Rat for an r that nobody will modify.
func ownRat(r *big.Rat, p Prec) Real {
	var x Real
	x.lo, x.hi = ratFloats(r)
	if p == Plain || x.lo == x.hi {
		return x.tagged(p)
	}
	x.ext = &extension{prec: max(p, Double), rat: r}
	return x
}

// Big encloses x, exactly if it fits in p bits.
func Big(x *big.Float, p Prec) Real {
	if x.IsInf() {
		return Float(math.Inf(x.Sign())).tagged(p)
	}
	c := new(big.Float).Copy(x)
	return ends{c, c}.round(p)
}

// tagged returns the float64 ends of x as an interval of precision p.
func (x Real) tagged(p Prec) Real {
	switch {
	case p == Plain || !x.Defined():
		x.ext = nil
	case p <= Double:
		x.ext = &doubleExtension
	default:
		x.ext = bareExtension(p)
	}
	return x
}

// bareExtensions holds those of recent precisions, so that a float64 needs no allocation at any.
var bareExtensions [61]atomic.Pointer[extension]

// bareExtension returns an extension with nothing but its precision.
func bareExtension(p Prec) *extension {
	slot := &bareExtensions[p%Prec(len(bareExtensions))]
	e := slot.Load()
	if e == nil || e.prec != p {
		e = &extension{prec: p}
		slot.Store(e)
	}
	return e
}

func (x Real) plain() Real { return Real{lo: x.lo, hi: x.hi} }

func (x Real) floatEnds() bool  { return x.ext == nil || x.ext.rat == nil && x.ext.lo == nil }
func (x Real) hasRat() bool     { return x.ext != nil && x.ext.rat != nil }
func (x Real) hasBigEnds() bool { return x.ext != nil && x.ext.lo != nil }

// Prec returns the precision of x. Undefined is Plain.
func (x Real) Prec() Prec {
	if x.ext == nil {
		return Plain
	}
	return x.ext.prec
}

// At returns x at precision p, rounded outward if p is lower.
func (x Real) At(p Prec) Real {
	switch {
	case p == x.Prec():
		return x
	case p == Plain || x.floatEnds():
		return x.tagged(p)
	case x.hasRat():
		x.ext = &extension{prec: max(p, Double), rat: x.ext.rat}
		return x
	}
	return x.ext.ends.round(p)
}

// Lo returns the lower end, rounded down. It is NaN for Undefined.
func (x Real) Lo() float64 { return x.lo }

// Hi returns the upper end, rounded up. It is NaN for Undefined.
func (x Real) Hi() float64 { return x.hi }

// Float64 returns the midpoint, rounded. It is NaN for Undefined and finite
// otherwise: the finite end of a half-line, and 0 for the whole line.
func (x Real) Float64() float64 {
	switch below, above := x.lo < -math.MaxFloat64, x.hi > math.MaxFloat64; {
	case x.lo == x.hi:
		return x.lo + 0 // never −0
	case below && above:
		return 0
	case below:
		return x.hi
	case above:
		return x.lo
	case x.hasRat():
		return NearestFloat(x.ext.rat)
	case x.hasBigEnds():
		f, _ := x.ext.ends.mid(x.ext.prec).Float64()
		return f
	}
	return x.lo/2 + x.hi/2
}

// mid returns a p-bit member near the middle of a finite x.
func (x ends) mid(p Prec) *big.Float {
	m := addEnd(x.lo, x.hi, p, big.ToNearestEven)
	return m.SetMantExp(m, -1)
}

// Radius bounds the distance from Float64() to any member.
func (x Real) Radius() float64 {
	if x.lo == x.hi {
		return 0
	}
	return x.Sub(Float(x.Float64())).magnitude()
}

// magnitude bounds the size of any member.
func (x Real) magnitude() float64 { return max(-x.lo, x.hi) }

// exponent returns the e with 2^(e−1) ≤ |m| < 2^e for about the largest member m of a finite x, and 0 for 0.
func (x Real) exponent() int {
	if m := x.magnitude(); x.floatEnds() || 0x1p-1000 < m && m < 0x1p1000 {
		_, e := math.Frexp(m)
		return e
	}
	return exponent(x.Abs().ends(Double).hi)
}

// Lower returns the lower end as a point, or a half-line below x's finite
// members if that end is infinite. For an exact x it is x.
func (x Real) Lower() Real { return x.low().point(x) }

// Upper is Lower for the upper end.
func (x Real) Upper() Real { return x.high().point(x) }

// point returns an end of x at the precision of x.
func (a end) point(x Real) Real {
	switch {
	case x.hasRat():
		return x
	case x.hasBigEnds():
		value, _ := a.fraction()
		return Big(value, x.ext.prec)
	}
	z := Float(a.f)
	z.ext = x.ext
	return z
}

// Mid returns a point near the middle of x. For an exact x it is x.
func (x Real) Mid() Real {
	switch p := x.Prec(); {
	case x.IsExact():
		return x
	case p > Double && x.Finite():
		return Big(x.ends(p).mid(p), p)
	default:
		return Float(x.Float64()).tagged(p)
	}
}

// Bounds returns copies of the ends, with a rational rounded outward to its
// Prec. For Undefined they are infinite.
func (x Real) Bounds() (lo, hi *big.Float) {
	if !x.Defined() {
		x = wholeLine()
	}
	e := x.ends(x.Prec())
	nearest := func(end *big.Float) *big.Float { return newEnd(x.Prec(), big.ToNearestEven).Set(end) }
	return nearest(e.lo), nearest(e.hi)
}

// IsExact reports whether x is a single number.
func (x Real) IsExact() bool {
	return x.lo == x.hi || x.hasRat() || x.hasBigEnds() && x.ext.lo.Cmp(x.ext.hi) == 0
}

// Exact returns a copy of the only member of x, if there is just one.
func (x Real) Exact() (*big.Rat, bool) {
	if !x.IsExact() {
		return nil, false
	}
	return new(big.Rat).Set(x.rat()), true
}

// rat returns the value of an exact x, which the caller must not modify.
func (x Real) rat() *big.Rat {
	switch {
	case x.hasRat():
		return x.ext.rat
	case x.hasBigEnds():
		r, _ := x.ext.lo.Rat(nil)
		return r
	case x.lo == math.Trunc(x.lo) && math.Abs(x.lo) < 1<<62:
		return new(big.Rat).SetInt64(int64(x.lo))
	}
	return new(big.Rat).SetFloat64(x.lo)
}

// Widen returns x + [−|r|, |r|].
func (x Real) Widen(r Real) Real { return x.Add(Hull(r.Neg(), r)) }
