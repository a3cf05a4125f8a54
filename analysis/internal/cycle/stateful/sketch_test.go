package stateful

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
	"lacheck/internal/slice"
	"lacheck/theorems"
)

// unequalSample is a zero-sum game of n + n variables, whose players have different momenta. Its sketch is not exact.
func unequalSample(r *rand.Rand, n int, momenta [2]float64) sample {
	const lr, damping = 0.2, 0.3
	j := mat.NewDense(4*n, 4*n, nil)
	field := func(a, b int, h float64) {
		j.Set(a, b, j.At(a, b)-lr*h)
		j.Set(2*n+a, b, h)
	}
	for a := range 2 * n {
		j.Set(a, a, 1)
		j.Set(a, 2*n+a, -lr*momenta[a/n])
		j.Set(2*n+a, 2*n+a, momenta[a/n])
		field(a, a, damping*r.Float64())
	}
	for i := range n * n {
		coupling := 0.2 * r.NormFloat64() / math.Sqrt(float64(n))
		if i/n == i%n {
			coupling++
		}
		field(i/n, n+i%n, coupling)
		field(n+i%n, i/n, -coupling)
	}
	return sample{j, 2 * n, false}
}

func TestASketchCostsLittleOfTheFastestRate(t *testing.T) {
	r, periods := rand.New(rand.NewPCG(10, 10)), []int{2, 5, 8, 11, 14}
	for trial, n := range []int{2, 2, 2, 2, 3, 3, 4, 4, 7, 17} {
		momenta := [2]float64{0.3, 0.6}
		if n > 4 {
			momenta = [2]float64{-0.5, 0.8}
		}
		s := unequalSample(r, n, momenta)
		p, plain := s.problem(t, ball.Plain), s.problem(t, ball.Plain)
		plain.sketch = func() *Problem { return nil }
		if n > 4 && p.Sketch() != nil {
			t.Errorf("trial %d keeps a poor sketch", trial)
		}
		for _, ks := range [][]int{periods, periods[2:3]} {
			got, _ := p.Fastest(ks)
			want, found := plain.Fastest(ks)
			if !found || got.K == 0 || s.ratio(got.K, got.Alpha.Float64()) >= 1 {
				t.Fatalf("trial %d: the fastest of %v is %+v, and without a sketch %+v", trial, ks, got, want)
			}
			if reached := math.Log(s.ratio(got.K, got.Alpha.Float64()))/float64(got.K) + math.Log(min(1, radius(s.j))); reached > 0.998*want.LogRate {
				t.Errorf("trial %d: of %v, the log rate %v is reached, and without a sketch %v", trial, ks, reached, want.LogRate)
			}
		}
	}
}

// Both blocks have the eigenvalues ±1/2. After a reset the cycle at k = 1 is 1 − α(1 + c), which beats 1/2 up to α = 1.5/(1 + c).
func TestARangeDoesNotReachPastItsSamples(t *testing.T) {
	block := func(c float64) *Problem {
		return sample{mat.NewDense(2, 2, []float64{-c, 1, 0.25 - c*c, c}), 1, true}.problem(t, ball.Plain)
	}
	p := block(0.9)
	p.blocks, p.sketch = slices.Repeat(p.blocks, 1000), func() *Problem { return block(0.95) }
	ranges := p.sampled(1).ranges(p.scale(1))
	if !p.costly() || len(ranges) != 1 || !ranges[0].Max.Contains(ball.Float(1.5/1.9)) {
		t.Errorf("the upper ends are %v", slice.Map(ranges, func(r theorems.Range) ball.Real { return r.Max }))
	}
}
