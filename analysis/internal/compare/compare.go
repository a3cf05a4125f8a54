// Package compare ranks the base methods at one stationary point.
package compare

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"lacheck/analysis/internal/assess"
	"lacheck/analysis/internal/source"
	"lacheck/dynamics"
	"lacheck/expr"
	"lacheck/internal/option"
	"lacheck/internal/output/wording"
	"lacheck/internal/parallel"
	"lacheck/report"
)

// Run ranks every method, the job's own, and those in also. With tune it searches their step sizes too.
func Run(ctx context.Context, job assess.Job, also []string, tune bool) (*report.Comparison, error) {
	if job.Source.Info().IsMap {
		return nil, errors.New("the input is the base map itself, so there are no methods to compare")
	}
	c := &report.Comparison{Heading: job.Heading(), Evidence: report.Proved,
		Given: []report.Standing{}, Tuned: []report.Standing{}, Skipped: []report.Skipped{}}
	methods, err := candidates(ctx, c, job, also)
	if err != nil {
		return nil, err
	}
	plain := job // gd with lr 1, for which J − I is −H
	if plain.Method = source.UnitDescent(job.Source); job.Method.AllowsNoise() != nil && job.Noisy() {
		job.Method = plain.Method // the given one is among those that are skipped
	}
	found, err := job.Find(ctx, nil)
	if err != nil {
		return nil, err
	}
	at, err := found.One(ctx)
	if err != nil {
		return nil, err
	}
	job.Brief, job.Rough = true, true
	c.State, c.Point, c.Notes = &job.State, at.X(), append(c.Notes, found.Notes...)
	if found.Top > 0 && tune {
		tune, c.Notes = false, append(c.Notes, wording.NoTuning)
	}
	plain.Question, plain.KMax = job.Question, 1
	field, _ := plain.Answer(ctx, at) // a failure comes up again with each method
	c.Notes = append(c.Notes, wording.ExperimentNotes(ctx, &field.Point)...)
	entries, err := parallel.Map(ctx, "method", len(methods), func(ctx context.Context, i int) (e entry, _ error) {
		own := candidate{ctx, job, at, found.Top > 0}
		if own.Method, e.err = own.prepare(methods[i]); e.err == nil {
			e.given, e.err = own.standing()
		}
		if e.err == nil && tune && !own.tooLargeToTune() {
			e.tuned = own.tune(e.given, fieldSize(field))
		}
		return e, nil
	})
	if err != nil {
		return nil, err
	}
	var untuned []string
	for i, e := range entries {
		job.Method = methods[i]
		if add(c, job, e); tune && e.err == nil && e.tuned == nil {
			untuned = append(untuned, e.given.Method)
		}
	}
	if untuned != nil {
		c.Notes = append(c.Notes, wording.Note(ctx, wording.Untuned, strings.Join(untuned, ", ")))
	}
	if len(c.Given) == 0 {
		return nil, fmt.Errorf("no method can be analyzed; %s: %s", c.Skipped[0].Method, c.Skipped[0].Reason)
	}
	rank(c.Given)
	rank(c.Tuned)
	return c, nil
}

// candidates returns every method, built in or typed, at the given step size and its default options, then the given
// method, then the others asked for. Those that the game does not allow are noted in c.
func candidates(ctx context.Context, c *report.Comparison, job assess.Job, also []string) ([]*dynamics.Method, error) {
	var methods []*dynamics.Method
	enter := func(method *dynamics.Method) {
		if !slices.ContainsFunc(methods, func(m *dynamics.Method) bool { return m.String() == method.String() }) {
			methods = append(methods, method)
		}
	}
	lr, names := new(expr.Option(job.Method.Options()[0])), dynamics.Names()
	for _, own := range job.Source.Info().OwnMethods() {
		if !slices.Contains(names, own.Name) {
			names = append(names, own.Name)
		}
	}
	for _, name := range names {
		if method, err := source.NewMethod(ctx, job.Source, &expr.Call{Name: name}, nil, lr); err != nil {
			reason, _, _ := strings.Cut(err.Error(), "\n")
			c.Skipped = append(c.Skipped, report.Skipped{Method: name, Reason: reason})
		} else if name != job.Method.Name() || !method.Adaptive() {
			enter(method)
		}
	}
	enter(job.Method)
	for _, text := range also {
		call, err := job.Source.Call(option.Spell(ctx, "{CompareOptions.Also}"), text)
		if err != nil {
			return nil, err
		}
		method, err := source.NewMethod(ctx, job.Source, call, nil, lr)
		if _, placed := errors.AsType[*expr.Error](err); placed {
			return nil, err
		} else if err != nil {
			return nil, call.Errorf("%v", err)
		}
		enter(method)
	}
	return methods, nil
}

// An entry is one method's part in a comparison.
type entry struct {
	given, tuned *report.Standing
	err          error
}

func add(c *report.Comparison, job assess.Job, e entry) {
	method := job.Method
	if e.err != nil {
		c.Skipped = append(c.Skipped, report.Skipped{Method: wording.MethodWithout(method, "lr"), Reason: e.err.Error()})
		return
	}
	if method.Adaptive() && !slices.Contains(c.Notes, job.FrozenNote()) {
		c.Notes = append(c.Notes, job.FrozenNote())
	}
	for table, s := range map[*[]report.Standing]*report.Standing{&c.Given: e.given, &c.Tuned: e.tuned} {
		if s != nil {
			*table, c.Evidence = append(*table, *s), c.Evidence.Weaker(s.Alone.Evidence).Weaker(fastest(s).Evidence)
		}
	}
}
