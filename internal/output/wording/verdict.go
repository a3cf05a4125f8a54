package wording

import (
	"fmt"
	"slices"

	"lacheck/report"
	"lacheck/theorems"
)

// reason explains a report's verdict, by the first point that has it.
func reason(r *report.Report) string {
	i := slices.IndexFunc(r.Points, func(p report.Point) bool { return p.Verdict == r.Verdict })
	switch {
	case len(r.Points) == 0 && r.Complete:
		return "there is no stationary point"
	case len(r.Points) == 0:
		return "no stationary point was found"
	case i < 0:
		return "it holds at each point found, but the search did not finish"
	case len(r.Points) == 1:
		return pointReason(&r.Points[0])
	case r.Verdict == theorems.Holds:
		return fmt.Sprintf("it holds at all %d stationary points", len(r.Points))
	}
	return "at " + Point(r.Variables, r.Points[i].X) + ", " + pointReason(&r.Points[i])
}

func pointReason(p *report.Point) string {
	switch {
	case p.Stationary == theorems.Fails:
		return "the point is not stationary"
	case p.Stationary == p.Verdict && p.Verdict == theorems.Undecided:
		return "the point may not be stationary"
	case p.Radius == nil:
		return p.Theorem4.Reason
	case p.Setting != nil:
		return settingReason(p)
	}
	names := []string{"Theorem 4", "Theorem 5", "Corollary 7", "Corollary 8"}
	results := []report.Theorem{p.Theorem4, p.Theorem5, p.Corollary7, p.Corollary8}
	if i := slices.IndexFunc(results, func(t report.Theorem) bool { return t.K != nil }); i >= 0 {
		return names[i] + " applies for k = " + results[i].Periods()
	}
	if i := slices.IndexFunc(results, func(t report.Theorem) bool { return t.Verdict == theorems.Holds }); i >= 0 {
		return "the assumptions of " + names[i] + " hold, but no integer is known to lie in (β1, β2)"
	}
	i := slices.IndexFunc(results, func(t report.Theorem) bool { return t.Verdict == theorems.Undecided })
	if i < 0 {
		i = slices.Index([]theorems.Goal{theorems.Stabilize, theorems.Accelerate}, p.Goal)
	}
	return names[max(i, 0)] + ": " + results[max(i, 0)].Reason
}

func settingReason(p *report.Point) string {
	s := p.Setting
	text := fmt.Sprintf("k = %d, α = %s", s.K, s.Alpha)
	if s.Radius != nil {
		text += " has radius " + s.Radius.String() + " a cycle and"
	}
	goal := "converge"
	if p.Goal == theorems.Accelerate {
		goal = "beat the base method"
	}
	switch {
	case s.Verdict == theorems.Holds:
		return text + " does " + goal
	case s.Verdict == theorems.Fails:
		return text + " does not " + goal
	case p.Evidence == report.Partial:
		return text + " is not refuted, but the other eigenvalues are unknown"
	case p.Goal == theorems.UnknownGoal:
		return text + " cannot be judged, as the base method's radius cannot be told from 1"
	}
	return text + " lies within the error of the boundary"
}
