package figure

import (
	"fmt"

	"lacheck/dynamics"
	"lacheck/internal/output/view"
)

// title says what a view is of, and what it leaves out.
func title(v *view.View) string {
	text := withPolicy(v.Title, v.State)
	if v.LeftOut > 0 {
		text += fmt.Sprintf("; without neutral eigenvalues (%d)", v.LeftOut)
	}
	if v.Partial {
		text += "; part of the spectrum"
	}
	return text
}

func withPolicy(title string, state *dynamics.Policy) string {
	if state == nil {
		return title
	}
	return title + "; state: " + string(*state)
}
