package assess

import (
	"lacheck/report"
	"lacheck/theorems"
)

// limitToOutline takes back what guidance cannot know where parts of an outline may hold no eigenvalue:
// why nothing qualifies, and how slow the base method is.
func (a *Answer) limitToOutline() {
	if a.focus.Possible == 0 {
		return
	}
	a.BaseWorst = nil
	if c := a.Recommended; c != nil && a.Stable == theorems.Holds && !c.Rate.Enclosure().Less(a.Radius.Enclosure()) {
		a.Guidance = report.Guidance{}
	}
	if a.Recommended == nil && a.Obstacle == nil {
		a.Lacking = report.Uncertain
	}
}
