package analysis

import (
	"context"
	"math"
	"slices"
	"strings"
	"testing"

	"lacheck/analysis/internal/assess"
	"lacheck/ball"
	"lacheck/report"
)

// With X evenly spaced on [0, 1], the mean of X² is (2n − 1)/(6(n − 1)), and the radius √(1 + (lr·that)²).
func TestMuchDataIsProved(t *testing.T) {
	const n = 140_001
	p := onlyPoint(t, Input{Text: "X = linspace(0, 1, 140001); min x max y: mean(tanh((x - 1/3)*X)*log(1 + y*X)); at x = 0.3, y = 0.1"}, Options{KMax: 50})
	if p.Evidence != report.Proved {
		t.Errorf("the evidence is %v", p.Evidence)
	}
	wantNear(t, "x", &p.X[0], 1.0/3, 1e-13)
	wantNear(t, "the radius", p.Radius, math.Hypot(1, 0.1*(2*n-1)/(6*(n-1))), 1e-13)
}

func TestMuchDataStaysInFloat64(t *testing.T) {
	tie := Input{Text: "X = linspace(0, 2, 140001); min x max y: (x^2 - y^2)*mean(X); using gd(lr = 1)"} // the radius is exactly 1
	if p := onlyPoint(t, tie, Options{KMax: 8}); !slices.Contains(p.Doubts, report.MuchData) || !p.Radius.Enclosure().Contains(ball.Int(1)) {
		t.Errorf("the radius is %v, with the doubts %v", p.Radius, p.Doubts)
	}
}

// Each of these would take gigabytes if it were not refused first.
func TestGamesPastTheMemoryAreRefused(t *testing.T) {
	for text, work := range map[string]string{
		"A = ones(10000, 10000); min x max y: x*y*mean(A) + x*mean(2*A)": "compiling",
		"min x[8000] max y[8000]: norm(tanh(x@y') @ x); at x = 1, y = 1": "evaluating",
	} {
		if _, err := Analyze(Input{Text: text}, Options{Memory: 1}); err == nil || !strings.Contains(err.Error(), work) {
			t.Errorf("%s: got %v, want a refusal of %s", text, err, work)
		}
	}
}

func TestRunsPastTheMemoryAreRefused(t *testing.T) {
	_, err := Simulate(Input{Text: "min x[200000] max y[200000]: dot(x, y)"}, Options{Memory: 1, Method: "pp"}, SimulateOptions{From: "x=1,y=1"})
	if err == nil || !strings.Contains(err.Error(), "simulating this game needs") {
		t.Errorf("got %v, want a refusal", err)
	}
}

func TestRunShorterThanACycleClaimsNoEnding(t *testing.T) {
	s := mustSimulate(t, Input{Text: "min x max y: x^2 - y^2"}, Options{K: []int{500}, Alpha: "0.5"}, SimulateOptions{From: "x=1,y=1", Steps: 200})
	if s.Base.Ending != report.Converged || s.Lookahead.Ending != report.Unsettled || s.Lookahead.Measured != nil {
		t.Errorf("the runs end as %v and %v", s.Base.Ending, s.Lookahead.Ending)
	}
}

// The run overflows at once, so the test need not wait for its length.
func TestDefaultLengthFollowsTheWork(t *testing.T) {
	steps := func(size string) *Simulation {
		return mustSimulate(t, Input{Text: "A = randn(" + size + ", " + size + ", seed = 1); min x[" + size + "] max y[" + size + "]: x'*A*tanh(y) - 1e200*sum(x^2)"},
			Options{K: []int{10_000}, Alpha: "0.5"}, SimulateOptions{From: "x=1,y=1"})
	}
	shortened := func(s *Simulation) bool {
		return slices.ContainsFunc(s.Notes, func(note string) bool { return strings.Contains(note, "200000") })
	}
	if s := steps("101"); s.Steps != 200_000 || shortened(s) {
		t.Errorf("a small game takes %d steps, with the notes %q", s.Steps, s.Notes)
	}
	if s := steps("500"); s.Steps >= 200_000 || s.Steps == 0 || s.Steps%10_000 != 0 || !shortened(s) {
		t.Errorf("a large game takes %d steps, with the notes %q", s.Steps, s.Notes)
	}
}

// A note says that Options.Memory lets a proof be tried, so a model must not keep the budget of its first question.
func TestAModelFollowsTheMemoryOfEachQuestion(t *testing.T) {
	m := &model{input: Input{Text: "a = linspace(0, 1, 3000); min x max y: mean(tanh((a*x) @ (a*y)'))"}}
	for _, gigabytes := range []int{1, MaxMemory, 1} {
		tooLarge := must(ask(t.Context(), m, Options{Memory: gigabytes}, func(_ context.Context, job assess.Job) (bool, error) { return job.Source.Info().TooLarge, nil }))
		if tooLarge != (gigabytes == 1) {
			t.Errorf("with %d GB, too large for a proof is %v", gigabytes, tooLarge)
		}
	}
}
