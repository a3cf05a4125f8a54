package ball

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
)

// String shows an exact number in full if it is short, as in "0.5" or "1/3",
// and anything else as an interval whose decimal ends are rounded outward.
func (x Real) String() string {
	if !x.Defined() {
		return "undefined"
	}
	digits := 2 + int(float64(max(x.Prec(), Double))*math.Log10E*math.Ln2)
	if x.rational() && ratBits(x.rat()) <= 4*digits {
		r := x.rat()
		if places, exact := r.FloatPrec(); exact {
			return r.FloatString(places)
		}
		return r.RatString()
	}
	e := x.ends(x.Prec() + guardBits)
	return "[" + formatEnd(e.lo, digits, down) + ", " + formatEnd(e.hi, digits, up) + "]"
}

// formatEnd writes x with about that many digits, rounded in the given direction.
func formatEnd(x *big.Float, digits int, mode big.RoundingMode) string {
	switch {
	case x.IsInf():
		return x.String()
	case x.Sign() == 0:
		return "0"
	case x.Sign() < 0 && mode == up:
		return "-" + formatEnd(new(big.Float).Neg(x), digits, down)
	case x.Sign() < 0:
		return "-" + formatEnd(new(big.Float).Neg(x), digits, up)
	}
	// x·10^shift has about that many digits before the point. Powers of 2 are
	// applied apart, to stay inside the exponent range.
	p := Prec(x.Prec()) + Prec(8*digits)
	shift := digits - 1 - int(math.Floor(float64(exponent(x)-1)*math.Log10E*math.Ln2))
	scaled, fives := Big(new(big.Float).SetMantExp(x, shift), p), Int(5).At(p).PowInt(max(shift, -shift))
	if shift < 0 {
		scaled = scaled.Div(fives)
	} else {
		scaled = scaled.Mul(fives)
	}
	bound := scaled.ends(p).lo
	if mode == up {
		bound = scaled.ends(p).hi
	}
	return placePoint(roundToInt(bound, 0, mode).String(), -shift)
}

// placePoint writes digits·10^power, in scientific notation unless it is of modest size.
func placePoint(digits string, power int) string {
	leading := power + len(digits) - 1
	suffix := ""
	if leading < -4 || leading > 15 {
		power, suffix = 1-len(digits), fmt.Sprintf("e%+03d", leading)
	}
	r, _ := new(big.Rat).SetString(digits + "e" + strconv.Itoa(power))
	places, _ := r.FloatPrec()
	return r.FloatString(places) + suffix
}
