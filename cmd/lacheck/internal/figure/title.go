package figure

import (
	"fmt"
	"strings"

	"lacheck/internal/output/view"
	"lacheck/internal/output/wording"
	"lacheck/report"
)

// title says what a view is of, and what it leaves out.
func title(v *view.View) string {
	text := withHeading(v.Title, v.Heading)
	if v.LeftOut > 0 {
		text += fmt.Sprintf("; without neutral eigenvalues (%d)", v.LeftOut)
	}
	if v.Partial {
		text += "; part of the spectrum"
	}
	return text
}

// withHeading adds the values that are not the game's own, and the state policy.
func withHeading(title string, h *report.Heading) string {
	if len(h.Set) > 0 {
		title += "; " + strings.Join(h.Set, ", ")
	}
	if h.For != nil {
		title += "; " + wording.Values(h.For.Parameters)
	}
	if h.State != nil {
		title += "; state: " + string(*h.State)
	}
	return title
}
