package ball

import (
	"math"
	"math/big"
	"sync"
	"testing"
)

// allowedPlaces is the widest that a function may be at a point.
func allowedPlaces(f function, x Real) float64 {
	switch {
	case x.Prec() > Double:
		return 2
	case x.hasRat():
		return 32
	}
	return f.places
}

func TestFunctionsAtPoints(t *testing.T) {
	for _, f := range functions {
		t.Run(f.name, func(t *testing.T) {
			s := newSource(t)
			worst := 0.0
			for range cases(3) {
				p := pick(s, Plain, Plain, Plain, Plain, Double, 64, 200)
				x := pick(s, Float(s.float()).At(p), Float(s.float()).At(p), Rat(s.rat(), p))
				if !f.takes(x) || !x.IsExact() {
					continue
				}
				y, want := f.f(x), f.at(x.rat(), p)
				if !agrees(y, want) || y.Prec() != p {
					t.Fatalf("at %v, precision %d: got %v, want %.70g", x, p, y, want)
				}
				if p <= Double && exponent(want) > 1023 {
					continue
				}
				if places(y) > allowedPlaces(f, x) {
					t.Fatalf("at %v, precision %d: %v is %v places wide", x, p, y, places(y))
				}
				if p == Plain {
					worst = max(worst, places(y))
				}
			}
			t.Logf("widest Plain result: %v places", worst)
		})
	}
}

func TestFunctionsOnIntervals(t *testing.T) {
	s := newSource(t)
	for _, f := range functions {
		for range cases(1) {
			x := s.real(pick(s, precisions...))
			y := f.f(x)
			if !f.takes(x) || f.name == "Tan" && !y.Defined() && x.Cos().HasZero() {
				continue
			}
			if m := s.member(x); !agrees(y, f.at(m, x.Prec())) {
				t.Fatalf("%s(%v) = %v misses its value at %v", f.name, x, y, m)
			}
		}
	}
}

// Comparing with a far higher precision is cheaper than the oracle, and reaches further.
func TestPrecisionsAgree(t *testing.T) {
	s := newSource(t)
	for _, f := range functions {
		for range cases(2) {
			x := Float(s.float())
			if coarse, fine := f.f(x), f.f(x.At(120)); x.lo > f.above && !coarse.Overlaps(fine) {
				t.Fatalf("%s(%g) = %v and %v", f.name, x.lo, coarse, fine)
			}
		}
	}
}

func TestThousandDigits(t *testing.T) {
	const p = 3400
	for _, f := range functions {
		for _, x := range []Real{Rat(parse("0.7"), p), Rat(parse("123.456"), p).Sqrt().Mid()} {
			if y := f.f(x); !agrees(y, f.at(x.rat(), p)) || places(y) > 2 {
				t.Errorf("%s(%.3f) is wrong, or %v places wide", f.name, x.Float64(), places(y))
			}
		}
	}
}

func TestConstants(t *testing.T) {
	var group sync.WaitGroup
	for _, p := range []Prec{Plain, Double, 54, 224, 225, 256, 1000, 5000} {
		group.Go(func() {
			if x := Pi(p); !agrees(x, oraclePi()) || places(x) > 1 || x.Prec() != p {
				t.Errorf("π at %d: %v", p, x)
			}
			if x := Int(3).At(p).Log(); !agrees(x, oracleFor(p).log(big.NewFloat(3))) {
				t.Errorf("log 3 at %d: %v", p, x)
			}
		})
	}
	group.Wait()
	for c, want := range map[*constant]*big.Float{&halfPi: oracleBits.shift(oraclePi(), -1), &ln2: oracleFor(200).log(big.NewFloat(2))} {
		c.once.Do(c.split)
		if sum := c.pieces[0].At(200).Add(c.pieces[1]).Add(c.pieces[2]); !agrees(sum, want) {
			t.Errorf("the pieces of %.5g add up to %v", want, sum)
		}
	}
}

var allSeries = []*series{&expSeries, &sineSeries, &cosineSeries, &arcSeries, &shortArcSeries}

func TestSeriesMeetTheirAssumptions(t *testing.T) {
	for i, s := range allSeries {
		for k := range int64(5000) {
			num, den := s.ratio(k)
			if s.first < 2 || num <= 0 || num >= den || 4*s.reach*float64(num) > float64(den) {
				t.Fatalf("series %d: ratio %d is %d/%d", i, k, num, den)
			}
		}
		if z := s.tail(Float(nextUp(s.reach))); z.Defined() {
			t.Errorf("series %d gives %v beyond its reach", i, z)
		}
	}
}

