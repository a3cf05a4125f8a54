package basin

import (
	"cmp"
	"context"
	"slices"

	"lacheck/analysis/internal/assess"
	"lacheck/internal/output/view"
	"lacheck/internal/output/wording"
	"lacheck/internal/progress"
	"lacheck/report"
	"lacheck/theorems"
)

// Analyze returns the report at one point, with its verdict and its recommendation for the starts from.
func Analyze(ctx context.Context, job assess.Job, from string) (view.Analysis, error) {
	q, err := pose(ctx, job, from)
	if err != nil {
		return view.Analysis{}, err
	} else if q.point == nil {
		if r := q.report; len(r.Box) > 0 { // a run may reach a point outside the search box
			r.Verdict, r.Notes = theorems.Undecided, append(r.Notes, wording.Note(ctx, wording.PointBeyondSearch))
		}
		return q.report, nil
	}
	if err := q.decide(); err != nil {
		return view.Analysis{}, err
	}
	r, p := q.report, q.point
	if p.Verdict = p.From.Claim.Verdict; job.Given == nil && p.Verdict == theorems.Fails { // another setting may do
		p.Verdict = theorems.Undecided
	}
	if c := p.From.Claim.Counterexample; c != nil && p.Verdict == theorems.Fails {
		r.Counterexample = map[string]float64{}
		for i, name := range r.Coordinates() {
			r.Counterexample[name] = c.Start[i]
		}
	}
	r.Points, r.Verdict, r.Notes = []report.Point{*p}, p.Verdict, append(r.Notes, q.notes...)
	q.job.Explain(ctx, r.Report)
	wording.ExplainStarts(ctx, r.Report)
	if r.Views = r.Views[q.index : q.index+1]; r.Views[0] != nil {
		r.Views[0] = r.Views[0].Describe(r.Report, &r.Points[0])
	}
	return r, nil
}

// decide fills in the point's From. Beside a given setting, a recommendation gets only a small part of the work.
func (q *question) decide() (err error) {
	p, effort := q.point, 1.0
	from := &report.Starts{Box: q.starts.box}
	if p.From = from; q.job.Given != nil || p.Recommended == nil {
		if from.Claim, err = q.claim(q.usual(p), 1); err != nil {
			return err
		}
		if effort = 1.0 / 8; from.Claim.Verdict == theorems.Holds {
			effort = 1.0 / 128
		}
	}
	if p.Recommended == nil {
		return nil
	}
	if err := q.recommend(effort); err != nil {
		return err
	}
	if p.Gain = 0; from.Claim == nil { // the gain of a schedule is known only near the point
		from.Claim = cmp.Or(from.Recommended, from.PassedOver)
	}
	if c := p.Schedule; c != nil && len(c.Stages) > 1 {
		if from.Schedule, err = q.claim(proposed(p, c.Plan, &c.Rate), effort/2); err == nil && !plausible(from.Schedule) {
			p.Schedule = nil
		}
	}
	return err
}

// plausible reports that no start is known not to converge.
func plausible(c *report.Claim) bool { return c.Verdict != theorems.Fails && len(c.Others) == 0 }

// mostProofs is the number of settings after the best one for which a proof is tried.
const mostProofs = 3

// recommend takes the first setting, by worst rate, that is proved to converge from the starts or, without one, the first whose samples do.
func (q *question) recommend(effort float64) error {
	p, from := q.point, q.point.From
	best, err := q.claim(proposed(p, p.Recommended.Plan, &p.Recommended.Rate), effort)
	if from.Tried, from.Recommended = 1, best; err != nil || best.Verdict == theorems.Holds || plausible(best) && q.cannotEnclose() != "" {
		return err
	}
	others, err := q.job.Others(q.ctx, q.index, p.Recommended.Margin)
	if err != nil {
		return err
	}
	if !plausible(best) {
		from.Recommended, from.PassedOver, p.Guidance = nil, best, report.Guidance{Lacking: report.NoneFromStarts}
	}
	screen, proofs := screening{work: q.effort * effort * sampleWork}, 0
	for _, other := range best.Others {
		screen.hard = append(screen.hard, other.Start)
	}
	for i := 0; i < len(others.Choices) && screen.work > 0 && proofs < mostProofs; i++ {
		plan := report.Notation(q.job.Digits).Plan(others.Choices[i].Stages)
		if plan.Name() == best.Setting.Name() {
			continue
		}
		progress.Tell(q.ctx, "trying %s", plan.Name())
		if from.Tried++; !screen.passes(q.system(p, setting{plan: &plan}), q.starts.box) {
			continue
		}
		guidance, err := others.Guidance(others.Choices[i])
		if err != nil {
			return err
		} else if guidance.Recommended == nil {
			continue
		}
		claim, err := q.claim(proposed(p, plan, &guidance.Recommended.Rate), effort/2)
		if err != nil {
			return err
		}
		if proofs++; claim.Verdict == theorems.Holds || plausible(claim) && from.Recommended == nil {
			from.Recommended, from.PassedOver, p.Guidance = claim, best, guidance
		}
		if claim.Verdict == theorems.Holds || plausible(claim) && claim.Unproved != "" {
			break
		}
	}
	return q.ctx.Err()
}

// A screening tries many settings in float64, within some work.
type screening struct {
	work float64
	hard [][]float64 // starts that some setting failed from, the latest first
}

// passes reports whether every probe converges.
func (c *screening) passes(s *system, b box) bool {
	w, release := s.borrow()
	defer release()
	starts, rounds := s.probes(b, sampleWork/4)
	for i, start := range slices.Concat(c.hard, starts) {
		run := w.run(start, nil, min(rounds, 16*s.patience()))
		if c.work -= 5000 + float64(run.rounds)*s.plainWork; !run.converges() {
			if i >= len(c.hard) {
				c.hard = slices.Insert(c.hard, 0, start)
			}
			return false
		}
	}
	return true
}
