package recommend

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"lacheck/analysis/internal/schedule"
	"lacheck/internal/parallel"
	"lacheck/internal/slice"
	"lacheck/theorems"
)

// A trial is a schedule under search: each stage's k, and α in thousandths.
type trial []trialStage

type trialStage struct{ k, alpha int }

func (d trial) steps() (steps float64) {
	for _, s := range d {
		steps += float64(s.k)
	}
	return steps
}

// A modeGrid is the modes on which trials are scored, as if the state were averaged too.
type modeGrid struct {
	modes []mode
	last  int // the longest stage
}

// mostModes limits how finely a modeGrid resolves the angles.
const mostModes = 2000

// newModeGrid spreads modes along the arcs, so closely that no stage of use turns them far apart.
func (p *Problem) newModeGrid(single Choice, stages int) modeGrid {
	slowest, fastest := math.Inf(1), 0.0
	for _, a := range p.arcs {
		for _, z := range a {
			if z.angle > 0 && z.log > 4*single.LogRate {
				slowest, fastest = min(slowest, z.angle), max(fastest, z.angle)
			}
		}
	}
	k := single.Stages[0].K
	b := modeGrid{last: max(k, min(p.last, int(min(1.5*math.Pi/slowest, theorems.MaxK/float64(stages)))))}
	width := max(0.5/float64(b.last), fastest/mostModes)
	cells := map[int][2]mode{} // by angle, the modes of least and largest modulus
	for _, a := range p.arcs {
		top := max(a[0].angle, a[1].angle)
		count := min(mostModes, math.Ceil(math.Abs(a[1].angle-a[0].angle)/max(min(width, top/50), (top-fastest)/20, 1e-300)))
		for i := 0.0; i <= max(1, count); i++ {
			z := a.at(i / max(1, count))
			cell := int(z.angle/width + 50*math.Log(min(max(z.angle/width, 1e-9), 50)))
			ends, found := cells[cell]
			if !found || z.log < ends[0].log {
				ends[0] = z
			}
			if !found || z.log > ends[1].log || z.log == ends[1].log && z.angle < ends[1].angle {
				ends[1] = z
			}
			cells[cell] = ends
		}
	}
	for _, cell := range slices.Sorted(maps.Keys(cells)) {
		if ends := cells[cell]; (ends[1].log-ends[0].log)*float64(b.last) > 0.05 {
			b.modes = append(b.modes, ends[0])
		}
		b.modes = append(b.modes, cells[cell][1])
	}
	return b
}

// factors returns |1 − α + αλᵏ|² of each mode.
func (b modeGrid) factors(s trialStage) []float64 {
	return slice.Map(b.modes, func(z mode) float64 { return max(1e-30, 1+z.power(float64(s.k)).excess(float64(s.alpha)/thousand)) })
}

func (b modeGrid) norms(d trial) []float64 {
	norms := b.factors(d[0])
	for _, s := range d[1:] {
		floats.Mul(norms, b.factors(s))
	}
	return norms
}

// score is the worst log rate, or with some softness a smooth stand-in that also sees the modes just below the worst.
func score(norms []float64, steps, softness float64) float64 {
	top := floats.Max(norms)
	width, sum := softness*top*math.Abs(math.Log(top)), 0.0
	for _, n := range norms {
		if top-n < 12*width {
			sum += math.Exp((n - top) / width)
		}
	}
	return math.Log(top+width*math.Log(max(sum, 1))) / 2 / steps
}

// A scored trial has its worst log rate.
type scored struct {
	trial
	logRate float64
}

func byRate(a, b scored) int { return cmp.Compare(a.logRate, b.logRate) }

// geometric returns a trial of n periods that rise by a constant ratio. Each α cancels the slowest mode's modulus at half a turn.
func (p *Problem) geometric(b modeGrid, first, last float64, n int) scored {
	d := make(trial, n)
	for i := range d {
		d[i].k = min(b.last, max(1, int(math.Round(first*math.Pow(last/first, float64(i)/float64(n-1))))))
		d[i].alpha = min(max(int(thousand/(1+math.Exp(float64(d[i].k)*p.baseLog))), 1), thousand-1)
	}
	return scored{d, score(b.norms(d), d.steps(), 0)}
}

// starts returns, for a few first periods near the single setting's k, the best geometric trial of n stages.
func (p *Problem) starts(b modeGrid, k, n int) []scored {
	return slice.Map([]float64{0.35, hintFirst, 0.85}, func(share float64) scored {
		first := share * float64(k)
		return slices.MinFunc(slice.Map(slice.Count(1, lastPeriods), func(i int) scored {
			return p.geometric(b, first, first*math.Pow(float64(b.last)/first, float64(i)/lastPeriods), n)
		}), byRate)
	})
}

const (
	lastPeriods = 12 // that are tried for a start
	hintStages  = 6
	hintFirst   = 0.6 // the first period of the start that [Problem.ScheduleGain] tries, over the single setting's
)

