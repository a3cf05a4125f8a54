package assess

import (
	"context"
	"math/big"
	"slices"

	"lacheck/analysis/internal/linearize"
	"lacheck/analysis/internal/recommend"
	"lacheck/ball"
	"lacheck/internal/output/view"
	"lacheck/internal/output/wording"
	"lacheck/report"
	"lacheck/theorems"
)

// Others are the settings that could be recommended at a point in place of the best one.
type Others struct {
	Choices []recommend.Choice // by rising worst rate

	job     Job
	answer  Answer
	problem *recommend.Problem
	margin  *big.Rat
}

// Others returns those of a point of [Job.Report], at the margin of its recommendation.
func (j Job) Others(ctx context.Context, point int, margin float64) (*Others, error) {
	found, err := j.Find(ctx, nil)
	if err != nil {
		return nil, err
	}
	margins := j.margins()
	o := &Others{job: j, margin: margins[slices.IndexFunc(margins, func(m *big.Rat) bool { return ball.NearestFloat(m) == margin })]}
	if o.answer, err = j.Answer(ctx, &linearize.Point{Point: found.Points[point]}); err != nil {
		return nil, err
	}
	if o.problem, err = j.problem(ctx, &o.answer, o.margin); err != nil {
		return nil, err
	}
	o.Choices = o.problem.Others()
	return o, nil
}

// Guidance returns what the point leads with if a choice is recommended. It recommends nothing unless the choice qualifies.
func (o *Others) Guidance(c recommend.Choice) (_ report.Guidance, err error) {
	a := o.answer
	if a.Recommended = o.job.recommendation(&a, o.problem, c, o.margin); a.Recommended != nil {
		err = o.job.compareWithOthers(&a, o.problem, c, o.margin)
	}
	return a.Guidance, err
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
