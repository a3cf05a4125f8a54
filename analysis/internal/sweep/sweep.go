// Package sweep repeats the analysis of one stationary point as a constant or
// an option varies, and locates the values at which a verdict changes.
package sweep

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"sync"

	"lacheck/analysis/internal/assess"
	"lacheck/analysis/internal/linearize"
	"lacheck/analysis/internal/source"
	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/internal/output/wording"
	"lacheck/internal/parallel"
	"lacheck/internal/slice"
	"lacheck/report"
)

// A sweeper analyzes a job at any value of its axis.
type sweeper struct {
	axis
	job    assess.Job
	method func(source.Source) (*dynamics.Method, error) // its options may use a constant that varies
	point  *linearize.Point                              // for an option, which does not move it; nil for a constant
}

// Run sweeps a job, on all cores. method returns the job's method for another value of a constant.
func Run(ctx context.Context, job assess.Job, o Options, method func(source.Source) (*dynamics.Method, error), lrGiven bool) (*report.Series, error) {
	axis, err := o.axis(ctx)
	if err != nil {
		return nil, err
	}
	job.Brief = true
	s := &sweeper{axis: axis, job: job, method: method}
	series := &report.Series{Heading: job.Heading(), Name: axis.name, Log: o.Log, Evidence: report.Proved}
	if !s.ofMethod && s.player < 0 && slices.Contains(job.Source.Info().Constants, s.target) {
		_, err = s.jobAt(ctx, s.values[0])
	} else if err = s.checkOption(ctx, lrGiven); err == nil {
		err = s.fixPoint(ctx, &series.Heading)
	}
	if err != nil {
		return nil, err
	}
	rows, err := s.rows(ctx)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(rows, func(r row) bool { return r.Ranges != nil }) {
		return nil, fmt.Errorf("no value can be analyzed; at %s = %g: %s", axis.name, rows[0].Value, rows[0].Problem)
	}
	for _, r := range rows {
		if series.Rows = append(series.Rows, r.Row); r.Ranges != nil {
			series.Evidence = series.Evidence.Weaker(r.Ranges.Basis)
		}
		for _, note := range r.notes {
			if !slices.Contains(series.Notes, note) {
				series.Notes = append(series.Notes, note)
			}
		}
	}
	if series.Evidence == report.Sampled {
		series.Notes = append(series.Notes, wording.SweepSampled)
	}
	series.Changes, err = s.changes(ctx, rows)
	return series, err
}

// fixPoint prepares the sweep of an option. The heading leaves that out, and
// names the state policy if some value gives the method state.
func (s *sweeper) fixPoint(ctx context.Context, h *report.Heading) error {
	if s.player < 0 {
		h.Method = wording.MethodWithout(s.job.Method, s.target)
	}
	if slices.ContainsFunc(s.values, func(value *big.Rat) bool {
		method, _ := s.methodAt(ctx, value)
		return method.States() > 0
	}) {
		h.State = &s.job.State
	}
	found, err := s.job.Find(ctx, nil)
	if err == nil {
		s.point, err = found.One(ctx)
	}
	s.job.Top, h.Notes = found.Top, append(h.Notes, found.Notes...)
	return err
}

// A row is the analysis at one value, with its answers to the questions.
type row struct {
	report.Row
	answers answers
	notes   []string
}

// A stop is the job and the point at one value, or the reason why there are none.
type stop struct {
	job   assess.Job
	point *linearize.Point
	notes []string
	err   error
}

// rows analyzes each value. The point is followed in order, so each value waits for the one before.
func (s *sweeper) rows(ctx context.Context) ([]row, error) {
	var last []float64
	located := slice.Map(s.values, func(*big.Rat) chan struct{} { return make(chan struct{}) })
	return parallel.Map(ctx, "value", len(s.values), func(ctx context.Context, i int) (row, error) {
		release := sync.OnceFunc(func() { close(located[i]) })
		defer release()
		if i > 0 {
			<-located[i-1]
		}
		at := s.stopAt(ctx, s.values[i], last)
		if at.err == nil {
			last = at.point.X()
		}
		release()
		return at.row(ctx, s.values[i]), nil
	})
}

func (s *sweeper) jobAt(ctx context.Context, value *big.Rat) (job assess.Job, err error) {
	if job = s.job; s.point != nil {
		job.Method, err = s.methodAt(ctx, value)
		return job, err
	}
	if job.Source, err = job.Source.(*source.Game).With(s.target, value); err == nil {
		job.Method, err = s.method(job.Source)
	}
	return job, err
}

// stopAt moves to a value. For a constant, the point is the one that Newton's
// method reaches from last or, without last, that the game's own search finds.
func (s *sweeper) stopAt(ctx context.Context, value *big.Rat, last []float64) stop {
	job, err := s.jobAt(ctx, value)
	if err != nil || s.point != nil {
		return stop{job: job, point: s.point, err: err}
	}
	if len(last) != job.Source.Info().Dim || job.NoRefine {
		last = nil
	}
	found, err := job.Find(ctx, last)
	if last != nil && len(found.Points) == 0 {
		err = errors.New("the stationary point is lost")
	}
	if err != nil {
		return stop{err: err}
	}
	point, err := found.One(ctx)
	return stop{job, point, found.Notes, err}
}

func (at stop) row(ctx context.Context, value *big.Rat) row {
	r, err := row{Row: report.Row{Value: ball.NearestFloat(value)}}, at.err
	var p assess.Answer
	if err == nil {
		r.X = at.point.X()
		p, err = at.job.Answer(ctx, at.point)
	}
	switch {
	case err != nil:
		r.Problem, _, _ = strings.Cut(err.Error(), "\n")
	case p.Radius == nil:
		r.Problem = p.Theorem4.Reason
	default:
		r.Ranges, r.Neutral, r.answers, r.notes = new(*p.Focus()), p.LeftOut(), answersOf(&p.Point), append(at.notes, wording.ExperimentNotes(ctx, &p.Point)...)
	}
	return r
}