// improve moves one stage at a time, in ever smaller steps and on an ever sharper score.
func (b modeGrid) improve(ctx context.Context, start scored) scored {
	d, best := slices.Clone(start.trial), start
	factors := slice.Map(d, b.factors)
	norms, next := b.norms(d), make([]float64, len(b.modes))
	for reach := 0.32; reach > 0.002; reach /= 2 {
		softness := min(reach/2, 0.1)
		record := score(norms, d.steps(), softness)
		for sweep, moved := 0, true; moved && sweep < 12 && ctx.Err() == nil; sweep++ {
			moved = false
			for i := range d {
				dk, dAlpha := max(1, int(reach*float64(d[i].k))), max(1, int(reach*float64(min(d[i].alpha, thousand-d[i].alpha))))
				for _, move := range []trialStage{{dk, 0}, {-dk, 0}, {0, dAlpha}, {0, -dAlpha}} {
					s := trialStage{d[i].k + move.k, d[i].alpha + move.alpha}
					if s.k < 1 || s.k > b.last || s.alpha < 1 || s.alpha >= thousand {
						continue
					}
					own := b.factors(s)
					floats.Mul(floats.DivTo(next, norms, factors[i]), own)
					if value := score(next, d.steps()+float64(move.k), softness); value < record {
						d[i], factors[i], norms, next, record, moved = s, own, next, norms, value, true
					}
				}
			}
			for _, factor := range []float64{1 - reach/2, 1 + reach/2} { // all periods together
				scaled := trial(slice.Map(d, func(s trialStage) trialStage {
					return trialStage{min(b.last, max(1, int(math.Round(factor*float64(s.k))))), s.alpha}
				}))
				own := b.norms(scaled)
				if value := score(own, scaled.steps(), softness); value < record {
					d, factors, norms, record, moved = scaled, slice.Map(scaled, b.factors), own, value, true
				}
			}
			best = slices.MinFunc([]scored{best, {slices.Clone(d), score(norms, d.steps(), 0)}}, byRate)
		}
	}
	for i := len(best.trial) - 1; i >= 0 && len(best.trial) > 2; i-- { // a stage may have shrunk to nothing
		fewer := slices.Delete(slices.Clone(best.trial), i, i+1)
		best = slices.MinFunc([]scored{best, {fewer, score(b.norms(fewer), fewer.steps(), 0)}}, byRate)
	}
	return best
}

// order takes next the stage after which the largest mode is least, so that what one stage grows is damped soon.
func (b modeGrid) order(d trial) (stages []schedule.Stage) {
	norms, left := slices.Repeat([]float64{1}, len(b.modes)), slices.Clone(d)
	slices.SortFunc(left, func(x, y trialStage) int { return cmp.Or(cmp.Compare(x.k, y.k), cmp.Compare(x.alpha, y.alpha)) })
	for len(left) > 0 {
		after := slice.Map(left, func(s trialStage) []float64 { return floats.MulTo(make([]float64, len(norms)), norms, b.factors(s)) })
		i := floats.MinIdx(slice.Map(after, func(n []float64) float64 { return max(1, floats.Max(n)) }))
		stages, norms, left = append(stages, stage(left[i].k, left[i].alpha)), after[i], slices.Delete(left, i, i+1)
	}
	return stages
}

// Schedules returns a few schedules of up to that many stages, the most promising first. It starts from the best single setting.
func (p *Problem) Schedules(single Choice, stages int) ([]Choice, error) {
	if stages < 2 {
		return nil, nil
	}
	b := p.newModeGrid(single, stages)
	byCount, err := parallel.Map(p.ctx, "schedule", stages-1, func(_ context.Context, i int) ([]scored, error) { return p.starts(b, single.Stages[0].K, i+2), nil })
	if err != nil {
		return nil, err
	}
	const tried = 10
	starts := slices.Concat(byCount...)
	slices.SortStableFunc(starts, byRate)
	starts = starts[:min(tried, len(starts))]
	for _, few := range byCount[:min(len(byCount), 3)] { // their rates are easier to bound
		if start := slices.MinFunc(few, byRate); start.logRate > starts[min(tried, len(starts))-1].logRate {
			starts = append(starts, start)
		}
	}
	improved, err := parallel.Map(p.ctx, "schedule", len(starts), func(ctx context.Context, i int) (scored, error) { return b.improve(ctx, starts[i]), nil })
	choices := slice.Map(improved, func(s scored) Choice {
		c := Choice{b.order(s.trial), s.logRate}
		if !p.isPolynomial() {
			c.LogRate = p.trueLogRate(c.Stages)
		}
		return c
	})
	slices.SortStableFunc(choices, func(a, b Choice) int { return cmp.Compare(a.LogRate, b.LogRate) })
	var kept []Choice
	for _, c := range choices { // the best, and then ever shorter ones
		if len(kept) == 0 || 3*len(c.Stages) <= 2*len(kept[len(kept)-1].Stages) {
			kept = append(kept, c)
		}
	}
	return kept, err
}

// ScheduleGain estimates how many times fewer steps a schedule needs than the single setting, or less.
// It is quick, and 1 where the angles lie close or the state is not averaged.
func (p *Problem) ScheduleGain(single Choice) float64 {
	k := single.Stages[0].K
	if !p.isPolynomial() || !slices.ContainsFunc(p.arcs, func(a arc) bool {
		return a[0].angle > 0 && a[0].angle*float64(k) < 2 && a[0].log > 4*single.LogRate
	}) {
		return 1
	}
	b, first := p.newModeGrid(single, hintStages), hintFirst*float64(k)
	return max(1, p.geometric(b, first, first*math.Pow(float64(b.last)/first, 0.75), hintStages).logRate/single.LogRate)
}
