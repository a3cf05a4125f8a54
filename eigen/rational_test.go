package eigen

import (
	"math/big"
	"testing"

	"lacheck/ball"
)

func TestExactInputSettlesEveryFact(t *testing.T) {
	for seed := range *cases / 10 {
		p := randomPlanted(seeded(seed), 8)
		if exponent(ball.Rat(p.norm, 64)) > 100 || p.norm.Denom().BitLen() > 100 {
			continue // these outgrow the rationals that ball keeps
		}
		s := mustHold(t, p.a.at(ball.Double), p.roots)
		for i, z := range match(s, p.roots) {
			if v := s[i]; !v.Re.IsExact() || !v.Norm.IsExact() || v.Im.IsZero() != (z.im.Sign() == 0) ||
				v.OnUnitCircle != z.onCircle(unitCircle) || v.OnProximalCircle != z.onCircle(proximalCircle) {
				t.Fatalf("seed %d: %+v for %v", seed, v, z)
			}
		}
	}
}

func integers(coefficients ...int64) polynomial {
	p := newPolynomial(len(coefficients) - 1)
	for i, c := range coefficients {
		p[i].SetInt64(c)
	}
	return p
}

// companion returns a matrix whose eigenvalues are the roots of all the factors.
func companion(factors ...polynomial) ratMatrix {
	p := integers(1)
	for _, f := range factors {
		product := newPolynomial(p.degree() + f.degree())
		for i, c := range p {
			for j, d := range f {
				product[i+j].Add(product[i+j], new(big.Int).Mul(c, d))
			}
		}
		p = product
	}
	n := p.degree()
	a := zeros(n, n)
	for i := range n {
		if a[n-1][i] = neg(new(big.Rat).SetFrac(p[i], p[n])); i > 0 {
			a[i-1][i] = whole(1)
		}
	}
	return a
}

func TestIrrationalRootsOnTheCircles(t *testing.T) {
	imaginary := integers(1, 0, 3, 0, 1)      // four imaginary roots
	halfImaginary := integers(-3, 0, 0, 0, 1) // two imaginary, two real
	salem := integers(-1, -2, 2, 3, 1)        // λ⁴ − λ³ − λ² − λ + 1: two of modulus 1, two real
	proximal := integers(1, 4, 9, 10, 5)      // w⁴ + 3w² + 1 for w = 1 + 1/z
	nearMiss := integers(1e18, 1, 3e18, 0, 1e18)
	a := companion(imaginary, halfImaginary, halfImaginary, salem, proximal, nearMiss)
	for _, prec := range []ball.Prec{ball.Double, 3400} {
		s := mustEnclose(t, a.at(prec), General)
		got := [...]int{
			count(s, isImaginary), count(s, isReal),
			count(s, func(v Value) bool { return v.OnUnitCircle }),
			count(s, func(v Value) bool { return v.OnProximalCircle }),
		}
		if want := [...]int{8, 6, 2, 4}; got != want || !s.within(float64(prec-4), whole(1)) || !mirrored(s) {
			t.Errorf("%d bits: imaginary, real, unit, proximal = %v, want %v; radius %g", prec, got, want, s.largestRadius())
		}
	}
}

func TestRationalNormOfIrrationalRoots(t *testing.T) {
	s := mustEnclose(t, companion(integers(-2, 0, 3), integers(2, 1, 3), integers(1, 1, 0, 1)).at(ball.Double), General)
	if count(s, func(v Value) bool { return v.Norm.Equal(ball.Rat(rat("2/3"), ball.Double)) }) != 4 {
		t.Errorf("%v", s)
	}
}

func TestNearlyRationalRootsAreNotRounded(t *testing.T) {
	// (z − 1)(z² + 5) + 2⁻⁶⁰ has no rational root, but these boxes suggest one.
	f := integers(-5<<60+1, 5<<60, -1<<60, 1<<60)
	roots := Spectrum{realValue(ball.Around(1, 1e-9))}
	rationalMatrix{denominator: big.NewInt(1)}.recognizeFactors(f, roots, ball.Double)
	if roots[0].Re.IsExact() {
		t.Errorf("%v", roots)
	}
}

func TestSpoiledRootsProveNothingFalse(t *testing.T) {
	f := integers(-10, 19, -13, 5, -1) // −(z − 1)(z − 2)(z² − 2z + 5)
	want := []root{at("1", "0"), at("2", "0"), at("1", "2"), at("1", "-2")}
	verified := 0
	for seed := range *cases {
		random := seeded(seed)
		spoil := func(x *big.Rat) ball.Real {
			f, _ := x.Float64()
			return ball.Float(f + random.NormFloat64()/float64(int(1)<<(seed%10)))
		}
		var guesses []ball.Complex
		for _, z := range want {
			guesses = append(guesses, ball.Complex{Re: spoil(z.re), Im: spoil(z.im)})
		}
		if s, ok := verifyRoots(f, guesses, ball.Plain); ok {
			if verified++; match(s, want) == nil {
				t.Fatalf("seed %d: %v", seed, s)
			}
		}
	}
	if 3*verified < *cases {
		t.Errorf("only %d of %d spoiled guesses were verified", verified, *cases)
	}
}

func TestLargeExactMatrixHasExactRepeatedRationals(t *testing.T) {
	plants := []plant{{at("0", "0"), 2}, {at("0", "0"), 1}, {at("1/3", "0"), 1}, {at("1/3", "0"), 1},
		{at("-1", "0"), 1}, {root{add(whole(-1), powerOfTen(-30)), new(big.Rat)}, 1}}
	for i := range 35 {
		plants = append(plants, plant{root{big.NewRat(int64(i), 4), whole(1 + i%3)}, 1})
	}
	p := newPlanted(plants...).shear(seeded(1), 300)
	s := mustHold(t, p.a.at(ball.Double), p.roots)
	if exact := count(s, func(v Value) bool { return v.Re.IsExact() && v.Im.IsZero() }); exact != 5 {
		t.Errorf("%d exact values, want one for each eigenvector: two at 0, two at 1/3 and one at −1", exact)
	}
}

func box(re, im, radius float64) Value {
	return NewValue(ball.Complex{Re: ball.Around(re, radius), Im: ball.Around(im, radius)})
}

func TestRootsMustBeIsolated(t *testing.T) {
	for name, boxes := range map[string]Spectrum{
		"overlapping":    {box(0, 5, 1), box(1, 5, 1), box(0, -5, 1), box(1, -5, 1)},
		"maybe not real": {box(0, 1, 2), box(0, -2, 0.5)},
	} {
		if s, ok := pairConjugates(boxes); ok {
			t.Errorf("%s: %v", name, s)
		}
	}
}

func TestNullityPinsNoOtherEigenvalue(t *testing.T) {
	s := Spectrum{box(0.5, 0, 0.6), box(0, 0, 0.1)}
	s.pinNullity(parse([]string{"0", "0"}, []string{"0", "1"}).at(ball.Double), ball.Int(0))
	if match(s, []root{at("0", "0"), at("1", "0")}) == nil {
		t.Errorf("%v", s)
	}
}
