package analysis

import (
	"slices"

	"lacheck/theorems"
)

// survivors keeps the numbers of the data as they are, but only the verdicts that
// also hold when the data is blurred by the rounding of its type.
func survivors(sharp, blurred Point) Point {
	same := sharp.Neutral == blurred.Neutral && slices.EqualFunc(sharp.all(), blurred.all(), func(a, b *Ranges) bool { return a.Goal == b.Goal })
	if !same {
		blurred.Notes = append(blurred.Notes, roundingNote)
		return blurred
	}
	changed := false
	for i, t := range sharp.theorems() {
		if b := blurred.theorems()[i]; b.Verdict != t.Verdict {
			*t, changed = *b, true
		} else {
			t.K, t.narrowed = b.K, b.narrowed
		}
	}
	for i, r := range sharp.all() {
		changed = keepSurvivors(r, blurred.all()[i]) || changed
	}
	if changed {
		sharp.Notes = append(sharp.Notes, roundingNote)
	}
	return sharp
}

func keepSurvivors(sharp, blurred *Ranges) (changed bool) {
	changed = !slices.Equal(sharp.UndecidedK, blurred.UndecidedK)
	sharp.Windows, sharp.UndecidedK, sharp.KMax, sharp.obstacle = blurred.Windows, blurred.UndecidedK, blurred.KMax, blurred.obstacle
	inDoubt := func(k int) bool {
		_, verdict := blurred.solver.alpha(k)
		return verdict == theorems.Undecided
	}
	for i, row := range sharp.Alpha {
		if inDoubt(row.K) {
			sharp.Alpha[i], changed = AlphaRow{K: row.K, Verdict: theorems.Undecided}, true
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

const roundingNote = "Some verdicts are undecided because they would not survive the rounding of the file's number type."
