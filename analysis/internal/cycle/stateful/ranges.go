package stateful

import "lacheck/theorems"

// fineCost is the work of a proof above float64, in the units of [Problem.Periods].
const fineCost = 30

// patience is how many proofs above float64 may end in doubt in a row before no more are tried.
const patience = 20

// Periods sorts k = 1, 2, … into those that are admissible and those in doubt,
// up to kMax or until the budget is spent, and returns the last k it reached.
// One unit of budget is the proof for one small block at one period.
func (p *Problem) Periods(kMax int, budget float64) (admissible, doubtful []int, reached int) {
	if p.Sampled() {
		return p.coarse.samplePeriods(kMax, budget)
	}
	fineBudget, inVain := budget, 0
	for reached < kMax && budget > 0 && p.ctx.Err() == nil {
		reached++
		r, work := p.coarse.proved(reached, 0)
		budget -= float64(work)
		if r.verdict() == theorems.Undecided && p.coarse != p && fineBudget > 0 && inVain < patience {
			r, work = p.proved(reached, 0)
			fineBudget -= fineCost * float64(work)
			if inVain++; r.verdict() != theorems.Undecided {
				inVain = 0
			}
		}
		switch r.verdict() {
		case theorems.Holds:
			admissible = append(admissible, reached)
		case theorems.Undecided:
			doubtful = append(doubtful, reached)
		}
	}
	return admissible, doubtful, reached
}

// Alpha returns the set of α that meets the goal at period k, which can have
// several pieces. The verdict says whether the set has members.
func (p *Problem) Alpha(k int) ([]theorems.Range, theorems.Verdict) {
	if p.Sampled() {
		r := p.coarse.sampled(k, p.refinements(40))
		return r.ranges(p.coarse.scale(k)), r.verdict().Or(theorems.Undecided)
	}
	r, _ := p.proved(k, 0)
	return r.ranges(p.scale(k)), r.verdict()
}

// refinements returns how many steps a one-dimensional search may take: fewer
// than wanted where each is a large eigenvalue problem.
func (p *Problem) refinements(wanted int) int { return max(5, min(wanted, int(500/p.probeCost()))) }
