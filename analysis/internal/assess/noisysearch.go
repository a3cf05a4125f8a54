package assess

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/big"
	"slices"

	"lacheck/analysis/internal/noise"
	"lacheck/analysis/internal/recommend"
	"lacheck/analysis/internal/schedule"
	"lacheck/ball"
	"lacheck/internal/progress"
	"lacheck/internal/slice"
	"lacheck/report"
	"lacheck/theorems"
)

// searchAgain replaces the ranges and the verdict of exact gradients, where the noise may change them.
//
// One thing carries over. Where the sync averages every coordinate, E[G ⊗ G] is I + α(A ⊗ I + I ⊗ A) + O(α²) with
// A = Jᵏ − I, whatever the noise is. So a period that has a stable α with exact gradients has one, if smaller, with noise.
func (n *noisy) searchAgain(exact report.Ranges) {
	a := n.answer
	stabilizes := func(g theorems.Goal) bool { return g == theorems.Stabilize || g == theorems.Converge }
	sameGoal := stabilizes(exact.Goal) && stabilizes(a.Goal)
	carriesOver := stabilizes(a.Goal) && (sameGoal || exact.Stable == theorems.Holds) && n.process != nil && a.focus.IsPolynomial()
	if a.Transverse, a.Best, a.Alpha = nil, nil, []report.AlphaRow{}; !carriesOver {
		a.Windows, a.UndecidedK, a.Obstacle, a.Basis = [][2]int{}, [][2]int{{1, max(1, a.KMax)}}, nil, report.Sampled
	} else if !sameGoal { // exact gradients converge at every k and α
		a.Windows, a.UndecidedK, a.Obstacle, a.Verdict = [][2]int{{1, max(1, a.KMax)}}, [][2]int{}, nil, theorems.Holds
	}
	if n.base.Finite() {
		a.Best = n.fastest(exact.Best)
		n.fillTable(exact.Alpha, sameGoal)
	}
	switch {
	case a.Setting != nil:
		a.Verdict = a.Stationary.And(a.Setting.Verdict)
	case a.Best != nil || a.Goal == theorems.Converge && a.Stable == theorems.Holds:
		a.Verdict = theorems.Holds
	case !carriesOver || a.Verdict == theorems.Fails && a.Obstacle == nil || a.Verdict == theorems.Holds && len(a.Windows) == 0:
		a.Verdict = a.Stationary.And(theorems.Undecided)
	}
}

// baseLog is ln of the rate to beat: that of 1 and of the base method, by more than the error of an estimate.
func (n *noisy) baseLog() float64 { return min(0, math.Log(n.base.Float64())) * (1 + 1e-6) }

// confirmed returns a setting that a search proposes, once error bounds show that it meets the goal.
func (n *noisy) confirmed(stages []schedule.Stage) *report.Setting {
	exact, err := n.setting(n.answer.focusCycle(), stages, false)
	if err != nil {
		return nil
	}
	if s := n.withMoments(exact); s.Verdict == theorems.Holds {
		return s
	}
	return nil
}

// note records that a search has ended early.
func (n *noisy) note(search *noise.Search) {
	n.answer.Noise.Capped = n.answer.Noise.Capped || search.Err != nil
}

func (n *noisy) fastest(exact *report.Setting) *report.Setting {
	a := n.answer
	start, last := schedule.Stage{}, a.KMax
	if exact != nil {
		start.K, last = exact.K, max(last, exact.K)
	} else { // half a turn
		start.K = int(min(a.focus.Problem.TwoTurns()/4, float64(last)))
	}
	n.allow(extraWork)
	search := n.process.Search(0)
	best, found := search.Fastest(start, n.baseLog(), last, func(int) bool { return true }, n.searchWork())
	n.note(search)
	if n.allow(extraWork); !found {
		return nil
	}
	return n.confirmed([]schedule.Stage{{K: best.K, Alpha: best.Alpha}})
}

