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
	return "[" + x.Text(digits, down) + ", " + x.Text(digits, up) + "]"
}

// Text writes a decimal of at most that many significant digits: one not below x
// for [big.ToPositiveInf], one not above x for [big.ToNegativeInf], and otherwise
// the one nearest to the middle of x. It needs digits ≥ 1.
func (x Real) Text(digits int, mode big.RoundingMode) string {
	lo, hi := x.Bounds()
	switch {
	case !x.Defined():
		return x.String()
	case mode == up && hi.IsInf():
		return hi.String()
	case mode == down && lo.IsInf():
		return lo.String()
	case mode == up:
		x = x.Upper()
	case mode == down:
		x = x.Lower()
	default:
		x = x.Mid()
	}
	switch {
	case x.IsZero():
		return "0"
	case x.Positive():
		return x.positiveText(digits, mode)
	case mode == up:
		mode = down
	case mode == down:
		mode = up
	}
	return "-" + x.Neg().positiveText(digits, mode)
}

// positiveText is Text for one positive number.
func (x Real) positiveText(digits int, mode big.RoundingMode) string {
	p := max(x.Prec(), Double) + Prec(8*digits)
	if x.hasRat() { // room to stay exact while it is scaled
		p += Prec(ratBits(x.ext.rat))
	}
	x = x.At(p)
	// x·10^shift has that many digits before the point, or one more. It is scaled
	// in two steps, to stay inside the exponent range.
	for shift := digits - 1 - int(math.Floor(float64(exponent(x.ends(p).lo)-1)*math.Log10E*math.Ln2)); ; shift-- {
		scaled := x
		for _, base := range []int{2, 5} {
			if power := Int(base).At(p).PowInt(max(shift, -shift)); shift < 0 {
				scaled = scaled.Div(power)
			} else {
				scaled = scaled.Mul(power)
			}
		}
		if len(roundToInt(scaled.ends(p).lo, 0, down).String()) > digits {
			continue
		}
		if mode == up {
			return placePoint(roundToInt(scaled.ends(p).hi, 0, up).String(), -shift)
		}
		if mode != down {
			scaled = scaled.Add(Float(0.5))
		}
		return placePoint(roundToInt(scaled.ends(p).lo, 0, down).String(), -shift)
	}
}

// placePoint writes digits·10^power, in scientific notation if it is small or would need zeros that are not digits.
func placePoint(digits string, power int) string {
	leading := power + len(digits) - 1
	suffix := ""
	if leading < -4 || power > 0 {
		power, suffix = 1-len(digits), fmt.Sprintf("e%+03d", leading)
	}
	r, _ := new(big.Rat).SetString(digits + "e" + strconv.Itoa(power))
	places, _ := r.FloatPrec()
	return r.FloatString(places) + suffix
}
