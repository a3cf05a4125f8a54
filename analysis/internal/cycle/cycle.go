// Package cycle answers every question about Lookahead on the blocks of J: the
// radius of a setting, the ranges of k and α, and the search for the fastest.
package cycle

import (
	"context"

	"lacheck/analysis/internal/linearize"
	"lacheck/analysis/internal/schedule"
	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/eigen"
	"lacheck/internal/output/view"
	"lacheck/internal/slice"
	"lacheck/report"
	"lacheck/theorems"
)

// A Cycle is one spectrum under one state policy. It is safe for concurrent use only if it is a polynomial in J.
type Cycle interface {
	Periods(kMax int) Periods
	// Alpha returns the set of α that meets the goal at period k. The verdict says whether it has members.
	Alpha(k int) ([]theorems.Range, theorems.Verdict)
	Fastest(periods []int) (theorems.Optimum, bool)
	// Outcome also returns a function that estimates the cycle's eigenvalues.
	Outcome([]schedule.Stage) (theorems.Outcome, func() []complex128, error)
	// Sampled reports that the ranges rest on samples, not on a proof.
	Sampled() bool
	// Surface returns what figures draw, or nil if J was never formed.
	Surface() view.Surface
}

// Periods sorts k = 1, …, Reached. Those in neither list have no α.
type Periods struct {
	Admissible, Doubtful []int
	Reached              int
	Stride               int // if not 0, only its multiples were tried
}

// A Spec says which cycle is meant.
type Spec struct {
	linearize.Linearization
	Route      linearize.Route
	State      dynamics.Policy
	Transverse bool              // the null directions are left out
	Spectrum   eigen.Spectrum    // of J − I, without those
	Problem    *theorems.Problem // posed for Spectrum
	Thorough   bool              // the search of the periods may work twenty times as long
}

// IsPolynomial reports that the cycle's Jacobian is (1 − α)I + αJᵏ, of which the theorems speak.
func (s Spec) IsPolynomial() bool {
	size := 1 + s.Route.Method.States()
	return schedule.NewSync(s.State, 1, size).Averaged == size
}

// judge gives the radius of some stages its verdict on the goal.
func (s Spec) judge(radius ball.Real, stages []schedule.Stage) theorems.Outcome {
	return theorems.Outcome{Radius: radius, Verdict: s.Problem.Judge(s.Problem.Meets(radius, s.Problem.Target(theorems.Steps(stages))))}
}

// New returns the cycle, whose searches end early once ctx does.
func New(ctx context.Context, s Spec) Cycle {
	switch {
	case s.Evidence == report.Outline:
		return newOutlined(ctx, s)
	case s.IsPolynomial():
		return polynomial{s.Problem, s.Spectrum}
	case s.Leading != nil:
		return operator{ctx, s}
	}
	return newWithState(ctx, s)
}

// polynomial is a cycle that sends each eigenvalue λ of J to 1 − α + αλᵏ.
type polynomial struct {
	*theorems.Problem
	spectrum eigen.Spectrum
}

func (c polynomial) Periods(kMax int) Periods {
	admissible, doubtful := c.Problem.Periods(kMax)
	return Periods{Admissible: admissible, Doubtful: doubtful, Reached: kMax}
}

func (c polynomial) Alpha(k int) ([]theorems.Range, theorems.Verdict) {
	r, verdict := c.Problem.Alpha(k)
	return []theorems.Range{r}, verdict
}

// Possible is the range of Alpha, which is the exact set.
func (c polynomial) Possible(k int) []theorems.Range {
	ranges, _ := c.Alpha(k)
	return ranges
}

func (c polynomial) Outcome(stages []schedule.Stage) (theorems.Outcome, func() []complex128, error) {
	return c.Schedule(stages), func() []complex128 {
		return slice.Map(c.spectrum, func(v eigen.Value) complex128 { return schedule.OnEigenvalue(stages, 1+v.Complex128()) })
	}, nil
}

func (c polynomial) Sampled() bool         { return false }
func (c polynomial) Surface() view.Surface { return c }
func (c polynomial) RateCost() float64     { return 0 }

func (c polynomial) Blocks(int) (view.Blocks, bool) {
	shifted := slice.Map(c.spectrum, func(z eigen.Value) [2]float64 { return [2]float64{z.Re.Float64(), z.Im.Float64()} })
	return view.Blocks{Shifted: shifted, Blocks: []view.Block{}}, true
}
