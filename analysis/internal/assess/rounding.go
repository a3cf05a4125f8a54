package assess

import (
	"slices"

	"lacheck/analysis/internal/cycle"
	"lacheck/report"
	"lacheck/theorems"
)

// survivors keeps the numbers of the data as they are, but only the verdicts that
// also hold when the data is blurred by the rounding of its type.
func survivors(sharp, blurred Answer) Answer {
	same := sharp.Neutral == blurred.Neutral && slices.EqualFunc(sharp.AllRanges(), blurred.AllRanges(), func(a, b *report.Ranges) bool { return a.Goal == b.Goal })
	if !same {
		blurred.Doubts = append(blurred.Doubts, report.Rounding)
		return blurred
	}
	sharp.focus = blurred.focus // a recommendation must survive it too
	changed := sharp.Equilibria != nil && blurred.Equilibria != nil && *sharp.Equilibria != *blurred.Equilibria
	sharp.Equilibria = blurred.Equilibria
	for i, t := range sharp.Theorems() {
		if b := blurred.Theorems()[i]; b.Verdict != t.Verdict {
			*t, changed = *b, true
		} else {
			t.K, t.Narrowed = b.K, b.Narrowed
		}
	}
	for i, r := range sharp.AllRanges() {
		changed = keepSurvivors(r, blurred.AllRanges()[i], blurred.cycles[i]) || changed
	}
	if changed {
		sharp.Doubts = append(sharp.Doubts, report.Rounding)
	}
	return sharp
}

func keepSurvivors(sharp, blurred *report.Ranges, c cycle.Cycle) (changed bool) {
	changed = !slices.Equal(sharp.UndecidedK, blurred.UndecidedK)
	sharp.Windows, sharp.UndecidedK, sharp.KMax, sharp.Obstacle, sharp.Stable = blurred.Windows, blurred.UndecidedK, blurred.KMax, blurred.Obstacle, blurred.Stable
	inDoubt := func(k int) bool {
		_, verdict := c.Alpha(k)
		return verdict == theorems.Undecided
	}
	for i, row := range sharp.Alpha {
		if inDoubt(row.K) {
			sharp.Alpha[i], changed = report.AlphaRow{K: row.K, Verdict: theorems.Undecided}, true
		}
	}
	if sharp.Best != nil && inDoubt(sharp.Best.K) {
		sharp.Best = blurred.Best
	}
	if sharp.Setting != nil && sharp.Setting.Verdict != blurred.Setting.Verdict {
		sharp.Setting.Verdict, changed = theorems.Undecided, true
	}
	return changed
}