// The functions' guard bits and final roundings would hide a fault in these bounds.
func TestSeriesSums(t *testing.T) {
	r := newSource(t)
	for i, s := range allSeries {
		for range cases(1) {
			p := pick[Prec](r, Plain, 100)
			x := Float(s.reach * (1.98*r.Float64() - 0.99)).At(p).Add(Interval(0, pick(r, 0, 0, 1e-4)))
			o := oracleFor(p)
			want := o.sum(o.quo(o.of(1), o.of(float64(s.first))), o.new().SetRat(r.member(x)), func(k float64) (float64, float64) {
				num, den := s.ratio(int64(k) - 1)
				return float64(num), float64(den)
			})
			got := s.sumFloat(x.plain())
			if p != Plain {
				got = s.sumFixed(x)
			}
			if !agrees(got, want) {
				t.Fatalf("series %d at %v: got %v, want %.40g", i, x, got, want)
			}
		}
	}
}

func TestLogSurvivesASpoiledEstimate(t *testing.T) {
	m := Rat(parse("1.3"), 200+guardBits)
	want := oracleFor(200).log(oracleBits.new().SetRat(m.rat()))
	for _, spoil := range []float64{0, 1e-40, 1e-9, -0.1} {
		if y := logFromEstimate(m, estimateLog(m).Add(Float(spoil)).Mid()).At(200); !agrees(y, want) || places(y) > 2 {
			t.Errorf("spoiled by %v: %v", spoil, y)
		}
	}
	if y := logFromEstimate(m, Int(5).At(200)); y.Defined() {
		t.Errorf("a wild estimate gives %v", y)
	}
}

func TestExactValues(t *testing.T) {
	for _, p := range precisions {
		n := func(x float64) Real { return Float(x).At(p) }
		in := func(lo, hi float64) Real { return Interval(lo, hi).At(p) }
		zero := n(0)
		for i, c := range [][2]Real{
			{zero.Exp(), one}, {zero.Expm1(), zero}, {n(1).Log(), zero}, {zero.Log1p(), zero},
			{zero.Sin(), zero}, {zero.Cos(), one}, {zero.Tan(), zero}, {zero.Atan(), zero},
			{zero.Sinh(), zero}, {zero.Cosh(), one}, {zero.Tanh(), zero}, {zero.Sigmoid(), half},
			{in(0, 4).Sqrt(), in(0, 2)}, {in(-1, 3).Sqr(), in(0, 9)}, {in(-2, 1).PowInt(3), in(-8, 1)}, {in(-2, 1).PowInt(4), in(0, 16)},
			{n(-2).Pow(n(3)), n(-8)}, {n(-2).Pow(n(-2)), n(0.25)}, {n(4).Pow(half), two}, {n(16).Pow(n(-0.75)), n(0.125)},
			{zero.Pow(n(0.3)), zero}, {zero.Pow(zero), one}, {n(1).Pow(Pi(p)), one}, {in(0, 1).Pow(n(0.3)), in(0, 1)},
			{n(-1).Pow(n(1<<40 + 1)), n(-1)}, {n(-1).Pow(n(1e300)), one}, {in(-1, 1).Pow(n(1<<40 + 1)), in(-1, 1)},
			{in(1, 5).Sin(), in(-1, 1)}, {in(-1, 4).Cos(), in(-1, 1)},
			{Atan2(zero, in(1, 2)), zero}, {Atan2(zero, in(0, 2)), zero}, {Atan2(zero, n(-1)), Pi(p)},
			{Atan2(in(0, 1), in(-1, 1)), Hull(zero, Pi(p))}, {Atan2(in(-1, 1), n(-1)), Hull(Pi(p).Neg(), Pi(p))},
		} {
			if !c[0].Same(c[1]) || c[0].Prec() != p {
				t.Errorf("case %d at %d: got %v at %d, want %v", i, p, c[0], c[0].Prec(), c[1])
			}
		}
		for i, z := range []Real{
			in(0, 1).Log(), in(-1, 1).Log1p(), in(-1e-300, 1).Sqrt(), in(1, 2).Tan(), in(-2, -1).Tan(), in(0, 9).Tan(), Pi(p).Mul(half).Tan(),
			zero.PowInt(-1), n(-8).Pow(half), zero.Pow(n(-0.5)), in(0, 1).Pow(in(0, 1)), n(-2).Pow(in(2, 3)), in(-1, 1).Pow(n(-1e30)),
		} {
			if z.Defined() {
				t.Errorf("case %d at %d leaves the domain, yet gives %v", i, p, z)
			}
		}
	}
	for want, z := range map[string]Real{
		"2/3":   exact("4/9").Sqrt(),
		"9/4":   exact("8/27").Pow(exact("-2/3")),
		"1e-60": exact("1e-100").Pow(exact("0.6")),
		"1e-30": one.Sub(one.Sub(exact("1e-30"))),
	} {
		if !z.Equal(exact(want)) {
			t.Errorf("got %v, want %s", z, want)
		}
	}
}

