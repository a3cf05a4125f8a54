package recommend

import (
	"math"
	"slices"
	"sort"

	"lacheck/analysis/internal/cycle"
	"lacheck/analysis/internal/schedule"
	"lacheck/theorems"
)

// Setting returns the k and α with the lowest worst rate on the samples, if that is below 1 and the base method's.
func (p *Problem) Setting() (c Choice, found bool, err error) {
	ratio := 1 + min(max(p.margin, 0.025), 0.1)/5
	if p.isPolynomial() { // a period costs little, and where several modes meet a window can be narrow
		ratio = 1 + (ratio-1)/4
	}
	periods := cycle.Spread(1, p.last, ratio)
	if slices.ContainsFunc(p.arcs, func(a arc) bool { return a[0].angle > 3 }) { // odd and even periods differ
		for _, k := range periods {
			periods = append(periods, min(k+1, p.last))
		}
		slices.Sort(periods)
		periods = slices.Compact(periods)
	}
	var best theorems.Optimum
	if p.isPolynomial() {
		best, found = cycle.Narrow(periods, ratio, p.last, p.fastestOnArcs)
	} else if len(periods) > 0 {
		best, found, err = p.fastestWithState(periods, ratio)
	}
	return Choice{[]schedule.Stage{{K: best.K, Alpha: best.Alpha}}, best.LogRate}, found && best.LogRate < p.target(), err
}

func (p *Problem) fastestOnArcs(periods []int) (theorems.Optimum, bool) {
	var powers []power
	k, found := theorems.FastestPeriod(periods, func(k int, level float64) float64 {
		logRate, _ := p.minimize(k, min(level, p.target()), &powers)
		return logRate
	})
	if !found {
		return theorems.Optimum{}, false
	}
	logRate, alpha := p.minimize(k, math.Inf(1), &powers)
	return theorems.Optimum{K: k, Alpha: stage(k, alpha).Alpha, LogRate: logRate}, true
}

// minimize returns the lowest worst log rate at k and its α in thousandths, or +Inf if that is above level.
// On an arc the worst λ is at an end, or where it makes a whole turn. powers is scratch space.
func (p *Problem) minimize(k int, level float64, powers *[]power) (logRate float64, alpha int) {
	period := float64(k)
	allowed, from, to := math.Expm1(2*period*level), 1.0/thousand, 1-1.0/thousand
	*powers = (*powers)[:0]
	for i, a := range p.arcs {
		known := len(*powers)
		*powers = append(*powers, a[0].power(period), a[1].power(period))
		if log, found := a.wholeTurn(period); found {
			*powers = append(*powers, mode{log: log}.power(period))
		}
		for _, w := range (*powers)[known:] {
			root := math.Sqrt(w.re*w.re + w.norm*allowed)
			if from, to = max(from, (w.re-root)/w.norm), min(to, (w.re+root)/w.norm); !(from <= to) {
				copy(p.arcs[1:i+1], p.arcs[:i]) // it will probably rule out the next period too
				p.arcs[0] = a
				return math.Inf(1), 0
			}
		}
	}
	worst := func(alpha int) float64 { return worstExcess(*powers, float64(alpha)/thousand) }
	first, last := int(from*thousand+1e-9), min(thousand-1, int(to*thousand)+1)
	alpha = first + sort.Search(last-first, func(i int) bool { return worst(first+i+1) >= worst(first+i) }) // it is convex
	if excess := worst(alpha); excess < allowed {
		return logRateOf(excess, k), alpha
	}
	return math.Inf(1), 0
}
