package assess

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/big"
	"slices"
	"sync"

	"lacheck/analysis/internal/recommend"
	"lacheck/ball"
	"lacheck/eigen"
	"lacheck/internal/progress"
	"lacheck/internal/slice"
	"lacheck/report"
	"lacheck/theorems"
)

// margins returns the one asked for, or 0.1, and then its halves down to 0.01.
func (q Question) margins() []*big.Rat {
	all, least := []*big.Rat{cmp.Or(q.Margin, big.NewRat(1, 10))}, big.NewRat(1, 100)
	for m := all[0]; m.Cmp(least) > 0 && !q.Brief; all = append(all, m) {
		if m = new(big.Rat).Quo(m, big.NewRat(2, 1)); m.Cmp(least) < 0 {
			m = least
		}
	}
	return all
}

// Guide adds to an answer the recommended setting and, if asked for, a schedule.
func (j Job) Guide(ctx context.Context, a *Answer) error {
	r := a.Focus()
	switch {
	case j.VerdictOnly:
		return ctx.Err()
	case r.Radius == nil:
	case a.noisy != nil:
		return j.guideWithNoise(ctx, a)
	case a.Evidence == report.Partial || a.vague():
		a.Lacking = report.Uncertain
	case r.Obstacle != nil && r.Goal != theorems.Accelerate || r.Best == nil && slices.ContainsFunc(a.focus.Spectrum, eigen.Value.HasZero):
		a.Lacking = report.NothingHelps
	default:
		progress.Tell(ctx, "finding a robust setting")
		if err := j.recommend(progress.With(ctx, nil), a); errors.Is(err, recommend.ErrTooLarge) {
			a.Lacking = report.TooLarge
		} else if err != nil { // a scaled field overflows, or has no implicit step
			a.Lacking = report.Uncertain
		}
	}
	a.limitToOutline()
	return ctx.Err()
}

// whyNone takes ln of the base method's worst radius, at the smallest margin.
func whyNone(r *report.Ranges, baseLog float64) report.Lack {
	first := math.Inf(1)
	if len(r.Windows) > 0 {
		first = float64(r.Windows[0][0])
	} else if r.Best != nil {
		first = float64(r.Best.K)
	}
	switch {
	case r.Stable == theorems.Holds:
		return report.NothingToGain
	case math.IsInf(first, 1):
		return report.NothingHelps
	case first*baseLog > math.Log(recommend.MostGrowth):
		return report.TooMuchGrowth
	}
	return report.TooFragile
}

// recommend takes the largest margin at which a setting qualifies.
func (j Job) recommend(ctx context.Context, a *Answer) error {
	type search struct {
		*recommend.Problem
		recommend.Choice
		found bool
	}
	margins := j.margins()
	searches := slice.Map(margins, func(margin *big.Rat) func() (search, error) {
		return sync.OnceValues(func() (s search, err error) {
			if s.Problem, err = j.problem(ctx, a, margin); err == nil {
				s.Choice, s.found, err = s.Setting()
			}
			return s, err
		})
	})
	for i, margin := range margins {
		s, err := searches[i]()
		if err == nil && !s.found && i == 0 && len(margins) > 1 {
			var least search
			if least, err = searches[len(margins)-1](); err == nil && !least.found {
				a.Lacking = whyNone(a.Focus(), least.BaseLogRate())
				return nil
			}
		}
		if err != nil {
			return err
		}
		if s.found {
			a.Recommended = j.recommendation(a, s.Problem, s.Choice, margin)
		}
		if a.Recommended != nil {
			return j.compareWithOthers(a, s.Problem, s.Choice, margin)
		} else if i == len(margins)-1 {
			a.Lacking = whyNone(a.Focus(), s.BaseLogRate())
		}
	}
	return nil
}

// rateOf keeps the digits of a rate near 1.
func rateOf(log float64) ball.Real { return theorems.Complement(ball.Float(-math.Expm1(log))) }

// recommendation bounds the worst rate of a choice. It returns nil if that does not qualify.
func (j Job) recommendation(a *Answer, p *recommend.Problem, c recommend.Choice, margin *big.Rat) *report.Recommendation {
	nominal, err := j.setting(a.focusCycle(), c.Stages, false)
	if err != nil || nominal.Rate == nil || a.Evidence == report.Outline && !nominal.Rate.Enclosure().Less(ball.Int(1)) {
		return nil
	}
	bound, verdict := ball.Undefined(), theorems.Undecided
	if a.spread != nil {
		bound, verdict = a.spread.Bound(p, c, ball.Rat(margin, ball.Plain))
	} else if !j.Rough {
		bound, verdict = p.Bound(c)
	}
	r := &report.Recommendation{Plan: nominal.Plan, Rate: *nominal.Rate, RateRange: nominal.RateRange, Margin: ball.NearestFloat(margin),
		Verdict: verdict, Evidence: a.Evidence, Covers: "all"}
	if a.Transverse != nil {
		r.Covers = "transverse"
	}
	if verdict == theorems.Undecided {
		logRate, qualifies := p.Sampled(c)
		if r.Evidence, bound = report.Sampled, rateOf(logRate); !qualifies {
			return nil
		}
	} else if verdict == theorems.Fails {
		return nil
	}
	if a.spread != nil {
		if r.Throughout = verdict; verdict != theorems.Holds && margin.Sign() > 0 {
			_, r.Throughout = a.spread.Bound(p, c, ball.Int(0))
		}
		if r.Throughout == theorems.Fails {
			return nil
		}
	}
	r.WorstRate = *report.Notation(0).LowerEnd(ball.Max(bound, nominal.Rate.Enclosure()).Upper())
	return r
}

// compareWithOthers sets the usual setting and a schedule beside the recommended one.
func (j Job) compareWithOthers(a *Answer, p *recommend.Problem, single recommend.Choice, margin *big.Rat) (err error) {
	if j.Brief {
		return nil
	}
	a.BaseWorst = report.Notation(0).Size(rateOf(p.BaseLogRate()))
	if a.Usual, err = j.setting(a.focusCycle(), theorems.Usual(), false); err != nil || j.Stages == 0 {
		const pays = 1.5
		if gain := p.ScheduleGain(single); gain >= pays {
			a.Gain = math.Floor(10*gain) / 10
		}
		return err
	}
	a.Schedule = new(*a.Recommended)
	a.Schedule.Stages = j.notation().Stages(single.Stages)
	choices, err := p.Schedules(single, j.Stages)
	var sampled *report.Recommendation // serves if none is bounded
	for _, c := range choices {
		if c.LogRate >= single.LogRate*1.02 {
			break
		}
		switch r := j.recommendation(a, p, c, margin); {
		case r == nil:
		case r.Verdict != theorems.Holds:
			sampled = cmp.Or(sampled, r)
		case r.WorstRate.Enclosure().Less(a.Schedule.WorstRate.Enclosure()):
			if a.Schedule = r; math.Log(r.WorstRate.Float64()) < 0.8*c.LogRate {
				return err // or else the bound is loose, and a shorter schedule may do better
			}
		}
	}
	if sampled != nil && len(a.Schedule.Stages) == 1 {
		a.Schedule = sampled
	}
	return err
}
