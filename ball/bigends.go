package ball

import (
	"math"
	"math/big"
)

// maxExponent bounds the binary exponent of a big end. It is far inside the
// range of big.Float, which overflows and underflows against its rounding mode.
const maxExponent = 1 << 26

const (
	down = big.ToNegativeInf
	up   = big.ToPositiveInf
)

// ends are the ends of an interval in big.Float. They are shared, never modified.
type ends struct{ lo, hi *big.Float }

// newEnd returns a zero that rounds what is stored in it to p bits.
func newEnd(p Prec, mode big.RoundingMode) *big.Float {
	return new(big.Float).SetPrec(uint(max(p, Double))).SetMode(mode)
}

func exponent(x *big.Float) int { return x.MantExp(nil) }

// signedPower returns sign·2^e.
func signedPower(sign, e int) *big.Float {
	z := big.NewFloat(float64(sign))
	return z.SetMantExp(z, e)
}

// outward reports whether mode rounds x away from zero.
func outward(x *big.Float, mode big.RoundingMode) bool { return (x.Sign() > 0) == (mode == up) }

// saturate rounds x into the exponent range.
func saturate(x *big.Float, mode big.RoundingMode) *big.Float {
	switch e := exponent(x); {
	case e > maxExponent && outward(x, mode):
		return new(big.Float).SetInf(x.Signbit())
	case e > maxExponent:
		return signedPower(x.Sign(), maxExponent-1)
	case e < -maxExponent && outward(x, mode):
		return signedPower(x.Sign(), -maxExponent)
	case e < -maxExponent:
		return new(big.Float)
	}
	return x
}

func toFloat(x *big.Float, mode big.RoundingMode) float64 {
	f, accuracy := x.Float64()
	switch {
	case mode == down && accuracy == big.Above:
		return nextDown(f)
	case mode == up && accuracy == big.Below:
		return nextUp(f)
	}
	return f
}

// ratFloats returns the float64 numbers next to r on each side.
func ratFloats(r *big.Rat) (lo, hi float64) {
	if r.Num().BitLen() <= 53 && r.Denom().BitLen() <= 53 {
		n, d := float64(r.Num().Int64()), float64(r.Denom().Int64())
		return divDown(n, d), divUp(n, d)
	}
	e := ratEnds(r, Double)
	return toFloat(e.lo, down), toFloat(e.hi, up)
}

func ratEnds(r *big.Rat, p Prec) ends {
	lo := newEnd(p, down).SetRat(r)
	if lo.Acc() == big.Exact {
		return ends{lo, lo}
	}
	return ends{lo, neighbour(lo, p, up)}
}

// neighbour returns the p-bit neighbour of a nonzero p-bit x.
func neighbour(x *big.Float, p Prec, mode big.RoundingMode) *big.Float {
	sign := -1
	if mode == up {
		sign = 1
	}
	return newEnd(p, mode).Add(x, signedPower(sign, exponent(x)-int(max(p, Double))-2))
}

// addEnd swaps a term far below the other's last place for a nearer one that
// rounds the same way, because big.Float would write out the gap between them.
func addEnd(a, b *big.Float, p Prec, mode big.RoundingMode) *big.Float {
	if a.Sign() != 0 && b.Sign() != 0 && !a.IsInf() && !b.IsInf() {
		if exponent(a) < exponent(b) {
			a, b = b, a
		}
		if floor := exponent(a) - int(max(uint(p), a.Prec())) - 64; exponent(b) < floor {
			b = signedPower(b.Sign(), floor)
		}
	}
	return newEnd(p, mode).Add(a, b)
}

func mulEnd(a, b *big.Float, p Prec, mode big.RoundingMode) *big.Float {
	if a.Sign() == 0 || b.Sign() == 0 {
		return new(big.Float)
	}
	return newEnd(p, mode).Mul(a, b)
}

func exactProduct(a, b *big.Float) *big.Float {
	return mulEnd(a, b, Prec(a.Prec()+b.Prec()), down)
}

// sqrtEnd checks big.Float's square root by squaring it.
func sqrtEnd(a *big.Float, p Prec, mode big.RoundingMode) *big.Float {
	if a.Sign() == 0 || a.IsInf() {
		return a
	}
	wrongSide := 1
	if mode == up {
		wrongSide = -1
	}
	s := newEnd(p, big.ToNearestEven).Set(newEnd(p+guardBits, down).Sqrt(a))
	for exactProduct(s, s).Cmp(a) == wrongSide {
		s = neighbour(s, p, mode)
	}
	return s
}

