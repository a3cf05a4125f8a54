package analysis

import (
	"encoding/json"
	"math"
	"math/cmplx"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"lacheck/ball"
	"lacheck/theorems"
)

func mustSweep(t *testing.T, in Input, o Options, so SweepOptions) *Series {
	t.Helper()
	s, err := Sweep(in, o, so)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestSweepLocatesKnownThresholds(t *testing.T) {
	fold := Input{Text: "c = -1; field x: x^2 + c; at x = 1"}
	for _, c := range []struct {
		in           Input
		o            Options
		vary         string
		question     Question
		at, within   float64
		below, above string
	}{
		{example(t, "xy"), Options{Method: "eg"}, "lr=0.13:1.7", AskGoal, 1, 1e-8, "accelerate", "stabilize"},
		{example(t, "xy"), Options{Method: "ogd"}, "lr=0.1:1", AskGoal, 1 / math.Sqrt(3), 1e-8, "accelerate", "stabilize"},
		{example(t, "dirac-gan"), Options{}, "gamma=0.1:2.3", AskLeading, 1, 1e-8, "complex", "real"},
		{example(t, "dirac-gan"), Options{}, "gamma=0.1:2.3", AskTheorem5, 1, 1e-8, "holds", "fails"},
		{example(t, "dirac-gan"), Options{}, "gamma=0.1:2.3", AskWindows, 1, 1e-8, "some", "none"},
		{example(t, "forsaken"), Options{Method: "gd"}, "lr=0.01:0.3", AskGoal, 0.10828, 5e-6, "accelerate", "stabilize"},
		// Alternating steps on xy stay on the unit circle while the product of the step sizes is below 4.
		{example(t, "xy"), Options{Method: "gd_alt", LR: "0.5"}, "lr[1]=1:11", AskLeading, 8, 1e-7, "complex", "real"},
		// |1 + (λ² − 1)/2|² = 1 − lr² + lr⁴/4 + lr² for λ = 1 + i·lr, so k = 2 needs α < 1/2: at α = 0.4, lr² < 1.
		{example(t, "xy"), Options{K: []int{2}, Alpha: "0.4"}, "lr=0.3:2", AskSetting, 1, 1e-8, "holds", "fails"},
		{fold, Options{}, "c=-1:0.9", AskAnalysis, 0, 1e-8, "possible", "impossible"},
	} {
		s := mustSweep(t, c.in, c.o, SweepOptions{Vary: c.vary, Values: 6})
		found := slices.DeleteFunc(s.Changes, func(change Change) bool { return change.Question != c.question })
		if len(found) != 1 || found[0].Below != c.below || found[0].Above != c.above ||
			max(math.Abs(found[0].Low-c.at), math.Abs(found[0].High-c.at), math.Abs(found[0].At-c.at)) > c.within {
			t.Errorf("%s, %s: %+v, want one change at %v", c.o.Method, c.vary, found, c.at)
		}
	}
}

// From x = 1 Newton's method would go to the root 0 once c has passed 3.
func TestSweepFollowsThePoint(t *testing.T) {
	in := Input{Text: "c = 1; field x: x*(x - c); at x = 1"}
	for _, r := range mustSweep(t, in, Options{}, SweepOptions{Vary: "c=1:6"}).Rows {
		if math.Abs(r.X[0]-r.Value) > 1e-12 || math.Abs(r.Ranges.Radius.Float64()-(1-r.Value/10)) > 1e-12 {
			t.Errorf("at c = %v: x = %v, radius %v", r.Value, r.X, r.Ranges.Radius)
		}
	}
}

func TestSweepIsTheSameOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	dense := Input{Text: "c = 1; field x[40]: (randn(40, 40, seed = 1)/8 + c*eye(40)) @ x"}
	for _, c := range []struct {
		in          Input
		vary, vary2 string
	}{{dense, "lr=0.1:2", ""}, {dense, "c=0:2", ""}, {example(t, "forsaken"), "a=0.3:0.6", ""},
		{example(t, "forsaken"), "lr=0.1,0.2", "a=0.3:0.6"}, {folded, "c=-1:1", "b=-2:2"}} {
		var results []string
		for _, cores := range []int{1, 5} {
			runtime.GOMAXPROCS(cores)
			text, err := json.Marshal(mustSweep(t, c.in, Options{}, SweepOptions{Vary: c.vary, Vary2: c.vary2, Values: 7}))
			if err != nil {
				t.Fatal(err)
			}
			results = append(results, string(text))
		}
		if results[0] != results[1] {
			t.Errorf("%s depends on the number of cores", c.vary)
		}
	}
}

