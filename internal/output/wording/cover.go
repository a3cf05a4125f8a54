package wording

import (
	"fmt"
	"slices"
	"strings"

	"lacheck/internal/output/decimal"
	"lacheck/internal/slice"
	"lacheck/report"
	"lacheck/theorems"
)

// ExplainCover turns the report at one value into that for every value of r.For, given the verdict on them all.
// problem, unless it is empty, tells of a value that could not be analyzed.
func ExplainCover(r *report.Report, verdict theorems.Verdict, problem string) {
	at, ranges := Values(r.For.Parameters), everyValue(r.For.Parameters)
	switch verdict {
	case theorems.Holds:
		r.Reason = fmt.Sprintf("%s, %s (%s)", ranges, claim(r), r.For.Evidence)
	case theorems.Fails:
		r.Reason = "at " + at + ", " + r.Reason
	default:
		if problem == "" && r.Verdict != theorems.Holds {
			problem = "at " + at + ", " + r.Reason
		}
		if r.Reason = "no counterexample was found, but the proof leaves out " + left(r.For); problem != "" {
			r.Reason = problem + "; " + r.Reason
		}
	}
	r.Verdict = verdict
	r.Notes = append(r.Notes, "The points below are shown at "+at+".")
}

// Values writes "a = 1/3, lr = 0.1".
func Values(parameters []report.Parameter) string {
	return strings.Join(slice.Map(parameters, func(p report.Parameter) string { return p.Name + " = " + p.At }), ", ")
}

// everyValue writes "for every a from 0 to 1 and lr from 0.1 to 0.2".
func everyValue(parameters []report.Parameter) string {
	return "for every " + strings.Join(slice.Map(parameters, func(p report.Parameter) string {
		return fmt.Sprintf("%s from %v to %v", p.Name, p.From, p.To)
	}), " and ")
}

// worstOverRanges says what is known of a recommendation at every value.
func worstOverRanges(c *report.Recommendation, subject string) string {
	switch text := fmt.Sprintf("At the worst value it shrinks %s by a factor of 1,000 in about %s%s.", subject, thousandfold(c.WorstRate, c.K), despiteMargin(c)); {
	case c.Throughout != theorems.Holds:
		return strings.Replace(text, "worst value", "worst sample", 1) + " The proof did not finish, so it may fail between the samples."
	case c.Verdict != theorems.Holds:
		return text + " Without the margin, error bounds show that its rate is below 1 at every value."
	default:
		return text
	}
}

func despiteMargin(c *report.Recommendation) string {
	if c.Margin == 0 {
		return " (" + string(c.Evidence) + ")"
	}
	return fmt.Sprintf(", even if the gradient field is up to %s weaker or stronger (%s)", percent(c.Margin), c.Evidence)
}

// Problem says why a value could not be analyzed.
func Problem(parameters []report.Parameter, err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return "at " + Values(parameters) + ", " + line
}

// claim says what holds at every value.
func claim(r *report.Report) string {
	p, goals := &r.Points[0], r.For.Goals
	below := TermsFor(p, p.Deciding()).Below
	var text string
	switch {
	case p.Setting == nil && slices.Contains(goals, theorems.Converge):
		text = "the base method or some setting " + below + ", not always the same one"
	case p.Setting == nil:
		text = "a theorem or corollary applies for some k, not always the same one"
	case slices.Equal(goals, []theorems.Goal{theorems.Accelerate}):
		text = p.Setting.Name() + " beats the base method"
	case slices.Contains(goals, theorems.Accelerate) || slices.Contains(goals, theorems.UnknownGoal):
		text = p.Setting.Name() + " " + below + ", and beats the base method wherever that " + below
	default:
		text = p.Setting.Name() + " " + below
	}
	if len(r.Points) > 1 {
		text += ", at all stationary points"
	}
	if slices.Contains(p.Doubts, report.Frozen) {
		text += ", with the second moment frozen"
	}
	if r.For.Assumed {
		text += ", if the equilibria form a manifold that keeps its dimension"
	}
	return text
}

// left names the boxes on which nothing was proved, with their ends rounded outward.
func left(c *report.Cover) string {
	const most = 3
	texts := slice.Map(c.Left[:min(len(c.Left), most)], func(box [][2]float64) string {
		sides := make([]string, len(box))
		for i, side := range box {
			p, slack := c.Parameters[i], (side[1]-side[0])/100
			lo, _ := decimal.Shortest(side[0]-slack, slack).Float64()
			hi, _ := decimal.Shortest(side[1]+slack, slack).Float64()
			sides[i] = fmt.Sprintf("%s from %v to %v", p.Name, max(p.From, lo), min(p.To, hi))
		}
		return strings.Join(sides, " with ")
	})
	if len(c.Left) > most {
		texts = append(texts, Count(len(c.Left)-most, "more piece"))
	}
	return strings.Join(texts, ", and ")
}
