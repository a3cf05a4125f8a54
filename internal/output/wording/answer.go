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

// Explain fills in the sentences of a report, for which that margin was asked.
func Explain(ctx context.Context, r *report.Report, margin float64) {
	for i := range r.Points {
		explainPoint(ctx, &r.Heading, &r.Points[i], margin)
	}
	r.Reason = reason(ctx, r)
}

// GivenMap is the method of an input that is the base map itself.
const GivenMap = "the given map"

// Terms are the words for a radius below and above 1, which claim no more than follows from it.
type Terms struct {
	Below string `json:"below"`
	Above string `json:"above"`
}

// TermsFor returns the terms for some ranges of a point.
func TermsFor(p *report.Point, r *report.Ranges) Terms {
	switch {
	case p.Noise != nil:
		return Terms{"is stable in mean square", "is unstable in mean square"}
	case !p.SpeaksOfRuns() || r == p.Transverse && r != p.Deciding():
		return Terms{"is stable", "is unstable"}
	case p.Scope == report.Global:
		return Terms{"converges", "diverges"}
	}
	return Terms{"converges", "is unstable"}
}

func explainPoint(ctx context.Context, h *report.Heading, p *report.Point, margin float64) {
	method, _, _ := strings.Cut(strings.Replace(h.Method, GivenMap, "the map", 1), "(")
	if p.Stationary != theorems.Holds {
		method = "the linearization of " + method
	}
	if slices.Contains(p.Doubts, report.Frozen) {
		method += " with its second moment frozen"
	}
	subject := "Here " + method
	if p.X != nil {
		subject = "At " + Point(h.Variables, p.X) + ", " + method
	}
	p.Notes, p.Headline = pointNotes(ctx, h, p), headline(ctx, method, margin, new(p.UnderNoise()), h.For)
	switch e := p.Equilibria; {
	case p.Radius == nil:
		p.Summary = []string{subject + " cannot be analyzed: " + p.WhyNoRadius() + "."}
	case p.Noise.Multiplies():
		p.Summary = summarizeNoise(subject, p)
	case p.Transverse != nil:
		p.Summary = []string{subject + " has " + neutralDirections(p) + "."}
		p.Transverse.Summary = summarize(ctx, "In the other directions, "+method, p, p.Transverse)
	case e != nil && p.Stable == theorems.Holds:
		p.Summary = []string{subject + " has " + neutralDirections(p) + ". There are no others, so nothing moves."}
	default:
		p.Summary = summarize(ctx, subject, p, &p.Ranges)
	}
	p.Summary = append(p.Summary, NoiseSentences(p)...)
}

func neutralDirections(p *report.Point) string {
	switch e := p.Equilibria; {
	case e.Assumed:
		return Count(e.Dimension, "neutral direction") + " (eigenvalue 1), assumed to lie along a set of equilibria"
	case e.Verdict == theorems.Holds:
		return Count(e.Dimension, "neutral direction") + " (eigenvalue 1), along a set of equilibria"
	case slices.ContainsFunc(p.Eigenvalues, func(e report.Eigenvalue) bool {
		return e.Neutral && !(e.Re.Enclosure().IsExact() && e.Im.Enclosure().IsZero())
	}):
		return Count(p.Neutral, "eigenvalue") + " that cannot be told from 1"
	default:
		return Count(e.Dimension, "neutral direction") + " (eigenvalue 1), where the eigenvalues do not tell whether a run converges"
	}
}

// Behaviour says what the base method does, as in "converges".
func Behaviour(p *report.Point, r *report.Ranges) string {
	switch {
	case r.Stable == theorems.Holds:
		return TermsFor(p, r).Below
	case r.Stable == theorems.Fails && r.Noise != nil:
		return "is not stable in mean square"
	case r.Stable == theorems.Fails && ball.Int(1).Less(r.Radius.Enclosure()):
		return TermsFor(p, r).Above
	case r.Stable == theorems.Fails:
		return "does not converge"
	}
	return "may or may not converge"
}

func summarize(ctx context.Context, subject string, p *report.Point, r *report.Ranges) []string {
	terms, lines := TermsFor(p, r), []string{subject + " " + Behaviour(p, r) + " (" + radius(p, r.Radius) + ")."}
	if r.KMax == 0 && !r.Capped && r.Setting != nil && r.Obstacle == nil { // only the given setting was asked about
		return lines
	}
	if len(r.Windows) == 0 && r.Best == nil {
		return append(lines, option.Spell(ctx, whyNothingHelps(p, r))+advice(p, terms))
	}
	answer := "With a suitable α, Lookahead " + terms.Below
	if r.Goal == theorems.Accelerate {
		answer = "With a suitable α, Lookahead is faster"
	}
	if answer += " for " + periods(r); len(r.Windows) > 0 && r.Best != nil && r.Best.K > r.KMax {
		answer += fmt.Sprintf(", and for some k above %d, where the search for windows ends", r.KMax)
	}
	answer += "."
	if b := r.Best; b != nil {
		answer += fmt.Sprintf(" The fastest setting found is %s, with a rate of %s per step.", b.Name(), b.Rate)
	}
	return append(lines, answer)
}

