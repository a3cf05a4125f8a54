// Package cover answers a job for every value of some constants or options. It gives each
// an interval, so that the ordinary analysis encloses a whole box of values, and bisects.
package cover

import (
	"cmp"
	"context"
	"slices"

	"lacheck/analysis/internal/assess"
	"lacheck/ball"
	"lacheck/internal/output/view"
	"lacheck/internal/output/wording"
	"lacheck/internal/slice"
	"lacheck/theorems"
)

// Run returns the report at one value of the ranges, with the verdict on them all.
func Run(ctx context.Context, job assess.Job, ranges []string) (view.Analysis, error) {
	axes, err := readAxes(ctx, ranges, job)
	if err = cmp.Or(job.CheckNoise(ctx), job.RefuseNoise(ctx, "{Options.For}"), err); err != nil {
		return view.Analysis{}, err
	}
	f := &family{axes: axes, job: job}
	if err := f.prepare(ctx); err != nil {
		return view.Analysis{}, err
	}
	b, err := f.bisect(ctx)
	if err != nil {
		return view.Analysis{}, err
	}
	return b.report(ctx)
}

// report is the ordinary analysis at the value that says most: a counterexample, one in doubt, or the middle.
func (b *bisection) report(ctx context.Context) (view.Analysis, error) {
	verdict, shown := b.verdict(), cmp.Or(b.failing, b.first, b.doubtful)
	var problem string
	if d := b.doubtful; verdict == theorems.Undecided && d != nil && d.problem == nil {
		shown = d
	} else if verdict == theorems.Undecided && d != nil {
		problem = wording.Problem(b.parameters(d.on), d.problem)
	}
	job, err := b.jobAt(ctx, shown.on)
	if err != nil {
		return view.Analysis{}, err
	}
	b.Parameters, b.Left = b.parameters(shown.on), [][][2]float64{}
	if job.Family = (&assess.Family{Cover: &b.Cover}); job.Given == nil || job.Margin != nil || job.Stages > 0 {
		job.Family.Spread = b.spreader(ctx)
	}
	analyzed, err := job.Report(ctx, false)
	if err != nil {
		return view.Analysis{}, err
	}
	r := analyzed.Report
	for _, a := range b.axes {
		r.Notes = append(r.Notes, a.Notes(job.Source, job.Method)...)
	}
	if verdict == theorems.Fails && r.Verdict != theorems.Fails { // only the ordinary analysis makes a counterexample
		verdict = theorems.Undecided
	}
	b.Goals = append([]theorems.Goal{}, slices.Sorted(slices.Values(b.Goals))...)
	switch verdict {
	case theorems.Fails:
		r.Counterexample, b.Pieces, b.Goals = map[string]float64{}, 0, b.Goals[:0]
		for i, a := range b.axes {
			r.Counterexample[a.Name] = shown.on[i].Float64()
		}
	case theorems.Undecided:
		b.Left = slice.Map(b.left, func(left box) [][2]float64 {
			return slice.Map(left, func(x ball.Real) [2]float64 { return [2]float64{x.Lo(), x.Hi()} })
		})
	}
	wording.ExplainCover(r, verdict, problem)
	return analyzed, nil
}
