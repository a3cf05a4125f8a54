package noise

import (
	"fmt"
	"math"
	"testing"

	"lacheck/analysis/internal/schedule"
	"lacheck/analysis/internal/source"
	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/theorems"
)

// ofRows is a game of 14 variables, whose loss has a term that depends on the row.
func ofRows(rows int, term string) string {
	return fmt.Sprintf(`sample a = rows(randn(%d, 7, seed = 1)), b = rows(randn(%[1]d, 7, seed = 2)), c = rows(randn(%[1]d, seed = 3))
min x[7] max y[7]: %s + c*sum(x) + (dot(x, x) - dot(y, y))/4`, rows, term)
}

// Two rows of a batch are drawn as the two evaluations of "pair" are, and those can be enumerated.
func TestEachFormOfTheRowsHoldsTheMeanOverAllDraws(t *testing.T) {
	for term, want := range map[string]string{
		"dot(a.*x, y) + sum(x)*sum(y)/7":       "14 entries",
		"dot(a, x)*dot(b, y)/7":                "ranks [2 2 2], 0 whole",
		"dot(a, x)*dot(b, y)/7 + dot(x, y)":    "ranks [0 4 4], 0 whole",
		"dot(a, x)*dot(b, y)/7 + dot(a.*x, y)": "ranks [], 3 whole",
	} {
		f := newFixture(t, ofRows(3, term)+"\nmethod pair { z = z - lr*(v(z) + v(z))/2 }", NewLevel(nil, 2), source.Accuracy{})
		var form string
		switch s := f.point.blocks[0].scatter.(type) {
		case entries:
			form = fmt.Sprintf("%d entries", len(s.places))
		case factors:
			form = fmt.Sprintf("ranks %v, %d whole", s.ranks, len(s.whole))
		}
		plan := schedule.Schedule{Stages: must(schedule.Parse("2:0.6"))}
		radius, floor := f.outcome(f.method("gd"), plan)
		if wantRadius, wantFloor := f.enumerate(f.method("pair"), plan); form != want || !holds(radius, wantRadius, 1e-7) || !holds(floor, wantFloor, 1e-7) {
			t.Errorf("%s has %s, radius %v and floor %v, want %s, %.15g and %.15g", term, form, radius, floor, want, wantRadius, wantFloor)
		}
	}
}

func TestALeapIsItsSteps(t *testing.T) {
	f := newFixture(t, ofRows(9, "dot(a, x)*dot(b, y)/7 + dot(x, y)"), NewLevel(nil, 1), source.Accuracy{})
	for _, text := range []string{"gd(lr = 0.002)", "gd(lr = 0.3)", "gd(lr = 0.9)", "ogd(lr = 0.005)", "gd_alt(lr = 0.01, momentum = 0.8)"} {
		process := must(f.point.Run(t.Context(), f.method(text), dynamics.Keep))
		process.Allow(1e12)
		step := process.operators(process.parts[0], 1).step
		want := identity(step.mean.rows)
		for range 400 {
			want = step.apply(want, 1)
		}
		got := step.repeat(400).apply(identity(want.rows), 1)
		if difference := norm(combination([]float64{1, -1}, got, want)) / norm(want); !(difference < 1e-10) {
			t.Errorf("%s: the two differ by %g", text, difference)
		}
	}
}

// With as many rows as x has entries, y can cancel the term c of each. No row has a gradient at that point.
func TestRoundingIsNotTakenForNoise(t *testing.T) {
	f := newFixture(t, `sample a = rows(eye(7) + randn(7, 7, seed = 1)/9), b = rows(eye(7) + randn(7, 7, seed = 2)/9), c = rows(randn(7, seed = 3))
min x[7] max y[7]: dot(a, x)*(dot(b, y) + c)`, NewLevel(nil, 1), source.Accuracy{})
	_, floor := f.outcome(f.method("gd"), schedule.Schedule{Stages: must(schedule.Parse("100:0.3"))})
	if !floor.Contains(ball.Real{}) || !(floor.Hi() < 1e-9) {
		t.Errorf("the floor is %v, want 0", floor)
	}
}

func TestASketchHasNearlyTheRateOfWhatItProposes(t *testing.T) {
	f := newFixture(t, ofRows(30, "dot(a, x)*dot(b, y)/2 + dot(x, y)"), NewLevel(nil, 1), source.Accuracy{})
	process := must(f.point.Run(t.Context(), f.method("gd(lr = 0.15)"), dynamics.Keep))
	process.Allow(1e12)
	search := process.Search(0.1)
	guess, _ := search.sketched().improve(theorems.Optimum{}, 60, func(int) bool { return true })
	if rate := search.LogRate([]schedule.Stage{{K: guess.K, Alpha: guess.Alpha}}); !(math.Abs(guess.LogRate/rate-1) < 0.1) || !(rate < search.LogRate(nil)) {
		t.Errorf("the sketch has %v, whose log rate is %g", guess, rate)
	}
}
