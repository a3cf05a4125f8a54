package assess

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/big"

	"lacheck/analysis/internal/noise"
	"lacheck/analysis/internal/recommend"
	"lacheck/analysis/internal/schedule"
	"lacheck/ball"
	"lacheck/internal/progress"
	"lacheck/report"
	"lacheck/theorems"
)

// guideWithNoise is [Job.Guide] for an answer under noise.
func (j Job) guideWithNoise(ctx context.Context, a *Answer) (err error) {
	n := *a.noisy
	switch n.answer, n.Question = a, j.Question; {
	case n.additive:
		a.noisy = nil
		err = j.Guide(ctx, a)
		n.allow(n.firstWork())
		for _, r := range []*report.Recommendation{a.Recommended, a.Schedule} {
			if r != nil {
				r.Noise = n.evaluate(r.Exact()).Noise // Guide has computed its cycle
			}
		}
		return err
	case !n.base.Finite() || a.vague():
		a.Lacking = report.NoiseUnknown
	case a.Obstacle != nil:
		a.Lacking = report.NothingHelps
	default:
		progress.Tell(ctx, "finding a setting that is stable in mean square")
		if err = n.recommend(); errors.Is(err, recommend.ErrTooLarge) || errors.Is(err, noise.ErrTooLarge) {
			a.Lacking = report.TooLarge
		} else if err != nil {
			a.Lacking = report.Uncertain
		}
	}
	return ctx.Err()
}

// recommend takes the largest margin at which a setting qualifies. The search starts from the best one for exact gradients.
func (n *noisy) recommend() error {
	a := n.answer
	for _, margin := range n.margins() {
		p, err := n.problem(progress.With(n.ctx, nil), a, margin)
		if err != nil {
			return err
		}
		exact, found, err := p.Setting()
		first := exact.Stages[0]
		if !found && a.Best != nil {
			first = a.Best.Exact()[0]
		} else if !found {
			first = schedule.Stage{K: 1}
		}
		n.allow(n.firstWork())
		search, worst := n.process.Search(ball.NearestFloat(margin)), max(p.BaseLogRate(), math.Log(n.base.Float64()))
		if worst < 0 {
			worst = max(worst, search.LogRate(nil))
		}
		c, found := p.UnderNoise(search, first, min(0, worst)*(1+1e-6), n.searchWork())
		if n.note(search); found {
			a.Recommended = n.recommendation(c, margin, worst)
		}
		if a.Recommended != nil {
			n.compareWithOthers(p, exact, worst, margin)
			return nil
		} else if err = cmp.Or(err, search.Err); err != nil {
			return err
		} else if a.Lacking = whyNone(&a.Ranges, p.BaseLogRate()); a.Best == nil && a.Stable != theorems.Holds {
			break // what no strength allows, no smaller margin does
		}
	}
	return nil
}

// recommendation returns nil unless error bounds show that a choice is stable in mean square.
// Its worst rate stays an estimate unless a bound near that is found.
func (n *noisy) recommendation(c recommend.Choice, margin *big.Rat, baseLog float64) *report.Recommendation {
	n.allow(askedWork)
	s := n.evaluate(c.Stages)
	if s == nil {
		return nil
	}
	a, m := n.answer, s.Noise
	if m.Rate == nil || !m.Radius.Enclosure().Less(ball.Int(1)) {
		return nil
	}
	if s.Stages == nil && s.Verdict == theorems.Holds && (a.Best == nil || m.Rate.Enclosure().Less(a.Best.Noise.Rate.Enclosure())) && math.Log(m.Rate.Float64()) < n.baseLog() {
		if a.Best = s; a.Setting == nil { // the search for the fastest has missed it
			a.Verdict = theorems.Holds
		}
	}
	a.Lacking = ""
	r := &report.Recommendation{Plan: s.Plan, Rate: *m.Rate, RateRange: m.RateRange, Noise: m, Margin: ball.NearestFloat(margin),
		Verdict: theorems.Undecided, Evidence: report.Sampled, Covers: "all"}
	if n.allow(extraWork / 4); !n.Rough {
		const near, useful = 0.95, 0.7 // shares of the estimate
		level := min(0, baseLog)
		bound := n.process.WorstLogRate(c.Stages, ball.Rat(margin, ball.Plain), level+near*(c.LogRate-level))
		if bound < level && bound < useful*c.LogRate {
			c.LogRate, r.Verdict, r.Evidence = bound*(1-1e-12), theorems.Holds, a.Noise.Evidence
		}
	}
	r.WorstRate = *report.Notation(0).LowerEnd(ball.Max(rateOf(c.LogRate), m.Rate.Enclosure()).Upper())
	return r
}

// compareWithOthers sets the usual setting beside the recommended one, and the best under noise of the schedules that are found without it.
func (n *noisy) compareWithOthers(p *recommend.Problem, exact recommend.Choice, baseLog float64, margin *big.Rat) {
	a := n.answer
	if n.Brief {
		return
	}
	n.allow(extraWork)
	if a.BaseWorst, a.Usual = report.Notation(0).Size(rateOf(baseLog)), n.evaluate(theorems.Usual()); a.Usual == nil || n.Stages == 0 {
		return
	}
	a.Schedule = new(*a.Recommended)
	a.Schedule.Stages = n.notation().Stages(a.Recommended.Exact())
	if !(exact.LogRate < 0) || exact.Stages[0].K == 0 {
		return
	}
	choices, _ := p.Schedules(exact, n.Stages) // it fails only when the context ends
	for _, c := range choices {
		n.allow(n.firstWork())
		c.LogRate = max(c.LogRate, n.process.Search(ball.NearestFloat(margin)).LogRate(c.Stages))
		if c.LogRate < 1.02*math.Log(a.Schedule.WorstRate.Float64()) {
			a.Schedule = cmp.Or(n.recommendation(c, margin, baseLog), a.Schedule)
		}
	}
}
