// Package decimal chooses the digits with which a number is written.
package decimal

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"lacheck/ball"
)

// CertainDigits returns how many significant digits of x its enclosure fixes to within one unit.
func CertainDigits(x ball.Real) int {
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

// Shortest returns the decimal of fewest digits within slack of x.
func Shortest(x, slack float64) *big.Rat {
	text := "0"
	for digits, rounded := 0, 0.0; math.Abs(rounded-x) > slack; digits++ {
		text = strconv.FormatFloat(x, 'e', digits, 64)
		rounded, _ = strconv.ParseFloat(text, 64)
	}
	r, _ := new(big.Rat).SetString(text)
	return r
}

// NearOne writes 1 + d as "1 + 2e-08" or "1 − 2e-08", given the text of d with its sign.
func NearOne(d string) string {
	if size := strings.TrimLeft(d, "-−"); size != d {
		return "1 − " + size
	}
	return "1 + " + d
}
