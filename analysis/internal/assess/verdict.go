package assess

import (
	"lacheck/ball"
	"lacheck/report"
	"lacheck/theorems"
)

// conclude draws the point's verdicts from those on its spectra.
func (a *Answer) conclude() {
	if t := a.Transverse; t != nil {
		a.Stable = a.fromTransverse(t.Stable, t.Radius)
		if t.Setting != nil {
			a.Setting.Verdict = a.fromTransverse(t.Setting.Verdict, t.Setting.Radius)
		}
	} else if a.Equilibria != nil && a.Equilibria.Verdict == theorems.Holds && a.Equilibria.Dimension == len(a.Eigenvalues) && a.Evidence != report.Partial {
		a.Stable = theorems.Holds // every start is an equilibrium
		if a.Setting != nil {
			a.Setting.Verdict = theorems.Holds
		}
	}
	a.Verdict = a.Stationary.And(a.meetsGoal())
}

// fromTransverse returns what a transverse verdict says of the point. Without a
// manifold of equilibria, only a radius above 1 says anything.
func (a *Answer) fromTransverse(v theorems.Verdict, radius *report.Number) theorems.Verdict {
	if a.Deciding() == a.Transverse || v == theorems.Fails && radius != nil && ball.Int(1).Less(radius.Enclosure()) {
		return v
	}
	return theorems.Undecided
}

// meetsGoal says whether the given setting does or, without one, whether a theorem
// or corollary applies and its interval holds an integer.
func (a *Answer) meetsGoal() theorems.Verdict {
	r, some := a.Deciding(), theorems.Fails
	if a.Setting != nil {
		return a.Setting.Verdict
	}
	if r.Goal == theorems.Converge {
		some = a.Stable
	}
	if r == &a.Ranges && a.nullityOpen {
		some = some.Or(theorems.Undecided)
	}
	for _, t := range []report.Theorem{r.Theorem4, r.Theorem5, a.Corollary7, a.Corollary8} {
		switch {
		case t.Verdict != theorems.Holds || t.K != nil:
			some = some.Or(t.Verdict)
		case t.Narrowed:
			some = some.Or(theorems.Undecided)
		}
	}
	return some
}
