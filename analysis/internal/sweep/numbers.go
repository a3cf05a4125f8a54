package sweep

import (
	"context"
	"math"
	"math/big"
	"strconv"

	"lacheck/analysis/internal/source"
	"lacheck/expr"
	"lacheck/internal/output/decimal"
)

// roundedDigits is how many significant digits stand for a number that is not rational. Any such decimal survives float64.
const roundedDigits = 15

// numbers reads a list of constant formulas. Rational ones stay exact, and the others are rounded.
func numbers(ctx context.Context, option, text string) (values []*big.Rat, rounded bool, _ error) {
	const bits, zero = 256, 1e-60 // sin(pi) is 0
	values, refusal := source.Numbers(ctx, option, text)
	if refusal == nil {
		return values, false, nil
	}
	enclosures, err := expr.Constants(option, text, bits)
	if err != nil {
		return nil, false, refusal
	}
	for _, x := range enclosures {
		value, exact := x.Exact()
		switch size := math.Abs(x.Float64()); {
		case exact:
		case x.HasZero() && x.Abs().Hi() < zero:
			value = new(big.Rat)
		case decimal.CertainDigits(x) > roundedDigits && 1e-300 < size && size < 1e300:
			value, _ = new(big.Rat).SetString(strconv.FormatFloat(x.Float64(), 'g', roundedDigits, 64))
		default:
			return nil, false, refusal
		}
		values, rounded = append(values, value), rounded || !exact
	}
	return values, rounded, nil
}
