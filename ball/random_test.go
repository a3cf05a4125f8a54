package ball

import (
	"flag"
	"hash/fnv"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

var casesFlag = flag.Int("cases", 300, "base number of random cases in each property test")

// cases returns a multiple of the base number of cases.
func cases(share float64) int { return int(math.Ceil(share * float64(*casesFlag))) }

var precisions = []Prec{Plain, Double, 64, 200}

// source draws test values, seeded by the name of the test.
type source struct{ *rand.Rand }

func newSource(t testing.TB) source {
	h := fnv.New64()
	h.Write([]byte(t.Name()))
	return source{rand.New(rand.NewPCG(h.Sum64(), 1))}
}

func pick[T any](s source, from ...T) T { return from[s.IntN(len(from))] }

// float is finite, and often tiny, huge, short or next to a place where a method changes.
func (s source) float() float64 {
	sign := pick(s, -1.0, 1.0)
	switch s.IntN(8) {
	case 0:
		return sign * math.Ldexp(1+s.Float64(), s.IntN(2097)-1074)
	case 1:
		return sign * math.Ldexp(1+s.Float64(), s.IntN(70)-58)
	case 2:
		return float64(s.IntN(33)-16) / 4
	case 3:
		edge := pick(s, 1, 0.29, 0.41, 0.49, 2.05, 0.786, 0.85, math.Ln2/2, math.Sqrt2, math.Sqrt2/2, 709.782712893384, 710.4758600739439,
			745.13, 800, 0x1p-1022, 0x1p-960, 0x1p-537, 0x1p20, 0x1p64, float64(1+s.IntN(1<<s.IntN(24)))*math.Pi/2)
		return sign * step(edge, s.Int64N(5)-2)
	case 4:
		return sign * pick(s, tiniest, 3*tiniest, math.MaxFloat64, 800*s.Float64(), 800*s.Float64(), 40*s.Float64())
	}
	return sign * 3 * s.Float64()
}

func (s source) rat() *big.Rat {
	return big.NewRat(s.Int64N(2001)-1000, pick[int64](s, 1, 3, 7, 10, 100, 1000))
}

// real is a finite point or interval, in any form that precision p has.
func (s source) real(p Prec) Real {
	a, b := s.float(), s.float()
	switch s.IntN(5) {
	case 0:
		return Float(a).At(p)
	case 1:
		return Rat(s.rat(), p)
	case 2:
		return Interval(min(a, b), max(a, b)).At(p)
	case 3:
		return Rat(s.rat(), p).Add(Around(0, math.Ldexp(1, 2-s.IntN(int(p)+60))))
	}
	return Hull(Rat(s.rat(), p), Rat(s.rat(), p))
}

// limits returns the ends of a finite x.
func limits(x Real) (lo, hi *big.Rat) { return x.Lower().rat(), x.Upper().rat() }

// member is an end of a finite x, or lies between them.
func (s source) member(x Real) *big.Rat {
	lo, hi := limits(x)
	m := new(big.Rat).Sub(hi, lo)
	return m.Add(lo, m.Mul(m, big.NewRat(pick(s, 0, 64, s.Int64N(64)), 64)))
}

// holds checks that r is in x and in its float64 ends, without the comparisons under test.
func holds(x Real, r *big.Rat) bool {
	if !x.Defined() {
		return false
	}
	if x.hasRat() && x.ext.rat.Cmp(r) != 0 {
		return false
	}
	order := func(f *big.Float) int {
		if f.IsInf() {
			return f.Sign()
		}
		end, _ := f.Rat(nil)
		return end.Cmp(r)
	}
	lo, hi := x.Bounds()
	return order(lo) <= 0 && order(hi) >= 0 && order(big.NewFloat(x.lo)) <= 0 && order(big.NewFloat(x.hi)) >= 0
}

// places returns the width of x in units of the last place.
func places(x Real) float64 {
	lo, hi := x.Bounds()
	if lo.IsInf() || hi.IsInf() {
		return math.Inf(1)
	}
	last := max(exponent(lo), exponent(hi))
	if lo.Sign() == 0 || hi.Sign() == 0 {
		last = exponent(lo) + exponent(hi)
	}
	last -= int(max(x.Prec(), Double))
	if x.Prec() <= Double {
		last = max(last, -1074)
	}
	width := new(big.Float).Sub(hi, lo)
	f, _ := width.SetMantExp(width, -last).Float64()
	return f
}

func parse(text string) *big.Rat {
	r, _ := new(big.Rat).SetString(text)
	return r
}

func exact(text string) Real { return Rat(parse(text), Double) }
