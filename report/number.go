package report

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"strconv"

	"lacheck/ball"
	"lacheck/internal/output/decimal"
)

// A Number is a result with its error bound. An end of an interval is written
// rounded inward, so that it is safe to use. A number that has too few certain digits is written as
// its [Number.Range]: in JSON it is null, and the field that holds it has a twin ending in _range.
type Number struct {
	value    ball.Real
	rounding big.RoundingMode
	digits   int    // Options.Digits
	needs    int    // certain digits, to be written as a value
	written  string // by the JSON that it was read from
}

// inFull is the rounding of an exact number that is written with all its digits.
const inFull = big.AwayFromZero

// Enclosure returns an interval that holds the number.
func (n Number) Enclosure() ball.Real { return n.value }

// Float64 returns the number in float64; for an end of an interval, on its safe side.
// For a number with a [Number.Range] it is only the middle of that.
func (n Number) Float64() float64 {
	switch {
	case n.rounding == big.ToPositiveInf:
		return n.value.Hi()
	case n.rounding == big.ToNegativeInf:
		return n.value.Lo()
	case n.value.HasZero() && !n.vague():
		return 0
	}
	return n.value.Float64()
}

// nearZero is the size up to which a number that cannot be told from 0 is written as 0.
const nearZero = 1e-9

func (n Number) vague() bool {
	if n.needs == 0 || n.value.HasZero() && n.value.Abs().Hi() <= nearZero {
		return false
	}
	return !(n.value.Radius() < 1e-6*n.value.Abs().Lo()) && decimal.CertainDigits(n.value) < n.needs
}

// A Range holds a number. An end is nil where it is infinite.
type Range [2]*Number

// Range returns nil for nil, and for a number that is known well enough to be written as a value.
func (n *Number) Range() *Range {
	if n == nil || !n.vague() {
		return nil
	}
	return &Range{Notation(0).UpperEnd(n.value.Lower()), Notation(0).LowerEnd(n.value.Upper())}
}

// String writes "0.5 to 1.8", rounded outward.
func (r Range) String() string {
	if r[0] == nil || r[1] == nil {
		return "unknown"
	}
	return r[0].value.Text(4, big.ToNegativeInf) + " to " + r[1].value.Text(4, big.ToPositiveInf)
}

// certainText writes x with at most that many digits, and none that is in doubt.
func certainText(x ball.Real, rounding big.RoundingMode, digits int) string {
	if rounding == big.ToNearestEven && x.HasZero() {
		return "0"
	}
	return x.Text(max(1, min(digits, decimal.CertainDigits(x))), rounding)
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
	case n.vague():
		return n.Range().String()
	case near && n.rounding == inFull:
		return decimal.NearOne(d.Text(20, big.ToNearestEven))
	case n.rounding == inFull && n.value.Hi() < 1e-5:
		return n.value.Text(20, big.ToNearestEven)
	case n.digits > 0 || n.rounding == inFull:
		return n.Decimal()
	case near:
		return decimal.NearOne(certainText(d, n.rounding, 4))
	case n.value.Lo() >= 1 && n.value.Hi() < 2:
		return certainText(n.value, n.rounding, 7) // the leading 1 says little
	}
	return certainText(n.value, n.rounding, 6)
}

// Decimal writes the number at full precision, as JSON has it, or "" for one with a range.
func (n Number) Decimal() string {
	if n.written != "" || n.vague() {
		return n.written
	}
	if n.rounding == inFull {
		r, _ := n.value.Exact()
		if places, terminates := r.FloatPrec(); terminates {
			return r.FloatString(places)
		}
		n.rounding = big.ToNearestEven
	}
	nines := 0 // an end of an interval keeps the digits that tell it from 1
	if d, near := n.offset(1e-8); near && n.rounding != big.ToNearestEven {
		nines = leadingZeros(d)
	}
	if n.digits > 0 {
		return certainText(n.value, n.rounding, n.digits+nines)
	}
	if d, near := n.offset(1e-15); near && n.needs > 1 { // float64 would make a radius 1
		return certainText(n.value, n.rounding, 6+leadingZeros(d))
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
func (n Number) MarshalJSON() ([]byte, error) { return []byte(cmp.Or(n.Decimal(), "null")), nil }

// UnmarshalJSON reads a number that is written again with the same digits. Its error bound is not in the JSON.
func (n *Number) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		*n = Notation(0).Value(ball.Undefined())
		return nil
	}
	prec := ball.Prec(128 + 4*len(data))
	x, _, err := big.ParseFloat(string(data), 10, uint(prec), big.ToNearestEven)
	if err != nil || x.IsInf() {
		return fmt.Errorf("%.40s is not a number", data)
	}
	*n = Number{value: ball.Big(x, prec), written: string(data)}
	return nil
}

// A Notation makes Numbers that are written with this many digits, or as usual if it is 0.
// Its methods that return a pointer return nil for a number that is not known to exist.
type Notation int

// Value returns a number that is rounded to nearest.
func (w Notation) Value(x ball.Real) Number { return Number{value: x, digits: int(w), needs: 1} }

// Exact returns a decimal that is written in full, because a rate belongs to it.
func (w Notation) Exact(x ball.Real) Number {
	return Number{value: x, rounding: inFull, digits: int(w)}
}

// Size returns a radius or rate. It needs three digits, as one or two do not tell how far it is from 1.
func (w Notation) Size(x ball.Real) *Number {
	if !x.Finite() {
		return nil
	}
	return &Number{value: x, digits: int(w), needs: 3}
}

// LowerEnd returns the lower end of an interval, which is rounded up.
func (w Notation) LowerEnd(x ball.Real) *Number { return w.finite(x, big.ToPositiveInf) }

// UpperEnd returns the upper end of an interval, which is rounded down.
func (w Notation) UpperEnd(x ball.Real) *Number { return w.finite(x, big.ToNegativeInf) }

func (w Notation) finite(x ball.Real, rounding big.RoundingMode) *Number {
	if !x.Finite() {
		return nil
	}
	return &Number{value: x, rounding: rounding, digits: int(w)}
}

// leadingZeros returns about how many zeros follow the decimal point of a tiny d.
func leadingZeros(d ball.Real) int {
	_, hi := d.Abs().Bounds()
	return int(float64(-hi.MantExp(nil)) * math.Log10(2))
}
