package ball

import (
	"math"
	"math/big"
	"testing"
)

var operations = []struct {
	name  string
	f     func(x, y Real) Real
	exact func(z, x, y *big.Rat) *big.Rat
}{
	{"Add", Real.Add, (*big.Rat).Add},
	{"Sub", Real.Sub, (*big.Rat).Sub},
	{"Mul", Real.Mul, (*big.Rat).Mul},
	{"Div", Real.Div, (*big.Rat).Quo},
	{"Min", Min, func(_, x, y *big.Rat) *big.Rat { return []*big.Rat{x, y}[bit(x.Cmp(y) > 0)] }},
	{"Max", Max, func(_, x, y *big.Rat) *big.Rat { return []*big.Rat{x, y}[bit(x.Cmp(y) < 0)] }},
}

func TestPlainOperationsRoundToTheNeighbours(t *testing.T) {
	s := newSource(t)
	for range cases(30) {
		x, y := Float(s.float()), Float(s.float())
		for _, op := range operations {
			if op.name == "Div" && y.IsZero() {
				continue
			}
			z, want := op.f(x, y), op.exact(new(big.Rat), x.rat(), y.rat())
			nearest, _ := want.Float64()
			representable := !math.IsInf(nearest, 0) && new(big.Rat).SetFloat64(nearest).Cmp(want) == 0
			if !holds(z, want) || z.IsExact() != representable || z.hi > nextUp(z.lo) {
				t.Fatalf("%s(%g, %g) = [%g, %g]", op.name, x.lo, y.lo, z.lo, z.hi)
			}
		}
	}
}

func TestOperationsAreTheHullOfTheCorners(t *testing.T) {
	s := newSource(t)
	for range cases(10) {
		x, y := s.real(pick(s, precisions...)), s.real(pick(s, precisions...))
		p := max(x.Prec(), y.Prec())
		xLo, xHi := limits(x)
		yLo, yHi := limits(y)
		for _, op := range operations {
			z := op.f(x, y)
			if op.name == "Div" && yLo.Sign()*yHi.Sign() <= 0 {
				if z.Defined() {
					t.Fatalf("%v / %v = %v", x, y, z)
				}
				continue
			}
			var hull Real
			for i, corner := range [][2]*big.Rat{{xLo, yLo}, {xLo, yHi}, {xHi, yLo}, {xHi, yHi}} {
				want := op.exact(new(big.Rat), corner[0], corner[1])
				if !holds(z, want) || z.Prec() != p {
					t.Fatalf("%s(%v, %v) = %v at %d", op.name, x, y, z, z.Prec())
				}
				if i == 0 {
					hull = Rat(want, p)
				}
				hull = Hull(hull, Rat(want, p))
			}
			// A rational is rounded before it meets an interval.
			if x.hasRat() == y.hasRat() && !hull.Contains(z) {
				t.Fatalf("%s(%v, %v) = %v, wider than %v", op.name, x, y, z, hull)
			}
		}
	}
}

func TestSqrtBracketsTheRoot(t *testing.T) {
	s := newSource(t)
	for range cases(10) {
		x := s.real(pick(s, precisions...)).Abs()
		lo, hi := limits(x)
		rootLo, rootHi := limits(x.Sqrt())
		if new(big.Rat).Mul(rootLo, rootLo).Cmp(lo) > 0 || new(big.Rat).Mul(rootHi, rootHi).Cmp(hi) < 0 {
			t.Fatalf("Sqrt(%v) = %v", x, x.Sqrt())
		}
	}
}

func TestPowIntAndAbsHoldTheirValues(t *testing.T) {
	s := newSource(t)
	for range cases(3) {
		x, n := s.real(pick(s, precisions...)), s.IntN(14)-5
		m := s.member(x)
		if !holds(x.Abs(), new(big.Rat).Abs(m)) || !x.Abs().NonNegative() {
			t.Fatalf("Abs(%v) = %v", x, x.Abs())
		}
		if n < 0 && x.HasZero() {
			continue
		}
		want := big.NewRat(1, 1)
		for range max(n, -n) {
			want.Mul(want, m)
		}
		if n < 0 {
			want.Inv(want)
		}
		if z := x.PowInt(n); !holds(z, want) || z.Prec() != x.Prec() {
			t.Fatalf("%v^%d = %v", x, n, z)
		}
	}
}

