package analysis

import (
	"math"
	"slices"

	"lacheck/internal/slice"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// A watcher looks at a run after each cycle, and keeps what tells its rate and its
// ending. Its memory grows with the logarithm of the steps.
//
// The rate comes from the move of one cycle, |x(n + k) − x(n)|. Near a fixed point that
// shrinks as the distance does, but it needs no known point and ignores neutral directions.
type watcher struct {
	period, steps int
	centre        []float64 // the stationary point, or else the start
	linear        float64   // within this distance of centre the run should follow its linearization

	nextSync, nextSample int
	previous             []float64 // the point at nextSample − period
	samples              []sample

	farthest [2]float64 // from centre, in the third and the fourth quarter of the run
	closest  float64    // to centre, in the second half
	anchor   []float64  // the first point of the second half
	reach    float64    // the largest distance from anchor
	away     bool
	returns  int // to anchor, after being away
}

type sample struct {
	step           int
	move, distance float64
	size           float64 // of the point, which sets the rounding error of move
}

// linearRange is how far from a stationary point, relative to scaleOf, a nonlinear field counts as linear.
const linearRange = 0.1

func (e *experiment) newWatcher(period int) *watcher {
	w := &watcher{period: period, steps: e.steps, centre: e.start, nextSync: period, nextSample: period,
		previous: slices.Clone(e.start), closest: math.Inf(1)}
	if e.point != nil {
		w.centre, w.linear = e.point, linearRange*scaleOf(e.point)
	}
	if e.game.Affine() {
		w.linear = math.Inf(1)
	}
	return w
}

func (w *watcher) observe(step int, x []float64) {
	if step < w.nextSync {
		return
	}
	w.nextSync += w.period
	if step == w.nextSample {
		w.samples = append(w.samples, sample{step, floats.Distance(x, w.previous, 2), floats.Distance(x, w.centre, 2), floats.Norm(x, 2)})
		w.nextSample += w.period * (1 + step/w.period/1024)
	}
	if w.nextSync == w.nextSample {
		copy(w.previous, x)
	}
	if step > w.steps/2 {
		w.followOrbit(step, x)
	}
}

func (w *watcher) followOrbit(step int, x []float64) {
	quarter, distance := 0, floats.Distance(x, w.centre, 2)
	if step > w.steps-w.steps/4 {
		quarter = 1
	}
	w.farthest[quarter], w.closest = max(w.farthest[quarter], distance), min(w.closest, distance)
	if w.anchor == nil {
		w.anchor = slices.Clone(x)
	}
	gap := floats.Distance(x, w.anchor, 2)
	w.reach = max(w.reach, gap)
	switch {
	case gap > w.reach/2:
		w.away = true
	case w.away && gap < w.reach/5:
		w.away = false
		w.returns++
	}
}

func (w *watcher) outside(s sample) bool { return s.distance > w.linear }

// telling returns the samples that show the local rate: those above rounding error
// and, of a run that leaves the linear range for good, those before it does.
func (w *watcher) telling() []sample {
	samples, largest := w.samples, 0.0
	for i, s := range samples {
		if largest = max(largest, s.move); math.IsInf(s.move, 0) || s.move <= 1e-13*max(s.size, largest) {
			samples = samples[:i]
			break
		}
	}
	if exit := slices.IndexFunc(samples, w.outside); exit >= 2 && w.outside(samples[len(samples)-1]) {
		return samples[:exit]
	}
	return samples
}

// rate fits the growth of the move per base step, over the later half of the telling steps.
func (w *watcher) rate() (rate *float64, over *[2]int, local bool) {
	samples := w.telling()
	if len(samples) < 2 {
		return nil, nil, false
	}
	last := samples[len(samples)-1].step
	first := slices.IndexFunc(samples, func(s sample) bool { return s.step >= last/2 })
	samples = samples[min(first, len(samples)-2):]
	_, slope := stat.LinearRegression(slice.Map(samples, func(s sample) float64 { return float64(s.step) }),
		slice.Map(samples, func(s sample) float64 { return math.Log(s.move) }), nil, false)
	return finiteOrNil(math.Exp(slope)), &[2]int{samples[0].step, last}, !slices.ContainsFunc(samples, w.outside)
}
