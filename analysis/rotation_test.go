package analysis

import (
	"fmt"
	"math"
	"math/cmplx"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"lacheck/dynamics"
	"lacheck/internal/output/view"
	"lacheck/theorems"
)

// Beside the circle of equilibria, λ is 1 + 2e-7 and about 1 ± 0.2i.
func TestRotationIsDampedWhereADriftRulesOutEverySetting(t *testing.T) {
	p := onlyPoint(t, Input{Text: "min a, b max w: w*(1 - a^2 - b^2)"}, Options{At: "a=1,b=0,w=1e-6", NoRefine: true})
	c := p.Recommended
	if c == nil || c.Covers != "rotation" || c.Drift.Modes != 1 || c.Verdict != theorems.Undecided || p.Verdict != theorems.Fails || len(p.Windows) > 0 {
		t.Fatalf("the point %s, with %+v", p.Verdict, c)
	}
	alpha, k := c.Alpha.Float64(), float64(c.K)
	rate := func(lambda complex128) float64 {
		return math.Pow(cmplx.Abs(complex(1-alpha, 0)+complex(alpha, 0)*cmplx.Pow(lambda, complex(k, 0))), 1/k)
	}
	wantNear(t, "the rotation's rate", &c.Rate, rate(1+1e-7+0.2i), 1e-9)
	wantNear(t, "its worst rate", &c.WorstRate, max(rate(1+0.18i), rate(1+0.22i)), 1e-5)
	if c.WorstRate.Float64() > 0.91 || math.Abs(c.Drift.Rate-rate(1+2e-7)) > 1e-12 || math.Abs(c.Drift.BaseRate-(1+2e-7)) > 1e-12 {
		t.Errorf("%s leaves %+v", c.Name(), c.Drift)
	}
}

func TestNoRotationIsAdvisedAtASaddleOrBesideFastGrowth(t *testing.T) {
	for name, c := range map[string]struct {
		Input
		Options
	}{
		"a true stationary point": {Input{Text: "min x max y: x*y; min z: -0.001*z^2"}, Options{}},
		"fast growth":             {Input{Spectrum: []complex128{1i, -1i, -0.2}, Of: OfField}, Options{}},
		"no rotation":             {Input{Spectrum: []complex128{1, -1e-5}, Of: OfField}, Options{}},
		"part of a spectrum":      {Input{Spectrum: []complex128{1i, -1i, -1e-5}, Of: OfField, Partial: true}, Options{}},
	} {
		if p := onlyPoint(t, c.Input, c.Options); p.Recommended != nil {
			t.Errorf("%s: %q", name, p.Headline)
		}
	}
}

// rotationsAndDrift couples variable i of each player by 1/(1 + i)², and lets the first player's drift away.
func rotationsAndDrift(half int, drift float64) Input {
	h := mat.NewDense(2*half, 2*half, nil)
	for i := range half {
		coupling := 1 / float64((1+i)*(1+i))
		if drift == 0 {
			coupling = 1 - 0.5*float64(i)/float64(half)
		}
		h.Set(i, half+i, coupling)
		h.Set(half+i, i, -coupling)
		h.Set(i, i, -drift)
		h.Set(half+i, half+i, -drift)
	}
	if drift != 0 {
		h.Set(half-1, 2*half-1, 0)
	}
	return Input{Matrix: h, Of: OfField, Players: []int{half, half}}
}

// The rate of the rotation must be that of the same setting on the fastest pair alone, under the policy that is named.
func TestRotationUnderEveryRouteAndPolicy(t *testing.T) {
	leading := Input{Matrix: mat.NewDense(2, 2, []float64{-1e-4, 1, -1, -1e-4}), Of: OfField, Players: []int{1, 1}}
	for _, c := range []struct {
		method string
		half   int
		asked  dynamics.Policy
		needs  dynamics.Policy
	}{
		{"gd", 20, "", ""}, {"gd(momentum = 0.3)", 20, dynamics.Keep, ""}, {"gd(momentum = 0.3)", 3, dynamics.Reset, ""}, {"gd_alt", 8, "", ""},
		{"gd_alt(momentum = 0.3)", 3, dynamics.Keep, ""}, {"gd_alt(momentum = 0.3)", 161, dynamics.Keep, dynamics.Pullback},
	} {
		in := rotationsAndDrift(c.half, 1e-4)
		in.Matrix.(*mat.Dense).Set(1, c.half+1, 0.1) // so that only the first pair is not slow
		got := onlyPoint(t, in, Options{Method: c.method, State: c.asked, KMax: 60}).Recommended
		if got == nil || got.Drift == nil || got.State != c.needs || got.Drift.Modes != 2*c.half-2 {
			t.Errorf("%+v: got %+v", c, got)
			continue
		}
		if c.needs != "" {
			c.asked = c.needs
		}
		alone := onlyPoint(t, leading, Options{Method: c.method, State: c.asked, K: []int{got.K}, Alpha: got.Alpha.String(), KMax: 1})
		wantNear(t, fmt.Sprintf("%+v: the rate", c), &got.Rate, alone.Setting.Rate.Float64(), 1e-6)
	}
}

