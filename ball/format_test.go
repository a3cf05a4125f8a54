package ball

import (
	"math"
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
