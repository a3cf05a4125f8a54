package stateful

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
	"lacheck/eigen"
	"lacheck/internal/slice"
	"lacheck/theorems"
)

// rotatingSample is gradient descent with momentum on one complex eigenvalue of H, in real form.
func rotatingSample(r *rand.Rand, lr float64) sample {
	mu, momentum := complex(0.4*r.Float64()-0.1, 0.5+r.Float64()), complex(1.7*r.Float64()-0.8, 0)
	j := [2][2]complex128{{1 - complex(lr, 0)*mu, -complex(lr, 0) * momentum}, {mu, momentum}}
	return sample{eigen.RealForm(2, func(row, col int) ball.Complex {
		return ball.Complex{Re: ball.Float(real(j[row][col])), Im: ball.Float(imag(j[row][col]))}
	}).Mid(), 2, r.IntN(3) == 0}
}

func (s sample) complexProblem(t *testing.T) *Problem {
	p := s.problem(t, ball.Plain)
	b := p.blocks[0].Block
	b.Complex = true
	return New(t.Context(), p.base, []Block{b}, p.state, true)
}

func TestComplexConditionsGiveTheRangesOfTheRealOnes(t *testing.T) {
	r, compared := rand.New(rand.NewPCG(6, 6)), 0
	for trial := range 60 {
		s := rotatingSample(r, 0.05+0.6*r.Float64())
		asReal, asComplex := s.problem(t, ball.Plain), s.complexProblem(t)
		for _, k := range []int{1, 2, 3, 5, 9, 20, 47, 120} {
			want, wanted := asReal.Alpha(k)
			got, verdict := asComplex.Alpha(k)
			if wanted == theorems.Undecided {
				continue
			}
			if compared += len(want); verdict != wanted || !slices.EqualFunc(got, want, func(a, b theorems.Range) bool { return a.Min.Overlaps(b.Min) && a.Max.Overlaps(b.Max) }) {
				t.Fatalf("trial %d, k = %d: %s on %v, but the real form %s on %v", trial, k, verdict, got, wanted, want)
			}
		}
	}
	if compared < 150 {
		t.Errorf("only %d ranges were compared", compared)
	}
}

func TestARunEnclosesEachOfItsPowers(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 7))
	for range 100 {
		s, first := randomSample(r, 2), 1+r.IntN(30)
		ks := run{first, first + 1 + r.IntN(9)}
		all := newIncrements(ball.FromDense(s.j).Sub(ball.Identity(4)), false).over(ks)
		for k := ks.first; k <= ks.last; k++ {
			var power mat.Dense
			power.Pow(s.j, k)
			for i, x := range plusIdentity(all).Data {
				if want := power.At(i/4, i%4); !x.Overlaps(ball.Around(want, 1e-10*(1+math.Abs(want)))) {
					t.Fatalf("%v: J^%d has %v outside %v", ks, k, want, x)
				}
			}
		}
	}
}

func TestRunsOfPeriodsAgreeWithSingleOnes(t *testing.T) {
	const kMax, budget = 1500, 1200 // too little to reach kMax one period at a time
	r := rand.New(rand.NewPCG(8, 8))
	for trial := range 6 {
		p := rotatingSample(r, 0.004).complexProblem(t)
		admissible, doubtful, reached := p.Periods(kMax, budget)
		if reached <= budget {
			t.Errorf("trial %d reached only k = %d", trial, reached)
		}
		for k := 1; k <= reached; k++ {
			_, verdict := p.Alpha(k)
			if _, listed := slices.BinarySearch(admissible, k); listed != (verdict == theorems.Holds) && verdict != theorems.Undecided && !slices.Contains(doubtful, k) {
				t.Fatalf("trial %d: k = %d %s, but listed is %v", trial, k, verdict, listed)
			}
		}
		best, _ := p.Fastest(admissible)
		if k, _, _ := p.fastestPeriod(admissible); best.K != k {
			t.Errorf("trial %d: the fastest period is %d, not %d", trial, k, best.K)
		}
	}
}

// With simultaneous steps J splits by the eigenvalues of H, so its sketch is exact.
func TestASketchHasTheRatesOfItsBlock(t *testing.T) {
	r, alphas := rand.New(rand.NewPCG(9, 9)), []float64{0.2, 0.5, 0.9}
	for trial := range 20 {
		s := randomSample(r, 3+trial%4)
		sketch := s.problem(t, ball.Plain).Sketch()
		if sketch == nil {
			t.Fatalf("trial %d has no sketch", trial)
		}
		want := slice.Map(alphas, func(alpha float64) float64 { return math.Log(s.ratio(7, alpha))/7 + math.Log(min(1, radius(s.j))) })
		if got := sketch.LogRates(7, alphas); !slices.EqualFunc(got, want, func(x, y float64) bool { return math.Abs(x-y) < 1e-9 }) {
			t.Errorf("trial %d: the log rates are %v, not %v", trial, got, want)
		}
	}
}
