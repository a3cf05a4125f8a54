package theorems

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"lacheck/ball"
)

func forRandomSpectra(t *testing.T, count int, check func(lambdas []complex128, p *Problem)) {
	r := rand.New(rand.NewPCG(4, 5))
	for range count {
		lambdas := randomSpectrum(r)
		if check(lambdas, New(spectrumOf(lambdas...), ball.Plain)); t.Failed() {
			t.Fatal("spectrum:", lambdas)
		}
	}
}

func TestEveryPeriodInTheIntervalIsAdmissible(t *testing.T) {
	checked := 0
	forRandomSpectra(t, 1000, func(lambdas []complex128, p *Problem) {
		for _, r := range []Result{p.Theorem4(), p.Theorem5()} {
			if r.First == nil {
				continue
			}
			for k := int(r.First.Int64()); k <= int(r.Last.Int64()); k++ {
				alphas, verdict := p.Alpha(k)
				if checked++; verdict != Holds || ratio(lambdas, k, (alphas.Min.Hi()+alphas.Max.Lo())/2) >= 1+1e-9 {
					t.Errorf("k = %d in (%v, %v): %s, %v", k, r.Beta1, r.Beta2, verdict, alphas)
				}
			}
		}
	})
	if checked < 5000 {
		t.Errorf("only %d periods were checked", checked)
	}
}

func TestBetasSolveTheirEquations(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		c, theta := math.Pow(10, 1-12*r.Float64()), math.Pi*math.Pow(10, -6*r.Float64())
		beta1, beta2 := Betas(ball.Float(c), ball.Float(theta), ball.Float(theta))
		fine1, fine2 := Betas(ball.Float(c).At(200), ball.Float(theta), ball.Float(theta))
		margin := func(beta ball.Real) ball.Real { // exp(−cβ) − cos βθ
			beta = beta.At(300)
			return beta.Mul(ball.Float(-c)).Exp().Sub(beta.Mul(ball.Float(theta)).Cos())
		}
		if !beta1.Contains(fine1) || !beta2.Contains(fine2) || beta1.Radius() > 1e-13*beta1.Lo() || beta2.Radius() > 1e-13*beta2.Lo() ||
			!margin(beta1.Lower()).Negative() || !margin(beta1.Upper()).Positive() ||
			!margin(beta2.Lower()).Positive() || !margin(beta2.Upper()).Negative() {
			t.Fatalf("c = %v, θ = %v: %v and %v", c, theta, beta1, beta2)
		}
	}
}

func TestAlphaRangeIsSharp(t *testing.T) {
	checked := 0
	forRandomSpectra(t, 300, func(lambdas []complex128, p *Problem) {
		for k := 1; k <= 60; k++ {
			alphas, verdict := p.Alpha(k)
			if verdict != Holds {
				for _, alpha := range []float64{1e-4, 0.1, 0.5, 0.9, 1 - 1e-4} {
					if verdict != Fails || ratio(lambdas, k, alpha) < 1 {
						t.Errorf("k = %d: %s, yet α = %v gives %v", k, verdict, alpha, ratio(lambdas, k, alpha))
					}
				}
				continue
			}
			end, inward := alphas.Max.Float64(), -1.0
			if p.Goal == Accelerate {
				end, inward = alphas.Min.Float64(), 1
			}
			step := 1e-4 * inward * min(end, 1-end)
			if math.Abs(step) < 1e-8 {
				continue
			}
			checked++
			for alpha, want := range map[float64]Verdict{end + step: Holds, end - step: Fails} {
				outcome := p.setting(k, ball.Float(alpha))
				measured := ratio(lambdas, k, alpha)
				if outcome.Verdict != want || measured < 1 != (want == Holds) {
					t.Errorf("k = %d, α = %v next to %v: %s with ratio %v, want %s", k, alpha, end, outcome.Verdict, measured, want)
				}
				near(t, "radius over target", outcome.Radius.Div(p.Target(k)), measured, 1e-10)
			}
		}
	})
	if checked < 5000 {
		t.Errorf("only %d bounds were checked", checked)
	}
}

func TestTheSieveAgreesWithEachPeriodsOwnTest(t *testing.T) {
	forRandomSpectra(t, 150, func(_ []complex128, p *Problem) {
		admissible, doubtful := p.Periods(700)
		var want []int
		for k := 1; k <= 700; k++ {
			if p.Admissible(k) == Holds {
				want = append(want, k)
			}
		}
		if !slices.Equal(admissible, want) || len(doubtful) > 0 {
			t.Errorf("admissible %v and doubtful %v, want %v", admissible, doubtful, want)
		}
	})
}

// Whatever is said of a wide enclosure must be true of each spectrum in it.
func TestVerdictsCoverTheWholeEnclosure(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	forRandomSpectra(t, 400, func(lambdas []complex128, sharp *Problem) {
		wide := spectrumOf(lambdas...)
		for i, v := range wide {
			radius := math.Pow(10, -2-3*r.Float64())
			v.Re = ball.Around(v.Re.Float64()+radius*(2*r.Float64()-1), radius*1.01)
			if !v.Im.IsZero() {
				v.Im = ball.Around(v.Im.Float64()+radius*(2*r.Float64()-1), radius*1.01)
			}
			wide[i].Complex, wide[i].Norm = v.Complex, v.Complex.Norm()
		}
		p := New(wide, ball.Plain)
		if p.Goal == UnknownGoal {
			return
		}
		for i, result := range []Result{p.Theorem4(), p.Theorem5()} {
			truth := []Result{sharp.Theorem4(), sharp.Theorem5()}[i]
			if result.Verdict != Undecided && result.Verdict != truth.Verdict ||
				result.First != nil && (truth.First == nil || result.First.Cmp(truth.First) < 0 || result.Last.Cmp(truth.Last) > 0) {
				t.Errorf("Theorem %d: %+v, but the truth is %+v", 4+i, result, truth)
			}
		}
		admissible, doubtful := p.Periods(80)
		for k := 1; k <= 80; k++ {
			truth, verdict := sharp.Alpha(k)
			if !slices.Contains(doubtful, k) && slices.Contains(admissible, k) != (verdict == Holds) {
				t.Errorf("k = %d is misjudged", k)
			}
			if got, v := p.Alpha(k); v == Holds && !(got.Min.Overlaps(truth.Min) && got.Max.Overlaps(truth.Max)) {
				t.Errorf("k = %d: %v misses %v", k, got, truth)
			}
		}
	})
}

func TestFastestBeatsAGrid(t *testing.T) {
	forRandomSpectra(t, 100, func(lambdas []complex128, p *Problem) {
		admissible, _ := p.Periods(40)
		best, found := p.Fastest(admissible)
		if found != (len(admissible) > 0) {
			t.Errorf("found = %v with periods %v", found, admissible)
		}
		if !found {
			return
		}
		logRate := func(k int, alpha float64) float64 {
			return math.Log(ratio(lambdas, k, alpha))/float64(k) + p.LogTarget(1).Float64()
		}
		if got := logRate(best.K, best.Alpha.Float64()); math.Abs(got-best.LogRate) > 1e-9 {
			t.Errorf("log rate %v, but its α gives %v", best.LogRate, got)
		}
		for k := 1; k <= 40; k++ {
			for alpha := 0.005; alpha < 1; alpha += 0.01 {
				if logRate(k, alpha) < best.LogRate-2e-7 {
					t.Errorf("k = %d, α = %v beats %+v", k, alpha, best)
					return
				}
			}
		}
	})
}
