package cycle

import (
	"slices"
	"testing"

	"lacheck/analysis/internal/linearize"
	"lacheck/analysis/internal/schedule"
	"lacheck/ball"
	"lacheck/eigen"
	"lacheck/theorems"
)

// H has three null directions, and the search of a cycle does not reach them all.
func TestOnlyEigenvaluesOneAreLeftOutOfASearch(t *testing.T) {
	around := func(shifted, radius float64) eigen.Value {
		return eigen.NewValue(ball.Complex{Re: ball.Around(shifted, radius), Im: ball.Around(0, radius)})
	}
	one, inside, unfound := around(0, 1e-9), around(-0.1, 1e-9), around(-1, 1.0625)
	for _, c := range []struct {
		found eigen.Spectrum
		want  theorems.Verdict
	}{
		{eigen.Spectrum{one, inside, inside, inside, unfound}, theorems.Undecided},
		{eigen.Spectrum{one, one}, theorems.Undecided},
		{eigen.Spectrum{around(0.05, 1e-9), one, one, inside}, theorems.Fails},
	} {
		leading := func(schedule.Schedule) (eigen.Spectrum, error) { return slices.Clone(c.found), nil }
		cycle := operator{t.Context(), Spec{Linearization: linearize.Linearization{Null: 3, Leading: leading}, Transverse: true,
			Problem: theorems.Rules{Converge: true}.Pose(eigen.Spectrum{inside}, 0, ball.Plain)}}
		if outcome, _, err := cycle.Outcome([]schedule.Stage{{K: 5, Alpha: ball.Float(0.5)}}); err != nil || outcome.Verdict != c.want {
			t.Errorf("%v: the verdict is %v with the radius %v, and the error %v", c.found, outcome.Verdict, outcome.Radius, err)
		}
	}
}
