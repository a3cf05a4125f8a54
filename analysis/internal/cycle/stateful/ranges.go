package stateful

import (
	"lacheck/ball"
	"lacheck/internal/slice"
	"lacheck/theorems"
)

// fineCost is the work of a proof above float64, in the units of [Problem.Periods].
const fineCost = 30

// patience is how many proofs above float64 may end in doubt in a row before no more are tried.
const patience = 20

// sift judges the places 0, …, n − 1 in order, and reports each stretch of them with its verdict until that returns false.
// It judges ever longer stretches at once, and shorter ones where the verdict on one is in doubt.
func sift(n int, judge func(first, last int) theorems.Verdict, report func(first, last int, _ theorems.Verdict) bool) {
	const longestWait = 32
	length, wait, streak := 1, 2, 0 // a length is doubled after a streak of wait verdicts
	for first := 0; first < n; {
		last := min(first+length, n) - 1
		verdict := judge(first, last)
		if verdict == theorems.Undecided && last > first {
			length, wait, streak = length/2, min(2*wait, longestWait), 0
			continue
		}
		if !report(first, last, verdict) {
			return
		}
		if first, streak = last+1, streak+1; verdict == theorems.Undecided {
			streak = 0
		} else if streak >= wait {
			length, wait, streak = 2*length, max(2, wait*3/4), 0
		}
	}
}

// Periods sorts k = 1, 2, … into those that are admissible and those in doubt in float64,
// up to kMax or until the budget is spent, and returns the last k it reached.
// One unit of budget is the proof for one small block, at one period or at a run of them.
func (p *Problem) Periods(kMax int, budget float64) (admissible, doubtful []int, reached int) {
	if p = p.coarse; p.Sampled() {
		return p.samplePeriods(kMax, budget)
	}
	var work int
	sift(kMax, func(first, last int) theorems.Verdict {
		var r region
		r, work = p.proved(run{first + 1, last + 1}, 0)
		return r.verdict()
	}, func(first, last int, verdict theorems.Verdict) bool {
		switch verdict {
		case theorems.Holds:
			admissible = append(admissible, slice.Count(first+1, last-first+1)...)
		case theorems.Undecided:
			doubtful = append(doubtful, first+1)
		}
		reached, budget = last+1, budget-float64(work)
		return budget > 0 && p.ctx.Err() == nil
	})
	return admissible, doubtful, reached
}

// Settle sorts periods that float64 left in doubt again, at the problem's own precision, as far as the budget allows.
func (p *Problem) Settle(periods []int, budget float64) (admissible, doubtful []int) {
	inVain := 0
	for _, k := range periods {
		verdict := theorems.Undecided
		if !p.Sampled() && p.coarse != p && budget > 0 && inVain < patience && p.ctx.Err() == nil {
			r, work := p.proved(only(k), 0)
			verdict, budget = r.verdict(), budget-fineCost*float64(work)
		}
		if verdict == theorems.Undecided {
			doubtful, inVain = append(doubtful, k), inVain+1
		} else if inVain = 0; verdict == theorems.Holds {
			admissible = append(admissible, k)
		}
	}
	return admissible, doubtful
}

// Alpha returns the set of α that meets the goal at period k, which can have
// several pieces. The verdict says whether the set has members.
func (p *Problem) Alpha(k int) ([]theorems.Range, theorems.Verdict) {
	if p.Sampled() {
		r := p.coarse.sampled(k)
		return r.ranges(p.coarse.scale(k)), r.verdict().Or(theorems.Undecided)
	}
	r, _ := p.proved(only(k), 0)
	return r.ranges(p.scale(k)), r.verdict()
}

// Possible returns ranges of α outside which the goal is certainly missed at period k. Samples rule out none.
func (p *Problem) Possible(k int) []theorems.Range {
	if p.Sampled() {
		return []theorems.Range{{Min: ball.Int(0), Max: ball.Int(1)}}
	}
	r, _ := p.proved(only(k), 0)
	return slice.Map(r.joined(), func(s span) theorems.Range { return p.scale(k).alphaRange(s.from, s.to) })
}

// refinements returns how many steps a one-dimensional search may take: fewer
// than wanted where each is a large eigenvalue problem.
func (p *Problem) refinements(wanted int) int { return max(5, min(wanted, int(500/p.probeCost()))) }
