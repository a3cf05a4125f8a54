package wording

import (
	"context"
	"fmt"
	"slices"

	"lacheck/ball"
	"lacheck/internal/option"
	"lacheck/internal/slice"
	"lacheck/report"
	"lacheck/theorems"
)

// reason explains a report's verdict, by the first point that has it.
func reason(ctx context.Context, r *report.Report) string {
	var where string
	if len(r.Box) > 0 {
		where = " in " + describeBox(slice.Map(r.Box, func(side [2]float64) ball.Real { return ball.Interval(side[0], side[1]) }))
	}
	i := slices.IndexFunc(r.Points, func(p report.Point) bool { return p.Verdict == r.Verdict })
	switch {
	case len(r.Points) == 0 && r.Complete:
		return "there is no stationary point" + where
	case len(r.Points) == 0:
		return "no stationary point was found" + where
	case i < 0:
		return "it holds at each point found, but the search did not finish"
	case len(r.Points) == 1:
		return pointReason(ctx, &r.Points[0])
	case r.Verdict == theorems.Holds:
		return fmt.Sprintf("it holds at all %d stationary points", len(r.Points)) + where
	}
	return "at " + Point(r.Variables, r.Points[i].X) + ", " + pointReason(ctx, &r.Points[i])
}

func pointReason(ctx context.Context, p *report.Point) string {
	switch {
	case p.Stationary == theorems.Fails:
		return "the point is not stationary"
	case p.Stationary == p.Verdict && p.Verdict == theorems.Undecided:
		return "the point may not be stationary"
	case p.Radius == nil:
		return p.WhyNoRadius()
	case p.Noise.Multiplies():
		return noiseReason(p)
	case p.Setting != nil:
		return option.Spell(ctx, settingReason(p))
	case p.Goal == theorems.Converge && p.Stable == theorems.Holds:
		return "the base method already " + TermsFor(p, p.Deciding()).Below
	case p.Goal == theorems.Converge && p.Deciding().Best != nil:
		return "Lookahead " + TermsFor(p, p.Deciding()).Below + " at " + p.Deciding().Best.Name()
	}
	names := []string{"Theorem 4", "Theorem 5", "Corollary 7", "Corollary 8"}
	r := p.Deciding()
	results := []report.Theorem{r.Theorem4, r.Theorem5, p.Corollary7, p.Corollary8}
	if i := slices.IndexFunc(results, func(t report.Theorem) bool { return t.K != nil }); i >= 0 {
		return names[i] + " applies for k = " + results[i].Periods()
	}
	if i := slices.IndexFunc(results, func(t report.Theorem) bool { return t.Verdict == theorems.Holds }); i >= 0 {
		return "the assumptions of " + names[i] + " hold, but no integer is known to lie in (β1, β2)"
	}
	i := slices.IndexFunc(results, func(t report.Theorem) bool { return t.Verdict == theorems.Undecided })
	if i < 0 {
		i = slices.Index([]theorems.Goal{theorems.Stabilize, theorems.Accelerate}, r.Goal)
	}
	text := names[max(i, 0)] + ": " + results[max(i, 0)].Reason
	if r != p.Focus() {
		text += option.Spell(ctx, "; {Options.Transverse} leaves the neutral directions out")
	}
	return text
}

func settingReason(p *report.Point) string {
	r, verdict := p.Focus(), p.Setting.Verdict
	s, terms := r.Setting, TermsFor(p, r)
	text := s.Name()
	if s.Radius == nil {
		return text + " cannot be judged, as its spectral radius could not be computed"
	}
	if s.Noise != nil {
		text += " has " + noiseRadius(s.Noise, " per cycle")
	} else if text += " has " + radius(p, s.Radius) + " per cycle"; r == p.Transverse {
		text += " outside " + Count(p.LeftOut(), "neutral direction")
	}
	if slices.Contains(p.Doubts, report.Frozen) {
		text += " with the second moment frozen"
	}
	if s.Noise != nil {
		text += ","
	}
	switch {
	case verdict == theorems.Undecided && r != p.Deciding():
		return text + ", which decides only if the equilibria form a manifold; {Options.Transverse} assumes that"
	case verdict != theorems.Undecided && r.Goal == theorems.Accelerate && r == p.Deciding():
		return text + map[theorems.Verdict]string{theorems.Holds: " and does", theorems.Fails: " and does not"}[verdict] + " beat the base method"
	case verdict == theorems.Holds:
		return text + " and " + terms.Below
	case verdict == theorems.Fails && s.Noise != nil:
		return text + " and is not stable in mean square"
	case verdict == theorems.Fails && p.Scope == report.Global:
		return text + " and does not converge"
	case verdict == theorems.Fails:
		return text + " and " + terms.Above
	case p.Evidence == report.Outline:
		return text + ", which the outline of the spectrum is too wide to judge"
	case p.Evidence == report.Partial:
		return text + " and is not refuted, but the other eigenvalues are unknown"
	case r.Goal == theorems.UnknownGoal:
		return text + " and cannot be judged, as the base method's radius cannot be told from 1"
	case p.Scope == report.Local && s.Radius.Enclosure().Equal(ball.Int(1)):
		return text + ", from which nothing follows unless the map is affine"
	}
	return text + " and is too near the boundary to be judged, given the error of that number"
}
