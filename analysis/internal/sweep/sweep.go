// Package sweep repeats the analysis of one stationary point as one or two constants or
// options vary. Along one, it locates the values at which a verdict changes.
package sweep

import (
	"context"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"lacheck/analysis/internal/assess"
	"lacheck/analysis/internal/linearize"
	"lacheck/analysis/internal/source"
	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/internal/output/wording"
	"lacheck/internal/slice"
	"lacheck/report"
	"lacheck/theorems"
)

// A sweeper analyzes a job at any place on its axes.
type sweeper struct {
	axes  []axis
	job   assess.Job
	point *linearize.Point // nil if a constant varies; options do not move it
}

// A place is a value for each axis.
type place []*big.Rat

// A map tries every period up to these, and then periods that rise by a constant ratio.
const densePeriods, densePeriodsWithState = 200, 6

// Run sweeps a job, on all cores.
func Run(ctx context.Context, job assess.Job, o Options) (*report.Series, error) {
	if job.Brief = true; o.Map && job.Given != nil {
		job.K, job.KMax, job.Converge = nil, 1, true
	} else if o.Map {
		job.Dense = densePeriods
	}
	s, n := &sweeper{job: job}, lineValues
	if o.Map {
		n = mapValues
	} else if o.Vary2 != "" {
		n = gridValues
	}
	series, err := s.prepare(ctx, o, n)
	if err == nil && o.Map && job.Given == nil && series.State != nil && *series.State != dynamics.Pullback {
		s.job.Dense = densePeriodsWithState
		s.axes, err = o.axes(ctx, job.Source, searchedMapValues)
	}
	if err != nil {
		return nil, err
	}
	rows, err := s.rows(ctx)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(rows, func(r row) bool { return r.Ranges != nil }) {
		first := slice.Map(s.axes, func(a axis) string { return fmt.Sprintf("%s = %g", a.Name, ball.NearestFloat(a.values[0])) })
		return nil, fmt.Errorf("no value can be analyzed; at %s: %s", strings.Join(first, ", "), rows[0].Problem)
	}
	for _, r := range rows {
		if series.Rows = append(series.Rows, r.Row); r.Ranges != nil {
			series.Evidence = series.Evidence.Weaker(r.Ranges.Basis)
			if n := r.Ranges.Noise; n != nil {
				series.Evidence = series.Evidence.Weaker(n.Evidence)
			}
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
	if !series.IsGrid() {
		series.Changes, err = s.changes(ctx, rows)
	}
	return series, err
}

// prepare reads and checks the axes, with n values in a range by default, and returns a series without rows. Its
// heading leaves out the options that vary, and names the state policy if some value gives the method state.
func (s *sweeper) prepare(ctx context.Context, o Options, n int) (_ *report.Series, err error) {
	if s.axes, err = o.axes(ctx, s.job.Source, n); err != nil {
		return nil, err
	}
	series := &report.Series{Heading: s.job.Heading(), Name: s.axes[0].Name, Log: s.axes[0].log, Evidence: report.Proved}
	series.Notes = append(series.Notes, s.job.NotChosen(ctx)...)
	if len(s.axes) == 2 {
		series.Name2, series.Log2 = s.axes[1].Name, s.axes[1].log
	}
	var leftOut []string
	if series.IsGrid() {
		leftOut = s.movedOptions(ctx)
	}
	for _, a := range s.axes {
		if a.rounded {
			series.Notes = append(series.Notes, fmt.Sprintf("Values of %s that are not rational are rounded to %d digits, and the results are for those decimals.", a.Name, roundedDigits))
		}
		if series.Notes = append(series.Notes, a.Notes(s.job.Source, s.job.Method)...); !a.OfMethod {
			continue
		}
		if hasState, err := a.checkOption(ctx, s.job); err != nil {
			return nil, err
		} else if hasState {
			series.State = &s.job.State
		}
		if a.Player < 0 || s.variesBothPlayers() {
			leftOut = append(leftOut, a.Target)
		}
	}
	if leftOut != nil {
		series.Method = wording.MethodWithout(s.job.Method, leftOut...)
	}
	if slices.ContainsFunc(s.axes, func(a axis) bool { return !a.OfMethod }) {
		_, err = s.jobAt(ctx, slice.Map(s.axes, func(a axis) *big.Rat { return a.values[0] }))
		return series, err
	}
	found, err := s.job.Find(ctx, nil)
	if err == nil {
		s.point, err = found.One(ctx)
	}
	series.Notes = append(series.Notes, found.Notes...)
	return series, err
}

// movedOptions names the options that a constant changes at the first or the last place.
func (s *sweeper) movedOptions(ctx context.Context) (names []string) {
	for _, end := range []int{0, 1} {
		job, err := s.jobAt(ctx, slice.Map(s.axes, func(a axis) *big.Rat { return a.values[end*(len(a.values)-1)] }))
		for _, o := range s.job.Method.Options() {
			if err == nil && fmt.Sprint(job.Method.Option(o.Name)) != fmt.Sprint(s.job.Method.Option(o.Name)) {
				names = append(names, o.Name)
			}
		}
	}
	return names
}

// variesBothPlayers reports that the two axes are all the values of one option, as lr[0] and lr[1] may be.
func (s *sweeper) variesBothPlayers() bool {
	a, b := s.axes[0], s.axes[len(s.axes)-1]
	return a.Target == b.Target && a.Player+b.Player == 1 && len(s.job.Source.Info().Sizes) == 2
}

// A row is the analysis at one place, with its answers to the questions.
type row struct {
	report.Row
	answers answers
	notes   []string
}

// row analyzes a place, at the stop of its constants.
func (s *sweeper) row(ctx context.Context, at stop, values place) row {
	r, err := row{Row: report.Row{Value: ball.NearestFloat(values[0])}, answers: answers{report.AskAnalysis: "impossible"}}, at.err
	var options []source.Value
	for i, a := range s.axes {
		if a.OfMethod {
			options = append(options, a.at(values[i]))
		}
	}
	if err == nil && options != nil {
		at.job.Method, err = source.SetOptions(ctx, at.job.Source, at.job.Method, options...)
	}
	var p assess.Answer
	if err == nil {
		r.X = at.point.X()
		p, err = at.job.Answer(ctx, at.point)
		p.Point = p.UnderNoise()
	}
	switch r.Active = p.Active; {
	case err != nil:
		r.Problem, _, _ = strings.Cut(err.Error(), "\n")
	case p.Radius == nil:
		r.Problem = p.WhyNoRadius()
	default:
		r.Ranges, r.Neutral, r.answers = new(*p.Focus()), p.LeftOut(), answersOf(&p.Point)
		p.Active = nil // the row has them, so they need no note
		r.notes = slices.Concat(at.notes, wording.ExperimentNotes(ctx, &p.Point))
	}
	if len(values) == 2 {
		none := report.Convergence{Verdict: theorems.Undecided, Summary: wording.NoAnalysis}
		if r.Cell = (&report.Cell{Value2: ball.NearestFloat(values[1]), Base: none, Lookahead: none}); r.Ranges != nil {
			r.Base, r.Lookahead = convergence(&p.Point)
		}
	}
	return r
}
