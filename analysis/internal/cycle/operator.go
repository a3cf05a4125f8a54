package cycle

import (
	"context"
	"fmt"
	"slices"

	"lacheck/analysis/internal/cycle/stateful"
	"lacheck/analysis/internal/linearize"
	"lacheck/analysis/internal/schedule"
	"lacheck/ball"
	"lacheck/eigen"
	"lacheck/internal/option"
	"lacheck/internal/output/view"
	"lacheck/internal/slice"
	"lacheck/theorems"
)

// operator is a cycle with kept or reset state where J is known only by its products.
// It can evaluate a setting, but finds no range.
type operator struct {
	ctx context.Context
	Spec
}

func (operator) Periods(kMax int) Periods {
	return Periods{Doubtful: slice.Count(1, kMax), Reached: kMax}
}

func (operator) Alpha(int) ([]theorems.Range, theorems.Verdict) { return nil, theorems.Undecided }
func (operator) Fastest([]int) (theorems.Optimum, bool)         { return theorems.Optimum{}, false }
func (operator) Sampled() bool                                  { return false }
func (operator) Surface() view.Surface                          { return nil }

// longestProduct limits the period of a setting whose every product takes k base steps.
const longestProduct = 10_000

func (c operator) Outcome(stages []schedule.Stage) (theorems.Outcome, func() []complex128, error) {
	k := theorems.Steps(stages)
	if k > longestProduct {
		return theorems.Outcome{}, nil, option.Errorf(c.ctx, "{Options.Top} with optimizer state takes no cycle of %d steps, which is past the limit of %d", k, longestProduct)
	}
	values, err := c.Leading(schedule.Schedule{Stages: stages, State: c.State})
	if err != nil {
		return theorems.Outcome{}, nil, fmt.Errorf("the Jacobian of the cycle: %w", err)
	}
	if c.Transverse {
		// The search need not reach every null direction, and the box for the eigenvalues that it did not find holds 1 too.
		isRest := func(v eigen.Value) bool { return v.Re.Radius() > 1 || v.Abs().Lo() > 1e-4 }
		rest := slices.DeleteFunc(slices.Clone(values), func(v eigen.Value) bool { return !isRest(v) })
		values = append(stateful.WithoutNull(slices.DeleteFunc(values, isRest), c.Null, ball.Int(1), false), rest...)
	}
	if len(values) == 0 { // all that is known of the others is that they are no larger
		values = eigen.Spectrum{eigen.NewValue(ball.Complex{Re: ball.Interval(-1, 0)})}
	}
	radius := theorems.New(values, ball.Plain).Radius
	if held := c.Held(); len(held) > 0 {
		s := Spec{Linearization: linearize.Linearization{Blocks: held}, Route: c.Route, State: c.State, Spectrum: linearize.Spectrum(held, false)}
		s.Problem = theorems.Rules{Converge: true}.Pose(s.Spectrum, 0, ball.Plain)
		outcome, _, _ := newWithState(c.ctx, s).Outcome(stages) // it cannot fail
		radius = ball.Max(radius, outcome.Radius)
	}
	return c.judge(radius, stages), func() []complex128 {
		return slice.Map(values, func(v eigen.Value) complex128 { return v.Complex128() + 1 })
	}, nil
}