func (x ends) neg() ends { return ends{new(big.Float).Neg(x.hi), new(big.Float).Neg(x.lo)} }

func (x ends) add(y ends, p Prec) ends {
	return ends{addEnd(x.lo, y.lo, p, down), addEnd(x.hi, y.hi, p, up)}
}

// extremes returns the ends of x at which x·factor is least and greatest.
func (x ends) extremes(factor *big.Float) (least, greatest *big.Float) {
	if factor.Sign() < 0 {
		return x.hi, x.lo
	}
	return x.lo, x.hi
}

func (x ends) straddles() bool { return x.lo.Sign() < 0 && x.hi.Sign() > 0 }

func (x ends) mul(y ends, p Prec) ends {
	if x.straddles() {
		x, y = y, x
	}
	if x.straddles() {
		zero := new(big.Float)
		a, b := ends{x.lo, zero}.mul(y, p), ends{zero, x.hi}.mul(y, p)
		if b.lo.Cmp(a.lo) < 0 {
			a.lo = b.lo
		}
		if b.hi.Cmp(a.hi) > 0 {
			a.hi = b.hi
		}
		return a
	}
	if x.lo.Sign() < 0 {
		y.lo, y.hi = y.hi, y.lo
	}
	least, _ := x.extremes(y.lo)
	_, greatest := x.extremes(y.hi)
	return ends{mulEnd(least, y.lo, p, down), mulEnd(greatest, y.hi, p, up)}
}

// div needs a y without 0.
func (x ends) div(y ends, p Prec) ends {
	if y.hi.Sign() < 0 {
		x, y = x.neg(), y.neg()
	}
	_, underLo := y.extremes(x.lo)
	underHi, _ := y.extremes(x.hi)
	return ends{newEnd(p, down).Quo(x.lo, underLo), newEnd(p, up).Quo(x.hi, underHi)}
}

// ends returns the ends of a defined x, with a rational rounded to p bits.
func (x Real) ends(p Prec) ends {
	switch {
	case x.floatEnds():
		return ends{big.NewFloat(x.lo), big.NewFloat(x.hi)}
	case x.ext.rat != nil:
		return ratEnds(x.ext.rat, p)
	}
	return x.ext.ends
}

// round returns the interval at precision p.
func (x ends) round(p Prec) Real {
	if p > Double {
		x = ends{saturate(shorten(x.lo, p, down), down), saturate(shorten(x.hi, p, up), up)}
	}
	z := Real{lo: toFloat(x.lo, down), hi: toFloat(x.hi, up)}
	if p <= Double || z.lo == z.hi {
		return z.tagged(p)
	}
	z.ext = &extension{prec: p, ends: x}
	return z
}

func shorten(x *big.Float, p Prec, mode big.RoundingMode) *big.Float {
	if x.Prec() <= uint(p) {
		return x
	}
	return newEnd(p, mode).Set(x)
}

// scaledInteger encloses n·2^e ± radius·2^e.
func scaledInteger(n, radius *big.Int, e int, p Prec) Real {
	var t big.Int
	lo := newEnd(p, down).SetInt(t.Sub(n, radius))
	hi := newEnd(p, up).SetInt(t.Add(n, radius))
	return ends{lo.SetMantExp(lo, e), hi.SetMantExp(hi, e)}.round(p)
}

// truncated returns the integer part of a finite x·2^e.
func truncated(x *big.Float, e int) *big.Int {
	n, _ := new(big.Float).SetMantExp(x, e).Int(nil)
	return n
}

// A rounder is scratch space for rounding to integers.
type rounder struct {
	scaled big.Float
	sign   big.Int
}

// round stores in z a finite x·2^e, rounded to an integer.
func (r *rounder) round(z *big.Int, x *big.Float, e int, mode big.RoundingMode) *big.Int {
	r.scaled.SetMantExp(x, e).Int(z)
	if x.Sign() != 0 && int(x.MinPrec()) > exponent(x)+e && outward(x, mode) {
		z.Add(z, r.sign.SetInt64(int64(x.Sign())))
	}
	return z
}

func roundToInt(x *big.Float, e int, mode big.RoundingMode) *big.Int {
	return new(rounder).round(new(big.Int), x, e, mode)
}

// powerOfTwo returns 2^e, for e within the exponent range of p.
func powerOfTwo(e int, p Prec) Real {
	if p <= Double {
		return Float(math.Float64frombits(uint64(e+1023) << 52))
	}
	f := signedPower(1, e)
	return ends{f, f}.round(p)
}
