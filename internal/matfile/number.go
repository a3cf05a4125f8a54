package matfile

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const maxNumberBytes = 5000

// Why a cell gives no number. Each completes a sentence that starts with the cell.
var (
	errNotNumber  = errors.New("is not a number")
	errNotFinite  = errors.New("is not a finite number")
	errOutOfRange = errors.New("is beyond the range of float64")
	errTooLong    = fmt.Errorf("is past the limit of %d characters for a number", maxNumberBytes)
)

// A numeral is a number as written, with its parts in Go's syntax. im is empty for a real number.
type numeral struct{ re, im string }

// parseNumeral reads a real number, or a complex one such as (1+2j), 1-2i or 3i.
// The decimal mark may be a point or a comma.
func parseNumeral(cell string) (numeral, error) {
	if len(cell) > maxNumberBytes {
		return numeral{}, errTooLong
	}
	if isDecimal(cell) {
		return numeral{re: cell}, nil
	}
	text := strings.Map(standardRune, strings.ReplaceAll(cell, "−", "-"))
	if isDecimal(text) && !strings.HasSuffix(cell, ",") {
		return numeral{re: text}, nil
	}
	if n, ok := parseComplex(text); ok {
		return n, nil
	}
	if isNotFinite(cell) {
		return numeral{}, errNotFinite
	}
	return numeral{}, errNotNumber
}

func standardRune(r rune) rune {
	switch r {
	case ',':
		return '.'
	case 'd', 'D': // Fortran's exponent
		return 'e'
	}
	return r
}

// isDecimal matches [sign] digits [. digits] [e [sign] digits], where either side of the point may be empty.
func isDecimal(text string) bool {
	rest, whole := skipDigits(skipSign(text))
	fraction := 0
	if rest != "" && rest[0] == '.' {
		rest, fraction = skipDigits(rest[1:])
	}
	exponent := 1
	if rest != "" && (rest[0] == 'e' || rest[0] == 'E') {
		rest, exponent = skipDigits(skipSign(rest[1:]))
	}
	return rest == "" && whole+fraction > 0 && exponent > 0
}

func skipSign(text string) string {
	if text != "" && (text[0] == '+' || text[0] == '-') {
		return text[1:]
	}
	return text
}

func skipDigits(text string) (rest string, count int) {
	for count < len(text) && text[count]-'0' <= 9 {
		count++
	}
	return text[count:], count
}

func parseComplex(text string) (numeral, bool) {
	if strings.HasPrefix(text, "(") && strings.HasSuffix(text, ")") {
		text = strings.TrimSpace(text[1 : len(text)-1])
	}
	text, ok := cutImaginaryUnit(text)
	if !ok {
		return numeral{}, false
	}
	text = strings.Replace(text, "+-", "-", 1)
	for i := len(text) - 1; i > 0; i-- {
		if (text[i] == '+' || text[i] == '-') && text[i-1] != 'e' && text[i-1] != 'E' {
			n := numeral{strings.TrimSpace(text[:i]), text[i:i+1] + strings.TrimSpace(text[i+1:])}
			return n, isDecimal(n.re) && isDecimal(n.im)
		}
	}
	return numeral{"0", text}, isDecimal(text)
}

func cutImaginaryUnit(text string) (string, bool) {
	for _, unit := range []string{"i", "j", "im"} {
		if rest, ok := strings.CutSuffix(text, unit); ok {
			return rest, true
		}
	}
	return text, false
}

// isNotFinite matches the ways to write NaN, infinity and a missing value.
func isNotFinite(cell string) bool {
	word := strings.ToLower(skipSign(strings.TrimPrefix(cell, "(")))
	if end := strings.IndexAny(word, "+-"); end > 0 {
		word = word[:end]
	}
	return isSheetError(cell) || slices.Contains([]string{"nan", "inf", "infinity", "∞", "na", "n/a", "<na>", "null", "none", "missing", "-", "?", ""}, word)
}

func isSheetError(text string) bool {
	return slices.ContainsFunc([]string{"#N/A", "#NV", "#DIV/0!", "#VALUE!", "#WERT!", "#REF!", "#NUM!", "#NAME?", "#NULL!"},
		func(value string) bool { return strings.HasPrefix(text, value) })
}

// isWord reports whether a cell is a name or prose: neither a number nor what may be a spoiled one.
func isWord(cell string) bool {
	if cell == "" || isNotFinite(cell) {
		return false
	}
	rest := strings.TrimLeft(cell, "+-−–.,(['$€£ ")
	if strings.IndexFunc(rest, unicode.IsDigit) != 0 {
		return true
	}
	_, afterSpace, _ := strings.Cut(rest, " ")
	return len(strings.Map(keepLetter, afterSpace)) >= 3 || isPrintedIndex(cell)
}

func keepLetter(r rune) rune {
	if unicode.IsLetter(r) {
		return r
	}
	return -1
}

// isPrintedIndex matches the labels [1,] and [,1] that R prints.
func isPrintedIndex(cell string) bool {
	return strings.HasPrefix(cell, "[,") || strings.HasPrefix(cell, "[") && strings.HasSuffix(cell, ",]")
}

// set stores a numeral as element i.
func (a *Array) set(i int, n numeral) (err error) {
	if a.Data[i], err = nearest(n.re); err != nil || n.im == "" {
		return err
	}
	if a.Imag == nil {
		a.Imag = make([]float64, len(a.Data))
	}
	a.Imag[i], err = nearest(n.im)
	return err
}

func nearest(decimal string) (float64, error) {
	x, err := strconv.ParseFloat(decimal, 64)
	if err != nil || x == 0 && !isZero(decimal) {
		return 0, errOutOfRange
	}
	return x, nil
}

func isZero(decimal string) bool {
	rest := strings.TrimLeft(decimal, "+-0.")
	return rest == "" || rest[0] == 'e' || rest[0] == 'E'
}

// keepNumerals completes an array read from text, whose element i was written as at(i).
func (a *Array) keepNumerals(at func(i int) numeral) {
	a.Exact = func(i int) *big.Rat { return exact(at(i).re) }
	a.ExactImag = func(i int) *big.Rat { return exact(at(i).im) }
	a.dropZeroImag()
}

// exact converts a decimal that nearest accepts. Only 0 can have an exponent too large to work out.
func exact(decimal string) *big.Rat {
	r := new(big.Rat)
	if !isZero(decimal) {
		r.SetString(decimal)
	}
	return r
}
