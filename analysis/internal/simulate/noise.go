package simulate

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"lacheck/dynamics"
	"lacheck/internal/option"
	"lacheck/internal/output/wording"
	"lacheck/report"
)

// readSeed checks the noise, and takes the seed of its draws.
func (e *experiment) readSeed(text string) error {
	seed, err := strconv.ParseUint(strings.TrimSpace(cmp.Or(text, "1")), 10, 53)
	switch {
	case err != nil:
		return option.Errorf(e.ctx, "{SimulateOptions.Seed} must be a whole number from 0 to 2^53 − 1, not %q", text)
	case e.job.Noisy():
		e.Seed = &seed
	case text != "":
		return option.Errorf(e.ctx, "{SimulateOptions.Seed} is for a noisy run, so it needs {Options.Noise} or minibatches of a sample")
	}
	return e.job.CheckNoise(e.ctx)
}

// field returns that of one run. Each has its own draws, so they do not depend on the number of cores.
func (e *experiment) field(which int) (dynamics.Field, error) {
	if e.job.Noisy() {
		return e.job.Level().NewField(e.game, *e.Seed, uint64(which))
	}
	return e.game.NewField(), nil
}

// noisyEnding classifies a noisy run by its root mean square distance in the last two quarters, and measures its floor.
func (e *experiment) noisyEnding(r *report.Run, h *history, seen wording.Observation) report.Ending {
	const plain = 3 // times, which the scatter of a steady run does not explain
	third, fourth := math.Sqrt(h.squares[0]/h.counts[0]), math.Sqrt(h.squares[1]/h.counts[1])
	switch {
	case e.Point != nil && fourth <= arrived*seen.From:
		return report.Converged
	case e.Point != nil && plain*fourth < third && seen.To < seen.From:
		return report.Approaching
	case e.Point != nil && fourth > plain*third && seen.To > seen.From, math.IsInf(fourth, 1):
		return report.Diverging
	}
	r.Measured, r.MeasuredOver, r.Local = nil, nil, false // the moves are those of the noise
	floor := math.Sqrt((h.squares[0] + h.squares[1]) / (h.counts[0] + h.counts[1]))
	if e.Point == nil || seen.Brief || math.IsInf(floor, 1) {
		return report.Unsettled
	}
	if rate := r.Predicted; rate != nil && (rate.Float64() >= 1 || plain*seen.From*math.Pow(rate.Float64(), float64(r.Steps/2)) > floor) {
		return report.Unsettled // it has no floor, or the start still shows
	}
	r.MeasuredFloor = &floor
	return report.Wandering
}