func TestRationalsKeepTheirDigitsAtDouble(t *testing.T) {
	for _, f := range functions {
		for _, text := range []string{"1.000000000000000000000000000001", "-0.999999999999999999999999999999", "700.1", "3.14159265358979323846", "1e-200", "1e400"} {
			if x := exact(text); Float(f.above).Less(x) && x.lo <= f.reach {
				if y := f.f(x); !agrees(y, f.at(x.rat(), Double)) || places(y) > 32 {
					t.Errorf("%s(%s) = %v", f.name, text, y)
				}
			}
		}
	}
	if z := Interval(1e-300, 2e-300).Div(exact("1e-400")); !Interval(0.9e100, 2.1e100).Contains(z) {
		t.Errorf("dividing by a rational below float64 gives %v", z)
	}
}

func TestLargeArguments(t *testing.T) {
	for i, c := range [][2]Real{
		{Int(800).Tanh(), Interval(nextDown(1), 1)},
		{Int(-800).Softplus(), Interval(0, 4*tiniest)},
		{Int(800).Softplus(), Interval(800, nextUp(800))},
		{Int(-800).Sigmoid(), Interval(0, tiniest)},
		{Float(1e300).Exp(), Float(math.Inf(1))},
		{Float(-1e300).Exp(), Interval(0, tiniest)},
		{Interval(-100, 100).Exp(), Interval(3.7e-44, 2.7e43)},
		{Float(1e22).Sin(), Around(-0.8522008497671888, 1e-15)},
		{Float(1e6).At(100).Exp().Mid().Sin(), Interval(-1, 1)},
	} {
		if !c[1].Contains(c[0]) || c[0].IsExact() {
			t.Errorf("case %d: got %v, want it inside %v", i, c[0], c[1])
		}
	}
	// No float64 is nearer to a multiple of π/2.
	x := Float(math.Ldexp(6381956970095103, 797))
	if y := x.Cos(); !agrees(y, oracleFor(Plain).cos(big.NewFloat(x.lo))) || places(y) > 4 {
		t.Errorf("cos %g = %v", x.lo, y)
	}
}

func TestSinOnIntervalsIsTight(t *testing.T) {
	s := newSource(t)
	for range cases(2) {
		lo, width := 40*s.Float64()-20, 8*s.Float64()
		least, greatest := 1.0, -1.0
		for i := range 1001 {
			y := math.Sin(lo + width*float64(i)/1000)
			least, greatest = min(least, y), max(greatest, y)
		}
		x := Interval(lo, lo+width).At(pick(s, precisions...))
		if y := x.Sin(); !(math.Abs(y.lo-least) < 1e-4 && math.Abs(y.hi-greatest) < 1e-4) {
			t.Fatalf("Sin(%v) = %v, want about [%v, %v]", x, y, least, greatest)
		}
		if x.Tan().Defined() == x.Cos().HasZero() {
			t.Fatalf("Tan(%v) = %v", x, x.Tan())
		}
	}
}

func TestPow(t *testing.T) {
	s := newSource(t)
	for range cases(2) {
		p := pick(s, precisions...)
		x, y := s.real(p).Abs(), s.real(p)
		if !x.Positive() || y.magnitude() > 50 {
			continue
		}
		o := oracleFor(p)
		power := o.mul(o.log(o.new().SetRat(s.member(x))), o.new().SetRat(s.member(y)))
		z := x.Pow(y)
		if !agrees(z, o.exp(power)) {
			t.Fatalf("%v ^ %v = %v", x, y, z)
		}
		size, _ := power.Float64()
		if size = math.Abs(size); x.lo == x.hi && y.lo == y.hi && size < 700 && places(z) > 8+16*size+4*y.magnitude() {
			t.Fatalf("%v ^ %v is %v places wide", x, y, places(z))
		}
	}
}

func TestAtan2(t *testing.T) {
	s := newSource(t)
	for range cases(3) {
		p := pick(s, precisions...)
		x, y := s.real(p), s.real(p)
		z := Atan2(y, x)
		if y.NonNegative() && !Hull(Real{}, Pi(p)).Contains(z) {
			t.Fatalf("Atan2(%v, %v) = %v", y, x, z)
		}
		o := oracleFor(p)
		re, im := o.new().SetRat(s.member(x)), o.new().SetRat(s.member(y))
		want := o.new()
		if re.Sign() != 0 || im.Sign() != 0 {
			want = o.shift(oraclePi(), -1)
			if re.Sign() != 0 {
				want = o.atan(o.quo(o.new().Abs(im), re))
			}
			if re.Sign() < 0 {
				want = o.add(want, oraclePi())
			}
			if im.Sign() < 0 {
				want = o.neg(want)
			}
		}
		if !agrees(z, want) || x.IsExact() && y.IsExact() && places(z) > 34 {
			t.Fatalf("Atan2(%v, %v) = %v, want %.40g", y, x, z, want)
		}
	}
}
