package cover

import (
	"context"
	"slices"

	"lacheck/analysis/internal/assess"
	"lacheck/analysis/internal/source"
	"lacheck/ball"
	"lacheck/report"
	"lacheck/theorems"
)

// Work is counted, not timed, so that a result repeats. Its unit is a verdict at one point of a small game.
const (
	operationsPerUnit = 2000 // on balls, in the search for points
	searchCost        = 50   // of a box for points, at one value
	doubtCost         = 30   // times the usual, for a value that no precision decides
)

// A finding is the verdict at one value, or on a box of them.
type finding struct {
	located
	on      box
	verdict theorems.Verdict
	answers []assess.Answer // one for each point
	prec    ball.Prec       // the highest that they took
	problem error           // why there are none
	work    float64
}

// sample analyzes one value. Its error means that the game or the method is not defined there.
func (f *family) sample(ctx context.Context, values box) (finding, error) {
	job, err := f.jobAt(ctx, values)
	if err != nil {
		return finding{}, err
	}
	s := finding{on: values, verdict: theorems.Undecided}
	if s.located, s.problem = f.locate(ctx, job); s.problem == nil {
		s.decide(ctx, job, ball.Plain)
	}
	if f.fixed == nil {
		s.work += s.located.work()
	}
	if len(s.points) == 0 && s.problem == nil && s.search.Complete {
		s.verdict = theorems.Fails
	} else if s.unfinished() {
		s.verdict = s.verdict.And(theorems.Undecided)
	}
	if s.verdict == theorems.Undecided {
		s.work = doubtCost * max(s.work, 1)
	}
	return s, ctx.Err()
}

// decide answers the job at each point.
func (s *finding) decide(ctx context.Context, job assess.Job, from ball.Prec) {
	if len(s.points) > 0 {
		s.verdict = theorems.Holds
	}
	for _, at := range s.points {
		a, prec, err := job.Decide(ctx, at, from)
		if err != nil {
			a.Verdict, s.problem = theorems.Undecided, err
		}
		s.verdict, s.answers, s.prec = s.verdict.And(a.Verdict), append(s.answers, a), max(s.prec, prec)
		s.work += cost(job, prec)
	}
}

// cost is the work of one verdict. Where J is a function of an H that does not move, H is decomposed only once.
func cost(job assess.Job, prec ball.Prec) float64 {
	info := job.Source.Info()
	rows := float64(info.Dim * (1 + job.Method.States()))
	work := rows / 2
	if scale, splits := job.Method.RowScale(ball.Plain); info.Ranged || !job.Source.Bilinear() && (!splits || scale != nil) {
		work += rows * rows * rows / 500
	}
	if job.Given == nil && job.Converge { // the periods are searched
		work *= float64(4 + 40*job.Method.States())
	}
	if prec > ball.Plain {
		work *= float64(prec) / 10
	}
	return work
}

// prove tries to extend a sample that holds to a box around it. Its verdict is holds or undecided.
func (f *family) prove(ctx context.Context, b box, s finding) finding {
	p := finding{on: b, verdict: theorems.Undecided, located: s.located}
	job, err := f.jobOn(ctx, b)
	if err != nil { // an enclosure may leave a domain that no value does
		return p
	}
	if f.fixed == nil {
		points, operations, _ := job.Source.(*source.Game).Follow(ctx, s.search)
		p.points, p.work = keep(points), operations/operationsPerUnit
	}
	p.decide(ctx, job, s.prec)
	estimated := func(a assess.Answer) bool { return a.Evidence != report.Proved }
	if p.verdict != theorems.Holds || f.fixed == nil && slices.ContainsFunc(p.answers, estimated) || !f.keepsNullity(ctx, &p) {
		p.verdict = theorems.Undecided
	}
	return p
}

// keepsNullity checks directions that are only assumed to be null. An eigenvalue that
// passes through 1 looks like one on a box, but not at a value in general position.
// Its enclosure must be narrow too, or a stretch of values where it is far from 1 could hide in it.
func (f *family) keepsNullity(ctx context.Context, p *finding) bool {
	assumed := func(a assess.Answer) bool { return a.Equilibria != nil && a.Equilibria.Assumed }
	if !slices.ContainsFunc(p.answers, assumed) {
		return true
	}
	if slices.ContainsFunc(p.answers, func(a assess.Answer) bool { return assumed(a) && f.fixed == nil && a.NullIsWide() }) {
		return false
	}
	s, err := f.sample(ctx, p.on.generic())
	p.work += s.work
	return err == nil && slices.EqualFunc(p.answers, s.answers, func(a, b assess.Answer) bool {
		return !assumed(a) || b.Equilibria != nil && a.Equilibria.Dimension == b.Equilibria.Dimension
	})
}
