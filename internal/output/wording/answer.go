package wording

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"lacheck/ball"
	"lacheck/internal/option"
	"lacheck/report"
	"lacheck/theorems"
)

// Explain fills in the sentences of a report.
func Explain(ctx context.Context, r *report.Report) {
	for i := range r.Points {
		explainPoint(ctx, &r.Heading, &r.Points[i])
	}
	r.Reason = reason(r)
}

// GivenMap is the method of an input that is the base map itself.
const GivenMap = "the given map"

func explainPoint(ctx context.Context, h *report.Heading, p *report.Point) {
	method, _, _ := strings.Cut(strings.Replace(h.Method, GivenMap, "the map", 1), "(")
	subject := "Here " + method
	if p.X != nil {
		subject = "At " + Point(h.Variables, p.X) + ", " + method
	}
	p.Notes = pointNotes(ctx, h, p)
	switch {
	case p.Radius == nil:
		p.Summary = []string{subject + " cannot be analyzed: " + p.Theorem4.Reason + "."}
	case p.Neutral == 0:
		p.Summary = summarize(ctx, subject, p, &p.Ranges)
	default:
		p.Summary = []string{fmt.Sprintf("%s has %s (eigenvalue 1), which Lookahead leaves alone, so it cannot converge to this one point.",
			subject, Count(p.Neutral, "neutral direction"))}
		if slices.ContainsFunc(p.Eigenvalues, func(e report.Eigenvalue) bool {
			return e.Neutral && !(e.Re.Enclosure().IsExact() && e.Im.Enclosure().IsZero())
		}) {
			p.Summary[0] = fmt.Sprintf("%s has %s that cannot be told from 1, as on a set of equilibria.", subject, Count(p.Neutral, "eigenvalue"))
		}
		if p.Transverse != nil {
			p.Transverse.Summary = summarize(ctx, "In the other directions, "+method, p, p.Transverse)
		}
	}
}

func summarize(ctx context.Context, subject string, p *report.Point, r *report.Ranges) []string {
	behaviour, effect := "diverges", "converges"
	switch {
	case r.Goal == theorems.Accelerate:
		behaviour, effect = "converges", "is faster"
	case r.Goal == theorems.UnknownGoal:
		behaviour = "may or may not converge"
	case !ball.Int(1).Less(r.Radius.Enclosure()):
		behaviour = "does not converge"
	}
	radius := "radius "
	if slices.Contains(p.Doubts, report.Unlisted) {
		radius = "radius at least "
	}
	lines := []string{subject + " " + behaviour + " (" + radius + r.Radius.String() + ")."}
	if len(r.Windows) == 0 {
		return append(lines, option.Spell(ctx, whyNothingHelps(r, p.Evidence)))
	}
	answer := "Lookahead " + effect + " for k = " + Runs(r.Windows[:1], 1)
	if len(r.Windows) > 1 {
		answer += " and in " + Count(len(r.Windows)-1, "later window")
	}
	answer += "."
	if b := r.Best; b != nil {
		answer += fmt.Sprintf(" Fastest: k = %d, α = %s, rate %s a step.", b.K, b.Alpha, b.Rate)
	}
	return append(lines, answer)
}

func whyNothingHelps(r *report.Ranges, evidence report.Evidence) string {
	switch {
	case r.Obstacle != nil && r.Goal == theorems.Accelerate:
		return "No k or α is faster: the slowest eigenvalue, " + r.Obstacle.String() + ", is real and positive, and Lookahead only speeds up rotation. " +
			"A larger step, another step ratio or momentum could help."
	case r.Obstacle != nil:
		return "No k or α can help: the eigenvalue " + r.Obstacle.String() + " is real and at least 1. " +
			"Unless a smaller step removes it, it takes another step ratio or method, such as consensus."
	case r.Radius.Enclosure().IsZero():
		return "No k or α is faster than that."
	case evidence == report.Partial && len(r.UndecidedK) > 0:
		return "No range of k and α is safe, because eigenvalues that were not computed may be critical too."
	case r.KMax == 0:
		return "With optimizer state this Jacobian is too large to search for k and α; {Options.K} and {Options.Alpha} check one setting."
	case r.Basis == report.Sampled:
		return fmt.Sprintf("No sample of k up to %d and α helps. A larger {Options.KMax}, a smaller step, another step ratio or another method could.", r.KMax)
	case len(r.UndecidedK) > 0:
		return fmt.Sprintf("No k up to %d is certain to help; some are undecided.", r.KMax)
	}
	return fmt.Sprintf("No k up to %d helps, with any α. A larger {Options.KMax}, a smaller step, another step ratio or another method could.", r.KMax)
}