func TestAJacobianTooLargeToSearchStillGetsASetting(t *testing.T) {
	in, o := rotationsAndDrift(161, 0), Options{Method: "gd_alt(momentum = 0.3)", KMax: 60}
	p := onlyPoint(t, in, o)
	c := p.Recommended
	if c == nil || c.State != dynamics.Pullback || c.Evidence != "extrapolated" || !strings.Contains(p.Headline[0], "Options.State pullback") {
		t.Fatalf("got %+v, %q", c, p.Headline)
	}
	o.State = dynamics.Pullback
	if searched := onlyPoint(t, in, o).Recommended; math.Abs(math.Log(c.WorstRate.Float64())/math.Log(searched.WorstRate.Float64())-1) > 0.1 {
		t.Errorf("%s has the worst rate %v, and a full search finds %s at %v", c.Name(), c.WorstRate, searched.Name(), searched.WorstRate)
	}
}

// With beta1 = 0, Adam on x y is gd with the step sizes lr/√s: λ = 1 ± i lr/(s₁ s₂)^(1/4).
func TestSecondMomentFromAFile(t *testing.T) {
	file := writeFile(t, "s.csv", "4.0\n0.25e-2\n")
	for _, in := range []Input{{Text: "min x max y: x*y"}, {Matrix: mat.NewDense(2, 2, []float64{0, 1, -1, 0}), Of: OfField}} {
		p := onlyPoint(t, in, Options{Method: "adam(lr = 0.1, beta1 = 0, eps = 1e-300)", SecondMoment: file, KMax: 1})
		wantNear(t, "the radius", p.Radius, math.Sqrt(1.1), 1e-12)
	}
	for want, o := range map[string]Options{
		"not for gd": {SecondMoment: file}, "without the option": {Method: "adam(second_moment = 1)", SecondMoment: file},
		"each of the 2 variables": {Method: "adam", SecondMoment: writeFile(t, "s.csv", "1.5\n2\n3\n")},
		"exp_avg_sq":              {Method: "adam", SecondMoment: writeFile(t, "s.csv", "1.5\n-2\n")},
	} {
		if _, err := Analyze(Input{Text: "min x max y: x*y"}, o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// The slow pair has λ = 1.0002 ± 0.0003i. No theorem rules it out, but it needs a period of thousands of steps.
func TestASlowSpiralIsDriftToo(t *testing.T) {
	for name, rest := range map[string][]complex128{"a growing rotation": {1i, -1i}, "a dying one, and a real mode": {0.1 + 1i, 0.1 - 1i, -1e-5}} {
		in := Input{Spectrum: append(rest, -0.002+0.003i, -0.002-0.003i), Of: OfField}
		p := onlyPoint(t, in, Options{})
		c := p.Recommended
		if c == nil || c.Drift == nil || c.Drift.Modes != len(rest) || c.K < 20 || c.K > 40 || math.Abs(c.Drift.BaseRate-cmplx.Abs(1.0002+0.0003i)) > 1e-12 {
			t.Fatalf("%s: %q", name, p.Headline)
		}
		if claimsNone := strings.Contains(p.Headline[0], "No setting is known"); claimsNone != (len(p.Windows) == 0 && p.Best == nil) {
			t.Errorf("%s: %q beside the windows %v", name, p.Headline[0], p.Windows)
		}
	}
}

func TestFiguresFeatureTheSettingForTheRotation(t *testing.T) {
	m := NewModel(Input{Text: "min a, b max w: w*(1 - a^2 - b^2)"}).(view.Model[Options])
	v := must(m.Views(t.Context(), Options{At: "a=1,b=0,w=1e-6", NoRefine: true})).Views[0]
	if shown := must(v.Featured()); shown.Name() != v.Recommended.Name() || shown.Verdict != theorems.Fails {
		t.Errorf("%s, which %s, is shown for %s", shown.Name(), shown.Verdict, v.Recommended.Name())
	}
}
