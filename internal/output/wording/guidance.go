package wording

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"

	"lacheck/ball"
	"lacheck/report"
	"lacheck/theorems"
)

// steps returns how many steps at a rate below 1 gain a factor of 1,000.
func steps(rate report.Number) float64 {
	return -math.Log(1000) / math.Log1p(rate.Enclosure().Sub(ball.Int(1)).Hi())
}

// thousandfold writes those steps, as in "1,253 steps", for a cycle of k. Nothing is gained before its end.
func thousandfold(rate report.Number, k int) string {
	if n := max(float64(k), math.Ceil(steps(rate))); n != 1 {
		return grouped(n) + " steps"
	}
	return "one step"
}

// bounded is thousandfold after a word such as "about ", or after "at most " if the rate may be much faster.
func bounded(word string, rate report.Number, k int) string {
	fastest := steps(report.Notation(0).Value(rate.Enclosure().Lower()))
	if max(float64(k), math.Ceil(fastest)) < 0.8*steps(rate) {
		word = "at most "
	}
	return word + thousandfold(rate, k)
}

// grouped writes a whole number with commas between its thousands.
func grouped(n float64) string {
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
	} else if c.Drift != nil || c.Evidence == report.Extrapolated {
		return inPart(ctx, c, r)
	}
	terms, subject := TermsFor(p, r), "the distance to the point"
	switch {
	case p.Noise != nil:
		subject = "the effect of the start"
	case !p.SpeaksOfRuns():
		subject = "a deviation in the linearization"
	case r == p.Transverse && r == p.Deciding():
		subject = "the distance to the equilibria"
	case r == p.Transverse:
		subject = "a deviation outside the neutral directions"
	}
	lines := []string{
		"Recommended: " + c.Name() + ".",
		fmt.Sprintf("It shrinks %s by a factor of 1,000 in %s, %s.", subject, bounded("about ", c.Rate, c.K), worstCase(c)) + settles(c),
		fmt.Sprintf("Without Lookahead, %s %s.", method, pace(r.Radius, 1, r.Stable, terms)+baseAtWorst(p, terms)),
	}
	if u := p.Usual; u != nil && u.Rate != nil && u.Name() != c.Name() {
		lines[2] += fmt.Sprintf(" With the usual %s it %s.", u.Name(), pace(u.Rate, u.K, theorems.Below(u.Rate.Enclosure(), ball.Int(1)), terms))
	}
	if cover != nil {
		ranges := everyValue(cover.Parameters)
		if c.Throughout != theorems.Holds {
			ranges = strings.Replace(ranges, "every", "samples of", 1)
		}
		lines[0], lines[1], lines[2] = "Recommended "+ranges+": "+c.Name()+".", worstOverRanges(c, subject),
			fmt.Sprintf("At %s it takes %s. %s", Values(cover.Parameters), thousandfold(c.Rate, c.K), lines[2])
	}
	lines[1] = strings.Replace(lines[1], "about one step", "one step", 1)
	if c.Margin < asked {
		lines = append(lines, fmt.Sprintf("The margin was reduced: no setting was found that survives an error of %s and lets no eigenvalue grow more than tenfold within a cycle.", percent(asked)))
	}
	switch s := p.Schedule; {
	case s != nil && len(s.Stages) > 1:
		lines = append(lines, fmt.Sprintf("The schedule %s takes %s, %s. At worst that is %.3g times fewer steps than the single setting takes.",
			s.Schedule(), bounded("about ", s.Rate, s.K), worstCase(s), steps(c.WorstRate)/steps(s.WorstRate))+settles(s))
	case s != nil:
		lines = append(lines, "No schedule was found that beats it.")
	case p.Gain > 0:
		lines = append(lines, Note(ctx, "The game rotates at very different speeds, so a schedule would take an estimated %g times fewer steps at worst; {Options.Stages} 8 finds one.", p.Gain))
	}
	return lines
}

func worstCase(c *report.Recommendation) string {
	if c.Throughout != "" {
		return fmt.Sprintf("or %s at the worst value%s", thousandfold(c.WorstRate, c.K), despiteMargin(c))
	} else if c.Margin == 0 {
		return "with no margin for an error in the model"
	}
	return fmt.Sprintf("or at worst %s if the gradient field is up to %s weaker or stronger (%s)", thousandfold(c.WorstRate, c.K), percent(c.Margin), c.Evidence)
}

// pace says what a rate does, given the verdict on whether it is below 1.
func pace(rate *report.Number, k int, stable theorems.Verdict, terms Terms) string {
	switch {
	case stable == theorems.Holds:
		return "takes " + bounded("", *rate, k)
	case ball.Int(1).Less(rate.Enclosure()):
		return terms.Above
	case rate.Enclosure().IsExact():
		return "has a rate of " + rate.String()
	}
	return "has a rate that cannot be told from 1"
}

// baseAtWorst shows where the gain lies, if the base method is faster for the field as it is.
func baseAtWorst(p *report.Point, terms Terms) string {
	switch worst := p.BaseWorst; {
	case worst == nil || p.Recommended.Rate.Enclosure().Less(p.Focus().Radius.Enclosure()):
		return ""
	case worst.Enclosure().Less(ball.Int(1)):
		return ", but " + thousandfold(*worst, 1) + " at worst"
	}
	return ", but " + terms.Above + " at worst"
}

// lacking says why nothing is recommended.
func lacking(p *report.Point) []string {
	why := map[report.Lack]string{
		report.NothingToGain: "none was found that beats the base method, if each is taken at its worst over weaker and stronger gradient fields",
		report.TooMuchGrowth: "those that help let an eigenvalue grow more than tenfold within a cycle",
		report.TooFragile:    "none was found that survives a small error in the gradient field, with α from 0.001 to 0.999 and at most tenfold growth within a cycle",
		report.NothingHelps:  "none is known to help",
		report.NotFollowed:   "within the ranges, the stationary points change in number or order, the neutral directions change in number, or some value has no known eigenvalues",
		report.NoneForAll:    "none was found that converges at every value and whose worst rate beats that of the base method",
		report.TooLarge:      "with this method the Jacobian is too large to search for one that tolerates an error in the gradient field",
		report.NoiseUnknown:  "what the noise does is not known",
		report.Uncertain:     "the eigenvalues are not known well enough for a weaker or stronger gradient field",
	}[p.Lacking]
	if why == "" {
		return []string{}
	}
	return []string{"No setting is recommended: " + why + "."}
}
