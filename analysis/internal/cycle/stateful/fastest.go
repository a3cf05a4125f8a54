package stateful

import (
	"math"
	"slices"
	"sync"

	"lacheck/ball"
	"lacheck/theorems"
)

// Fastest returns, of the given admissible periods, the one whose best α has
// the lowest rate per base step.
func (p *Problem) Fastest(periods []int) (theorems.Optimum, bool) {
	p = p.coarse
	k, found := theorems.FastestPeriod(periods, func(k int, level float64) float64 {
		if p.ctx.Err() != nil {
			return level
		}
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
	if len(p.blocks) > mostBinding {
		return p.minimizeByParts(k, level)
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
		part := *p
		part.blocks = slices.Clone(p.binding)
		bound, at := part.minimize(k, min(level, logRate))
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
