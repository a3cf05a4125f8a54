package eigen

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
	"lacheck/internal/slice"
)

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 7)) }

func gaussian(random *rand.Rand, rows, cols int) *mat.Dense {
	a := mat.NewDense(rows, cols, nil)
	a.Apply(func(int, int, float64) float64 { return random.NormFloat64() }, a)
	return a
}

// parse reads rows of rationals.
func parse(rows ...[]string) ratMatrix {
	a := zeros(len(rows), len(rows[0]))
	for i, row := range rows {
		for j, text := range row {
			a[i][j] = rat(text)
		}
	}
	return a
}

func rat(text string) *big.Rat {
	r, _ := new(big.Rat).SetString(text)
	return r
}

func at(re, im string) root { return root{rat(re), rat(im)} }

// blurred returns a in intervals of a relative radius, anywhere around its entries.
func blurred(random *rand.Rand, a ball.Matrix, radius float64) ball.Matrix {
	return a.Map(func(x ball.Real) ball.Real {
		below := radius * float64(random.IntN(3))
		return x.Add(x.Mul(ball.Interval(-below, 2*radius-below)))
	})
}

func mustEnclose(t *testing.T, a ball.Matrix, s Structure) Spectrum {
	t.Helper()
	spectrum, err := Enclose(a, s)
	if err != nil {
		t.Fatal(err)
	}
	return spectrum
}

// mustHold encloses a and returns the spectrum, which must be true of the roots.
func mustHold(t *testing.T, a ball.Matrix, roots []root) Spectrum {
	t.Helper()
	s := mustEnclose(t, a, General)
	if match(s, roots) == nil {
		t.Fatalf("%v is false of %v", s, roots)
	}
	return s
}

func count(s Spectrum, is func(Value) bool) int {
	return len(slices.DeleteFunc(slices.Clone(s), func(v Value) bool { return !is(v) }))
}

func isReal(v Value) bool      { return v.Im.IsZero() }
func isImaginary(v Value) bool { return v.Re.IsZero() }

// mirrored reports whether each box has its exact mirror image in s.
func mirrored(s Spectrum) bool {
	return count(s, func(v Value) bool {
		return slices.ContainsFunc(s, func(w Value) bool { return w.Re.Same(v.Re) && w.Im.Same(v.Im.Neg()) && w.Norm.Same(v.Norm) })
	}) == len(s)
}

func TestPlantedSpectra(t *testing.T) {
	var diagonalizable, tight, defective int
	for seed := range *cases {
		random := seeded(seed)
		p, prec := randomPlanted(random, 10), ball.Plain
		a, wide := p.a.at(prec), false
		switch seed % 20 {
		case 0, 1:
			prec = ball.Double
			a = p.a.at(prec)
		case 2:
			prec = 128
			a = blurred(random, p.a.at(prec), 0x1p-129)
		case 3, 4:
			a, wide = blurred(random, a, math.Ldexp(1, -3-random.IntN(40))), true
		}
		s := mustEnclose(t, a, General)
		if match(s, p.roots) == nil || !mirrored(s) {
			t.Fatalf("seed %d: %v is false of %v, or not mirrored", seed, s, p.roots)
		}
		switch {
		case wide:
		case p.defective:
			defective++
		case p.tight(s, prec):
			tight++
			fallthrough
		default:
			diagonalizable++
		}
	}
	t.Logf("%d cases: %d defective, %d diagonalizable of which %d tight, the rest wide", *cases, defective, diagonalizable, tight)
	if 100*tight < 99*diagonalizable {
		t.Errorf("only %d of %d diagonalizable matrices are tightly proved", tight, diagonalizable)
	}
}

func TestSpoiledBasesProveNothingFalse(t *testing.T) {
	verified := 0
	for seed := range *cases {
		random := seeded(seed)
		p := randomPlanted(random, 6)
		a, n := p.a.at(ball.Plain), len(p.a)
		_, x, mate, ok := eigenvectors(t.Context(), a.Mid())
		if !ok {
			continue
		}
		spoil := math.Ldexp(1, -random.IntN(1+random.IntN(40)))
		x.Apply(func(_, _ int, v float64) float64 { return v + spoil*random.NormFloat64() }, x)
		if seed%8 == 0 {
			mate = slice.Count(0, n)
			mate[0], mate[n-1] = mate[n-1], mate[0]
		}
		if m, ok := transform(t.Context(), a, ball.FromDense(x), mate); ok {
			verified++
			s, _ := m.spectrum()
			for i, v := range s {
				s[i] = NewValue(v.Complex)
			}
			if match(s, p.roots) == nil {
				t.Fatalf("seed %d: %v is false of %v", seed, s, p.roots)
			}
		}
	}
	if 10*verified < 8**cases {
		t.Errorf("only %d of %d spoiled bases reached the discs", verified, *cases)
	}
}

