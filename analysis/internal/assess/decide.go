package assess

import (
	"context"
	"slices"

	"lacheck/analysis/internal/linearize"
	"lacheck/analysis/internal/source"
	"lacheck/ball"
	"lacheck/eigen"
	"lacheck/report"
	"lacheck/theorems"
)

// Decide is a proved [Job.Answer] with only what the verdict needs. It starts at a precision, and returns the one that it
// ended at. Where a constant or an option ranges it stays at the first, since the width of the range is then the doubt.
func (j Job) Decide(ctx context.Context, at *linearize.Point, from ball.Prec) (a Answer, prec ball.Prec, err error) {
	j.K, j.Digits, j.Prove, j.Brief = nil, 0, true, true
	route, err := j.Route(ctx)
	if err != nil {
		return a, from, err
	}
	t := &task{Job: j, ctx: ctx, point: at, route: route, noSearch: j.Given != nil || !j.Converge, searched: map[search]report.Ranges{}}
	precisions := slices.Compact(slices.Sorted(slices.Values(append(route.Precisions(0), ball.Double, from))))
	for _, prec = range precisions[slices.Index(precisions, from):] {
		if a, err = t.attempt(source.Accuracy{Prove: true, Prec: prec, Noise: j.Source.Info().Rounding}); err == nil {
			a.conclude()
			a.judgeBothGoals()
		}
		if route.Ranged || ctx.Err() != nil || err == nil && a.Verdict != theorems.Undecided {
			break
		}
	}
	return a, prec, err
}

// judgeBothGoals settles a point where ρ0 cannot be told from 1. A setting whose rate is below both 1 and ρ0 meets either goal.
func (a *Answer) judgeBothGoals() {
	r := a.Deciding()
	if r.Goal != theorems.UnknownGoal || r.Radius == nil || r != a.Focus() || a.Evidence == report.Partial {
		return
	}
	if s := r.Setting; s == nil && a.focus.IsPolynomial() && a.focus.Problem.EitherTheorem() ||
		s != nil && s.Rate != nil && s.Radius != nil && s.Radius.Enclosure().Less(ball.Int(1)) && s.Rate.Enclosure().Less(r.Radius.Enclosure()) {
		a.Verdict = a.Stationary
	}
}

// NullIsWide reports that an eigenvalue which is left out as 1 may be far from it.
func (a *Answer) NullIsWide() bool {
	all := linearize.Spectrum(a.focus.Blocks, false)
	wide := linearize.Wide(all)
	return slices.ContainsFunc(all, func(v eigen.Value) bool { return v.HasZero() && wide(v) })
}
