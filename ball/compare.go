package ball

import (
	"math"
	"math/big"
)

// Defined reports whether x is not Undefined.
func (x Real) Defined() bool { return !math.IsNaN(x.lo) }

// Finite reports whether x is defined and bounded. Above Plain it may still exceed float64.
func (x Real) Finite() bool {
	return x.lo >= -math.MaxFloat64 && x.hi <= math.MaxFloat64 ||
		x.hasRat() || x.hasBigEnds() && !x.ext.lo.IsInf() && !x.ext.hi.IsInf()
}

// IsZero reports whether x is exactly 0.
func (x Real) IsZero() bool { return x.is(0) }

// Positive reports whether every member is above 0.
func (x Real) Positive() bool {
	return x.lo > 0 || x.lo == 0 && (x.hasRat() || x.hasBigEnds() && x.ext.lo.Sign() > 0)
}

// Negative reports whether every member is below 0.
func (x Real) Negative() bool {
	return x.hi < 0 || x.hi == 0 && (x.hasRat() || x.hasBigEnds() && x.ext.hi.Sign() < 0)
}

// NonNegative reports whether every member is at least 0.
func (x Real) NonNegative() bool { return x.lo >= 0 }

// NonPositive reports whether every member is at most 0.
func (x Real) NonPositive() bool { return x.hi <= 0 }

// HasZero reports whether 0 is a member. It is false for Undefined.
func (x Real) HasZero() bool { return x.Defined() && !x.Positive() && !x.Negative() }

// end is one end of an interval: f, which ext refines if it is not nil.
type end struct {
	f     float64
	ext   *extension
	upper bool
}

func (x Real) low() end  { return end{x.lo, x.ext, false} }
func (x Real) high() end { return end{x.hi, x.ext, true} }

// fraction returns the end as num/den exactly, with den > 0.
func (a end) fraction() (num, den *big.Float) {
	switch x := (Real{ext: a.ext}); {
	case x.hasRat():
		return new(big.Float).SetInt(a.ext.rat.Num()), new(big.Float).SetInt(a.ext.rat.Denom())
	case x.floatEnds():
		num = big.NewFloat(a.f)
	case a.upper:
		num = a.ext.hi
	default:
		num = a.ext.lo
	}
	return num, big.NewFloat(1)
}

// below reports whether a < b. It is false if either is undefined.
func (a end) below(b end) bool {
	if a.ext == nil && b.ext == nil {
		return a.f < b.f
	}
	return a.belowExtended(b)
}

func (a end) belowExtended(b end) bool {
	// An end is less than one place away from its float64.
	near := nextUp(a.f) >= b.f && nextUp(b.f) >= a.f
	if !near || (Real{ext: a.ext}).floatEnds() && (Real{ext: b.ext}).floatEnds() {
		return a.f < b.f
	}
	aNum, aDen := a.fraction()
	bNum, bDen := b.fraction()
	return exactProduct(aNum, bDen).Cmp(exactProduct(bNum, aDen)) < 0
}

func bothDefined(x, y Real) bool { return x.Defined() && y.Defined() }

// Less reports whether every member of x is below every member of y.
func (x Real) Less(y Real) bool { return x.high().below(y.low()) }

// LessEq reports whether no member of x is above a member of y.
func (x Real) LessEq(y Real) bool { return bothDefined(x, y) && !y.low().below(x.high()) }

// Equal reports whether x and y are the same exact number.
func (x Real) Equal(y Real) bool { return x.IsExact() && x.Same(y) }

// Overlaps reports whether x and y share a member. It is false for Undefined.
func (x Real) Overlaps(y Real) bool { return x.lo <= y.hi && y.lo <= x.hi && !x.Less(y) && !y.Less(x) }

// Contains reports whether every member of y is in x.
func (x Real) Contains(y Real) bool {
	return bothDefined(x, y) && !y.low().below(x.low()) && !x.high().below(y.high())
}

// Same reports whether x and y have the same members.
func (x Real) Same(y Real) bool {
	return x.lo == y.lo && x.hi == y.hi && (x.ext == y.ext || x.Contains(y) && y.Contains(x))
}

// span returns the interval from the lower end of x to the upper end of y.
func span(x, y Real) Real {
	switch p := max(x.Prec(), y.Prec()); {
	case !bothDefined(x, y):
		return Undefined()
	case x.hasRat() && x.Same(y):
		return x.At(p)
	case p <= Double:
		return Real{lo: x.lo, hi: y.hi}.tagged(p)
	default:
		return ends{x.ends(p).lo, y.ends(p).hi}.round(p)
	}
}

// byLow orders x and y by their lower ends.
func byLow(x, y Real) (first, last Real) {
	if y.low().below(x.low()) {
		return y, x
	}
	return x, y
}

// byHigh orders x and y by their upper ends.
func byHigh(x, y Real) (first, last Real) {
	if y.high().below(x.high()) {
		return y, x
	}
	return x, y
}

// spanOf is span for ends chosen from x and y, which both count for precision and definedness.
func spanOf(x, y, from, to Real) Real {
	if !bothDefined(x, y) {
		return Undefined()
	}
	return span(from.atLeast(max(x.Prec(), y.Prec())), to)
}

// Min returns the smaller of x and y.
func Min(x, y Real) Real {
	if x.ext == nil && y.ext == nil {
		return Real{lo: min(x.lo, y.lo), hi: min(x.hi, y.hi)}
	}
	from, _ := byLow(x, y)
	to, _ := byHigh(x, y)
	return spanOf(x, y, from, to)
}

// Max returns the larger of x and y.
func Max(x, y Real) Real {
	if x.ext == nil && y.ext == nil {
		return Real{lo: max(x.lo, y.lo), hi: max(x.hi, y.hi)}
	}
	_, from := byLow(x, y)
	_, to := byHigh(x, y)
	return spanOf(x, y, from, to)
}

// Hull returns an interval that contains x and y.
func Hull(x, y Real) Real {
	if x.ext == nil && y.ext == nil {
		return Real{lo: min(x.lo, y.lo), hi: max(x.hi, y.hi)}
	}
	from, _ := byLow(x, y)
	_, to := byHigh(x, y)
	return spanOf(x, y, from, to)
}

// Intersect returns the common members of x and y, or Undefined and false unless they overlap.
func Intersect(x, y Real) (Real, bool) {
	if !x.Overlaps(y) {
		return Undefined(), false
	}
	_, from := byLow(x, y)
	to, _ := byHigh(x, y)
	return spanOf(x, y, from, to), true
}

// Narrow joins two enclosures of one number. It is their intersection, unless
// one is exact or the other undefined.
func Narrow(x, y Real) Real {
	switch {
	case x.IsExact() || !y.Defined():
		return x
	case y.IsExact() || !x.Defined():
		return y
	}
	both, _ := Intersect(x, y)
	return both
}
