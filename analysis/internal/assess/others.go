package assess

import (
	"context"
	"math/big"
	"slices"

	"lacheck/analysis/internal/linearize"
	"lacheck/analysis/internal/recommend"
	"lacheck/ball"
	"lacheck/report"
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
