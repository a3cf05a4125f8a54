package stateful

import (
	"context"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/eigen"
	"lacheck/theorems"
)

// A sample is gradient descent with momentum on a random field, written out in plain float64.
type sample struct {
	j      *mat.Dense
	params int
	reset  bool
}

func randomSample(r *rand.Rand, n int) sample {
	lr, momentum := 0.05+0.6*r.Float64(), 1.6*r.Float64()-0.8
	j := mat.NewDense(2*n, 2*n, nil)
	h := mat.NewDense(n, n, nil)
	for a := range n {
		h.Set(a, a, 0.5*r.Float64()-0.1)
		for b := range a {
			coupling := 0.5 + r.Float64()
			h.Set(a, b, -coupling*(0.9+0.2*r.Float64()))
			h.Set(b, a, coupling)
		}
	}
	if n == 1 {
		h.Set(0, 0, 4*r.Float64()/lr)
	}
	for a := range n {
		for b := range n {
			j.Set(a, b, -lr*h.At(a, b))
			j.Set(n+a, b, h.At(a, b))
		}
		j.Set(a, a, j.At(a, a)+1)
		j.Set(a, n+a, -lr*momentum)
		j.Set(n+a, n+a, momentum)
	}
	return sample{j, n, r.IntN(2) == 0}
}

// anySample has two parameters and two states, coupled in any way.
func anySample(r *rand.Rand) sample {
	j := mat.NewDense(4, 4, nil)
	j.Apply(func(int, int, float64) float64 { return r.NormFloat64() }, j)
	j.Scale((0.9+0.3*r.Float64())/radius(j), j)
	return sample{j, 2, false}
}

func radius(m mat.Matrix) float64 {
	var e mat.Eigen
	e.Factorize(m, mat.EigenNone)
	var largest float64
	for _, z := range e.Values(nil) {
		largest = max(largest, cmplx.Abs(z))
	}
	return largest
}

// ratio returns the cycle's radius over its target.
func (s sample) ratio(k int, alpha float64) float64 {
	var cycle mat.Dense
	cycle.Pow(s.j, k)
	for a := range s.params {
		for b := range 2 * s.params {
			cycle.Set(a, b, alpha*cycle.At(a, b))
			if s.reset {
				cycle.Set(s.params+a, b, 0)
			}
		}
		cycle.Set(a, a, cycle.At(a, a)+1-alpha)
	}
	return radius(&cycle) / math.Pow(min(1, radius(s.j)), float64(k))
}

func (s sample) problem(t *testing.T, prec ball.Prec) *Problem {
	d := ball.FromDense(s.j).WithPrec(prec).Sub(ball.Identity(2 * s.params))
	spectrum, err := eigen.Enclose(d, eigen.General)
	if err != nil {
		t.Fatal(err)
	}
	b := Block{D: d, Params: s.params, Growth: 1, Critical: theorems.Holds}
	for _, v := range spectrum {
		b.Growth *= max(1, cmplx.Abs(1+v.Complex128()))
	}
	return New(context.Background(), theorems.New(spectrum, prec), []Block{b}, map[bool]dynamics.Policy{false: dynamics.Keep, true: dynamics.Reset}[s.reset], true)
}

