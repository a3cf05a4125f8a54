package stateful

import (
	"math"
	"math/cmplx"
	"slices"
	"sync"

	"lacheck/ball"
	"lacheck/theorems"
)

// Fastest returns, of the given admissible periods, the one whose best α has
// the lowest rate per base step. Under [Problem.StandIn], that rate is the sketch's.
func (p *Problem) Fastest(periods []int) (theorems.Optimum, bool) {
	if len(periods) == 0 {
		return theorems.Optimum{}, false
	}
	p = p.coarse
	if sketch := p.Sketch(); sketch != nil {
		best, found := sketch.Fastest(periods)
		if p.costly() {
			return best, found
		} else if found {
			if periods = p.rivals(&best, periods); periods == nil {
				return best, true
			}
		}
	}
	k, _, found := p.fastestPeriod(p.contenders(periods))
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

// rivals gives a sketch's optimum its true rate, and returns the periods that the true cycle must search again:
// all of them if the sketch is far off there, and else none or the nearest.
func (p *Problem) rivals(best *theorems.Optimum, periods []int) []int {
	const slight, large = 0.001, 0.02     // shares of the log rate
	const cheapPeriod, cheapSpan = 12, 24 // rows up to which one period, or the nearest, are always searched
	sketched := best.LogRate
	best.LogRate = p.LogRates(best.K, []float64{best.Alpha.Float64()})[0]
	switch off := math.Abs(best.LogRate/sketched - 1); {
	case !(off <= large && best.LogRate < p.logUnitRate):
		return periods
	case off <= slight && (p.mostRows() > cheapSpan || p.mostRows() > cheapPeriod && len(periods) == 1):
		return nil
	}
	return slices.DeleteFunc(slices.Clone(periods), func(k int) bool { return k < best.K-1 || k > best.K+1 })
}

func (p *Problem) fastestPeriod(periods []int) (k int, logRate float64, found bool) {
	logRate = math.Inf(1)
	k, found = theorems.FastestPeriod(periods, func(k int, level float64) float64 {
		if p.ctx.Err() != nil {
			return level
		}
		own, _ := p.minimize(k, level)
		logRate = min(logRate, own)
		return own
	})
	return k, logRate, found
}

// contenders drops runs of periods that are slower than the fastest of a few spread ones, for as long as that pays.
// A run is dropped if its middle misses that rate by more than the radius is likely to change within it.
func (p *Problem) contenders(periods []int) []int {
	const few = 8
	for !p.Sampled() && len(periods) > 8*few && periods[len(periods)-1]-periods[0] < 64*len(periods) {
		var spread, kept []int
		for i := range few {
			spread = append(spread, periods[(2*i+1)*len(periods)/(2*few)])
		}
		leader, level, found := p.fastestPeriod(spread)
		if !found {
			break
		}
		level += 1e-6 * math.Abs(level) // equals stay
		part := p.bindingPart()
		sift(len(periods), func(first, last int) theorems.Verdict {
			ks := run{periods[first], periods[last]}
			excess, change := math.Expm1(max(p.bar(ks.first, level), p.bar(ks.last, level))), part.change(ks)
			if !(excess+change <= 0) {
				return theorems.Undecided
			} else if r, _ := part.proved(only((ks.first+ks.last)/2), excess+change); len(r) == 0 {
				return theorems.Fails
			} else if first == last {
				return theorems.Holds
			}
			r, _ := part.proved(only((ks.first+ks.last)/2), max(excess-change, -1))
			return r.verdict().Or(theorems.Undecided)
		}, func(first, last int, verdict theorems.Verdict) bool {
			if stretch := periods[first : last+1]; verdict != theorems.Fails || slices.Contains(stretch, leader) {
				kept = append(kept, stretch...)
			}
			return p.ctx.Err() == nil
		})
		if 2*len(kept) > len(periods) {
			return kept
		}
		periods = kept
	}
	return periods
}

// change returns twice the most by which any λᵏ over its target moves from the middle of a run to an end.
func (p *Problem) change(ks run) (most float64) {
	if ks.first == ks.last {
		return 0
	}
	for _, b := range p.blocks {
		for _, shifted := range b.values() {
			modulus := cmplx.Abs(1 + shifted)
			most = max(most, cmplx.Abs(shifted)*max(math.Pow(modulus, float64(ks.first)), math.Pow(modulus, float64(ks.last))))
		}
	}
	return most * float64(ks.last-ks.first+1)
}

// bindingPart returns the problem on the blocks that set the radius lately, or on all if they are few.
func (p *Problem) bindingPart() *Problem {
	if p.binding == nil {
		return p
	}
	part := *p
	part.blocks, part.binding = slices.Clone(p.binding), nil
	return &part
}

// bar returns ln of the radius over the target that gives a log rate at k, or 0 if that is less.
func (p *Problem) bar(k int, logRate float64) float64 {
	return min(0, (logRate-p.logUnitRate)*float64(k))
}

func (p *Problem) logRate(k int, logRadius float64) float64 {
	return p.logUnitRate + logRadius/float64(k)
}

// minimize returns the lowest log rate at k and its t, or any rate not below level
// if that one is not. The radius need not be convex, so after each descent the
// region below the new record is searched again.
func (p *Problem) minimize(k int, level float64) (logRate, t float64) {
	bar := p.bar(k, level)
	if p.Sampled() {
		t, logRadius := p.sampledMinimum(k, bar)
		return p.logRate(k, logRadius), t
	}
	if len(p.blocks) > mostBinding {
		return p.minimizeByParts(k, level)
	}
	record := math.Inf(1)
	for range 4 {
		improved := false
		below, _ := p.proved(only(k), math.Expm1(bar))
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

// mostBinding is how many blocks a minimization works on at a time.
const mostBinding = 6

// minimizeByParts minimizes over the few blocks that set the radius lately, which
// gives a lower bound, and takes in the slowest of the others until that is met.
func (p *Problem) minimizeByParts(k int, level float64) (logRate, t float64) {
	if p.binding == nil {
		p.binding = []*block{p.blocks[0]}
	}
	all := sync.OnceValue(func() probe { return p.probe(k) })
	logRate = math.Inf(1)
	for range 4 * mostBinding {
		bound, at := p.bindingPart().minimize(k, min(level, logRate))
		if bound >= min(level, logRate) {
			break
		}
		slowest, logRadius := all().slowest(at)
		if reached := p.logRate(k, logRadius); reached < logRate {
			logRate, t = reached, at
		}
		if slowest == nil || slices.Contains(p.binding, slowest) {
			break
		}
		p.binding = append([]*block{slowest}, p.binding[:min(len(p.binding), mostBinding-1)]...)
	}
	return logRate, t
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
