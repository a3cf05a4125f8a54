package assess

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"lacheck/analysis/internal/linearize"
	"lacheck/analysis/internal/noise"
	"lacheck/analysis/internal/source"
	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/internal/option"
	"lacheck/internal/output/wording"
	"lacheck/internal/slice"
	"lacheck/report"
)

// Level returns the job's noise. A game with a sample has some, unless the whole of that is asked for.
func (j Job) Level() noise.Level {
	level := j.Noise
	if !j.WholeSample && source.Rows(j.Source) > 0 {
		level.Batch = max(level.Batch, 1)
	}
	return level
}

// Noisy reports whether the job has noise.
func (j Job) Noisy() bool { return j.Noise.Added != nil || j.Level().Batch > 0 }

// RefuseNoise refuses a noisy job on behalf of something that needs exact gradients.
func (j Job) RefuseNoise(ctx context.Context, what string) error {
	switch level := j.Level(); {
	case level.Added != nil:
		return option.Errorf(ctx, what+" needs exact gradients, so it cannot go with {Options.Noise}")
	case level.Batch > 0:
		return option.Errorf(ctx, what+" needs exact gradients, but the game has a sample; {Options.Batch} all takes the mean of its rows")
	}
	return nil
}

// CheckNoise refuses noise that cannot apply to the source or the method.
func (j Job) CheckNoise(ctx context.Context) error {
	info := j.Source.Info()
	switch added := len(j.Noise.Added); {
	case (j.Noise.Batch > 0 || j.WholeSample) && source.Rows(j.Source) == 0:
		return option.Errorf(ctx, "{Options.Batch} needs a game with a sample, such as sample a = rows([1, 5, -3])")
	case !j.Noisy():
		return nil
	case info.Listed:
		return option.Errorf(ctx, "{Options.Noise} needs {Input.Jacobian}: eigenvalues alone do not give the floor")
	case added > 1 && added != len(info.Sizes):
		return option.Errorf(ctx, "{Options.Noise} has %d values; give one, or one for each player (players: %d)", added, len(info.Sizes))
	}
	if err := j.Method.AllowsNoise(); err != nil {
		return j.RefuseNoise(ctx, err.Error()+". It")
	}
	return nil
}

func (j Job) noiseLevel() *report.NoiseLevel {
	if !j.Noisy() {
		return nil
	}
	level := j.Level()
	written := &report.NoiseLevel{Added: slice.Map(level.Added, ball.NearestFloat), Batch: level.Batch}
	if level.Batch > 0 {
		written.Rows = source.Rows(j.Source)
	}
	return written
}

// Why second moments say nothing of a point.
var (
	errOnBoundary    = errors.New("a constraint is active at the point, and noise is analyzed only inside the set")
	errNeutral       = errors.New("noise can move a run along the neutral directions, so it has no floor about one point")
	errNotStationary = errors.New("the point may not be stationary, and noise is analyzed only at one that is")
	errImprecise     = errors.New("the second moments overflow, or are too sensitive to rounding")
)

func (j Job) firstAccuracy(route linearize.Route) source.Accuracy {
	return source.Accuracy{Prove: route.Prove, Noise: j.Source.Info().Rounding}
}

func (j Job) noisyPoint(ctx context.Context, at *linearize.Point, accuracy source.Accuracy) (noise.Point, error) {
	place, err := at.Locate(ctx, accuracy)
	switch {
	case err != nil:
		return noise.Point{}, err
	case place.NotSmooth != "":
		return noise.Point{}, errors.New(place.NotSmooth)
	case place.Face != nil && len(place.Face.Free) < j.Source.Info().Dim:
		return noise.Point{}, errOnBoundary
	}
	return j.Level().At(ctx, j.Source, at.Point, accuracy, j.Prove || j.Digits > 0)
}

// FreezeAtNoise gives Adam, unless it has a second moment, the one that the noise leads to: E v² at the point.
func (j Job) FreezeAtNoise(ctx context.Context, at *linearize.Point) (*dynamics.Method, error) {
	if !j.Noisy() || !j.Method.NeedsFreeze() {
		return j.Method, nil
	}
	route, err := j.Route(ctx)
	if err != nil {
		return nil, err
	}
	point, err := j.noisyPoint(ctx, at, j.firstAccuracy(route))
	if err == nil && slices.Min(point.SecondMoment()) < 1e-24 { // far below eps², so only the distance from the point sets it
		err = errors.New("for some variable the noise vanishes at the point")
	}
	if err != nil {
		return nil, fmt.Errorf("the second moment of Adam cannot be taken from the noise, as %w; give the option second_moment", err)
	}
	return j.Method.Freeze(point.SecondMoment())
}

// FrozenNote says where the second moment of an adaptive method comes from.
func (j Job) FrozenNote() string {
	switch {
	case !j.Noisy():
		return wording.Frozen
	case j.Method.NeedsFreeze():
		return wording.FrozenAtNoise
	}
	return wording.FrozenAsGiven
}
