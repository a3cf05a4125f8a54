package eigen

import (
	"math"
	"math/big"
	"testing"

	"lacheck/ball"
	"lacheck/internal/memory"
	"lacheck/internal/slice"
)

// simpleRoots returns that many simple eigenvalues, real and complex by turns.
func simpleRoots(count int) (plants []plant) {
	for i := range count {
		plants = append(plants, plant{root{big.NewRat(int64(3*i-20), 7), big.NewRat(int64(i%2*i), 3)}, 1})
	}
	return plants
}

// residualSpectrum is refineByResiduals with the scaling that it expects.
func residualSpectrum(t *testing.T, a ball.Matrix, p ball.Prec) (Spectrum, bool) {
	balanced, e := balance(a, p, nil)
	s, done := refineByResiduals(t.Context(), balanced, p)
	for i, v := range s {
		s[i] = NewValue(complexTimesPow2(v.Complex, e))
	}
	return s, done
}

func TestResidualsReachThePrecision(t *testing.T) {
	one := func(re, im string) plant { return plant{at(re, im), 1} }
	for name, extra := range map[string][]plant{
		"simple":   nil,
		"repeated": {one("1/9", "0"), one("1/9", "0"), one("1/9", "0"), one("2", "5"), one("2", "5")},
		"close":    {one("1", "0"), one("1.00000000000000000001", "0"), one("2", "5"), one("2.000000000000001", "5"), one("3", "1e-25")},
	} {
		for _, prec := range []ball.Prec{130, 250, 1100} {
			p := newPlanted(append(simpleRoots(8), extra...)...).shear(seeded(2), 60)
			s, done := residualSpectrum(t, p.a.at(prec), prec)
			if !done || match(s, p.roots) == nil || !p.tight(s, prec) {
				t.Errorf("%s at %d bits: done = %v, %v", name, prec, done, s)
			}
		}
	}
}

func TestResidualsProveNothingFalse(t *testing.T) {
	finished, count := 0, *cases/10
	for seed := range count {
		random := seeded(seed)
		p := randomPlanted(random, 8)
		s, done := residualSpectrum(t, blurred(random, p.a.at(160), math.Ldexp(1, -20-random.IntN(160))), 160)
		if s != nil && match(s, p.roots) == nil {
			t.Fatalf("seed %d: %v is false of %v", seed, s, p.roots)
		}
		if done {
			finished++
		}
	}
	if 10*finished < 8*count {
		t.Errorf("only %d of %d were finished", finished, count)
	}
}

func TestLargeDefectiveMatrixFallsBack(t *testing.T) {
	p := newPlanted(append(simpleRoots(8), plant{at("1/9", "0"), 4})...).rotate(1)
	if s := mustHold(t, blurred(seeded(1), p.a.at(200), 0x1p-200), p.roots); !s.within(200/4-8, whole(1)) {
		t.Error(s)
	}
}

func TestLongStepsKeepToTheBudgets(t *testing.T) {
	if small, slow, large := longSteps(t.Context(), 400, 130), longSteps(t.Context(), 400, 3400), longSteps(memory.With(t.Context(), 1), 400, 130); small <= maxStalls || slow+large > 0 {
		t.Errorf("got %d, %d and %d steps", small, slow, large)
	}
}

func TestLongSingularValuesOfALargerMatrix(t *testing.T) {
	for _, least := range []string{"1/1000", "1e-30"} {
		a := zeros(fewRows+4, fewRows+2)
		for i := range fewRows + 1 {
			a[i][i] = big.NewRat(int64(40-i), 7)
		}
		a[fewRows+1][fewRows+1] = rat(least)
		values, err := EncloseSingularContext(t.Context(), blurred(seeded(1), a.rotated(1).transposed().rotated(2).at(200), 0x1p-200))
		if err != nil || len(values) != fewRows+2 {
			t.Fatal(values, err)
		}
		for i, want := range append(slice.Map(slice.Count(0, fewRows+1), func(i int) *big.Rat { return big.NewRat(int64(40-i), 7) }), rat(least)) {
			if !holds(values[i], want) || exponent(width(values[i])) > -185 {
				t.Errorf("%v is not tight around %v", values[i], want)
			}
		}
	}
}

func TestLongNumbersAreNoWorseThanFloat64(t *testing.T) {
	for seed := range 6 {
		p := newPlanted(append(simpleRoots(8), plant{at("1/9", "0"), 2 + seed%3})...).shear(seeded(seed), 30)
		a := blurred(seeded(seed), p.a.at(130), 0x1p-40)
		long, plain := mustHold(t, a, p.roots).totalWidth(), mustHold(t, a.WithPrec(ball.Plain), p.roots).totalWidth()
		if !long.Less(timesPow2(plain, 1)) {
			t.Errorf("seed %d: the widths add up to %v, and to %v in float64", seed, long, plain)
		}
	}
}
