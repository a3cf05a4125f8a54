package basin

import (
	"cmp"
	"context"
	"runtime"
	"slices"

	"gonum.org/v1/gonum/floats"

	"lacheck/analysis/internal/assess"
	"lacheck/analysis/internal/source"
	"lacheck/ball"
	"lacheck/internal/option"
	"lacheck/internal/output/view"
	"lacheck/internal/output/wording"
	"lacheck/internal/slice"
	"lacheck/report"
	"lacheck/theorems"
)

// A question is about some starts and one point of the ordinary analysis.
type question struct {
	ctx    context.Context
	job    assess.Job
	game   *source.Game
	starts *starts // nil without any
	effort float64 // the share of the usual work that is allowed

	report view.Analysis
	point  *report.Point // nil if it has none
	index  int
	notes  []string
}

func pose(ctx context.Context, job assess.Job, from string) (q *question, err error) {
	g, isGame := job.Source.(*source.Game)
	if !isGame {
		return nil, option.Errorf(ctx, "a Jacobian or its eigenvalues say nothing of starts far from the point; give the game in place of {Input.Jacobian} or {Input.Eigenvalues}")
	}
	if err := job.RefuseNoise(ctx, "a proof from given starts"); err != nil {
		return nil, err
	}
	job.Converge = job.Converge || job.Given != nil
	q = &question{ctx: ctx, job: job, game: g, effort: 1}
	if search := g.Program.Search; from != "" {
		q.starts, err = readStarts(ctx, g, from)
	} else if search != nil {
		q.starts, err = newStarts(search.Lo, search.Hi)
	}
	if err != nil {
		return nil, err
	}
	if q.report, err = job.ReportForRuns(ctx); err != nil {
		return nil, err
	}
	for i, p := range q.report.Points { // a recommendation for part of the spectrum promises no convergence
		if c := p.Recommended; c != nil && c.Drift != nil {
			q.report.Points[i].Guidance = report.Guidance{Lacking: report.NothingHelps}
		} else if c != nil && (!c.Whole() || c.Evidence == report.Extrapolated) {
			q.report.Points[i].Guidance = report.Guidance{Lacking: report.TooLarge}
		}
	}
	if g.Info().Constrained && q.starts != nil {
		q.notes = append(q.notes, wording.StartsProjected)
	}
	if len(q.report.Points) > 1 {
		q.choosePoint()
	}
	if len(q.report.Points) > 0 {
		q.point = &q.report.Points[q.index]
	}
	return q, cmp.Or(ctx.Err(), q.admit())
}

// admit refuses enclosures that do not fit in the memory. With starts to examine, each core has its own.
func (q *question) admit() error {
	switch {
	case q.point == nil || q.global() || q.cannotEnclose() != "":
		return nil
	case q.starts == nil:
		return q.game.AdmitBoxFields(q.ctx, 1)
	}
	return q.game.AdmitBoxFields(q.ctx, runtime.GOMAXPROCS(0))
}

// choosePoint prefers a point that the run from the middle of the starts reaches, then a stable one, then a near one.
func (q *question) choosePoint() {
	points, middle := q.report.Points, make([]float64, q.game.Dim())
	if q.starts != nil {
		middle = q.starts.middle()
	}
	ranks := slice.Map(points, func(p report.Point) []float64 {
		c := q.usual(&p)
		s := q.system(&p, c)
		w, release := s.borrow()
		defer release()
		rank := []float64{0, floats.Distance(s.point, middle, 2)}
		if _, rounds := s.allowance(at(middle), 1, sampleWork/8/float64(len(points))); c.stable != theorems.Holds {
			rank[0] = 2
		} else if !w.run(middle, nil, rounds).converges() {
			rank[0] = 1
		}
		return rank
	})
	q.index = slices.MinFunc(slice.Count(0, len(points)), func(i, j int) int { return slices.Compare(ranks[i], ranks[j]) })
	q.notes = append(q.notes, wording.Note(q.ctx, wording.OneOfSeveral, len(points), wording.Point(q.report.Variables, points[q.index].X)))
}

// A setting is a plan, or nil for the base method, with the verdict on whether it converges within the point's scope.
type setting struct {
	plan   *report.Plan
	stable theorems.Verdict
}

func base(p *report.Point) setting { return setting{nil, p.Stable} }

// proposed returns a setting of a point's focus, given its rate.
func proposed(p *report.Point, plan report.Plan, rate *report.Number) setting {
	if rate == nil || p.Deciding() != p.Focus() {
		return setting{&plan, theorems.Undecided}
	}
	return setting{&plan, theorems.Below(rate.Enclosure(), ball.Int(1))}
}

// usual returns the given setting, or else the recommended one, the base method if it converges, or the fastest setting.
func (q *question) usual(p *report.Point) setting {
	switch best := p.Focus().Best; {
	case q.job.Given != nil:
		return setting{&p.Setting.Plan, p.Setting.Verdict}
	case p.Recommended != nil:
		return proposed(p, p.Recommended.Plan, &p.Recommended.Rate)
	case best != nil && p.Stable != theorems.Holds:
		return proposed(p, best.Plan, best.Rate)
	}
	return base(p)
}

// global reports that the point's verdicts are proved, and are those of every start.
func (q *question) global() bool {
	p := q.point
	return p.Scope == report.Global && !q.game.Info().Constrained && p.Evidence == report.Proved && p.SpeaksOfRuns() && (p.Equilibria == nil || !p.Equilibria.Assumed)
}

// gap returns the reason why no core is looked for, if there is one.
func (q *question) gap(c setting) report.Gap {
	if c.stable == theorems.Fails && q.point.SpeaksOfRuns() {
		return report.NotStable
	}
	return cmp.Or(q.cannotEnclose(), map[bool]report.Gap{true: report.NoContraction}[q.point.Equilibria != nil])
}

func (q *question) cannotEnclose() report.Gap {
	switch p := q.point; {
	case q.game.Info().Constrained:
		return report.Constrained
	case !q.job.Method.Encloses():
		return report.NotEnclosed
	case p.Evidence != report.Proved || p.Stationary != theorems.Holds || p.Radius == nil:
		return report.PointUnproved
	}
	return ""
}
