package stateful

import (
	"math"
	"slices"

	"lacheck/ball"
	"lacheck/theorems"
)

// fineCost is the work of a proof above float64, in the units of [Problem.Periods].
const fineCost = 30

// patience is how many proofs above float64 may end in doubt in a row before no more are tried.
const patience = 20

// Periods sorts k = 1, 2, … into those that are admissible and those in doubt,
// up to kMax or until the budget is spent, and returns the last k it reached.
// One unit of budget is the proof for one small block at one period.
func (p *Problem) Periods(kMax int, budget float64) (admissible, doubtful []int, reached int) {
	if p.Sampled() {
		admissible, reached = p.coarse.samplePeriods(kMax, budget)
		return admissible, nil, reached
	}
	fineBudget, inVain := budget, 0
	for reached < kMax && budget > 0 {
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
	var r region
	if p.Sampled() {
		p = p.coarse
		r = p.sampled(k, p.refinements(40))
	} else {
		r, _ = p.proved(k, 0)
	}
	return r.ranges(p.scale(k)), r.verdict()
}

// refinements returns how many steps a one-dimensional search may take: fewer
// than wanted where each is a large eigenvalue problem.
func (p *Problem) refinements(wanted int) int { return max(5, min(wanted, int(500/p.probeCost()))) }

// Fastest returns, of the given admissible periods, the one whose best α has
// the lowest rate per base step.
func (p *Problem) Fastest(periods []int) (theorems.Optimum, bool) {
	p = p.coarse
	if len(periods) > 1 {
		periods = slices.DeleteFunc(slices.Clone(periods), func(k int) bool { return k%p.stride != 0 })
	}
	k, found := theorems.FastestPeriod(periods, func(k int, level float64) float64 {
		logRate, _ := p.minimize(k, level)
		return logRate
	})
	if !found {
		return theorems.Optimum{}, false
	}
	_, t := p.minimize(k, math.Inf(1))
	pr := p.probe(k)
	alpha, logRate := theorems.ShortestAlpha(pr.sc.step(ball.Float(t)).Mid(), p.accelerating(), func(x ball.Real) float64 {
		return p.logRate(k, pr.logRadius(pr.sc.position(x).Float64()))
	})
	return theorems.Optimum{K: k, Alpha: alpha, LogRate: logRate}, alpha.Positive()
}

func (p *Problem) logRate(k int, logRadius float64) float64 {
	return (p.logUnit(k).Float64() + logRadius) / float64(k)
}

// minimize returns the lowest log rate at k and its t, or any rate not below level
// if that one is not. The radius need not be convex, so after each descent the
// region below the new record is searched again.
func (p *Problem) minimize(k int, level float64) (logRate, t float64) {
	bar := min(0, level*float64(k)-p.logUnit(k).Float64())
	if p.Sampled() {
		t, logRadius := p.sampledMinimum(k, bar)
		return p.logRate(k, logRadius), t
	}
	record := math.Inf(1)
	for range 4 {
		improved := false
		below, _ := p.proved(k, math.Expm1(bar))
		for _, s := range below.joined() {
			if at, value := goldenSection(p.probe(k).logRadius, s.from.Lo(), s.to.Hi(), p.refinements(36)); value < min(record, bar) {
				t, record, improved = at, value, true
			}
		}
		if !improved {
			break
		}
		bar = record - 1e-6*math.Abs(record)
	}
	return p.logRate(k, record), t
}

// goldenSection returns the lowest point that it finds of f on (from, to).
func goldenSection(f func(float64) float64, from, to float64, steps int) (at, value float64) {
	const share = 2 - math.Phi
	at = from + share*(to-from)
	value = f(at)
	for range steps {
		next := at + share*(to-at)
		if v := f(next); v < value {
			from, at, value = at, next, v
		} else {
			from, to = next, from
		}
	}
	return at, value
}
