package cycle

import (
	"context"
	"slices"

	"lacheck/analysis/internal/linearize"
	"lacheck/analysis/internal/schedule"
	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/internal/output/view"
	"lacheck/internal/slice"
	"lacheck/report"
	"lacheck/theorems"
)

// outlined is a cycle on the outline of a spectrum. A cycle's radius is subharmonic in an eigenvalue of H,
// so what holds on the boundary of a set holds within it. Only eigenvalues that are known to be there refute.
type outlined struct {
	Cycle         // on all the blocks
	known   Cycle // on those that hold an eigenvalue, with the goal to converge; nil if there are none
	problem *theorems.Problem
	tight   bool // all the blocks are known
	state   dynamics.Policy
	atLeast func(schedule.Schedule) float64
}

func newOutlined(ctx context.Context, s Spec) Cycle {
	c := outlined{problem: s.Problem, tight: s.Possible == 0, state: s.State, atLeast: s.AtLeast}
	s.Evidence, s.Leading = report.Numerical, nil
	if !s.IsPolynomial() && s.Leads { // the last block has only eigenvalues
		s.Blocks = s.Blocks[:len(s.Blocks)-1]
	}
	c.Cycle = New(ctx, s)
	if s.Blocks = slices.DeleteFunc(slices.Clone(s.Blocks), func(b linearize.Block) bool { return b.Possible }); len(s.Blocks) > 0 {
		s.Spectrum = linearize.Spectrum(s.Blocks, false)
		s.Problem = theorems.Rules{Converge: true, Local: true}.Pose(s.Spectrum, 0, ball.Plain)
		c.known = New(ctx, s)
	}
	return c
}

func (c outlined) Periods(kMax int) Periods {
	if c.tight {
		return c.Cycle.Periods(kMax)
	}
	p := Periods{Reached: kMax}
	if !c.problem.Blind() {
		p = c.Cycle.Periods(kMax)
	}
	open := slice.Count(1, p.Reached)
	if c.known != nil && !c.known.Sampled() {
		known := c.known.Periods(p.Reached)
		open = slices.Sorted(slices.Values(slices.Concat(known.Admissible, known.Doubtful, open[known.Reached:])))
	}
	p.Doubtful = slices.DeleteFunc(open, func(k int) bool {
		_, found := slices.BinarySearch(p.Admissible, k)
		return found
	})
	return p
}

func (c outlined) Alpha(k int) ([]theorems.Range, theorems.Verdict) {
	if ranges, verdict := c.Cycle.Alpha(k); c.tight || verdict == theorems.Holds && !c.problem.Blind() {
		return ranges, verdict
	}
	if c.known != nil && !c.known.Sampled() {
		_, verdict := c.known.Alpha(k)
		return nil, verdict.And(theorems.Undecided)
	}
	return nil, theorems.Undecided
}

func (c outlined) Outcome(stages []schedule.Stage) (theorems.Outcome, func() []complex128, error) {
	all, images, err := c.Cycle.Outcome(stages)
	if c.tight || err != nil {
		return all, images, err
	}
	least, images := theorems.Outcome{Radius: ball.Int(0)}, func() []complex128 { return nil }
	if c.known != nil {
		least, images, err = c.known.Outcome(stages)
	}
	outcome := c.judge(ball.Hull(least.Radius, all.Radius), stages)
	if outcome.Verdict == theorems.Undecided && c.atLeast != nil {
		outcome = c.judge(ball.Max(outcome.Radius, ball.Float(c.atLeast(schedule.Schedule{Stages: stages, State: c.state}))), stages)
	}
	return outcome, images, err
}

// Surface is nil unless the outline is tight, as a picture of an outer bound would show failures that are not there.
func (c outlined) Surface() view.Surface {
	if !c.tight {
		return nil
	}
	return c.Cycle.Surface()
}

func (c outlined) judge(radius ball.Real, stages []schedule.Stage) theorems.Outcome {
	return theorems.Outcome{Radius: radius, Verdict: c.problem.Judge(c.problem.Meets(radius, c.problem.Target(theorems.Steps(stages))))}
}
