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

// The search finds one of two null directions, and cannot show that the other eigenvalues lie inside the unit circle.
func TestTheEigenvaluesThatWereNotFoundAreNoNullDirection(t *testing.T) {
	around := func(shifted, radius float64) eigen.Value {
		return eigen.NewValue(ball.Complex{Re: ball.Around(shifted, radius), Im: ball.Around(0, radius)})
	}
	found := eigen.Spectrum{around(0, 1e-9), around(-0.1, 1e-9), around(-0.2, 1e-9), around(-1, 1.0625)}
	leading := func(schedule.Schedule) (eigen.Spectrum, error) { return slices.Clone(found), nil }
	c := operator{t.Context(), Spec{Linearization: linearize.Linearization{Null: 2, Leading: leading}, Transverse: true,
		Problem: theorems.Rules{Converge: true}.Pose(found[1:3], 0, ball.Plain)}}
	if outcome, _, err := c.Outcome([]schedule.Stage{{K: 5, Alpha: ball.Float(0.5)}}); err != nil || outcome.Verdict != theorems.Undecided {
		t.Errorf("the verdict is %v with the radius %v, and the error %v", outcome.Verdict, outcome.Radius, err)
	}
}
