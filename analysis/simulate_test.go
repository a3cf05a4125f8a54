package analysis

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"lacheck/dynamics"
	"lacheck/internal/atomicfile"
	"lacheck/internal/matfile"
	"lacheck/internal/slice"
)

func mustSimulate(t *testing.T, in Input, o Options, so SimulateOptions) *Simulation {
	t.Helper()
	s, err := Simulate(in, o, so)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// The expected ends come from a separate loop in NumPy.
func TestSimulateRunsOfEq9(t *testing.T) {
	for _, c := range []struct {
		method, from, alpha string
		base, lookahead     []float64
	}{
		{"gd", "x=2.5,y=-1", "0.3", []float64{-2.93666217065, -2.1521983455}, []float64{0.029184030321, 0.0179606298881}},
		{"gd(momentum=-0.2)", "x=2.5,y=-1", "0.3", []float64{-2.69763595367, -2.06710347518}, []float64{-0.00501150345524, -0.290138773852}},
		{"eg", "x=1.8,y=-1.2", "0.7", []float64{0.265355846, 1.26387707287}, []float64{-0.000194615719551, 0.00015504516219}},
		{"gd_alt(momentum=-0.9)", "x=1.8,y=-1.2", "0.7", []float64{0.295234125034, -2.06443007809}, []float64{-0.204774163367, 0.161358437619}},
	} {
		s := mustSimulate(t, example(t, "nonlinear"), Options{Method: c.method, K: []int{50}, Alpha: c.alpha}, SimulateOptions{From: c.from, Steps: 1500})
		if !floats.EqualApprox(s.Base.Final, c.base, 1e-8) || !floats.EqualFunc(s.Lookahead.Final, c.lookahead, func(got, want float64) bool {
			return math.Abs(got-want) <= 1e-9*math.Abs(want)
		}) {
			t.Errorf("%s ends at %v and %v, want %v and %v", c.method, s.Base.Final, s.Lookahead.Final, c.base, c.lookahead)
		}
	}
}

func TestMeasuredRatesMatchPredictions(t *testing.T) {
	in := Input{Text: "min x max y: 0.05*x^2 + x*y - 0.02*y^2 + x^2*y^2/10; at x = 0, y = 0"}
	for _, method := range []string{
		"gd", "gd(momentum=0.3)", "gd(momentum=0.2, nesterov=true)", "gd(lr=[0.05, 0.3])", "gd_alt(steps=[1, 3])", "gd_alt(momentum=-0.5)",
		"eg(extrapolation=0.2)", "pp", "ogd", "sga(weight=0.1)", "consensus(weight=0.1)", "cgd",
	} {
		for _, policy := range []dynamics.Policy{dynamics.Keep, dynamics.Reset, dynamics.Pullback} {
			s := mustSimulate(t, in, Options{Method: method, State: policy, K: []int{4}, Alpha: "0.4"}, SimulateOptions{From: "x=1e-9,y=2e-9", Steps: 4000})
			for _, r := range s.Runs() {
				// An elliptic orbit makes the move waver, which leaves an error of this size in the fit.
				if !r.Local || math.Abs(*r.Measured-r.Predicted.Float64()) > 5e-5 {
					t.Errorf("%s, %s, %s: measured %v over %v, predicted %v", method, policy, r.Name(), *r.Measured, *r.MeasuredOver, r.Predicted)
				}
			}
		}
	}
}

func TestEndings(t *testing.T) {
	wells := Input{Text: "min x: (x^2 - 1)^2/4; search x in [-2, 2]"}
	for _, c := range []struct {
		name            string
		in              Input
		o               Options
		so              SimulateOptions
		base, lookahead Ending
	}{
		{"defaults", example(t, "nonlinear"), Options{}, SimulateOptions{}, Diverging, Converged},
		{"limit cycle", example(t, "forsaken"), Options{}, SimulateOptions{From: "x=1,y=1", Steps: 5000}, Cycling, Converged},
		{"closed orbit", example(t, "xy"), Options{Method: "gd_alt", K: []int{2}, Alpha: "0.5"}, SimulateOptions{}, Cycling, Approaching},
		{"slow spiral", example(t, "xy"), Options{Method: "gd_alt(momentum=-0.00001)", K: []int{31}}, SimulateOptions{}, Unsettled, Converged},
		{"another point", wells, Options{K: []int{5}, Alpha: "0.5"}, SimulateOptions{From: "x=0.1"}, Elsewhere, Elsewhere},
		{"every point", Input{Text: "min x max y: 0*x*y"}, Options{K: []int{2}, Alpha: "0.5"}, SimulateOptions{}, Elsewhere, Elsewhere},
		{"overflow", example(t, "xy"), Options{LR: "2"}, SimulateOptions{Steps: 3000}, Stopped, Converged},
		{"period two", Input{Text: "step x: 3.2*x*(1 - x); at x = 0.7"}, Options{K: []int{2}, Alpha: "0.5"}, SimulateOptions{}, Cycling, Cycling},
	} {
		s := mustSimulate(t, c.in, c.o, c.so)
		if s.Base.Ending != c.base || s.Lookahead.Ending != c.lookahead {
			t.Errorf("%s: the base method %s Lookahead %s Want %s and %s", c.name, s.Base.Summary, s.Lookahead.Summary, c.base, c.lookahead)
		}
	}
}

// x doubles in each step, and 2^1024 is the first power past float64.
func TestOverflowNamesItsStep(t *testing.T) {
	s := mustSimulate(t, Input{Text: "max x: x^2/2"}, Options{LR: "1"}, SimulateOptions{From: "x=1", Steps: 2000})
	last := len(s.Base.Trajectory.Steps) - 1
	if !strings.Contains(s.Base.Summary, "step 1024") || s.Base.Final[0] != 0x1p1023 || s.Base.Trajectory.Steps[last] != 1023 {
		t.Errorf("the run %s It ends at %v", s.Base.Summary, s.Base.Final)
	}
	if err := s.Base.WriteCheckpoint(new(bytes.Buffer)); err == nil {
		t.Error("a run that overflowed has a checkpoint")
	}
}

func TestCheckpointResumesARun(t *testing.T) {
	in := Input{Text: "min W[2, 2], b max y[2]: y' * W * [1, 2] + b*sum(y) + b^2; at W = [[1, 2], [3, 4]], b = 1, y = [1, -1]"}
	for _, method := range []string{"gd", "gd(momentum=0.5)", "ogd", "adam(lr=0.01)", "adam_alt(lr=0.01, beta1=0, steps=[1, 2])"} {
		o, path := Options{Method: method, K: []int{5}, Alpha: "0.5"}, filepath.Join(t.TempDir(), "half.npz")
		if err := atomicfile.Write(path, mustSimulate(t, in, o, SimulateOptions{Steps: 20}).Lookahead.WriteCheckpoint); err != nil {
			t.Fatal(err)
		}
		whole, resumed := mustSimulate(t, in, o, SimulateOptions{Steps: 40}), mustSimulate(t, in, o, SimulateOptions{Steps: 20, From: path})
		if !floats.EqualApprox(whole.Lookahead.Final, resumed.Lookahead.Final, 1e-12) {
			t.Errorf("%s: resumed to %v, want %v", method, resumed.Lookahead.Final, whole.Lookahead.Final)
		}
		r, err := Analyze(in, Options{Method: method, At: path, NoRefine: true, KMax: 1})
		if err != nil {
			t.Fatalf("%s: %v", method, err)
		}
		if x := slice.Map(r.Points[0].X, Number.Float64); !slices.Equal(x, resumed.Start) {
			t.Errorf("%s: analyzed at %v, want %v", method, x, resumed.Start)
		}
	}
}

func TestCheckpointFaults(t *testing.T) {
	scalar := func(x float64) matfile.Array { return matfile.Array{Data: []float64{x}} }
	for want, extra := range map[string]string{"format 1": "lacheck.version", "does not fit": "optimizer.buffer.ogd"} {
		var file bytes.Buffer
		path := filepath.Join(t.TempDir(), "c.npz")
		if err := matfile.WriteNPZ(&file, map[string]matfile.Array{"x": scalar(1), "y": scalar(1), extra: scalar(2)}); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, file.Bytes(), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Simulate(example(t, "xy"), Options{Method: "ogd"}, SimulateOptions{From: path}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", extra, err, want)
		}
	}
}

func TestTrajectoryIsThinnedAndBounded(t *testing.T) {
	in, o := Input{Text: "step x: x + 1"}, Options{}
	thinned := mustSimulate(t, in, o, SimulateOptions{From: "x=0", Steps: 25, Every: 10}).Base.Trajectory
	if !slices.Equal(thinned.Steps, []int{0, 10, 20, 25}) || !slices.Equal(thinned.Distances([]float64{-1}), []float64{1, 11, 21, 26}) {
		t.Errorf("kept %v", thinned)
	}
	if long := mustSimulate(t, in, o, SimulateOptions{From: "x=0", Steps: 300_000}).Base.Trajectory; len(long.Steps) != 10_001 {
		t.Errorf("kept %d points", len(long.Steps))
	}
}

func TestStepsDoNotAllocate(t *testing.T) {
	in, o := example(t, "xy"), Options{Method: "gd_alt", K: []int{5}, Alpha: "0.5"}
	allocations := func(steps int) float64 {
		return testing.AllocsPerRun(1, func() { mustSimulate(t, in, o, SimulateOptions{From: "x=1,y=1", Steps: steps}) })
	}
	if more := allocations(200_000) - allocations(100_000); more > 100 {
		t.Errorf("100,000 more steps make %v more allocations", more)
	}
}

func TestLargeGamesAreNotAnalyzedUnasked(t *testing.T) {
	in := Input{Text: "min x[300]: sum(cosh(x)); at x = 1"}
	var stages []string
	s := mustSimulate(t, in, Options{Progress: func(stage string) { stages = append(stages, stage) }}, SimulateOptions{Show: []string{"x[0] + 2"}})
	if s.Point != nil || slices.Contains(stages, "finding stationary points") || !slices.Contains(stages, "step 1 of 1000") {
		t.Errorf("stages %q", stages)
	}
	if loss, shown := *s.Base.Values[0].Numbers[0], *s.Base.Values[1].Numbers[0]; s.Base.Ending != Converged || loss != 300 || shown != 2 {
		t.Errorf("the run %s Its values are %v and %v", s.Base.Summary, loss, shown)
	}
	if rate := mustSimulate(t, in, Options{}, SimulateOptions{Predict: true}).Base.Predicted; math.Abs(rate.Float64()-0.9) > 1e-12 {
		t.Errorf("predicted %v, want 0.9", rate)
	}
	if _, err := Simulate(Input{Text: "min x[300]: sum(cosh(x))"}, Options{}, SimulateOptions{}); err == nil || !strings.Contains(err.Error(), "SimulateOptions.Predict finds one") {
		t.Errorf("without a start: %v", err)
	}
}
