package analysis

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"lacheck/ball"
)

// A Number is a result with its error bound. An end of an interval is written
// rounded inward, so that it is safe to use.
type Number struct {
	value    ball.Real
	rounding big.RoundingMode
	digits   int // Options.Digits
}

// inFull is the rounding of an exact number that is written with all its digits.
const inFull = big.AwayFromZero

// Enclosure returns an interval that holds the number.
func (n Number) Enclosure() ball.Real { return n.value }

// Float64 returns the number in float64; for an end of an interval, on its safe side.
func (n Number) Float64() float64 {
	switch {
	case n.rounding == big.ToPositiveInf:
		return n.value.Hi()
	case n.rounding == big.ToNegativeInf:
		return n.value.Lo()
	case n.value.HasZero():
		return 0
	}
	return n.value.Float64()
}

// certainDigits returns how many significant digits of x its enclosure fixes to within one unit.
func certainDigits(x ball.Real) int {
	if x.IsExact() {
		return math.MaxInt
	}
	if !x.Finite() || x.HasZero() {
		return 0
	}
	lo, hi := x.Bounds()
	var mantissa big.Float
	exponent := new(big.Float).Quo(lo, new(big.Float).Sub(hi, lo)).MantExp(&mantissa)
	fraction, _ := mantissa.Float64()
	return max(0, int(min(math.Log10(math.Abs(fraction))+float64(exponent)*math.Log10(2), 1e6)))
}

// certainText writes x with at most that many digits, and none that is in doubt.
func certainText(x ball.Real, rounding big.RoundingMode, digits int) string {
	if rounding == big.ToNearestEven && x.HasZero() {
		return "0"
	}
	return x.Text(max(1, min(digits, certainDigits(x))), rounding)
}

// offset returns x − 1 if x lies so close to 1 that the given digits would hide the difference.
func (n Number) offset(within float64) (ball.Real, bool) {
	d := n.value.Sub(ball.Int(1))
	return d, !d.HasZero() && d.Abs().Hi() < within
}

// String writes the number for a table: six significant digits unless
// Options.Digits asks otherwise, all of them right. A number very near 1 is
// written as its distance from 1.
func (n Number) String() string {
	d, near := n.offset(1e-5)
	switch {
	case near && n.rounding == inFull:
		return "1 − " + d.Neg().Text(20, big.ToNearestEven)
	case n.rounding == inFull && n.value.Hi() < 1e-5:
		return n.value.Text(20, big.ToNearestEven)
	case n.digits > 0 || n.rounding == inFull:
		return n.Decimal()
	case near && d.Negative():
		return "1 − " + certainText(d.Neg(), opposite(n.rounding), 4)
	case near:
		return "1 + " + certainText(d, n.rounding, 4)
	case n.value.Lo() >= 1 && n.value.Hi() < 2:
		return certainText(n.value, n.rounding, 7) // the leading 1 says little
	}
	return certainText(n.value, n.rounding, 6)
}

// factor is String, in parentheses if that is a sum.
func (n Number) factor() string {
	text := n.String()
	if strings.Contains(text, " ") {
		return "(" + text + ")"
	}
	return text
}

func opposite(rounding big.RoundingMode) big.RoundingMode {
	switch rounding {
	case big.ToPositiveInf:
		return big.ToNegativeInf
	case big.ToNegativeInf:
		return big.ToPositiveInf
	}
	return rounding
}

// Decimal writes the number at full precision, as JSON has it.
func (n Number) Decimal() string {
	if n.rounding == inFull {
		r, _ := n.value.Exact()
		if places, terminates := r.FloatPrec(); terminates {
			return r.FloatString(places)
		}
		n.rounding = big.ToNearestEven
	}
	nines := 0 // an end of an interval keeps the digits that tell it from 1
	if d, near := n.offset(1e-8); near && n.rounding != big.ToNearestEven {
		_, hi := d.Abs().Bounds()
		nines = int(float64(-hi.MantExp(nil)) * math.Log10(2))
	}
	if n.digits > 0 {
		return certainText(n.value, n.rounding, n.digits+nines)
	}
	if n.writtenAsFloat() {
		return strconv.FormatFloat(n.Float64(), 'g', -1, 64)
	}
	return n.value.Text(16+nines, n.rounding)
}

// writtenAsFloat reports that Decimal is the shortest form of Float64.
func (n Number) writtenAsFloat() bool {
	size := math.Abs(n.Float64())
	return n.digits == 0 && n.rounding == big.ToNearestEven && (n.value.HasZero() || size > 1e-300 && size < 1e300)
}

// MarshalJSON writes a JSON number: float64's worth of digits, or Options.Digits right ones.
func (n Number) MarshalJSON() ([]byte, error) { return []byte(n.Decimal()), nil }

// A notation makes the Numbers of one analysis.
type notation struct{ digits int }

func (w notation) value(x ball.Real) Number { return Number{x, big.ToNearestEven, w.digits} }

// chosen returns a decimal that is written in full, because a rate belongs to it.
func (w notation) chosen(x ball.Real) Number { return Number{x, inFull, w.digits} }

// finite returns nil for a number that is not known to exist.
func (w notation) finite(x ball.Real, rounding big.RoundingMode) *Number {
	if !x.Finite() {
		return nil
	}
	return &Number{x, rounding, w.digits}
}

func (w notation) optional(x ball.Real) *Number { return w.finite(x, big.ToNearestEven) }
func (w notation) lowerEnd(x ball.Real) *Number { return w.finite(x, big.ToPositiveInf) }
func (w notation) upperEnd(x ball.Real) *Number { return w.finite(x, big.ToNegativeInf) }

// size returns a radius or rate. One that may be 0, but may also be far from it, is written as its upper bound.
func (w notation) size(x ball.Real) *Number {
	if x.HasZero() && x.Hi() > 1e-12 {
		return w.lowerEnd(x)
	}
	return w.optional(x)
}

// errorBound returns a float64 that is not below x, or x's upper end if float64 would underflow.
func (w notation) errorBound(x ball.Real) *Number {
	if x.Hi() > 1e-290 {
		return notation{}.optional(ball.Float(x.Hi() * (1 + 0x1p-50)))
	}
	return notation{}.lowerEnd(x)
}

// writingError bounds the distance from the number as JSON has it to any member of its enclosure.
func (n Number) writingError() ball.Real {
	if !n.writtenAsFloat() {
		written, _ := new(big.Rat).SetString(n.Decimal())
		return n.value.Sub(ball.Rat(written, max(n.value.Prec(), ball.Double))).Abs()
	}
	f := ball.Float(n.Float64())
	return n.value.Sub(f).Abs().At(ball.Plain).Add(f.Abs().Mul(ball.Float(0x1p-53))) // the shortest decimal is within half an ulp
}

// PlainNumber returns x as a Number, to be written as the results are.
func PlainNumber(x float64) Number { return notation{}.value(ball.Float(x)) }
