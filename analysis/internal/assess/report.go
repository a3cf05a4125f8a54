package assess

import (
	"context"
	"slices"

	"lacheck/analysis/internal/linearize"
	"lacheck/analysis/internal/schedule"
	"lacheck/ball"
	"lacheck/eigen"
	"lacheck/game"
	"lacheck/internal/output/view"
	"lacheck/internal/output/wording"
	"lacheck/internal/parallel"
	"lacheck/internal/slice"
	"lacheck/report"
	"lacheck/theorems"
)

// Report answers the job at every stationary point, on all cores. disposable promises that the source has no further use.
func (j Job) Report(ctx context.Context, disposable bool) (view.Analysis, error) {
	found, err := j.Find(ctx, nil)
	if err != nil {
		return view.Analysis{}, err
	}
	answers, err := parallel.Map(ctx, "point", len(found.Points), func(ctx context.Context, i int) (Answer, error) {
		at := &linearize.Point{Point: found.Points[i], Disposable: disposable && !j.Transverse && !j.Noisy() && j.Source.Info().Dim > advisedUpTo}
		a, err := j.Answer(ctx, at)
		if err == nil && j.Family != nil {
			err = j.guideFamily(ctx, &a, i, len(found.Points))
		} else if err == nil {
			err = j.Guide(ctx, &a)
		}
		if err == nil && a.Recommended == nil && !j.Noisy() {
			a.Advice = j.advise(ctx, at, &a.Point)
		}
		if err == nil && a.Recommended == nil && j.Family == nil && !j.Noisy() {
			err = j.guideInPart(ctx, &a)
		}
		return a, err
	})
	if err != nil {
		return view.Analysis{}, err
	}
	r := &report.Report{Heading: j.Heading(), Points: slice.Map(answers, func(a Answer) report.Point { return a.Point })}
	r.Notes = append(append(r.Notes, found.Notes...), j.NotChosen(ctx)...)
	if s := found.Search; s != nil {
		r.Search, r.Box, r.Complete = wording.Search(s), slice.Map(s.Box, ends), s.Complete
		if s.Kind == game.InBox && !s.Complete {
			r.Left = &report.Leftover{Share: s.Left.Share, Hull: slice.Map(s.Left.Hull, ends)}
		}
	}
	r.Verdict = theorems.Holds
	views := make([]*view.View, len(answers))
	for i, a := range answers {
		p := &r.Points[i]
		r.Verdict = r.Verdict.And(p.Verdict)
		if !disposable && p.Radius != nil && !p.Noise.Multiplies() {
			views[i] = j.view(a).Describe(r, p)
		}
	}
	if len(r.Points) == 0 && r.Complete {
		r.Verdict = theorems.Fails
	} else if len(r.Points) == 0 || r.Left != nil {
		r.Verdict = r.Verdict.And(theorems.Undecided)
	}
	j.Explain(ctx, r)
	return view.Analysis{Report: r, Views: views}, nil
}

func ends(x ball.Real) [2]float64 { return [2]float64{x.Lo(), x.Hi()} }

func (j Job) view(a Answer) view.View {
	c := a.focusCycle()
	return view.View{Surface: c.Surface(), Vague: a.vague() || a.focus.Possible > 0, Spectrum: slice.Map(a.focus.Spectrum, func(v eigen.Value) complex128 { return 1 + v.Complex128() }),
		Image: schedule.OnEigenvalue,
		Evaluate: func(stages []schedule.Stage) (*report.Setting, error) {
			return j.setting(c, stages, true)
		}}
}

// ReportForRuns is [Job.Report] for a caller that runs the method. Adam needs no frozen second moment for that, and without one its points are only located.
func (j Job) ReportForRuns(ctx context.Context) (view.Analysis, error) {
	standIn := j
	if j.Method.NeedsFreeze() {
		standIn.Method, _ = j.Method.Freeze(slices.Repeat([]float64{1}, j.Source.Info().Dim))
	}
	analyzed, err := standIn.Report(ctx, false)
	if err != nil || standIn.Method == j.Method {
		return analyzed, err
	}
	r := analyzed.Report
	for i, p := range r.Points {
		a := attempt{task: &task{Job: j}, answer: Answer{Point: report.Point{X: p.X, XRange: p.XRange, Residual: p.Residual, Nash: p.Nash,
			Evidence: p.Evidence, Scope: p.Scope, Stationary: p.Stationary, Verdict: theorems.Undecided}}}
		a.giveUp("no second moment is given to freeze")
		r.Points[i], analyzed.Views[i] = a.answer.Point, nil
	}
	r.Notes = slices.DeleteFunc(r.Notes, func(note string) bool { return note == wording.Frozen })
	return analyzed, nil
}

// Explain writes the sentences of a report, in place of any that it had.
func (j Job) Explain(ctx context.Context, r *report.Report) {
	wording.Explain(ctx, r, ball.NearestFloat(j.margins()[0]))
}
