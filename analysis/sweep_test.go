package analysis

import (
	"encoding/json"
	"math"
	"runtime"
	"slices"
	"testing"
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
		in   Input
		vary string
	}{{dense, "lr=0.1:2"}, {dense, "c=0:2"}, {example(t, "forsaken"), "a=0.3:0.6"}} {
		var results []string
		for _, cores := range []int{1, 5} {
			runtime.GOMAXPROCS(cores)
			text, err := json.Marshal(mustSweep(t, c.in, Options{}, SweepOptions{Vary: c.vary, Values: 7}))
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
