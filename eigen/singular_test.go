package eigen

import (
	"context"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"lacheck/ball"
)

// plantSingular returns a matrix and its singular values, some zero, repeated or tiny.
func plantSingular(random *rand.Rand) (ratMatrix, []*big.Rat) {
	rows, cols := 1+random.IntN(7), 1+random.IntN(7)
	a, scale := zeros(rows, cols), powerOfTen([]int{0, 0, 0, 0, -200, 200}[random.IntN(6)])
	sigmas := make([]*big.Rat, min(rows, cols))
	for i := range sigmas {
		sigmas[i] = mul(big.NewRat(random.Int64N(8), 7), mul(scale, powerOfTen(-5*random.IntN(1+random.IntN(3)))))
		a[i][i] = sigmas[i]
	}
	slices.SortFunc(sigmas, func(x, y *big.Rat) int { return y.Cmp(x) })
	if random.IntN(4) > 0 {
		a = a.rotated(random.Uint64())
	}
	return a.transposed().rotated(random.Uint64()), sigmas
}

func holdsAll(values []ball.Real, want []*big.Rat) bool {
	return slices.EqualFunc(values, want, func(x ball.Real, r *big.Rat) bool { return holds(x, r) && x.NonNegative() })
}

func asSpectrum(values []ball.Real) Spectrum {
	var s Spectrum
	for _, x := range values {
		s = append(s, realValue(x))
	}
	return s
}

func TestPlantedSingularValues(t *testing.T) {
	total, tight := *cases/2, 0
	for seed := range total {
		random := seeded(seed)
		planted, want := plantSingular(random)
		a, bits := planted.at(ball.Plain), 53
		switch seed % 10 {
		case 0:
			a = planted.at(ball.Double)
		case 1:
			a, bits = blurred(random, planted.at(128), 0x1p-129), 128
		case 2, 3:
			a, bits = blurred(random, a, 0x1p-24), 24
		}
		values, err := EncloseSingularContext(context.Background(), a)
		if err != nil || !holdsAll(values, want) {
			t.Fatalf("seed %d: %v, %v; want %v", seed, values, err, want)
		}
		if asSpectrum(values).within(float64(bits-10), want[0]) {
			tight++
		}
	}
	t.Logf("%d of %d tight", tight, total)
	if 100*tight < 99*total {
		t.Errorf("only %d of %d are tight", tight, total)
	}
}

func TestSpoiledSingularVectorsProveNothingFalse(t *testing.T) {
	for seed := range *cases / 2 {
		random := seeded(seed)
		want := []*big.Rat{whole(5), whole(2), big.NewRat(random.Int64N(3), 1)}
		a := zeros(4, 3)
		for i, sigma := range want {
			a[i][i] = sigma
		}
		v := ball.Identity(3).Add(ball.FromDense(gaussian(random, 3, 3)).Scale(ball.Float(math.Ldexp(1, -seed%20))))
		if values := descending(verifySingular(a.rotated(1).at(ball.Plain), v), 3); !holdsAll(values, want) {
			t.Fatalf("seed %d: %v, want %v", seed, values, want)
		}
	}
}

func TestParallelColumnsAddUp(t *testing.T) {
	a := parse([]string{"3", "4"}, []string{"0", "0"}).at(ball.Plain)
	if values := verifySingular(a, ball.Identity(2)); !holdsAll(values, []*big.Rat{whole(5), whole(0)}) {
		t.Errorf("%v", values)
	}
}

