package assess

import (
	"context"

	"lacheck/analysis/internal/cycle"
	"lacheck/analysis/internal/linearize"
	"lacheck/analysis/internal/schedule"
	"lacheck/ball"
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
		return j.Answer(ctx, &linearize.Point{Point: found.Points[i], Disposable: disposable})
	})
	if err != nil {
		return view.Analysis{}, err
	}
	r := &report.Report{Heading: j.Heading(), Points: slice.Map(answers, func(a Answer) report.Point { return a.Point })}
	r.Notes = append(r.Notes, found.Notes...)
	if s := found.Search; s != nil {
		r.Search, r.Complete = wording.Search(s), s.Complete
		if s.Kind == game.InBox && !s.Complete {
			r.Left = &report.Leftover{Share: s.Left.Share, Hull: slice.Map(s.Left.Hull, ends)}
		}
	}
	r.Verdict = theorems.Holds
	views := make([]*view.View, len(answers))
	for i, a := range answers {
		p := &r.Points[i]
		p.Verdict = p.Stationary.And(pointVerdict(p))
		r.Verdict = r.Verdict.And(p.Verdict)
		if !disposable && p.Radius != nil {
			views[i] = j.view(a.cycles[len(a.cycles)-1]).Describe(r, p)
		}
	}
	if len(r.Points) == 0 && r.Complete {
		r.Verdict = theorems.Fails
	} else if len(r.Points) == 0 || r.Left != nil {
		r.Verdict = r.Verdict.And(theorems.Undecided)
	}
	wording.Explain(ctx, r)
	return view.Analysis{Report: r, Views: views}, nil
}

func ends(x ball.Real) [2]float64 { return [2]float64{x.Lo(), x.Hi()} }

func (j Job) view(c cycle.Cycle) view.View {
	return view.View{Surface: c.Surface(), Evaluate: func(k int, alpha ball.Real) (*report.Setting, error) {
		return j.setting(c, schedule.Stage{K: k, Alpha: alpha}, true)
	}}
}

// pointVerdict says whether the given setting meets the goal or, without one, whether
// a theorem or corollary applies and its interval holds an integer.
func pointVerdict(p *report.Point) theorems.Verdict {
	if p.Setting != nil {
		return p.Setting.Verdict
	}
	some := theorems.Fails
	for _, t := range []report.Theorem{p.Theorem4, p.Theorem5, p.Corollary7, p.Corollary8} {
		switch {
		case t.Verdict != theorems.Holds || t.K != nil:
			some = some.Or(t.Verdict)
		case t.Narrowed:
			some = some.Or(theorems.Undecided)
		}
	}
	return some
}
