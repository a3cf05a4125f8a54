package simulate

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"lacheck/analysis/internal/linearize"
	"lacheck/analysis/internal/source"
	"lacheck/internal/output/wording"
	"lacheck/internal/slice"
	"lacheck/report"
)

// predict finds the stationary point, and the rates there. A game that cannot be analyzed still runs.
func (e *experiment) predict(keepStart bool) {
	found, err := e.job.Find(e.ctx, nil)
	if err != nil || len(found.Points) == 0 {
		e.note(wording.NoPoint)
		return
	}
	near := e.Start
	if near == nil {
		near = make([]float64, e.game.Dim())
	}
	point := source.Nearest(found.Points, near)
	e.Point, e.byProducts = point.X(), found.Top > 0
	if e.Start == nil || !keepStart && floats.Distance(e.Start, e.Point, 2) < startOffset*scaleOf(e.Point) {
		e.Start = e.beside(e.Point)
	}
	if err := e.predictRates(&linearize.Point{Point: point}); err != nil {
		e.note(wording.NoRate, err)
	}
}

func (e *experiment) predictRates(at *linearize.Point) error {
	job := e.job
	job.Transverse, job.Rough = true, true // a run shows whether that was right
	if job.Method.NeedsFreeze() && !job.Noisy() {
		return errors.New("the second moment of Adam keeps changing")
	}
	periodGiven := job.K != nil || job.Given != nil
	if periodGiven { // windows are needed only to choose the period
		job.Brief, job.KMax = true, 1
	}
	p, err := job.Answer(e.ctx, at)
	if err != nil {
		return err
	}
	shown := p.UnderNoise()
	if shown.Radius == nil {
		return errors.New(shown.WhyNoRadius())
	} else if p.Noise != nil {
		e.note(wording.NoisyRun)
		e.moments[0] = &p.Noise.Moments
	}
	r := shown.Focus()
	if p.Transverse != nil {
		e.Notes = append(e.Notes, wording.ExperimentNotes(e.ctx, &p.Point)...)
	}
	if job.Method.Adaptive() {
		e.note(wording.FrozenRates)
	}
	if !periodGiven {
		if err := job.Guide(e.ctx, &p); err != nil {
			return err
		}
		if c := p.Recommended; c != nil {
			e.stages, e.predicted = c.Exact(), [2]*report.Number{r.Radius, &c.Rate}
			e.moments[1] = c.Noise
			return nil
		} else if r.Best != nil {
			e.note(wording.OnlyFastest)
		}
	}
	setting := r.Best
	if periodGiven {
		setting = r.Setting
		for _, row := range r.Alpha {
			setting = cmp.Or(setting, row.Best)
		}
	}
	if e.predicted[0] = r.Radius; setting != nil {
		e.stages, e.predicted[1], e.moments[1] = setting.Exact(), setting.UnderNoise().Rate, setting.Noise
	}
	return nil
}

// startOffset is how far from the stationary point a run starts by default, relative to scaleOf.
const startOffset = 0.01

// scaleOf is the length that counts as large around a point.
func scaleOf(x []float64) float64 { return max(1, slice.MaxAbs(x)) }

// beside returns a point near x, in a fixed direction that no symmetry of a game is likely to share.
// Where that leaves the constraints it is mirrored, so that a variable at a bound starts off it.
func (e *experiment) beside(x []float64) []float64 {
	random := rand.New(rand.NewPCG(1, 1))
	direction := slice.Map(x, func(float64) float64 { return 2*random.Float64() - 1 })
	moved := slices.Clone(x)
	floats.AddScaled(moved, startOffset*scaleOf(x)/floats.Norm(direction, 2), direction)
	if !e.game.Info().Constrained {
		return moved
	}
	set := e.game.Program.Set
	for i, at := range moved {
		if at < set.Lo[i] || at > set.Hi[i] {
			moved[i] = 2*x[i] - at
		}
	}
	return e.projected(moved)
}