// AlphaCaption says what the ranges of α at a point achieve.
func AlphaCaption(p *report.Point) string {
	goal := TermsFor(p, p.Focus()).Below
	switch p.Focus().Goal {
	case theorems.Accelerate:
		goal = "beats the base method"
	case theorems.UnknownGoal:
		goal = "helps"
	}
	if p.Transverse != nil {
		goal += " outside the neutral directions"
	}
	return "For each k, the α with which Lookahead " + goal + ". A rate is the factor by which a deviation shrinks:"
}

// periods says which k help.
func periods(r *report.Ranges) string {
	if len(r.Windows) == 0 {
		return "periods that the search for windows did not reach"
	}
	first, later := "k = "+Runs(r.Windows[:1], 1), len(r.Windows)-1
	switch {
	case isEveryOdd(r.Windows) && r.Windows[later][0]+2 > r.KMax:
		return fmt.Sprintf("every odd k up to %d", r.KMax)
	case isEveryOdd(r.Windows):
		return fmt.Sprintf("every odd k up to %d", r.Windows[later][0])
	case later == 0:
		return first
	case r.Stride > 0:
		return first + " and at " + Count(later, "later sample") + " of k"
	}
	return first + " and in " + Count(later, "later window") + " of k"
}

func isEveryOdd(windows [][2]int) bool {
	for i, w := range windows {
		if w != [2]int{2*i + 1, 2*i + 1} {
			return false
		}
	}
	return len(windows) > 2
}

// radius writes "spectral radius 0.9", or a lower bound where nothing bounds the eigenvalues that were not given.
func radius(p *report.Point, n *report.Number) string {
	if slices.Contains(p.Doubts, report.Unlisted) && n.Range() == nil {
		return "spectral radius at least " + n.String()
	}
	return "spectral radius " + n.String()
}

func whyNothingHelps(p *report.Point, r *report.Ranges) string {
	var cause string
	if i := slices.IndexFunc(p.Eigenvalues, report.Eigenvalue.RealAboveOne); i >= 0 {
		cause = " The eigenvalue " + p.Eigenvalues[i].String() + " is real and above 1."
	} else if t := r.Applicable(); t.K != nil {
		cause = " A theorem gives k = " + t.Periods() + ", beyond that search."
	}
	switch {
	case r.Obstacle != nil && r.Goal == theorems.Accelerate:
		return "No k or α is faster: the slowest eigenvalue, " + r.Obstacle.String() + ", is real and positive, and Lookahead only speeds up rotation."
	case r.Obstacle != nil:
		return "No k or α can help: the eigenvalue " + r.Obstacle.String() + " is real and at least 1."
	case r.Radius.Enclosure().IsZero() && r.Goal == theorems.Accelerate:
		return "No k or α can be faster than a radius of 0."
	case p.Evidence == report.Outline && (r.RadiusRange != nil || len(r.UndecidedK) > 0):
		return "The outline of the spectrum is too wide to say which k and α help." + cause
	case r.RadiusRange != nil && p.Evidence == report.Partial:
		return "The search for the largest eigenvalues did not locate them well enough to say which k and α help."
	case r.RadiusRange != nil:
		return "The eigenvalues are too sensitive to rounding to say which k and α help."
	case p.Evidence == report.Partial && len(r.UndecidedK) > 0:
		return "No range of k and α is safe, because eigenvalues that were not computed may be critical too." + cause
	case r.KMax == 0:
		return "With optimizer state this Jacobian is too large to search for k and α; {Options.K} and {Options.Alpha} check one setting." + cause
	case r.Basis == report.Sampled:
		return fmt.Sprintf("No sampled setting with k up to %d helps.", r.KMax) + cause
	case r.Stable == theorems.Undecided && r.Radius.Enclosure().Equal(ball.Int(1)):
		return fmt.Sprintf("No k up to %d is certain to help. At a radius of exactly 1, only terms that are not linear decide.", r.KMax)
	case slices.Equal(r.UndecidedK, [][2]int{{1, r.KMax}}):
		return fmt.Sprintf("It is undecided whether any k up to %d helps.", r.KMax) + cause
	case len(r.UndecidedK) > 0:
		return fmt.Sprintf("No k up to %d is certain to help; some are undecided.", r.KMax) + cause
	}
	return fmt.Sprintf("No k up to %d helps, with any α.", r.KMax) + cause
}

func advice(p *report.Point, terms Terms) string {
	switch a := p.Advice; {
	case a == nil:
		return ""
	case a.Setting != nil:
		return fmt.Sprintf(" With %s, Lookahead %s at %s.", a.Method, terms.Below, a.Setting.Name())
	default:
		return fmt.Sprintf(" Without Lookahead, %s %s with spectral radius %s.", a.Method, terms.Below, a.Radius)
	}
}
