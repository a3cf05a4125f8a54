package eigen

import (
	"context"
	"math"
	"math/big"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
)

func mustEstimate(t *testing.T, a *mat.Dense) *Estimated {
	t.Helper()
	e, err := Estimate(a)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

// rounded returns a in numbers of so many bits.
func (a ratMatrix) rounded(bits uint) *mat.Dense {
	m := mat.NewDense(len(a), len(a[0]), nil)
	m.Apply(func(i, j int, _ float64) float64 {
		f, _ := new(big.Float).SetPrec(bits).SetRat(a[i][j]).Float64()
		return f
	}, m)
	return m
}

func TestEstimatedErrorsCoverPlantedSpectra(t *testing.T) {
	for seed := range *cases / 2 {
		p := randomPlanted(seeded(seed), 10)
		bits := []uint{53, 24}[seed%2]
		e := mustEstimate(t, p.a.rounded(bits))
		s := e.Spectrum(nil, 1/float64(uint64(1)<<bits))
		if match(s, p.roots) == nil {
			t.Fatalf("seed %d: %v is false of %v", seed, s, p.roots)
		}
		for i, z := range e.Values() {
			if !s[i].Overlaps(ball.Complex{Re: ball.Float(real(z)), Im: ball.Float(imag(z))}) {
				t.Fatalf("seed %d: value %d, %v, is not in %v", seed, i, z, s[i])
			}
		}
	}
}

func TestSplitJordanBlockIsNoRotation(t *testing.T) {
	for seed := range 6 {
		plants := []plant{{at("1/3", "0"), 2 + seed%2}}
		for i := range 20 {
			plants = append(plants, plant{root{big.NewRat(int64(i-10), 7), whole(1)}, 1})
		}
		e := mustEstimate(t, newPlanted(plants...).rotate(uint64(seed)).a.rounded(53))
		first := slices.IndexFunc(e.Values(), func(z complex128) bool { return imag(z) > 0.5 })
		s := e.Spectrum([]int{first}, 0)
		touching := count(s, func(v Value) bool { return v.Im.HasZero() && holds(v.Re, rat("1/3")) && v.Re.Radius() < 1e-2 })
		if touching != plants[0].size || count(s, isReal) != 0 {
			t.Errorf("seed %d: %v", seed, s)
		}
		if unchecked := count(s, func(v Value) bool { return v.Unchecked }); s[first].Unchecked || s[first].Re.Radius() > 1e-12 || unchecked != 38 {
			t.Errorf("seed %d: %d unchecked, and the deciding one is %+v", seed, unchecked, s[first])
		}
	}
}

func TestEstimateUsesStructure(t *testing.T) {
	const n = 41
	random := gaussian(seeded(1), n, n)
	entries := func(f func(i, j int) float64) *mat.Dense {
		a := mat.NewDense(n, n, nil)
		a.Apply(func(i, j int, _ float64) float64 { return f(i, j) }, a)
		return a
	}
	skew := func(i, j int) float64 { return random.At(i, j) - random.At(j, i) }
	coupled := func(a, b float64) *mat.Dense {
		return entries(func(i, j int) float64 {
			switch {
			case (i < 15) != (j < 15):
				return skew(i, j)
			case i != j:
				return 0
			case i < 15:
				return a
			}
			return b
		})
	}
	shifted := entries(skew)
	for i := range n {
		shifted.Set(i, i, 3)
	}
	isThree := func(v Value) bool { return v.Re.Equal(ball.Int(3)) }
	for name, c := range map[string]struct {
		a     *mat.Dense
		exact func(Value) bool
	}{
		"symmetric":  {entries(func(i, j int) float64 { return random.At(i, j) + random.At(j, i) }), isReal},
		"3I + skew":  {shifted, isThree},
		"bilinear":   {coupled(0, 0), isImaginary},
		"damped":     {coupled(-4, 10), func(v Value) bool { return isReal(v) || isThree(v) }},
		"triangular": {entries(func(i, j int) float64 { return random.At(i, j) * float64(max(0, j-i+1)) }), isReal},
	} {
		proved := mustEnclose(t, ball.FromDense(c.a), General)
		s := mustEstimate(t, c.a).Spectrum(nil, 0)
		agrees := func(v Value) bool { return len(s.meeting(v.Complex)) == len(proved.meeting(v.Complex)) }
		if count(s, c.exact) != n || count(proved, agrees) != n || s.largestRadius() > 1e-7 || count(s, func(v Value) bool { return v.Unchecked }) > 0 {
			t.Errorf("%s: %v, proved %v", name, s, proved)
		}
	}
}

func TestEstimatedSingularValues(t *testing.T) {
	for seed := range *cases / 4 {
		a, want := plantSingular(seeded(seed))
		values, err := EstimateSingularContext(context.Background(), a.rounded(53))
		if err != nil || !holdsAll(Noise{Relative: 0x1p-53}.WidenSingular(values), want) || !asSpectrum(values).within(28, want[0]) {
			t.Fatalf("seed %d: %v, %v; want %v", seed, values, err, want)
		}
	}
}

func TestUncheckedValuesAreNotTrusted(t *testing.T) {
	// More Jordan blocks than the suspects that get measured.
	var plants []plant
	for i := range 20 {
		plants = append(plants, plant{root{whole(i), new(big.Rat)}, 2})
	}
	p := newPlanted(append(plants, plant{at("0", "1"), 1})...).rotate(1)
	e := mustEstimate(t, p.a.rounded(53))
	if s := e.Spectrum(nil, 0); match(s, p.roots) == nil {
		t.Errorf("%v", s)
	}
	simple := slices.IndexFunc(e.Values(), func(z complex128) bool { return imag(z) > 0.5 })
	defective := slices.IndexFunc(e.Values(), func(z complex128) bool { return real(z) > 0.5 })
	if s := e.Spectrum([]int{simple}, 0); s[defective].Re.Radius() < 1e-9 || s[simple].Re.Radius() > 1e-10 {
		t.Errorf("%v and %v do not have their own errors", s[defective], s[simple])
	}
}

func TestDefiniteWithin(t *testing.T) {
	for _, c := range []struct {
		off, absolute float64 // the eigenvalues are 2 ± off
		want          Definiteness
	}{{1, 0, Positive}, {1, 0.9, Positive}, {1, 1.1, Unknown}, {3, 0.9, Indefinite}, {3, 1.1, Unknown}, {2, 1e-9, Unknown}, {1, math.Inf(1), Unknown}} {
		if got := EstimateDefiniteWithin(mat.NewDense(2, 2, []float64{2, c.off, c.off, 2}), c.absolute); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
