package cycle

import (
	"context"
	"math"
	"slices"

	"lacheck/analysis/internal/cycle/stateful"
	"lacheck/analysis/internal/linearize"
	"lacheck/analysis/internal/schedule"
	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/internal/output/view"
	"lacheck/internal/slice"
	"lacheck/report"
	"lacheck/theorems"
)

// withState is a cycle whose state is kept or reset, on the blocks of J.
type withState struct {
	*stateful.Problem
	budget   float64
	partial  bool             // some blocks are unknown, so nothing can be shown to hold
	possible theorems.Verdict // whether nothing rules out every setting, as an eigenvalue 1 does
}

// Budgets for the windows, in proofs of one small block at one period.
const usualBudget, thoroughBudget = 30_000, 600_000

func newWithState(ctx context.Context, s Spec) Cycle {
	c := withState{budget: usualBudget, partial: s.Evidence == report.Partial, possible: theorems.Holds}
	if s.Thorough {
		c.budget = thoroughBudget
	}
	blocks := mergeBlocks(s.Blocks, s.Problem.Eigenvalues(), s.Transverse)
	// An eigenvalue 1 of J is one of every cycle, unless a reset changes the state of its direction.
	if s.State != dynamics.Reset || s.Null > 0 && !s.Transverse {
		for _, v := range s.Spectrum {
			if v.Re.IsZero() && v.Im.IsZero() && !s.Problem.TieIsOpen() {
				c.possible = theorems.Fails
			} else if v.HasZero() {
				c.possible = c.possible.And(theorems.Undecided)
			}
		}
	}
	if c.Problem = stateful.New(ctx, s.Problem, blocks, s.State, s.Route.Prove); c.Unbeatable() && !c.partial {
		c.possible = theorems.Fails
	}
	return c
}

func (c withState) Sampled() bool { return c.Problem.Sampled() && c.possible == theorems.Holds }

func (c withState) Periods(kMax int) (p Periods) {
	switch c.possible {
	case theorems.Fails:
		return Periods{Reached: kMax}
	case theorems.Undecided:
		return Periods{Doubtful: slice.Count(1, kMax), Reached: kMax}
	}
	if p.Admissible, p.Doubtful, p.Reached = c.Problem.Periods(kMax, c.budget); c.Stride() > 1 {
		p.Stride = c.Stride()
	}
	if c.partial {
		p.Admissible, p.Doubtful = nil, union(p.Doubtful, p.Admissible)
	}
	return Settle(c, p)
}

// Settle takes the periods that a lower precision found for kept or reset state, and tries those in doubt again.
func Settle(c Cycle, p Periods) Periods {
	if c, ok := c.(withState); ok && !c.partial && c.possible == theorems.Holds {
		admissible, doubtful := c.Problem.Settle(p.Doubtful, c.budget)
		p.Admissible, p.Doubtful = union(p.Admissible, admissible), doubtful
	}
	return p
}

// Sketch returns a stand-in for searches on a cycle with large blocks, whose rates are only close to the true ones.
// It returns the cycle itself, and false, if that needs or has none.
func Sketch(c Cycle) (Cycle, bool) {
	if c, ok := c.(withState); ok && c.StandIn() != nil {
		c.Problem = c.StandIn()
		return c, true
	}
	return c, false
}

func union(lists ...[]int) []int {
	all := slices.Concat(lists...)
	slices.Sort(all)
	return all
}

func (c withState) Alpha(k int) ([]theorems.Range, theorems.Verdict) {
	if c.possible != theorems.Holds {
		return nil, c.possible
	}
	ranges, verdict := c.Problem.Alpha(k)
	return ranges, c.weaken(verdict)
}

func (c withState) Outcome(stages []schedule.Stage) (theorems.Outcome, func() []complex128, error) {
	outcome, images := c.Schedule(stages)
	outcome.Verdict = c.weaken(outcome.Verdict).And(c.possible)
	return outcome, func() []complex128 { return images }, nil
}

func (c withState) weaken(v theorems.Verdict) theorems.Verdict {
	if c.partial {
		return v.And(theorems.Undecided)
	}
	return v
}

func (c withState) Surface() view.Surface {
	c.Problem = c.Coarse()
	return c
}

// dropStillParams leaves only the state's own decay, if H may be 0 on the block: no parameter moves anything.
func dropStillParams(b *stateful.Block) {
	d := b.D
	if d.Rows == 0 {
		d = ball.FromDense(b.Float.Dense)
	}
	if !slices.ContainsFunc(d.Slice(0, d.Rows, 0, b.Params).Data, func(x ball.Real) bool { return !x.HasZero() }) {
		b.D, b.Float = d.Slice(b.Params, d.Rows, b.Params, d.Rows), nil
		b.Params, b.Neutral = 0, b.Neutral-b.Params
	}
}

// mergeBlocks merges equal blocks and says which are critical. described runs
// parallel to the eigenvalues that are analyzed: with transverse, those of no null direction.
func mergeBlocks(blocks []linearize.Block, described []theorems.Eigenvalue, transverse bool) []stateful.Block {
	var merged []stateful.Block
	latest := map[float64]int{} // by a checksum
	for _, b := range blocks {
		next := stateful.Block{D: b.D, Float: b.Float, Params: b.Params, Part: b.Part, Complex: b.IsComplex, Growth: 1, Critical: theorems.Fails}
		for i := range b.Values {
			if transverse && slices.Contains(b.Null, i) {
				next.Neutral += next.Rows() / len(b.Values)
				continue
			}
			next.Growth *= math.Pow(max(1, described[0].Modulus.Float64()), float64(next.Rows()/len(b.Values)))
			next.Critical = next.Critical.Or(described[0].Critical)
			described = described[1:]
		}
		if next.Neutral >= b.Params && b.Params > 0 {
			dropStillParams(&next)
		}
		if next.Params == 0 && next.Neutral == next.Rows() {
			continue
		}
		var key float64
		for _, x := range next.D.Data {
			key += math.Abs(x.Lo())
		}
		if i, found := latest[key]; found && (next.D.Rows > 0 || next.Float == merged[i].Float) && next.Params == merged[i].Params && next.Complex == merged[i].Complex && slices.EqualFunc(next.D.Data, merged[i].D.Data, ball.Real.Same) {
			merged[i].Critical = merged[i].Critical.Or(next.Critical)
			continue
		}
		latest[key] = len(merged)
		merged = append(merged, next)
	}
	mayBeCritical := func(b stateful.Block) bool { return b.Critical != theorems.Fails }
	if i := slices.IndexFunc(merged, mayBeCritical); i >= 0 && !slices.ContainsFunc(merged[i+1:], mayBeCritical) {
		merged[i].Critical = theorems.Holds
	}
	return merged
}