func TestComparisonsAgreeWithRationals(t *testing.T) {
	s := newSource(t)
	for range cases(10) {
		x := s.real(pick(s, precisions...))
		p := pick(s, precisions...)
		y := pick(s, s.real(p), x.At(p), x.Lower().At(p), x.Mid(), Rat(s.member(x), p), x.Add(Float(0x1p-60)))
		if !y.Finite() {
			continue
		}
		xLo, xHi := limits(x)
		yLo, yHi := limits(y)
		overlaps, same := xHi.Cmp(yLo) >= 0 && yHi.Cmp(xLo) >= 0, xLo.Cmp(yLo) == 0 && xHi.Cmp(yHi) == 0
		common, meet := Intersect(x, y)
		for name, pair := range map[string][2]bool{
			"Less":        {x.Less(y), xHi.Cmp(yLo) < 0},
			"LessEq":      {x.LessEq(y), xHi.Cmp(yLo) <= 0},
			"Equal":       {x.Equal(y), same && xLo.Cmp(xHi) == 0},
			"Same":        {x.Same(y), same},
			"Overlaps":    {x.Overlaps(y), overlaps},
			"Contains":    {x.Contains(y), xLo.Cmp(yLo) <= 0 && xHi.Cmp(yHi) >= 0},
			"Positive":    {x.Positive(), xLo.Sign() > 0},
			"Negative":    {x.Negative(), xHi.Sign() < 0},
			"NonNegative": {x.NonNegative(), xLo.Sign() >= 0},
			"NonPositive": {x.NonPositive(), xHi.Sign() <= 0},
			"HasZero":     {x.HasZero(), xLo.Sign()*xHi.Sign() <= 0},
			"Intersect":   {meet && (holds(common, xLo) || holds(common, yLo)) && (holds(common, xHi) || holds(common, yHi)), overlaps},
		} {
			if pair[0] != pair[1] {
				t.Fatalf("%s(%v, %v) = %v", name, x, y, pair[0])
			}
		}
	}
}

func TestConversionsKeepEveryMember(t *testing.T) {
	s := newSource(t)
	for range cases(5) {
		x := s.real(pick(s, precisions...)).Mul(pick(s, one, one, exact("1e-330"), exact("1e310")).At(pick(s, Plain, 200)))
		if !x.Finite() {
			continue
		}
		m, p := s.member(x), pick(s, precisions...)
		if !holds(x.At(p), m) || x.At(p).Prec() != p {
			t.Fatalf("%v at %d is %v", x, p, x.At(p))
		}
		if !holds(Around(x.Float64(), x.Radius()), m) {
			t.Fatalf("%v is not within %g of %g", x, x.Radius(), x.Float64())
		}
		if mid := x.Mid(); !mid.IsExact() || !holds(x, mid.rat()) || mid.Prec() != x.Prec() {
			t.Fatalf("the middle of %v is %v", x, mid)
		}
	}
}

func TestUndefinedPoisonsEverything(t *testing.T) {
	u := Undefined()
	for _, p := range precisions {
		for _, x := range []Real{Real{}.At(p), one.At(p), Interval(-1, 2).At(p), Rat(parse("-1/3"), p), u} {
			results := []Real{x.Pow(u), u.Pow(x), Hull(x, u), Hull(u, x), Atan2(x, u), Atan2(u, x), x.Widen(u), u.Widen(x)}
			for _, op := range operations {
				results = append(results, op.f(x, u), op.f(u, x))
			}
			for i, z := range results {
				if z.Defined() {
					t.Errorf("result %d with %v is %v", i, x, z)
				}
			}
			for i, f := range []func(x, y Real) bool{Real.Less, Real.LessEq, Real.Equal, Real.Same, Real.Overlaps, Real.Contains} {
				if f(x, u) || f(u, x) {
					t.Errorf("comparison %d with %v is true", i, x)
				}
			}
		}
	}
	results := []Real{u.Neg(), u.Abs(), u.Sqr(), u.PowInt(0), u.Lower(), u.Upper(), u.Mid(), u.At(100), Float(math.NaN()), Interval(2, 1), Around(0, -1)}
	for _, f := range functions {
		results = append(results, f.f(u))
	}
	for i, z := range results {
		if z.Defined() || z.Finite() || z.IsZero() || z.IsExact() || z.HasZero() || z.Positive() || z.Negative() || z.NonNegative() || z.NonPositive() {
			t.Errorf("result %d is %v", i, z)
		}
	}
}

func TestUnboundedIntervals(t *testing.T) {
	inf := math.Inf(1)
	for _, p := range precisions {
		in := func(lo, hi float64) Real { return Interval(lo, hi).At(p) }
		for i, c := range [][2]Real{
			{in(0, 0).Mul(in(-inf, inf)), {}},
			{in(0, 2).Mul(in(1, inf)), in(0, inf)},
			{in(-1, 2).Mul(in(-inf, 0)), in(-inf, inf)},
			{in(-inf, -1).Mul(in(-inf, -2)), in(2, inf)},
			{in(1, inf).Div(in(2, inf)), in(0, inf)},
			{in(-inf, 4).Div(in(-inf, -2)), in(-2, inf)},
			{in(1, inf).Sub(in(1, inf)), in(-inf, inf)},
			{in(4, inf).Sqrt(), in(2, inf)},
			{in(-inf, 2).PowInt(3), in(-inf, 8)},
			{in(-inf, 0).Exp(), in(0, 1)},
			{in(1, inf).Log(), in(0, inf)},
			{in(-inf, inf).Tanh(), in(-1, 1)},
			{in(0, inf).Sigmoid(), in(0.5, 1)},
			{in(-inf, 1).Cosh(), in(1, inf)},
			{in(0, inf).Sin(), in(-1, 1)},
			{in(0, inf).Pow(Float(0.3)), in(0, inf)},
			{in(0, inf).Atan(), Hull(Real{}, Pi(p).Mul(half))},
		} {
			if !c[0].Same(c[1]) || c[0].Prec() != p {
				t.Errorf("case %d at %d: got %v at %d, want %v", i, p, c[0], c[0].Prec(), c[1])
			}
		}
	}
}

