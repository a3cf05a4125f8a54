package assess

import (
	"lacheck/report"
	"lacheck/theorems"
)

// conclude draws the point's verdicts from those on its spectra.
func (a *Answer) conclude() {
	if t := a.Deciding(); t == a.Transverse {
		if a.Stable = t.Stable; t.Setting != nil {
			a.Setting.Verdict = t.Setting.Verdict
		}
	} else if a.Equilibria != nil && a.Equilibria.Verdict == theorems.Holds && a.Equilibria.Dimension == len(a.Eigenvalues) && a.Evidence != report.Partial {
		a.Stable = theorems.Holds // every start is an equilibrium
		if a.Setting != nil {
			a.Setting.Verdict = theorems.Holds
		}
	}
	a.Verdict = a.Stationary.And(a.meetsGoal())
}

// meetsGoal says whether the given setting does or, without one, whether a theorem
// or corollary applies and its interval holds an integer. To converge, any setting will do.
func (a *Answer) meetsGoal() theorems.Verdict {
	r, some := a.Deciding(), theorems.Fails
	if a.Setting != nil {
		return a.Setting.Verdict
	}
	switch {
	case r.Goal == theorems.Converge && (a.Stable == theorems.Holds || r.Best != nil):
		return theorems.Holds
	case r.Goal == theorems.Converge && r.Obstacle == nil, a.Equilibria != nil && a.Equilibria.Verdict != theorems.Holds && r.Obstacle == nil:
		some = theorems.Undecided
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
