package ball

import (
	"math"
	"math/big"
	"strconv"
	"strings"
	"testing"
)

func TestString(t *testing.T) {
	for want, x := range map[string]Real{
		"undefined":                    Undefined(),
		"0":                            Real{}.Neg(),
		"-0.125":                       Float(-0.125),
		"0.1":                          exact("0.1"),
		"-2/3":                         exact("-2/3"),
		"9007199254740993":             Int(1<<53 + 1),
		"[-1.5, +Inf]":                 Interval(-1.5, math.Inf(1)),
		"[0, 1e+20]":                   Interval(0, 1e20),
		"[0, 4.9406564584124655e-324]": Interval(0, tiniest),
	} {
		if got := x.String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if got := Float(-1e7).At(64).Exp().String(); !strings.HasPrefix(got, "[1.516936780898734357") || !strings.HasSuffix(got, "e-4342945]") {
		t.Errorf("exp(−1e7) = %s", got)
	}
}

func TestStringRoundsOutward(t *testing.T) {
	s := newSource(t)
	for range cases(3) {
		x := s.real(pick(s, precisions...))
		ends := strings.Split(strings.Trim(x.String(), "[]"), ", ")
		if lo, hi := limits(x); parse(ends[0]).Cmp(lo) > 0 || parse(ends[len(ends)-1]).Cmp(hi) < 0 {
			t.Fatalf("[%v, %v] is shown as %v", lo, hi, x)
		}
	}
}

func TestText(t *testing.T) {
	for _, c := range []struct {
		x                     Real
		digits                int
		below, nearest, above string
	}{
		{Undefined(), 3, "undefined", "undefined", "undefined"},
		{Real{}.Neg(), 3, "0", "0", "0"},
		{exact("1/10"), 1, "0.1", "0.1", "0.1"},
		{exact("-1/10"), 40, "-0.1", "-0.1", "-0.1"},
		{exact("1e-2000"), 3, "1e-2000", "1e-2000", "1e-2000"},
		{exact("-1e2000"), 3, "-1e+2000", "-1e+2000", "-1e+2000"},
		{Float(0.1), 17, "0.1", "0.10000000000000001", "0.10000000000000001"},
		{exact("2/3"), 3, "0.666", "0.667", "0.667"},
		{exact("-2/3"), 3, "-0.667", "-0.667", "-0.666"},
		{exact("0.99951"), 3, "0.999", "1", "1"},
		{exact("0.000099994"), 4, "9.999e-05", "9.999e-05", "0.0001"},
		{Int(123), 3, "123", "123", "123"},
		{Int(1234), 3, "1.23e+03", "1.23e+03", "1.24e+03"},
		{Interval(-1.25, 2.75), 2, "-1.3", "0.75", "2.8"},
		{Interval(2, math.Inf(1)), 3, "2", "2", "+Inf"},
		{Interval(math.Inf(-1), -2), 3, "-Inf", "-2", "-2"},
		{Float(tiniest), 3, "4.94e-324", "4.94e-324", "4.95e-324"},
		{Float(-math.MaxFloat64), 3, "-1.8e+308", "-1.8e+308", "-1.79e+308"},
		{powerOfTwo(maxExponent-1, 64), 6, "5.46895e+20201780", "5.46896e+20201780", "5.46896e+20201780"},
		{powerOfTwo(-maxExponent, 64).Neg(), 6, "-9.14251e-20201782", "-9.14251e-20201782", "-9.1425e-20201782"},
	} {
		got := [...]string{c.x.Text(c.digits, down), c.x.Text(c.digits, big.ToNearestEven), c.x.Text(c.digits, up)}
		if want := [...]string{c.below, c.nearest, c.above}; got != want {
			t.Errorf("%v to %d digits: got %v, want %v", c.x, c.digits, got, want)
		}
	}
}

// lastPlace returns the unit of the last of that many significant digits of a nonzero r.
func lastPlace(r *big.Rat, digits int) *big.Rat {
	size := new(big.Rat).Abs(r)
	leading := len(size.Num().String()) - len(size.Denom().String())
	if parse("1e"+strconv.Itoa(leading)).Cmp(size) > 0 {
		leading--
	}
	return parse("1e" + strconv.Itoa(leading+1-digits))
}

func TestTextIsTheNextDecimal(t *testing.T) {
	s := newSource(t)
	for range cases(3) {
		x, digits := s.real(pick(s, precisions...)), 1+s.IntN(30)
		lo, hi := limits(x)
		for _, c := range []struct {
			mode        big.RoundingMode
			value       *big.Rat
			least, most float64 // the error allowed, in units of the last place
		}{{down, lo, -1, 0}, {up, hi, 0, 1}, {big.ToNearestEven, x.Mid().rat(), -0.5, 0.5}} {
			if c.value.Sign() == 0 {
				continue
			}
			text, unit := x.Text(digits, c.mode), lastPlace(c.value, digits)
			shown := new(big.Rat).Quo(parse(text), unit)
			off := new(big.Rat).Sub(shown, new(big.Rat).Quo(c.value, unit))
			if !shown.IsInt() || !holds(Interval(c.least, c.most), off) || off.IsInt() && off.Sign() != 0 {
				t.Fatalf("%v to %d digits, %v, is shown as %s", x, digits, c.mode, text)
			}
		}
	}
}
