package recommend

import (
	"cmp"
	"math"
	"math/cmplx"
	"slices"

	"lacheck/analysis/internal/cycle"
	"lacheck/analysis/internal/linearize"
	"lacheck/analysis/internal/schedule"
	"lacheck/theorems"
)

// With kept or reset state the arcs only say where to look. Rates come from the true cycles of sampled blocks.

// A span is an arc, with the part of a piece that it comes from.
type span struct {
	arc
	piece    *linearize.Piece
	from, to float64
}

// stateBudget is the work allowed for sampled ranges of α, in the units of [view.Surface.RateCost].
const stateBudget = 40_000

func (p *Problem) fastestWithState(periods []int, ratio float64) (best theorems.Optimum, found bool, _ error) {
	c, sketched := cycle.Sketch(p.cycleOf(p.samples...))
	p.sketched = sketched
	undamped := func(k int) bool { return p.turnsFully(k, p.target()-0.1/float64(k)) }
	tried := slices.DeleteFunc(slices.Clone(periods), undamped)
	const probes, fewest = 20, 2 // for each period; periods
	if most := int(stateBudget / probes / c.Surface().RateCost()); c.Sampled() && most < fewest {
		return best, false, ErrTooLarge
	} else if c.Sampled() && most < len(tried) { // those that are best if the state is averaged too
		var powers []power
		rates := map[int]float64{}
		for _, k := range tried {
			rates[k], _ = p.minimize(k, math.Inf(1), &powers)
		}
		slices.SortStableFunc(tried, func(j, k int) int { return cmp.Compare(rates[j], rates[k]) })
		tried = slices.Sorted(slices.Values(tried[:most]))
	}
	best, found = cycle.Narrow(tried, ratio, p.last, func(periods []int) (theorems.Optimum, bool) {
		return inThousandths(c, slices.DeleteFunc(periods, undamped))
	})
	if !found || !p.turnsFully(best.K, -3/float64(best.K)) {
		return best, found, nil
	}
	// The samples may have missed a whole turn, which the arcs do not.
	candidates := []theorems.Optimum{best}
	if other, ok := cycle.Narrow(periods, ratio, p.last, p.fastestOnArcs); ok && other.K != best.K {
		candidates = append(candidates, other)
	}
	found = false
	for _, o := range candidates {
		closer := c
		if blocks := p.samplesFor([]schedule.Stage{{K: o.K, Alpha: o.Alpha}}); len(blocks) > len(p.samples) {
			closer, sketched = cycle.Sketch(p.cycleOf(blocks...))
			p.sketched = p.sketched || sketched
		}
		if o, ok := inThousandths(closer, []int{o.K}); ok && (!found || o.LogRate < best.LogRate) {
			best, found = o, true
		}
	}
	return best, found, nil
}

// turnsFully reports that between two samples, an eigenvalue with ln |λ| above least makes a whole turn in k steps.
func (p *Problem) turnsFully(k int, least float64) bool {
	return slices.ContainsFunc(p.arcs, func(a arc) bool {
		log, found := a.wholeTurn(float64(k))
		return found && log > least
	})
}

// inThousandths returns the fastest setting among the periods, with α rounded.
func inThousandths(c cycle.Cycle, periods []int) (theorems.Optimum, bool) {
	best, found := c.Fastest(periods)
	if !found {
		return best, false
	}
	alpha := min(max(int(best.Alpha.Float64()*thousand), 1), thousand-2)
	rates := c.Surface().LogRates(best.K, []float64{float64(alpha) / thousand, float64(alpha+1) / thousand})
	if rates[1] < rates[0] {
		alpha++
	}
	return theorems.Optimum{K: best.K, Alpha: stage(best.K, alpha).Alpha, LogRate: slices.Min(rates)}, true
}

// samplesFor returns the samples, and more around the few places where the arcs say that some stages do worst.
func (p *Problem) samplesFor(stages []schedule.Stage) []linearize.Block {
	const resolution, mostPlaces = 0.2, 8 // radians of the cycle's turn
	const mostAddedRows = 160             // of one sample at each place. A larger J has so many modes that one is near the worst place anyway
	type place struct {
		span
		share, step, radius float64
	}
	var places []place
	for _, s := range p.spans {
		worst := place{span: s, step: 1 / min(2000, math.Ceil(1e-9+math.Abs(s.arc[1].angle-s.arc[0].angle)*float64(theorems.Steps(stages))/resolution))}
		for share := worst.step; share < 1; share += worst.step {
			z := s.at(share)
			if radius := cmplx.Abs(schedule.OnEigenvalue(stages, cmplx.Exp(complex(z.log, z.angle)))); radius > worst.radius {
				worst.share, worst.radius = share, radius
			}
		}
		if worst.radius > 0 {
			places = append(places, worst)
		}
	}
	slices.SortStableFunc(places, func(a, b place) int { return cmp.Compare(b.radius, a.radius) })
	blocks := slices.Clone(p.samples)
	for i, w := range places[:min(len(places), mostPlaces)] {
		if (i+1)*w.piece.Rows > mostAddedRows {
			break
		}
		for _, share := range []float64{w.share - w.step, w.share, w.share + w.step} {
			if b, err := w.piece.Near(w.from + min(share, 1)*(w.to-w.from)); err == nil {
				blocks = append(blocks, b)
			}
		}
	}
	return blocks
}

// Sampled returns the worst log rate of a choice on the samples, and whether that qualifies.
func (p *Problem) Sampled(c Choice) (logRate float64, qualifies bool) {
	if s := c.Stages[0]; p.sketched && len(c.Stages) == 1 {
		c.LogRate = p.cycleOf(p.samplesFor(c.Stages)...).Surface().LogRates(s.K, []float64{s.Alpha.Float64()})[0]
	}
	return c.LogRate, c.LogRate < p.target()
}

// trueLogRate returns the worst log rate of a schedule on samples.
func (p *Problem) trueLogRate(stages []schedule.Stage) float64 {
	outcome, _, err := p.cycleOf(p.samplesFor(stages)...).Outcome(stages)
	if err != nil || !outcome.Radius.Finite() {
		return math.Inf(1)
	}
	return math.Log(outcome.Radius.Hi()) / float64(theorems.Steps(stages))
}