// At these steps the first k that helps lies past the search, which shows nothing.
func TestTheEndOfASearchIsNoChange(t *testing.T) {
	s := mustSweep(t, example(t, "dirac-gan"), Options{Method: "gd(momentum=0.9)", KMax: 60}, SweepOptions{Vary: "lr=1e-6,1e-2,0.1"})
	if len(s.Rows[0].Ranges.Windows) > 0 || len(s.Rows[2].Ranges.Windows) == 0 {
		t.Fatalf("the windows are %v and %v", s.Rows[0].Ranges.Windows, s.Rows[2].Ranges.Windows)
	}
	if slices.ContainsFunc(s.Changes, func(c Change) bool { return c.Question == AskWindows }) {
		t.Errorf("changes: %+v", s.Changes)
	}
}

// folded has the points (−b ± √(b² − 4c))/2, which meet and vanish.
var folded = Input{Text: "c = -1; b = 0; field x: x^2 + b*x + c; at x = 3"}

func TestGridFollowsThePoint(t *testing.T) {
	s := mustSweep(t, folded, Options{}, SweepOptions{Vary: "c=-1:0.9", Vary2: "b=-2.1:2.1", Values: 8})
	for i, r := range s.Rows {
		c, b := r.Value, r.Value2
		if c != s.Rows[i/8*8].Value || b != s.Rows[i%8].Value2 || i%8 > 0 && b <= s.Rows[i-1].Value2 {
			t.Fatalf("row %d is at %v, %v", i, c, b)
		}
		if root := math.Sqrt(b*b - 4*c); math.IsNaN(root) {
			if r.Ranges != nil || r.Base.Verdict != theorems.Undecided || r.Lookahead.Verdict != theorems.Undecided {
				t.Errorf("c = %v, b = %v has no point, but %+v", c, b, r.Cell)
			}
		} else if r.X == nil || math.Abs(r.X[0]-(root-b)/2) > 1e-9 || r.Base.Summary != "converges from nearby" {
			t.Errorf("at c = %v, b = %v: x = %v, %+v", c, b, r.X, r.Cell)
		}
	}
}

// With step sizes p and q, gd has λ = 1 − (p + q)d/2 ± √((p − q)²d²/4 − pqc²) on this game.
func TestGridAgreesWithTheClosedForm(t *testing.T) {
	in := Input{Text: "c = 1; d = 0.3; field x: d*x + c*y; field y: d*y - c*x; using gd(lr = 0.4)"}
	ranges := map[string]string{"c": "c=0.11:2", "d": "d=-0.13:2", "p": "lr[0]=0.07:1.9", "q": "lr[1]=0.05:1.7"}
	for _, pair := range []string{"cd", "cp", "pd", "qp"} {
		for _, isMap := range []bool{false, true} {
			first, second := pair[:1], pair[1:]
			s := mustSweep(t, in, Options{K: []int{3}, Alpha: "0.3"}, SweepOptions{Vary: ranges[first], Vary2: ranges[second], Values: 6, Map: isMap})
			for _, r := range s.Rows {
				v := map[string]complex128{"c": 1, "d": 0.3, "p": 0.4, "q": 0.4}
				v[first], v[second] = complex(r.Value, 0), complex(r.Value2, 0)
				c, d, p, q := v["c"], v["d"], v["p"], v["q"]
				var base, cycle float64
				for _, sign := range []complex128{1, -1} {
					z := 1 - (p+q)*d/2 + sign*cmplx.Sqrt((p-q)*(p-q)*d*d/4-p*q*c*c)
					base, cycle = max(base, cmplx.Abs(z)), max(cycle, cmplx.Abs(0.7+0.3*z*z*z))
				}
				for want, got := range map[float64]Convergence{base: r.Base, math.Cbrt(cycle): r.Lookahead} {
					if got.Verdict != theorems.Below(ball.Float(want), ball.Int(1)) || math.Abs(got.Rate.Float64()-want) > 1e-9 {
						t.Errorf("%s at %v, %v: %+v, want the rate %v", pair, r.Value, r.Value2, got, want)
					}
				}
			}
			if len(s.Rows) != 36 {
				t.Errorf("%s has %d rows", pair, len(s.Rows))
			}
		}
	}
}