func TestJordanBlocksGetTheRootOfTheRounding(t *testing.T) {
	for _, prec := range []ball.Prec{ball.Plain, 200} {
		for size := 2; size <= 4; size++ {
			p := newPlanted(plant{at("1/3", "0"), size}, plant{at("-2", "1/7"), size}, plant{at("3", "0"), 1}).rotate(1)
			bits := max(prec, ball.Double)
			s := mustHold(t, blurred(seeded(1), p.a.at(prec), math.Ldexp(1, -int(bits))), p.roots)
			if !s.within(float64(bits)/float64(size)-8, whole(1)) || count(s, isReal) != 1 {
				t.Errorf("size %d at %d bits: %v", size, prec, s)
			}
		}
	}
}

func TestPrecisionSeparatesWhatFloat64Cannot(t *testing.T) {
	beside := "1." + fmt.Sprintf("%030d", 1)
	p := newPlanted(plant{at("1", "0"), 1}, plant{at(beside, "0"), 1}, plant{at("-1", "1e-30"), 1},
		plant{at("1", "2"), 1}, plant{at(beside, "2"), 1}, plant{at("5", "0"), 1}).shear(seeded(1), 30)
	// Coupled, the close ones are all but defective.
	coupled := newPlanted(plant{at("1", "0"), 2}, plant{at("0", "3"), 1})
	coupled.a[1][1], coupled.roots[1] = rat(beside), at(beside, "0")
	coupled.shear(seeded(1), 12).condition *= 1e30
	for _, prec := range []ball.Prec{400, 3400} {
		for _, p := range []*planted{p, coupled} {
			s := mustHold(t, p.a.at(prec).Scale(ball.Pi(prec).Div(ball.Pi(prec))), p.roots)
			if !p.tight(s, prec) {
				t.Errorf("%d bits: %v", prec, s)
			}
		}
	}
}

func TestDenseMatrixIsTight(t *testing.T) {
	const n = 100
	a := gaussian(seeded(1), n, n)
	s := mustEnclose(t, ball.FromDense(a), General)
	var trace ball.Real
	for i, v := range s {
		trace = trace.Add(v.Re).Sub(ball.Float(a.At(i, i)))
		if v.Im.HasZero() && !v.Im.IsZero() {
			t.Errorf("%v is not proved real", v)
		}
	}
	if radius := s.largestRadius() / a.Norm(1); !trace.HasZero() || radius > 2e-13 {
		t.Errorf("trace off by %v, relative radius %g", trace, radius)
	}
}

func TestStructureProvesRepeatedEigenvalues(t *testing.T) {
	a := gaussian(seeded(1), 5, 2)
	var lowRank mat.Dense
	lowRank.Mul(a, a.T())
	symmetric := ball.FromDense(&lowRank)
	if s := mustEnclose(t, symmetric, General); count(s, isReal) != 5 {
		t.Errorf("symmetric entries: %v", s)
	}
	wide := blurred(seeded(1), symmetric, 1e-9)
	if s := mustEnclose(t, wide, General); count(s, isReal) != 2 {
		t.Errorf("wide entries may be unsymmetric: %v", s)
	}
	if s := mustEnclose(t, wide, Symmetric); count(s, isReal) != 5 {
		t.Errorf("promised symmetric: %v", s)
	}
	skew := parse([]string{"3", "1", "1", "1"}, []string{"-1", "3", "1", "-1"}, []string{"-1", "-1", "3", "1"}, []string{"-1", "1", "-1", "3"})
	s := mustEnclose(t, skew.at(ball.Plain), General)
	if count(s, func(v Value) bool { return v.Re.Equal(ball.Int(3)) && v.Norm.Contains(ball.Int(12)) }) != 4 {
		t.Errorf("3I + skew: %v", s)
	}
}

func TestBipartitePatternProvesImaginaryEigenvalues(t *testing.T) {
	// [[0, I], [B, 0]] has the square roots of B's eigenvalues, −1/9 and 4/9.
	a := parse([]string{"0", "0", "1", "0"}, []string{"0", "0", "0", "1"}, []string{"1/9", "2/9", "0", "0"}, []string{"1/3", "2/9", "0", "0"})
	s := mustHold(t, a.at(ball.Plain), []root{at("0", "1/3"), at("0", "-1/3"), at("2/3", "0"), at("-2/3", "0")})
	if count(s, isImaginary) != 2 {
		t.Errorf("%v", s)
	}
	// These lie beside the axis, too close to be told from their images.
	z := root{rat("1e-20"), rat("1")}
	a[2][0], a[2][1] = add(mul(z.re, z.re), whole(-1)), add(z.re, z.re)
	a[3][0], a[3][1] = neg(a[2][1]), a[2][0]
	mustHold(t, a.at(ball.Plain), []root{z, at("1e-20", "-1"), at("-1e-20", "1"), at("-1e-20", "-1")})
	// A cycle of three is not bipartite, however weak its link.
	cycle := parse([]string{"0", "1", "0"}, []string{"0", "0", "1"}, []string{"1e-30", "-1", "0"})
	if s := mustEnclose(t, cycle.at(ball.Plain), General); count(s, isImaginary) != 0 {
		t.Errorf("z³ + z = 1e-30 has no imaginary root: %v", s)
	}
}

