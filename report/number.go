package report

import (
	"math"
	"math/big"
	"strconv"

	"lacheck/ball"
	"lacheck/internal/output/decimal"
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

// A Notation makes Numbers that are written with this many digits, or as usual if it is 0.
// Its methods that return a pointer return nil for a number that is not known to exist.
type Notation int

// Value returns a number that is rounded to nearest.
func (w Notation) Value(x ball.Real) Number { return Number{x, big.ToNearestEven, int(w)} }

// Exact returns a decimal that is written in full, because a rate belongs to it.
func (w Notation) Exact(x ball.Real) Number { return Number{x, inFull, int(w)} }

// Size returns a radius or rate. One that may be 0, but may also be far from it, is written as its upper bound.
func (w Notation) Size(x ball.Real) *Number {
	if x.HasZero() && x.Hi() > 1e-12 {
		return w.LowerEnd(x)
	}
	return w.finite(x, big.ToNearestEven)
}

// LowerEnd returns the lower end of an interval, which is rounded up.
func (w Notation) LowerEnd(x ball.Real) *Number { return w.finite(x, big.ToPositiveInf) }

// UpperEnd returns the upper end of an interval, which is rounded down.
func (w Notation) UpperEnd(x ball.Real) *Number { return w.finite(x, big.ToNegativeInf) }

func (w Notation) finite(x ball.Real, rounding big.RoundingMode) *Number {
	if !x.Finite() {
		return nil
	}
	return &Number{x, rounding, int(w)}
}