func TestExactSingularValues(t *testing.T) {
	a := parse([]string{"1/10", "0", "0"}, []string{"0", "1/3", "0"}, []string{"0", "0", "0"}, []string{"0", "0", "0"})
	values, err := EncloseSingularContext(context.Background(), a.rotated(1).transposed().rotated(2).at(ball.Double))
	if err != nil || !holdsAll(values, []*big.Rat{rat("1/3"), rat("1/10"), rat("0")}) || count(asSpectrum(values), func(v Value) bool { return v.Re.IsExact() }) != 3 {
		t.Errorf("%v, %v", values, err)
	}
	// Too large for the characteristic polynomial, and of rank 2.
	large := zeros(90, 80)
	for i, row := range large {
		for j := range row {
			row[j] = big.NewRat(int64(i+j), 3)
		}
	}
	values, err = EncloseSingularContext(context.Background(), large.at(ball.Double))
	if err != nil || !values[1].Positive() || !values[2].IsZero() {
		t.Errorf("%v, %v", values, err)
	}
}

func TestDescendingEnclosesEachRank(t *testing.T) {
	got := descending([]ball.Real{ball.Interval(0, 10), ball.Interval(6, 7)}, 3)
	if want := []ball.Real{ball.Interval(6, 10), ball.Interval(0, 7), {}}; !slices.EqualFunc(got, want, ball.Real.Same) {
		t.Errorf("%v, want %v", got, want)
	}
}

func TestDefinite(t *testing.T) {
	for name, c := range map[string]struct {
		a               ratMatrix
		exact, estimate Definiteness
	}{
		"positive":       {parse([]string{"2", "1", "1"}, []string{"1", "2", "1"}, []string{"1", "1", "2"}), Positive, Positive},
		"graded":         {parse([]string{"2", "1e-40", "1"}, []string{"1e-40", "2e-80", "1e-40"}, []string{"1", "1e-40", "2"}), Positive, Positive},
		"indefinite":     {parse([]string{"1", "2", "2"}, []string{"2", "1", "2"}, []string{"2", "2", "1"}), Indefinite, Indefinite},
		"zero diagonal":  {parse([]string{"0", "1e-99"}, []string{"1e-99", "1"}), Indefinite, Indefinite},
		"tiny negative":  {parse([]string{"1", "0"}, []string{"0", "-1e-99"}), Indefinite, Indefinite},
		"zero row":       {parse([]string{"0", "0"}, []string{"0", "1"}), Semidefinite, Semidefinite},
		"zero and doubt": {parse([]string{"0", "0", "0"}, []string{"0", "0.1", "0.1"}, []string{"0", "0.1", "0.09999999999999999999999"}), Indefinite, Unknown},
		"singular":       {parse([]string{"0.2", "-0.1", "-0.1"}, []string{"-0.1", "0.2", "-0.1"}, []string{"-0.1", "-0.1", "0.2"}), Semidefinite, Unknown},
		"barely not so":  {parse([]string{"2", "-1", "-1"}, []string{"-1", "2", "-1"}, []string{"-1", "-1", "1.99999999999999999999999"}), Indefinite, Unknown},
		"barely regular": {parse([]string{"2", "-1", "-1"}, []string{"-1", "2", "-1"}, []string{"-1", "-1", "2.00000000000000000000001"}), Positive, Unknown},
	} {
		plain := c.a.at(ball.Plain)
		got := [...]Definiteness{Definite(c.a.at(ball.Double)), Definite(plain), EstimateDefiniteWithin(plain.Mid(), 0)}
		if want := [...]Definiteness{c.exact, c.estimate, c.estimate}; got != want {
			t.Errorf("%s: exact, plain, estimated = %v, want %v", name, got, want)
		}
	}
	if got := Definite(ball.Matrix{Rows: 1, Cols: 1, Data: []ball.Real{ball.Interval(0, 1)}}); got != Unknown {
		t.Errorf("[0, 1] is %v", got)
	}
}

func TestUndefinedEigenvalueSettlesNothing(t *testing.T) {
	for _, other := range []int{0, 1} {
		s := Spectrum{realValue(ball.Int(other)), realValue(ball.Undefined())}
		if got := s.definiteness(); got != Unknown {
			t.Errorf("%d and an undefined eigenvalue give %v", other, got)
		}
	}
}
