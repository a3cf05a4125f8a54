package analysis

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func survivesJSON[R any](t *testing.T, result *R) *R {
	t.Helper()
	first, back := must(json.Marshal(result)), new(R)
	if err := json.Unmarshal(first, back); err != nil {
		t.Fatal(err)
	}
	if second := must(json.Marshal(back)); !bytes.Equal(first, second) {
		t.Errorf("%.2000s\ncame back as\n%.2000s", first, second)
	}
	return back
}

func TestResultsSurviveJSON(t *testing.T) {
	for game, o := range map[string]Options{
		softmaxGame:                      withSetting(Options{}, 9, "0.5"),
		"min x[201]: sum(x^3); at x = 1": {KMax: 5},
		"min x: x^2":                     {},
		"min x: abs(x); at x = 0":        {},
		"min x max y: 3*x*y":             withSetting(Options{LR: "1", Digits: 40}, 100_000, "1e-500"),
	} {
		survivesJSON(t, must(Analyze(Input{Text: game}, o)))
	}
	in := example(t, "xy")
	survivesJSON(t, mustSimulate(t, in, Options{}, SimulateOptions{}))
	survivesJSON(t, mustSweep(t, in, Options{}, SweepOptions{Vary: "lr=0.5,1"}))
	survivesJSON(t, must(Compare(in, Options{}, CompareOptions{NoTuning: true})))
	p := survivesJSON(t, must(Analyze(in, Options{}))).Points[0]
	if wantNear(t, "radius", p.Radius, math.Sqrt(1.01), 1e-15); p.Best.Alpha.String() != "0.46149" {
		t.Errorf("the best α came back as %s", p.Best.Alpha)
	}
}

func TestDataInMemoryGivesWhatTheGameGives(t *testing.T) {
	o, h := Options{K: []int{5, 9}, KMax: 50}, mat.NewDense(2, 2, []float64{0, -2, 2, 0})
	want := &onlyPoint(t, Input{Text: "min x max y: 2*x*y"}, o).Ranges
	for _, in := range []Input{{Matrix: h.T(), Of: OfField}, {Spectrum: []complex128{2i, -2i}, Of: OfField}, {Coupling: mat.NewDense(1, 1, []float64{2})}} {
		sameRanges(t, "in memory", &onlyPoint(t, in, o).Ranges, want, 1e-12)
	}
	if h.At(0, 1) != -2 {
		t.Error("the caller's matrix was changed")
	}
}

func TestErrorsNameTheOption(t *testing.T) {
	xy := example(t, "xy")
	for _, c := range []struct {
		option string
		in     Input
		o      Options
	}{
		{"Options.KMax", xy, Options{KMax: -1}},
		{"Options.Goal", xy, Options{Goal: "win"}},
		{"Options.Alpha", xy, Options{Alpha: "0.5"}},
		{"Input.Of", Input{Spectrum: []complex128{1}}, Options{}},
		{"Input.Spectrum", Input{Spectrum: []complex128{}, Of: OfField}, Options{}},
		{"Input.Matrix", Input{Matrix: new(mat.Dense), Of: OfField}, Options{}},
		{"Input.Matrix", Input{Matrix: mat.NewDense(1, 1, []float64{math.NaN()}), Of: OfField}, Options{}},
		{"Input.Matrix", Input{Matrix: (*mat.Dense)(nil), Of: OfField}, Options{}},
		{"Options.Method", xy, Options{Method: "foo"}},
		{"Options.Method", xy, Options{Method: "gd("}},
		{"Options.LR", xy, Options{LR: "-1"}},
		{"Options.At", xy, Options{At: "q=1"}},
		{"Options.Set", xy, Options{Set: []string{"q=1"}}},
		{"Options.For", xy, Options{For: []string{"q=1:2"}}},
	} {
		_, err := Analyze(c.in, c.o)
		if fault, ok := errors.AsType[*OptionError](err); !ok || fault.Option != c.option {
			t.Errorf("%s: got %v", c.option, err)
		}
	}
}

func TestEveryEntryPointEndsWithItsContext(t *testing.T) {
	large := Input{Text: "field x[600]: randn(600, 600, seed = 1) @ x"}
	for name, work := range map[string]func(context.Context, Options) error{
		"computing eigenvalues": func(ctx context.Context, o Options) error { return second(AnalyzeContext(ctx, large, o)) },
		"step ": func(ctx context.Context, o Options) error {
			return second(SimulateContext(ctx, Input{Text: "step x: -x"}, o, SimulateOptions{Steps: MaxSteps}))
		},
		"method ": func(ctx context.Context, o Options) error {
			return second(CompareContext(ctx, example(t, "xy"), o, CompareOptions{}))
		},
		"value ": func(ctx context.Context, o Options) error {
			return second(SweepContext(ctx, example(t, "xy"), o, SweepOptions{Vary: "lr=0.1:1", Values: MaxValues}))
		},
	} {
		ctx, cancel := context.WithCancel(t.Context())
		err := work(ctx, Options{Progress: func(stage string) {
			if strings.HasPrefix(stage, name) {
				cancel()
			}
		}})
		if cancel(); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func second[R any](_ R, err error) error { return err }

func TestAPanicInAWorkerIsAnError(t *testing.T) {
	_, err := Simulate(example(t, "xy"), Options{Progress: func(stage string) {
		if strings.HasPrefix(stage, "step ") {
			panic("planted")
		}
	}}, SimulateOptions{})
	if err == nil || !strings.Contains(err.Error(), "planted") {
		t.Errorf("got %v", err)
	}
}
