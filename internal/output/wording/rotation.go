package wording

import (
	"context"
	"fmt"
	"math"

	"lacheck/report"
)

// inPart leads with a recommendation that is for the rotation alone, or for another state policy.
func inPart(ctx context.Context, c *report.Recommendation, r *report.Ranges) []string {
	name, subject := c.Name(), "a deviation in the linearization"
	if c.State != "" {
		name += Note(ctx, ", with {Options.State} %s", c.State)
	}
	lines := []string{"Recommended: " + name + "."}
	if c.Drift != nil {
		lines[0], subject = "No setting is known to make this place stable. To damp the rotation, try "+name+".", "the rotation in the linearization"
		if len(r.Windows) > 0 || r.Best != nil {
			lines[0] = "No setting is recommended to make this place stable. To damp the rotation alone, try " + name + "."
		}
	} else if c.Covers == "transverse" {
		subject = "a deviation outside the neutral directions"
	}
	lines = append(lines, fmt.Sprintf("It shrinks %s by a factor of 1,000 in about %s, %s.", subject, thousandfold(c.Rate, c.K), worstCase(c)))
	if d := c.Drift; d != nil {
		lines = append(lines, "Without Lookahead the rotation "+change(d.RotationRate)+".",
			fmt.Sprintf("A drift remains, in %d slow %s. By an estimate, the fastest of them %s with this setting, and %s without it.",
				d.Modes, map[bool]string{true: "mode", false: "modes"}[d.Modes == 1], change(d.Rate), change(d.BaseRate)))
	}
	if c.State != "" {
		lines = append(lines, "With the state policy that was asked for, the Jacobian is too large to search. The setting was not checked under that policy.")
	}
	return lines
}

// change words a rate a step by the time in which it doubles or halves a deviation.
func change(rate float64) string {
	steps, verb := math.Ceil(math.Ln2/math.Abs(math.Log(rate))), map[bool]string{true: "doubles", false: "halves"}[rate > 1]
	switch {
	case steps >= 1e12:
		return "keeps its size"
	case steps <= 1:
		return verb + " within a step"
	}
	return verb + " in " + grouped(steps) + " steps"
}