func TestBigEndsSaturate(t *testing.T) {
	huge := Rat(parse("3"), 100).PowInt(1 << 30)
	tiny := Rat(parse("1/3"), 100).PowInt(1 << 30)
	if huge.Finite() || !Float(1e7).At(100).Exp().Less(huge) || !huge.Neg().Sqr().Positive() {
		t.Errorf("3^(2^30) = %v", huge)
	}
	if tiny.IsZero() || !tiny.HasZero() || !tiny.NonNegative() || tiny.Neg().Mul(tiny).IsZero() {
		t.Errorf("3^−(2^30) = %v", tiny)
	}
	small := Float(-1e7).At(100).Exp()
	if sum, difference := one.Add(small), one.Sub(small); !small.Positive() || places(sum) > 1 || sum.LessEq(one) || one.LessEq(difference) {
		t.Errorf("1 ± %v = %v, %v", small, sum, difference)
	}
}

func TestRationalsStayExactWhileSmall(t *testing.T) {
	x, want := exact("1"), big.NewRat(1, 1)
	for range 200 {
		x = x.Mul(exact("0.987")).Add(exact("0.01"))
		want.Add(want.Mul(want, parse("0.987")), parse("0.01"))
	}
	if got, ok := x.Exact(); !ok || got.Cmp(want) != 0 {
		t.Errorf("after 200 steps: %v", x)
	}
	if z := x.PowInt(5); z.IsExact() || places(z) > 8 {
		t.Errorf("a long rational gives %v", z)
	}
	if z := x.At(3000).PowInt(5); !z.IsExact() {
		t.Errorf("a higher precision gives %v", z)
	}
}

func TestArgumentsAndResultsAreCopied(t *testing.T) {
	r := parse("1/3")
	x := Rat(r, 100)
	r.SetInt64(5)
	out, _ := x.Exact()
	out.SetInt64(6)
	root := x.Sqrt()
	lo, _ := root.Bounds()
	lo.SetInt64(-7)
	if x.String() != "1/3" || !root.Same(x.Sqrt()) {
		t.Errorf("got %v and %v", x, root)
	}
}

func TestPlainDoesNotAllocate(t *testing.T) {
	x, y := Interval(0.3, 0.4), Interval(2, 2.5)
	run := func() {
		for _, op := range operations {
			sink = op.f(x, y)
		}
		for _, f := range functions {
			sink = f.f(y)
		}
		sink = Atan2(x, y.Neg()).Pow(y).PowInt(-3).Widen(Pi(Plain)).Mid().Add(Int(4).Pow(half))
		sink = Complex{x, y}.Sqrt().Div(Complex{y, x}).Abs()
	}
	if n := testing.AllocsPerRun(5, run); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestSimplestHasTheSmallestDenominator(t *testing.T) {
	s := newSource(t)
	for range cases(2) {
		x := Rat(s.rat(), pick(s, precisions...)).Add(Interval(-s.Float64()/100, s.Float64()/1000))
		r := Simplest(x)
		if !holds(x, r) {
			t.Fatalf("%v is not in %v", r, x)
		}
		for den := int64(1); den < r.Denom().Int64(); den++ {
			if rival := big.NewRat(int64(math.Round(x.Float64()*float64(den))), den); holds(x, rival) {
				t.Fatalf("Simplest(%v) = %v, not %v", x, r, rival)
			}
		}
	}
	for want, x := range map[string]Real{"2": Interval(2, 5), "-3": Interval(-5, -2.5), "1/2": Interval(0.4, 0.5), "1/4": Interval(0.25, 0.3), "0": Interval(-1, 1)} {
		if got := Simplest(x).RatString(); got != want {
			t.Errorf("Simplest(%v) = %s, want %s", x, got, want)
		}
	}
	if r := Simplest(halfLine()); r != nil {
		t.Errorf("a half-line gives %v", r)
	}
}

func TestNarrow(t *testing.T) {
	wide, third := Interval(0, 2), Rat(big.NewRat(1, 3), Double)
	for _, c := range [][3]Real{{wide, Interval(1, 3), Interval(1, 2)}, {wide, third, third}, {wide, Undefined(), wide}} {
		if got, swapped := Narrow(c[0], c[1]), Narrow(c[1], c[0]); !got.Same(c[2]) || !swapped.Same(c[2]) {
			t.Errorf("Narrow(%v, %v) = %v, and swapped %v; want %v", c[0], c[1], got, swapped, c[2])
		}
	}
}