func TestRangesMatchTheCyclesRadius(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var inside, outside, undecided, several int
	for trial := range 300 {
		s := randomSample(r, 1+trial%2)
		if trial >= 150 {
			s = anySample(r)
		}
		p := s.problem(t, ball.Plain)
		for k := 1; k <= 25; k++ {
			ranges, verdict := p.Alpha(k)
			if verdict == theorems.Undecided {
				undecided++
				continue
			}
			if len(ranges) > 1 {
				several++
			}
			probes := []float64{r.Float64(), r.Float64(), 1e-3, 1 - 1e-3}
			for _, a := range ranges {
				width := a.Max.Float64() - a.Min.Float64()
				for _, end := range []float64{a.Min.Float64(), a.Max.Float64()} {
					probes = append(probes, end-1e-3*width, end+1e-3*width)
				}
			}
			for _, alpha := range probes {
				ratio := s.ratio(k, alpha)
				if alpha <= 0 || alpha >= 1 || math.Abs(ratio-1) < 1e-7 {
					continue
				}
				claimed := slices.ContainsFunc(ranges, func(a theorems.Range) bool { return a.Min.Less(ball.Float(alpha)) && ball.Float(alpha).Less(a.Max) })
				outcome, _ := p.Schedule([]theorems.Stage{{K: k, Alpha: ball.Float(alpha)}})
				if claimed != (ratio < 1) || (outcome.Verdict == theorems.Holds) != claimed {
					t.Fatalf("trial %d, k = %d, α = %v: ratio %v, ranges %v, setting %s", trial, k, alpha, ratio, ranges, outcome.Verdict)
				}
				if claimed {
					inside++
				} else {
					outside++
				}
			}
		}
	}
	if inside < 3000 || outside < 3000 || undecided > 40 || several == 0 {
		t.Errorf("%d probes inside, %d outside, %d periods undecided, %d sets in several pieces", inside, outside, undecided, several)
	}
}

func TestHighPrecisionEndsLieInTheFloatEnds(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for trial := range 12 {
		s := randomSample(r, 2)
		coarse, _ := s.problem(t, ball.Plain).Alpha(5)
		fine, _ := s.problem(t, 256).Alpha(5)
		if !slices.EqualFunc(coarse, fine, func(c, f theorems.Range) bool {
			return c.Min.Overlaps(f.Min) && c.Max.Overlaps(f.Max) && f.Max.Sub(f.Max).Hi() < 1e-60 && f.Min.Sub(f.Min).Hi() < 1e-60
		}) {
			t.Errorf("trial %d: %v and %v", trial, coarse, fine)
		}
	}
}

func TestFastestBeatsAGrid(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	found := 0
	for trial := range 24 {
		s := randomSample(r, 2+trial%2) // three parameters are sampled
		p := s.problem(t, ball.Plain)
		admissible, _, _ := p.Periods(15, 1e4)
		best, ok := p.Fastest(admissible)
		if !ok {
			continue
		}
		found++
		logRate := func(k int, alpha float64) float64 {
			return math.Log(s.ratio(k, alpha))/float64(k) + math.Log(min(1, radius(s.j)))
		}
		if got := logRate(best.K, best.Alpha.Float64()); math.Abs(got-best.LogRate) > 1e-6 || p.Sampled() != (s.params == 3) {
			t.Errorf("trial %d: log rate %v, but its α gives %v", trial, best.LogRate, got)
		}
		for k := 1; k <= 15; k++ {
			for alpha := 0.0625; alpha < 1; alpha += 0.0625 {
				if logRate(k, alpha) < best.LogRate-1e-6 && (!p.Sampled() || !p.accelerating()) {
					t.Errorf("trial %d: k = %d, α = %v beats %+v", trial, k, alpha, best)
				}
			}
		}
	}
	if found < 12 {
		t.Errorf("only %d samples had a best setting", found)
	}
}

func TestSignsOfAPolynomial(t *testing.T) {
	p := polynomial{ball.Int(1)}
	for _, root := range []float64{0, 1e-200, 0.25, 0.5, 0.5} {
		p = p.mul(polynomial{ball.Float(-root), ball.Int(1)})
	}
	for _, piece := range p.signs(span{ball.Int(0), ball.Int(1)}) {
		from, to := piece.from.Float64(), piece.to.Float64()
		positive, negative := to <= 1e-200 || from >= 0.25 && (to <= 0.5 || from >= 0.5), from >= 1e-200 && to <= 0.25
		if piece.sign > 0 && !positive || piece.sign < 0 && !negative || piece.sign == 0 && to-from > 1e-6 {
			t.Errorf("sign %d on (%v, %v)", piece.sign, from, to)
		}
	}
}
