package view

import (
	"math"
	"math/big"
	"slices"
	"strconv"

	"lacheck/ball"
	"lacheck/theorems"
)

// A Period is what the ranges say of each α at one k. Their ends are short decimals.
type Period struct {
	K        int
	Helps    [][2]float64 // open intervals, rounded inward, on which the goal is met; only by samples if the view's Basis says so
	Possible [][2]float64 // closed intervals, rounded outward, outside which it is certainly missed
}

// Period needs a Surface.
func (v *View) Period(k int) Period {
	if p, found := v.periods[k]; found {
		return p
	}
	p := Period{K: k}
	pieces, verdict := v.Surface.Alpha(k)
	switch {
	case verdict == theorems.Fails:
	case verdict == theorems.Undecided || v.Partial: // a range allows for the worst eigenvalue that was not computed
		p.Possible = [][2]float64{{0, 1}}
	default:
		for _, r := range v.Surface.Possible(k) {
			p.Possible = append(p.Possible, [2]float64{short(r.Min.Lo(), big.ToNegativeInf), short(r.Max.Hi(), big.ToPositiveInf)})
		}
	}
	for _, r := range pieces {
		if from, to := short(r.Min.Hi(), big.ToPositiveInf), short(r.Max.Lo(), big.ToNegativeInf); verdict == theorems.Holds && from < to {
			p.Helps = append(p.Helps, [2]float64{from, to})
		}
	}
	v.periods[k] = p
	return p
}

// short rounds an end of a range of α to six digits after its leading nines. An unknown end moves all the way.
func short(alpha float64, mode big.RoundingMode) float64 {
	switch {
	case alpha <= 0, math.IsNaN(alpha) && mode == big.ToNegativeInf:
		return 0
	case !(alpha < 1):
		return 1
	}
	rounded, _ := strconv.ParseFloat(ball.Float(alpha).Text(6+int(-math.Log10(1-alpha)), mode), 64) // which cannot cross the float64 that it came from
	return rounded
}

// At returns the verdict on the goal at one α.
func (p Period) At(alpha float64) theorems.Verdict {
	switch {
	case slices.ContainsFunc(p.Helps, func(r [2]float64) bool { return r[0] < alpha && alpha < r[1] }):
		return theorems.Holds
	case slices.ContainsFunc(p.Possible, func(r [2]float64) bool { return r[0] <= alpha && alpha <= r[1] }):
		return theorems.Undecided
	}
	return theorems.Fails
}