// fillTable has the period of the fastest setting, and those of the exact table or else some around it.
func (n *noisy) fillTable(exact []report.AlphaRow, sameGoal bool) {
	a := n.answer
	periods, level := slice.Map(exact, func(row report.AlphaRow) int { return row.K }), 0.0
	if a.Best != nil && n.K == nil && !n.Brief {
		if k := a.Best.K; len(periods) < 4 {
			periods = []int{max(1, k/4), max(1, k/2), max(1, k*3/4), k + (k+3)/4, k + (k+1)/2}
		}
		periods = slices.Sorted(slices.Values(append(periods, a.Best.K)))
	}
	if a.Goal == theorems.Accelerate {
		level = n.baseLog()
	}
	if n.allow(2 * extraWork); n.K != nil {
		n.allow(n.firstWork())
	}
	search := n.process.Search(0)
	for _, k := range slices.Compact(periods) {
		row := report.AlphaRow{K: k, Verdict: theorems.Undecided}
		if sameGoal && slices.Contains(exact, report.AlphaRow{K: k, Verdict: theorems.Fails}) { // noise lowers no radius
			row.Verdict = theorems.Fails
		} else if alpha, _, found := search.At(k, level); found {
			first, last := search.Range(k, alpha, level)
			if best := n.confirmed([]schedule.Stage{{K: k, Alpha: schedule.Thousandths(alpha)}}); best != nil && search.Err == nil {
				w := n.notation()
				row = report.AlphaRow{K: k, Min: new(w.Exact(schedule.Thousandths(first))), Max: new(w.Exact(schedule.Thousandths(last))), Verdict: theorems.Holds, Best: best}
			}
		}
		if n.note(search); search.Err == nil || n.K != nil {
			a.Alpha = append(a.Alpha, row)
		}
	}
}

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
				exact, _ := n.setting(a.focusCycle(), r.Exact(), false) // Guide has done it
				r.Noise = n.withMoments(exact).Noise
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

// firstWork is what one try at a recommendation may take. It is little where the question is about something else.
func (n *noisy) firstWork() float64 {
	if n.Given != nil || n.Brief {
		return extraWork
	}
	return askedWork / 10
}

// searchWork is what a search may take beyond its first try. Each of many in a row has less.
func (n *noisy) searchWork() float64 {
	if n.Brief {
		return extraWork / 20
	}
	return extraWork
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
			return n.compareWithOthers(p, exact, worst, margin)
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
	exact, err := n.setting(n.answer.focusCycle(), c.Stages, false)
	if n.allow(askedWork); err != nil {
		return nil
	}
	s := n.withMoments(exact)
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
	r := &report.Recommendation{Plan: exact.Plan, Rate: *m.Rate, RateRange: m.RateRange, Noise: m, Margin: ball.NearestFloat(margin),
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
func (n *noisy) compareWithOthers(p *recommend.Problem, exact recommend.Choice, baseLog float64, margin *big.Rat) error {
	a := n.answer
	if n.Brief {
		return nil
	}
	usual, err := n.setting(a.focusCycle(), theorems.Usual(), false)
	n.allow(extraWork)
	if a.BaseWorst, a.Usual = report.Notation(0).Size(rateOf(baseLog)), n.withMoments(usual); err != nil || n.Stages == 0 {
		return nil
	}
	a.Schedule = new(*a.Recommended)
	a.Schedule.Stages = n.notation().Stages(a.Recommended.Exact())
	if !(exact.LogRate < 0) || exact.Stages[0].K == 0 {
		return nil
	}
	choices, _ := p.Schedules(exact, n.Stages) // it fails only when the context ends
	for _, c := range choices {
		n.allow(n.firstWork())
		c.LogRate = max(c.LogRate, n.process.Search(ball.NearestFloat(margin)).LogRate(c.Stages))
		if c.LogRate < 1.02*math.Log(a.Schedule.WorstRate.Float64()) {
			a.Schedule = cmp.Or(n.recommendation(c, margin, baseLog), a.Schedule)
		}
	}
	return nil
}
