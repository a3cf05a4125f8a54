package assess

import (
	"slices"

	"lacheck/eigen"
	"lacheck/report"
	"lacheck/theorems"
)

// limitToOutline takes back what guidance cannot know from an outline: why nothing qualifies and,
// where parts of it may hold no eigenvalue, how slow the base method is.
func (a *Answer) limitToOutline() {
	if a.Evidence != report.Outline {
		return
	}
	loose := a.focus.Possible > 0
	if loose && a.Recommended != nil {
		a.BaseWorst = nil
		beatsBase := func(rate report.Number) bool { return rate.Enclosure().Less(a.Radius.Enclosure()) }
		for _, c := range []*report.Recommendation{a.Recommended, a.Schedule} {
			if c != nil && !beatsBase(c.WorstRate) {
				c.Verdict = theorems.Undecided
			}
		}
		if a.Stable == theorems.Holds && !beatsBase(a.Recommended.Rate) {
			a.Guidance = report.Guidance{}
		}
	}
	inDoubt := loose || !a.focus.IsPolynomial() || a.Stable == theorems.Undecided || slices.ContainsFunc(a.focus.Spectrum, eigen.Value.HasZero)
	if inDoubt && a.Recommended == nil && a.Obstacle == nil {
		a.Lacking = report.Uncertain
	}
}
