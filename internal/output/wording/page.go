package wording

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"lacheck/report"
	"lacheck/theorems"
)

// A Ruling is a point's part in the verdict of lacheck verify on one setting, with its reason in sentences.
type Ruling struct {
	Verdict theorems.Verdict `json:"verdict"`
	Text    string           `json:"text"`
}

// GivenRuling returns that on the setting which was given.
func GivenRuling(ctx context.Context, r *report.Report, p *report.Point) Ruling {
	if r.For != nil {
		return Ruling{p.Verdict, "At " + Values(r.For.Parameters) + ", " + pointReason(ctx, p) + "." + ifLocal(p.Verdict, *p)}
	}
	return Ruling{p.Verdict, sentence(pointReason(ctx, p)) + ifLocal(p.Verdict, *p)}
}

// WholeRuling returns the verdict of a report.
func WholeRuling(r *report.Report) Ruling {
	return Ruling{r.Verdict, sentence(r.Reason) + ifLocal(r.Verdict, r.Points...)}
}

// ifLocal returns a sentence that limits a verdict which holds only near the points.
func ifLocal(v theorems.Verdict, points ...report.Point) string {
	if v == theorems.Holds && slices.ContainsFunc(points, func(p report.Point) bool { return p.Scope == report.Local && p.From == nil }) {
		return " This says nothing of starts that are far away."
	}
	return ""
}

// sentence leaves a symbol such as k in lower case.
func sentence(clause string) string {
	if word, _, _ := strings.Cut(clause, " "); len(word) > 1 && word[0] >= 'a' && word[0] <= 'z' {
		clause = strings.ToUpper(clause[:1]) + clause[1:]
	}
	return clause + "."
}

// Rulings are those on a setting that meets the goal in the focus of a point, that misses it, and that meets it by samples only.
type Rulings struct {
	Meets   Ruling `json:"meets"`
	Misses  Ruling `json:"misses"`
	Sampled Ruling `json:"sampled"`
}

// RulingsFor returns the rulings at a point. Whatever keeps its focus from deciding makes them undecided.
func RulingsFor(r *report.Report, p *report.Point) Rulings {
	focus := p.Focus()
	terms := TermsFor(p, focus)
	meets, misses := terms.Below, terms.Above
	switch {
	case focus.Goal == theorems.Accelerate:
		meets, misses = "is faster than the base method", "is not faster than the base method"
	case strings.HasPrefix(meets, "is "):
		misses = "is not " + strings.TrimPrefix(meets, "is ")
	case p.Scope == report.Global:
		misses = "does not converge"
	}
	subject, ifMet, ifMissed := "Lookahead", p.Stationary, theorems.Fails
	var where, caveats, unlessMet, unlessMissed string // the last two say why a result does not decide
	if p.Scope == report.Local {
		where = " near the point"
	}
	if slices.Contains(p.Doubts, report.Frozen) {
		where += ", with the second moment frozen"
	}
	if p.Stationary != theorems.Holds {
		subject, where = "the linearization of Lookahead", strings.TrimPrefix(where, " near the point")
		caveats += map[theorems.Verdict]string{theorems.Fails: " The point is not stationary.", theorems.Undecided: " The point may not be stationary."}[p.Stationary]
	}
	if p.Transverse != nil {
		subject = "outside " + Count(p.LeftOut(), "neutral direction") + ", " + subject
		if caveats += " This result is transverse."; p.Equilibria.Assumed {
			caveats += " It assumes that the equilibria form a manifold."
		}
	}
	if focus != p.Deciding() {
		ifMet, unlessMet = ifMet.And(theorems.Undecided), " It decides only if the equilibria form a manifold."
		if p.Scope == report.Global || focus.Goal == theorems.Accelerate { // else a miss is a radius above 1, in the whole spectrum too
			ifMissed, unlessMissed = ifMet, unlessMet
		}
	}
	ruling := func(verdict theorems.Verdict, format, effect, more string) Ruling {
		return Ruling{verdict, sentence(fmt.Sprintf(format, subject+" "+effect+where)) + caveats + more}
	}
	if focus.Goal == theorems.UnknownGoal {
		ifMet, unlessMet = ifMet.And(theorems.Undecided), unlessMet+" The base method may be faster, as its radius cannot be told from 1."
	}
	if r.For != nil {
		subject = "at " + Values(r.For.Parameters) + ", " + subject
		ifMet, unlessMet = ifMet.And(theorems.Undecided), unlessMet+" The page holds no ranges for the other values."
	}
	if p.From != nil { // even where the point is unstable, some starts may reach it
		const near = " The page holds no ranges for your starts."
		if ifMissed, unlessMissed = theorems.Undecided, near; !p.From.Claim.Everywhere {
			ifMet, unlessMet = theorems.Undecided, near
		}
	} else if ifMet == theorems.Holds && (len(r.Points) > 1 || r.Left != nil) {
		unlessMet = " This is for this point alone, and lacheck verify asks it of every stationary point in the search."
	}
	bounded := "%s (" + string(p.Evidence) + ")"
	return Rulings{
		Meets:   ruling(ifMet, bounded, meets, unlessMet),
		Misses:  ruling(ifMissed, bounded, misses, unlessMissed),
		Sampled: ruling(ifMet.And(theorems.Undecided), "the ranges are only sampled, and suggest that %s", meets, unlessMet),
	}
}

// Recommendations says at how many of several points a setting is recommended.
func Recommendations(r *report.Report) string {
	var names []string
	for _, p := range r.Points {
		if p.Recommended.Whole() {
			names = append(names, p.Recommended.Name())
		}
	}
	all := fmt.Sprintf("of the %d stationary points", len(r.Points))
	if !r.Complete {
		all += " that were found"
	}
	switch where := fmt.Sprint(len(names), " ", all); len(slices.Compact(names)) {
	case 0:
		return "No setting is recommended at any " + all + "."
	case 1:
		return "Recommended at " + where + ": " + names[0] + "."
	default:
		return "A setting is recommended at " + where + "."
	}
}
