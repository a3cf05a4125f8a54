package assess

import (
	"math"
	"slices"

	"lacheck/analysis/internal/noise"
	"lacheck/analysis/internal/schedule"
	"lacheck/ball"
	"lacheck/internal/slice"
	"lacheck/report"
	"lacheck/theorems"
)

// searchAgain replaces the ranges and the verdict of exact gradients, where the noise may change them.
//
// One thing carries over. Where the sync averages every coordinate, E[G ⊗ G] is I + α(A ⊗ I + I ⊗ A) + O(α²) with
// A = Jᵏ − I, whatever the noise is. So a period that has a stable α with exact gradients has one, if smaller, with noise.
func (n *noisy) searchAgain(exact report.Ranges) {
	a := n.answer
	stabilizes := func(g theorems.Goal) bool { return g == theorems.Stabilize || g == theorems.Converge }
	sameGoal := stabilizes(exact.Goal) && stabilizes(a.Goal)
	carriesOver := stabilizes(a.Goal) && (sameGoal || exact.Stable == theorems.Holds) && n.process != nil && a.focus.IsPolynomial()
	if a.Transverse, a.Best, a.Alpha = nil, nil, []report.AlphaRow{}; !carriesOver {
		a.Windows, a.UndecidedK, a.Obstacle, a.Basis = [][2]int{}, [][2]int{{1, max(1, a.KMax)}}, nil, report.Sampled
	} else if !sameGoal { // exact gradients converge at every k and α
		a.Windows, a.UndecidedK, a.Obstacle, a.Verdict = [][2]int{{1, max(1, a.KMax)}}, [][2]int{}, nil, theorems.Holds
	}
	if n.base.Finite() {
		a.Best = n.fastest(exact.Best)
		n.fillTable(exact.Alpha, sameGoal)
	}
	switch {
	case a.Setting != nil:
		a.Verdict = a.Stationary.And(a.Setting.Verdict)
	case a.Best != nil || a.Goal == theorems.Converge && a.Stable == theorems.Holds:
		a.Verdict = theorems.Holds
	case !carriesOver || a.Verdict == theorems.Fails && a.Obstacle == nil || a.Verdict == theorems.Holds && len(a.Windows) == 0:
		a.Verdict = a.Stationary.And(theorems.Undecided)
	}
}

// baseLog is ln of the rate to beat: that of 1 and of the base method, by more than the error of an estimate.
func (n *noisy) baseLog() float64 { return min(0, math.Log(n.base.Float64())) * (1 + 1e-6) }

// confirmed returns a setting that a search proposes, once error bounds show that it meets the goal.
func (n *noisy) confirmed(k int, alpha ball.Real) *report.Setting {
	if s := n.evaluate([]schedule.Stage{{K: k, Alpha: alpha}}); s != nil && s.Verdict == theorems.Holds {
		return s
	}
	return nil
}

// note records that a search has ended early.
func (n *noisy) note(search *noise.Search) {
	n.answer.Noise.Capped = n.answer.Noise.Capped || search.Err != nil
}

func (n *noisy) fastest(exact *report.Setting) *report.Setting {
	a := n.answer
	start, last := schedule.Stage{}, a.KMax
	if exact != nil {
		start.K, last = exact.K, max(last, exact.K)
	} else { // half a turn
		start.K = int(min(a.focus.Problem.TwoTurns()/4, float64(last)))
	}
	n.allow(extraWork)
	search := n.process.Search(0)
	best, found := search.Fastest(start, n.baseLog(), last, func(int) bool { return true }, n.searchWork())
	n.note(search)
	if n.allow(extraWork); !found {
		return nil
	}
	return n.confirmed(best.K, best.Alpha)
}

// fillTable has the period of the fastest setting, and those of the exact table or else some around it.
func (n *noisy) fillTable(exact []report.AlphaRow, sameGoal bool) {
	a := n.answer
	periods, level := slice.Map(exact, func(row report.AlphaRow) int { return row.K }), 0.0
	if a.Best != nil && n.K == nil && !n.Brief {
		if k := a.Best.K; len(periods) < 4 {
			periods = []int{max(1, k/4), max(1, k/2), max(1, k*3/4), k + (k+3)/4, k + (k+1)/2}
		}
		periods = slices.Sorted(slices.Values(append(periods, a.Best.K)))
	}
	if a.Goal == theorems.Accelerate {
		level = n.baseLog()
	}
	if n.allow(2 * extraWork); n.K != nil {
		n.allow(n.firstWork())
	}
	search := n.process.Search(0)
	for _, k := range slices.Compact(periods) {
		row := report.AlphaRow{K: k, Verdict: theorems.Undecided}
		if sameGoal && slices.Contains(exact, report.AlphaRow{K: k, Verdict: theorems.Fails}) { // noise lowers no radius
			row.Verdict = theorems.Fails
		} else if alpha, _, found := search.At(k, level); found {
			first, last := search.Range(k, alpha, level)
			if best := n.confirmed(k, schedule.Thousandths(alpha)); best != nil && search.Err == nil {
				w := n.notation()
				row = report.AlphaRow{K: k, Min: new(w.Exact(schedule.Thousandths(first))), Max: new(w.Exact(schedule.Thousandths(last))), Verdict: theorems.Holds, Best: best}
			}
		}
		if n.note(search); search.Err == nil || n.K != nil {
			a.Alpha = append(a.Alpha, row)
		}
	}
}
