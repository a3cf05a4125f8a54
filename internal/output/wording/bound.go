package wording

import (
	"fmt"

	"lacheck/report"
)

// mostBounds is how many active bounds a sentence spells out.
const mostBounds = 6

// Active writes a point's active bounds, as in "a ≤ 1.5 (multiplier 1)", or "none".
func Active(p *report.Point) string {
	return list(p.Active, mostBounds, func(b report.Bound) string {
		relation := map[string]string{report.Lower: "≥", report.Upper: "≤"}[b.Side]
		return fmt.Sprintf("%s %s %s (multiplier %s)", b.Variable, relation, p.X[b.Index], b.Multiplier)
	})
}

// Face names active bounds without their values, as in "upper a, lower b", or "none".
func Face(bounds []report.Bound) string {
	return list(bounds, mostBounds, func(b report.Bound) string { return b.Side + " " + b.Variable })
}

// ResidualName says what the residual of a point is the largest entry of.
func ResidualName(h *report.Heading) string {
	if h.Constraints != "" {
		return "projected gradient"
	}
	return "gradient"
}
