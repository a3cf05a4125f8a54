package assess

import (
	"slices"

	"lacheck/analysis/internal/cycle"
	"lacheck/report"
	"lacheck/theorems"
)

// robustToRounding keeps the numbers of the data as they are, but only the verdicts that
// also hold when the data is widened by the rounding of its type.
func robustToRounding(exact, widened Answer) Answer {
	same := exact.Neutral == widened.Neutral && slices.EqualFunc(exact.AllRanges(), widened.AllRanges(), func(a, b *report.Ranges) bool { return a.Goal == b.Goal })
	if !same {
		widened.Doubts = append(widened.Doubts, report.Rounding)
		return widened
	}
	exact.focus, exact.cycles = widened.focus, widened.cycles // a recommendation must survive it too
	changed := exact.Equilibria != nil && widened.Equilibria != nil && *exact.Equilibria != *widened.Equilibria
	exact.Equilibria = widened.Equilibria
	for i, t := range exact.Theorems() {
		if b := widened.Theorems()[i]; b.Verdict != t.Verdict {
			*t, changed = *b, true
		} else {
			t.K, t.Narrowed = b.K, b.Narrowed
		}
	}
	for i, r := range exact.AllRanges() {
		changed = keepRobust(r, widened.AllRanges()[i], widened.cycles[i]) || changed
	}
	if changed {
		exact.Doubts = append(exact.Doubts, report.Rounding)
	}
	return exact
}

func keepRobust(exact, widened *report.Ranges, c cycle.Cycle) (changed bool) {
	changed = !slices.Equal(exact.UndecidedK, widened.UndecidedK)
	exact.Windows, exact.UndecidedK, exact.KMax, exact.Obstacle, exact.Stable = widened.Windows, widened.UndecidedK, widened.KMax, widened.Obstacle, widened.Stable
	inDoubt := func(k int) bool {
		_, verdict := c.Alpha(k)
		return verdict == theorems.Undecided
	}
	for i, row := range exact.Alpha {
		if inDoubt(row.K) {
			exact.Alpha[i], changed = report.AlphaRow{K: row.K, Verdict: theorems.Undecided}, true
		}
	}
	if exact.Best != nil && inDoubt(exact.Best.K) {
		exact.Best = widened.Best
	}
	if exact.Setting != nil && exact.Setting.Verdict != widened.Setting.Verdict {
		exact.Setting.Verdict, changed = theorems.Undecided, true
	}
	return changed
}
