package analysis_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"lacheck/analysis"
	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/internal/output/view"
	"lacheck/theorems"
)

func viewOf(t *testing.T, game string, o analysis.Options) *view.View {
	t.Helper()
	r, err := analysis.NewModel(analysis.Input{Text: game}).(view.Model[analysis.Options]).Views(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	v, err := r.View(0)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

// The colours of a plane come from float64, and its boundary from error bounds:
// they must agree with each other, and with the rate that a given setting gets.
func TestPlaneAgreesWithSettings(t *testing.T) {
	const xy = "min x max y: x*y"
	for _, c := range []struct {
		game, method string
		state        dynamics.Policy
		lastK        int
	}{
		{xy, "gd", "", 90},
		{xy, "eg", "", 90},
		{xy, "gd(lr=1e-6)", "", 5000},
		{xy, "gd(lr=3)", "", 2000}, // λᵏ overflows
		{xy, "pp(lr=3)", "", 2000}, // and underflows
		{xy, "gd(momentum=0.5)", dynamics.Keep, 40},
		{xy, "gd(momentum=0.5)", dynamics.Reset, 40},
		{xy, "gd(momentum=0.5)", dynamics.Pullback, 40},
		{xy, "ogd", dynamics.Keep, 70},
		{"min x[2] max y: (x[0] + 2*x[1])*y", "gd", "", 40}, // a neutral direction
	} {
		t.Run(c.method+string(c.state), func(t *testing.T) {
			o := analysis.Options{Method: c.method, State: c.state, KMax: 5}
			v := viewOf(t, c.game, o)
			plane, err := v.Plane(c.lastK)
			if err != nil {
				t.Fatal(err)
			}
			if plane.Periods[0].K != 1 || plane.Periods[len(plane.Periods)-1].K != c.lastK {
				t.Fatalf("the periods are %v", plane.Periods)
			}
			for i, period := range plane.Periods {
				for j, logRate := range plane.LogRates[i] {
					k, alpha := period.K, plane.Middles[j]
					if inside := period.At(alpha) == theorems.Holds; inside != (logRate < v.LogTarget()) {
						t.Fatalf("k = %d, α = %g: log rate %g against %g, but the region is %v", k, alpha, logRate, v.LogTarget(), period.Helps)
					}
					if i%(len(plane.Periods)/3) != 1 || j%70 != 20 {
						continue
					}
					o.K, o.Alpha = []int{k}, strconv.FormatFloat(alpha, 'g', -1, 64)
					want := viewOf(t, c.game, o).Setting.Rate.Enclosure().Log().Float64()
					if !(math.Abs(logRate-want) <= 1e-9*math.Abs(want)+1e-15) {
						t.Errorf("k = %d, α = %g: log rate %g, want %g", k, alpha, logRate, want)
					}
				}
			}
		})
	}
}

// The page looks verdicts up in a period, so those must be the verdicts of error bounds, up to the last α inside or outside an end.
func TestPeriodsAgreeWithSettings(t *testing.T) {
	random, decided := rand.New(rand.NewPCG(1, 2)), map[theorems.Verdict]int{}
	for range 40 {
		game := fmt.Sprintf("min x max y: x*y + %.1f*x^2 - %.1f*y^2", random.Float64()-0.3, random.Float64()-0.3)
		method := []string{"gd(lr=%.1f)", "eg(lr=%.1f)", "ogd(lr=%.1f)", "gd(lr=%.1f, momentum=0.5)", "gd_alt(lr=%.1f, momentum=-0.4)"}[random.IntN(5)]
		o := analysis.Options{Method: fmt.Sprintf(method, 0.1+random.Float64()), State: []dynamics.Policy{dynamics.Keep, dynamics.Reset}[random.IntN(2)], KMax: 1, Margin: "0"}
		v := viewOf(t, game, o)
		for range 5 {
			period, alphas := v.Period(1+random.IntN(30)), []float64{random.Float64()}
			for _, r := range slices.Concat(period.Helps, period.Possible) {
				alphas = append(alphas, math.Nextafter(r[0], 0), r[0]+1e-12, math.Nextafter(r[1], 0), math.Nextafter(r[1], 1))
			}
			for _, alpha := range alphas {
				if got := period.At(alpha); alpha > 0 && alpha < 1 && got != theorems.Undecided {
					s, err := v.Evaluate([]theorems.Stage{{K: period.K, Alpha: ball.Float(alpha).At(ball.Double)}})
					if decided[got]++; err != nil || s.Verdict != got && s.Verdict != theorems.Undecided {
						t.Errorf("%s, %s, %s: %v says %s at α = %v, but the setting %s (%v)", game, o.Method, o.State, period, got, alpha, s.Verdict, err)
					}
				}
			}
		}
	}
	if min(decided[theorems.Holds], decided[theorems.Fails]) < 100 {
		t.Errorf("too few were decided: %v", decided)
	}
}

// With λ = 1 + i, α must stay below 2 Re w/|w|² for w = 1 − λᵏ.
func TestPlaneOfAKnownGame(t *testing.T) {
	plane, err := viewOf(t, "min x max y: x*y; using gd(lr = 1)", analysis.Options{}).Plane(4)
	if got := fmt.Sprint(plane.Periods); err != nil ||
		got != "[{1 [] []} {2 [[0 0.399999]] [[0 0.400001]]} {3 [[0 0.461538]] [[0 0.461539]]} {4 [[0 0.399999]] [[0 0.400001]]}]" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestEigenvaluesThatCannotBeLocatedAreNotDrawn(t *testing.T) {
	in := analysis.Input{Text: "n = 256; I = eye(n); Q = I - 2/n*ones(n, n)\nstep x[n]: Q @ ((0.5*I + 0.75*eye(n + 1)[1:, :n]) @ (Q @ x)); step u: -1.5*w; step w: 1.5*u"}
	r, err := analysis.NewModel(in).(view.Model[analysis.Options]).Views(t.Context(), analysis.Options{KMax: 5})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := r.View(0); err == nil {
		t.Error("there is a view")
	}
}
