package cycle

import (
	"cmp"
	"context"
	"math"
	"slices"

	"lacheck/analysis/internal/linearize"
	"lacheck/analysis/internal/schedule"
	"lacheck/ball"
	"lacheck/internal/output/view"
	"lacheck/internal/slice"
	"lacheck/report"
	"lacheck/theorems"
)

// outlined is a cycle on the outline of a spectrum. A cycle's radius is subharmonic in an eigenvalue of H,
// so what holds on the boundary of a set holds within it. Only eigenvalues that are known to be there refute.
type outlined struct {
	Cycle       // on all the blocks
	known Cycle // on those that hold an eigenvalue, with the goal to converge; nil if there are none
	tight bool  // all the blocks are known
	ctx   context.Context
	spec  Spec
}

func newOutlined(ctx context.Context, s Spec) Cycle {
	s.Evidence, s.Leading = report.Numerical, nil
	all := New(ctx, s)
	if !s.IsPolynomial() { // eigenvalues alone say nothing of such a cycle
		s.Blocks = slices.DeleteFunc(slices.Clone(s.Blocks), func(b linearize.Block) bool { return b.D.Rows == 0 })
	}
	c := outlined{Cycle: all, tight: s.Possible == 0, ctx: ctx, spec: s}
	if known := slices.DeleteFunc(slices.Clone(s.Blocks), func(b linearize.Block) bool { return b.Possible }); len(known) > 0 {
		c.known = toConverge(ctx, s, known)
	}
	return c
}

// toConverge returns the cycle on some blocks alone, with that goal.
func toConverge(ctx context.Context, s Spec, blocks []linearize.Block) Cycle {
	s.Blocks, s.Spectrum = blocks, linearize.Spectrum(blocks, false)
	s.Problem = theorems.Rules{Converge: true, Local: true}.Pose(s.Spectrum, 0, ball.Plain)
	return New(ctx, s)
}

func (c outlined) Periods(kMax int) Periods {
	if c.tight {
		return c.Cycle.Periods(kMax)
	}
	p := Periods{Reached: kMax}
	if !c.spec.Problem.Blind() {
		p = c.Cycle.Periods(kMax)
	}
	open := slice.Count(1, p.Reached)
	if c.known != nil && !c.known.Sampled() {
		known := c.known.Periods(p.Reached)
		open = union(known.Admissible, known.Doubtful, open[known.Reached:])
	}
	p.Doubtful = slices.DeleteFunc(open, func(k int) bool {
		_, found := slices.BinarySearch(p.Admissible, k)
		return found
	})
	return p
}

func (c outlined) Alpha(k int) ([]theorems.Range, theorems.Verdict) {
	if ranges, verdict := c.Cycle.Alpha(k); c.tight || verdict == theorems.Holds && !c.spec.Problem.Blind() {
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
	if err == nil && !c.spec.IsPolynomial() && c.spec.Blocks[0].Halves != nil && !isSharp(all.Radius.Lo(), all.Radius.Hi()) {
		all = c.spec.judge(ball.Min(all.Radius, ball.Float(c.bisected(stages))), stages)
	}
	if c.tight || err != nil {
		return all, images, err
	}
	least, images := theorems.Outcome{Radius: ball.Int(0)}, func() []complex128 { return nil }
	if c.known != nil {
		least, images, err = c.known.Outcome(stages)
	}
	outcome := c.spec.judge(ball.Hull(least.Radius, all.Radius), stages)
	if outcome.Verdict == theorems.Undecided && c.spec.AtLeast != nil {
		outcome = c.spec.judge(ball.Max(outcome.Radius, ball.Float(c.spec.AtLeast(schedule.Schedule{Stages: stages, State: c.spec.State}))), stages)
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

// isSharp reports that two bounds on a radius give about the same number of steps.
func isSharp(lo, hi float64) bool { return math.Log(hi/lo) <= 0.05*math.Abs(math.Log(hi)) }

// bisected bounds the radius of a cycle with state from above. Powers widen a block of
// intervals, so it halves the one with the highest bound until that is sharp.
func (c outlined) bisected(stages []schedule.Stage) float64 {
	const mostHalvings = 1500
	type part struct {
		linearize.Block
		radius ball.Real
	}
	var parts []part // by rising bound
	reached := 0.0
	add := func(blocks []linearize.Block) {
		for _, b := range blocks {
			outcome, _, err := toConverge(c.ctx, c.spec, []linearize.Block{b}).Outcome(stages)
			if err != nil || !outcome.Radius.Finite() {
				outcome.Radius = ball.Interval(0, math.MaxFloat64)
			}
			i, _ := slices.BinarySearchFunc(parts, outcome.Radius.Hi(), func(p part, hi float64) int { return cmp.Compare(p.radius.Hi(), hi) })
			parts, reached = slices.Insert(parts, i, part{b, outcome.Radius}), max(reached, outcome.Radius.Lo())
		}
	}
	add(c.spec.Blocks)
	for range mostHalvings {
		worst := parts[len(parts)-1]
		if worst.Halves == nil || isSharp(reached, worst.radius.Hi()) || c.ctx.Err() != nil {
			break
		}
		halves, err := worst.Halves()
		if err != nil {
			break
		}
		parts = parts[:len(parts)-1]
		add(halves)
	}
	return parts[len(parts)-1].radius.Hi()
}
