package cover

import (
	"cmp"
	"context"
	"math"
	"slices"

	"lacheck/analysis/internal/assess"
	"lacheck/analysis/internal/linearize"
	"lacheck/analysis/internal/source"
	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/game"
	"lacheck/internal/option"
	"lacheck/internal/output/wording"
	"lacheck/internal/slice"
	"lacheck/report"
)

// A family is a job at every value of its axes.
type family struct {
	axes  []axis
	job   assess.Job
	fixed *located // where only options range, which move no point
}

// located are the stationary points of one game.
type located struct {
	points []*linearize.Point
	search *game.Search // nil for imported data
}

func (l located) unfinished() bool {
	return l.search != nil && l.search.Kind == game.InBox && !l.search.Complete
}

// work is about what it took to find the points of a small game.
func (l located) work() float64 {
	if l.search != nil && l.search.Kind == game.InBox {
		return searchCost
	}
	return 1
}

func keep(points []source.Point) []*linearize.Point {
	return slice.Map(points, func(p source.Point) *linearize.Point { return &linearize.Point{Point: p} })
}

func (f *family) whole() box { return slice.Map(f.axes, axis.whole) }

func (f *family) contains(values box) bool {
	return slices.EqualFunc(f.axes, values, func(a axis, x ball.Real) bool { return a.from.LessEq(x) && x.LessEq(a.to) })
}

func (f *family) corners() []box { return product(slice.Map(f.axes, axis.ends)) }

// jobOn returns the job for one value, or for a box of them.
func (f *family) jobOn(ctx context.Context, b box) (assess.Job, error) {
	constants := map[string]ball.Real{}
	var options []source.Value
	for i, a := range f.axes {
		if a.OfMethod {
			lo, _ := b[i].Lower().Exact()
			hi, _ := b[i].Upper().Exact()
			options = append(options, source.Value{Parameter: a.Parameter, Lo: lo, Hi: hi})
		} else {
			constants[a.Target] = b[i]
		}
	}
	job, err := f.job.Over(ctx, constants)
	if err == nil {
		job.Method, err = source.SetOptions(ctx, job.Source, job.Method, options...)
	}
	return job, err
}

// jobAt is jobOn for one value, which its error names.
func (f *family) jobAt(ctx context.Context, values box) (assess.Job, error) {
	job, err := f.jobOn(ctx, values)
	if err != nil {
		err = option.Errorf(ctx, "{Options.For}: at %s: %w", wording.Values(f.parameters(values)), err)
	}
	return job, err
}

func (f *family) parameters(values box) []report.Parameter {
	parameters := make([]report.Parameter, len(f.axes))
	for i, a := range f.axes {
		exact, _ := values[i].Exact()
		parameters[i] = report.Parameter{Name: a.Name, From: a.from.Float64(), To: a.to.Float64(), At: dynamics.FormatNumber(exact)}
	}
	return parameters
}

// locate finds the points of a job at one value, as the ordinary analysis does.
func (f *family) locate(ctx context.Context, job assess.Job) (located, error) {
	if f.fixed != nil {
		return *f.fixed, nil
	}
	found, err := job.Find(ctx, nil)
	return located{keep(found.Points), found.Search}, err
}

// prepare refuses what cannot range, and finds the points if they do not move.
func (f *family) prepare(ctx context.Context) error {
	switch info := f.job.Source.Info(); {
	case f.job.Top > 0:
		return option.Errorf(ctx, "{Options.Top} computes part of the spectrum, so it cannot go with the proof of {Options.For}")
	case info.Dim > linearize.ProvedByDefault && !f.job.Prove:
		return option.Errorf(ctx, "{Options.For} needs a proof, and %d variables are past the limit of %d; {Options.Prove} lifts it", info.Dim, linearize.ProvedByDefault)
	}
	thin := slice.Map(f.whole().generic(), func(x ball.Real) ball.Real { return ball.Interval(x.Lo(), math.Nextafter(x.Lo(), math.Inf(1))) })
	_, atEnds := f.jobAt(ctx, f.corners()[0])
	job, err := f.jobOn(ctx, thin)
	if err != nil {
		return cmp.Or(atEnds, option.Errorf(ctx, "{Options.For}: %w", err))
	}
	if job.Method.NeedsFreeze() {
		return dynamics.ErrNotFrozen
	}
	if !job.Source.Info().Ranged {
		fixed, err := f.locate(ctx, job)
		f.fixed = &fixed
		return err
	}
	return nil
}