func TestTriangularBlocksAreExact(t *testing.T) {
	a := parse([]string{"0", "0", "1/2", "0"}, []string{"7", "3", "7", "0"}, []string{"-2", "0", "0", "0"}, []string{"7", "7", "7", "3"})
	s := mustHold(t, a.at(ball.Plain), []root{at("0", "1"), at("0", "-1"), at("3", "0"), at("3", "0")})
	if s.largestRadius() != 0 {
		t.Errorf("%v", s)
	}
}

func TestTwoByTwoKeepsSmallRootsAndFacts(t *testing.T) {
	// The roots are 1 and 1e-30, to 30 digits.
	s := mustEnclose(t, parse([]string{"1", "1e-15"}, []string{"-1e-15", "0"}).at(ball.Plain), General)
	if small := s[1].Re; !small.Positive() || small.Radius() > 1e-44 || math.Abs(small.Float64()/1e-30-1) > 1e-14 {
		t.Errorf("small root %v", small)
	}
	for _, eta := range []string{"1/10", "1e-200"} {
		// Alternating descent on x·y stays on the unit circle.
		step := rat(eta)
		a := ratMatrix{{new(big.Rat), neg(step)}, {step, neg(mul(step, step))}}
		v := mustEnclose(t, a.at(ball.Double), General)[0]
		if !v.OnUnitCircle || v.OnProximalCircle || !v.Norm.Equal(ball.Rat(mul(step, step), ball.Double)) || !v.Im.Positive() {
			t.Errorf("step %s: %+v", eta, v)
		}
	}
}

func TestBadInput(t *testing.T) {
	for name, a := range map[string]*mat.Dense{
		"NaN":      mat.NewDense(2, 2, []float64{1, math.NaN(), 0, 1}),
		"infinite": mat.NewDense(2, 2, []float64{1, math.Inf(1), 0, 1}),
		"oblong":   mat.NewDense(1, 2, []float64{1, 2}),
	} {
		_, enclose := Enclose(ball.FromDense(a), General)
		_, estimate := Estimate(a)
		if enclose == nil || estimate == nil || Definite(ball.FromDense(a)) != Unknown || EstimateDefiniteWithin(a, 0) != Unknown {
			t.Errorf("%s: accepted", name)
		}
		_, enclose = EncloseSingularContext(context.Background(), ball.FromDense(a))
		_, estimate = EstimateSingularContext(context.Background(), a)
		if valid := name == "oblong"; (enclose == nil) != valid || (estimate == nil) != valid {
			t.Errorf("%s: singular values give %v and %v", name, enclose, estimate)
		}
	}
}

func TestEdgesOfTheRange(t *testing.T) {
	for _, size := range []float64{math.MaxFloat64, math.SmallestNonzeroFloat64} {
		for n := 2; n <= 3; n++ {
			a := mat.NewDense(n, n, slices.Repeat([]float64{size}, n*n))
			roots := slices.Repeat([]root{at("0", "0")}, n)
			roots[0] = root{mul(whole(n), new(big.Rat).SetFloat64(size)), new(big.Rat)}
			for _, prec := range []ball.Prec{ball.Plain, ball.Double, 128} {
				mustHold(t, ball.FromDense(a).WithPrec(prec), roots)
			}
		}
	}
	anything := ball.Matrix{Rows: 3, Cols: 3, Data: slices.Repeat([]ball.Real{ball.Interval(-1, 1)}, 9)}
	for _, prec := range []ball.Prec{ball.Plain, 128} {
		mustHold(t, anything.WithPrec(prec), []root{at("3", "0"), at("0", "0"), at("0", "0")})
		mustHold(t, anything.WithPrec(prec), []root{at("1", "1"), at("1", "-1"), at("-1", "0")})
	}
}

func TestClusterScalingHeedsItsNearestMember(t *testing.T) {
	// The first two discs form a cluster, and only the second is near the third.
	a := parse([]string{"-10", "9", "0"}, []string{"0", "0", "1"}, []string{"0", "-1", "17/4"})
	s, _ := untransformed(a.at(ball.Plain)).spectrum()
	if len(s.meeting(ball.Complex{Re: ball.Float(0.25)})) == 0 {
		t.Errorf("%v misses 1/4", s)
	}
}

func TestDoubtProvesNoFacts(t *testing.T) {
	either := ball.Matrix{Rows: 2, Cols: 2, Data: []ball.Real{{}, ball.Int(1), ball.Interval(-1, 1), {}}}
	mustHold(t, either, []root{at("1", "0"), at("-1", "0")})
	mustHold(t, either, []root{at("0", "1"), at("0", "-1")})
	nearlySkew := parse([]string{"0", "1", "1"}, []string{"-1", "0", "1"}, []string{"-1", "-1", "0"})
	if s := mustEnclose(t, blurred(seeded(1), nearlySkew.at(ball.Plain), 1e-9), General); count(s, isImaginary) != 0 {
		t.Errorf("wide entries may not be skew: %v", s)
	}
}
