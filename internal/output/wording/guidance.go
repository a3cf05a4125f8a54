package wording

import (
	"context"
	"fmt"
	"math"
	"strconv"

	"lacheck/ball"
	"lacheck/report"
	"lacheck/theorems"
)

// steps returns how many steps at a rate below 1 gain a factor of 1,000.
func steps(rate report.Number) float64 {
	return max(1, math.Ceil(-math.Log(1000)/math.Log1p(rate.Enclosure().Sub(ball.Int(1)).Hi())))
}

// Thousandfold writes the steps in which a rate below 1 gains a factor of 1,000.
func Thousandfold(rate report.Number) string {
	n := steps(rate)
	if n >= 1e12 {
		return fmt.Sprintf("%.2g", n)
	}
	text := strconv.FormatFloat(n, 'f', 0, 64)
	for i := len(text) - 3; i > 0; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

func percent(share float64) string { return fmt.Sprintf("%.4g%%", 100*share) }

// headline leads a point's answer. asked is the margin that was asked for.
func headline(ctx context.Context, method string, asked float64, p *report.Point, cover *report.Cover) []string {
	c, r := p.Recommended, p.Focus()
	if c == nil {
		return lacking(p)
	}
	terms, subject := TermsFor(p, r), "the distance to the point"
	switch {
	case !p.SpeaksOfRuns():
		subject = "a deviation in the linearization"
	case r == p.Transverse && r == p.Deciding():
		subject = "the distance to the equilibria"
	case r == p.Transverse:
		subject = "a deviation outside the neutral directions"
	}
	lines := []string{
		"Recommended: " + c.Name() + ".",
		fmt.Sprintf("It shrinks %s by a factor of 1,000 in about %s steps, %s.", subject, Thousandfold(c.Rate), worstCase(c)),
		fmt.Sprintf("Alone, %s %s.", method, pace(r.Radius, r.Stable, terms)),
	}
	if u := p.Usual; u != nil && u.Rate != nil && u.Name() != c.Name() {
		lines[2] += fmt.Sprintf(" With the usual %s it %s.", u.Name(), pace(u.Rate, theorems.Below(u.Rate.Enclosure(), ball.Int(1)), terms))
	}
	if cover != nil {
		lines[0], lines[1], lines[2] = "Recommended "+everyValue(cover.Parameters)+": "+c.Name()+".", worstOverRanges(c, subject),
			fmt.Sprintf("At %s it takes %s. %s", Values(cover.Parameters), Thousandfold(c.Rate), lines[2])
	}
	if c.Margin < asked {
		lines = append(lines, fmt.Sprintf("No setting was found that survives an error of %s.", percent(asked)))
	}
	switch s := p.Schedule; {
	case s != nil && len(s.Stages) > 1:
		lines = append(lines, fmt.Sprintf("The schedule %s takes about %s steps, %s. At worst that is %.3g times fewer than the single setting.",
			s.Schedule(), Thousandfold(s.Rate), worstCase(s), steps(c.WorstRate)/steps(s.WorstRate)))
	case s != nil:
		lines = append(lines, "No schedule was found that beats it.")
	case p.Gain > 0:
		lines = append(lines, Note(ctx, "The angles are spread widely, so a schedule would take an estimated %g times fewer steps at worst; {Options.Stages} 8 finds one.", p.Gain))
	}
	return lines
}

func worstCase(c *report.Recommendation) string {
	if c.Throughout != "" {
		return fmt.Sprintf("or %s at the worst value%s", Thousandfold(c.WorstRate), despiteMargin(c))
	} else if c.Margin == 0 {
		return "with no margin for an error in the model"
	}
	return fmt.Sprintf("or %s if the field is up to %s weaker or stronger (%s)", Thousandfold(c.WorstRate), percent(c.Margin), c.Evidence)
}

// pace says what a rate does, given the verdict on whether it is below 1.
func pace(rate *report.Number, stable theorems.Verdict, terms Terms) string {
	switch {
	case stable == theorems.Holds:
		return "takes " + Thousandfold(*rate)
	case ball.Int(1).Less(rate.Enclosure()):
		return terms.Above
	}
	return "has the rate " + rate.String()
}

// lacking says why nothing is recommended.
func lacking(p *report.Point) []string {
	why := map[report.Lack]string{
		report.NothingToGain: "there is nothing to gain, as none was found that beats the base method over the margin",
		report.TooMuchGrowth: "those that help let an eigenvalue grow more than tenfold within a cycle",
		report.TooFragile:    "none was found that survives a small error in the field, with α from 0.001 to 0.999 and at most tenfold growth within a cycle",
		report.NothingHelps:  "none is known to help",
		report.NotFollowed:   "the number of points or of neutral directions changes in the ranges, or some value has no known spectrum",
		report.NoneForAll:    "none was found that converges at every value, and at worst faster than the base method at its worst",
		report.TooLarge:      "with this method the Jacobian is too large to search over a margin",
		report.Uncertain:     "the spectrum is not known well enough over a margin",
	}[p.Lacking]
	if why == "" {
		return []string{}
	}
	return []string{"No setting is recommended: " + why + "."}
}