// Part of a spectrum can refute, and no more.
func TestGridClaimsNoConvergenceFromPartOfASpectrum(t *testing.T) {
	file := filepath.Join(t.TempDir(), "values.txt")
	if err := os.WriteFile(file, []byte("1\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, o := range []Options{{}, {K: []int{2}, Alpha: "0.5"}} {
		s := mustSweep(t, Input{Eigenvalues: file, Of: OfField, Partial: true}, o, SweepOptions{Vary: "lr=0.5,4", Vary2: "momentum=0,0.1"})
		for _, r := range s.Rows {
			if r.Base.Verdict == theorems.Holds || r.Lookahead.Verdict == theorems.Holds || (r.Base.Verdict == theorems.Fails) != (r.Value == 4) {
				t.Errorf("at %v: %+v", r.Value, r.Cell)
			}
		}
	}
}

// On xy the fastest k tends to half a turn, π(1 − momentum)/lr, as the step shrinks.
func TestMapFindsPeriodsOfAnySize(t *testing.T) {
	s := mustSweep(t, example(t, "xy"), Options{}, SweepOptions{Vary: "lr=1e-6,1e-4", Vary2: "momentum=0,0.5", Map: true})
	for _, r := range s.Rows {
		turn := math.Pi * (1 - r.Value2) / r.Value
		if best := r.Ranges.Best; best == nil || math.Abs(float64(best.K)/turn-1) > 0.02 || r.Lookahead.Verdict != theorems.Holds {
			t.Errorf("at lr = %v, momentum = %v: %+v, want k near %v", r.Value, r.Value2, best, turn)
		}
	}
}

func TestMapLosesLittleToTryingEveryPeriod(t *testing.T) {
	so := SweepOptions{Vary: "lr=0.01,0.07,0.3,1.1", Vary2: "momentum=-0.6,0.2,0.5"}
	every := mustSweep(t, example(t, "xy"), Options{}, so)
	so.Map = true
	for i, r := range mustSweep(t, example(t, "xy"), Options{}, so).Rows {
		if want := every.Rows[i].Lookahead.Rate; r.Lookahead.Rate == nil || math.Log(r.Lookahead.Rate.Float64()) > 0.95*math.Log(want.Float64()) {
			t.Errorf("at lr = %v, momentum = %v: %+v, want the rate %v", r.Value, r.Value2, r.Lookahead, want)
		}
	}
}

// On xy, a step of size 1/2 from a look ahead by b₀ and b₁ has |λ|² = det J = (1 − b₀/2)(1 − b₁/2) + 1/4.
func TestOtherPlayersKeepADefaultThatVaries(t *testing.T) {
	in := Input{Text: "method ahead(a = 0.1, b = a) { w = z - b*v(z); z = z - lr*v(w) }; min x max y: x*y"}
	for _, c := range []struct{ method, lr, own, shared string }{{"eg", "", "extrapolation[0]", "lr"}, {"ahead", "0.5", "b[0]", "a"}} {
		own, shared := c.own+"=0.2", c.shared+"=0.5"
		for _, so := range []SweepOptions{{Vary: own, Vary2: shared}, {Vary: shared, Vary2: own}} {
			s := mustSweep(t, in, Options{Method: c.method, LR: c.lr}, so)
			wantNear(t, so.Vary+", then "+so.Vary2, s.Rows[0].Ranges.Radius, math.Sqrt(0.9*0.75+0.25), 1e-12)
		}
	}
	// With b₁ = a near 0, one step and a sync have |λ|² > 1.01. With b₁ left at 0.1 they would converge.
	r := must(Analyze(in, Options{Method: "ahead", LR: "0.5", K: []int{1}, Alpha: "0.99", Goal: theorems.Converge, For: []string{"b[0]=0.45:0.46", "a=0.001:0.002"}}))
	if r.Verdict != theorems.Fails {
		t.Errorf("got %s: %s", r.Verdict, r.Reason)
	}
}

func TestASweepSaysThatARadiusOverflows(t *testing.T) {
	_, err := SweepContext(t.Context(), Input{Text: "min x max y: 1e300*x*y"}, Options{}, SweepOptions{Vary: "lr=1e299,1e300"})
	if err == nil || !strings.HasSuffix(err.Error(), "the spectral radius is past the range of the arithmetic") {
		t.Errorf("the error is %v", err)
	}
}
