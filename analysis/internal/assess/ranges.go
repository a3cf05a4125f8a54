package assess

import (
	"cmp"
	"context"
	"math"
	"math/cmplx"
	"slices"

	"lacheck/analysis/internal/cycle"
	"lacheck/analysis/internal/linearize"
	"lacheck/analysis/internal/schedule"
	"lacheck/ball"
	"lacheck/internal/output/wording"
	"lacheck/internal/parallel"
	"lacheck/internal/progress"
	"lacheck/internal/slice"
	"lacheck/report"
	"lacheck/theorems"
)

// The default search for windows covers two turns of the slowest critical eigenvalue, within these limits.
const (
	leastKMax      = 1000
	leastBriefKMax = 50
	mostKMax       = 100_000
	defaultRows    = 12
)

// ranges analyzes one spectrum: the whole, or its transverse part.
func (a *attempt) ranges(s cycle.Spec) (r report.Ranges, err error) {
	c, problem := cycle.New(a.ctx, s), s.Problem
	a.answer.cycles = append(a.answer.cycles, c)
	r = report.Ranges{Radius: a.notation().Size(problem.Radius), Stable: problem.Stable(), Goal: problem.Goal, Basis: s.Evidence, Alpha: []report.AlphaRow{}}
	if r.RadiusRange = r.Radius.Range(); a.Converge {
		r.Goal = theorems.Converge
	}
	if c.Sampled() {
		r.Basis = report.Sampled
	}
	if s.IsPolynomial() {
		plain := a.forTheorems(s)
		r.Theorem4, r.Theorem5 = a.theorem(plain.Theorem4(), s.Spectrum), a.theorem(plain.Theorem5(), s.Spectrum)
		if i, found := problem.Obstacle(); found {
			r.Obstacle = new(a.notation().Eigenvalue(s.Spectrum[i], problem.Eigenvalues()[i]))
		}
	} else {
		r.Theorem4 = a.theorem(theorems.OnAssumptions(theorems.Given("the sync averages the optimizer state too", false,
			wording.Note(a.ctx, wording.NeedsPullback, a.State))), nil)
		r.Theorem5 = r.Theorem4
	}
	key := search{len(s.Spectrum), a.kMax(problem), r.Goal, r.Basis, a.accuracy.Noise}
	earlier := a.searched[key]
	if a.VerdictOnly {
		r.Windows, r.UndecidedK = [][2]int{}, [][2]int{}
	} else if !a.noSearch {
		a.searchPeriods(c, &r, key)
		a.searchFarther(c, &r, problem)
	}
	periods := a.tablePeriods(c, &r)
	if s.IsPolynomial() && len(s.Spectrum) > linearize.SmallRows { // such a cycle keeps no state, so all cores can share it
		table, err := parallel.Map(progress.With(a.ctx, nil), "", len(periods), func(_ context.Context, i int) ([]report.AlphaRow, error) {
			return a.rows(c, &r, periods[i], nil), nil
		})
		if r.Alpha = append(r.Alpha, slices.Concat(table...)...); err != nil {
			return r, err
		}
	} else {
		for _, k := range periods {
			r.Alpha = append(r.Alpha, a.rows(c, &r, k, earlier.Alpha)...)
		}
	}
	if few := len(listed(r.UndecidedK)) <= mostRetried || c.Sampled(); !s.IsPolynomial() && few && r.Best != nil {
		a.searched[key] = r
	}
	if a.Given != nil {
		r.Setting, err = a.setting(c, a.Given, true)
	}
	return r, err
}

// A search is what the windows depend on, besides the precision.
type search struct {
	eigenvalues, kMax int
	goal              theorems.Goal
	basis             report.Evidence
	noise             float64
}

// searchPeriods finds the windows and the best setting. With kept or reset state the search runs in float64,
// so it serves the higher precisions too, which only try the periods in doubt again.
func (a *attempt) searchPeriods(c cycle.Cycle, r *report.Ranges, s search) {
	var p cycle.Periods
	var contenders []int
	if done, found := a.searched[s]; found {
		p = cycle.Settle(c, cycle.Periods{Admissible: listed(done.Windows), Doubtful: listed(done.UndecidedK), Reached: done.KMax, Stride: done.Stride})
		contenders = append(slices.DeleteFunc(listed(done.UndecidedK), func(k int) bool {
			_, admissible := slices.BinarySearch(p.Admissible, k)
			return !admissible
		}), done.Best.K)
	} else {
		p = c.Periods(s.kMax)
		contenders = p.Admissible
	}
	r.KMax, r.Windows, r.UndecidedK, r.Capped, r.Stride = p.Reached, runs(p.Admissible), runs(p.Doubtful), p.Reached < s.kMax, p.Stride
	var unconfirmed bool
	r.Best, unconfirmed = a.best(c, r, contenders)
	a.answer.unconfirmed = a.answer.unconfirmed || unconfirmed && r.Basis != report.Sampled
}

// With more than mostRetried periods in doubt, the tighter blocks of a higher precision are worth a new search.
const mostRetried = 16

// searchFarther looks for a faster setting beyond the windows, where those end before the slowest rotation has turned twice.
func (a *attempt) searchFarther(c cycle.Cycle, r *report.Ranges, problem *theorems.Problem) {
	const mostCost = 20
	ratio, last := 1.05, int(min(problem.TwoTurns(), theorems.MaxK))
	if a.Dense > 0 {
		ratio, last = 1.2, max(last, leastBriefKMax)
	}
	if a.KMax > 0 || r.KMax == 0 || r.KMax >= last || r.Obstacle != nil || c.Surface() == nil ||
		a.Dense == 0 && (a.Brief || c.Sampled() && c.Surface().RateCost() > mostCost) {
		return
	}
	optimum, found := cycle.Narrow(cycle.Spread(r.KMax+1, last, ratio), ratio, last, c.Fastest)
	if !found {
		return
	}
	if best, _ := a.best(c, r, []int{optimum.K}); best != nil && (r.Best == nil || best.Rate.Enclosure().Less(r.Best.Rate.Enclosure())) {
		r.Best = best
	}
}

func (j Job) kMax(problem *theorems.Problem) int {
	least := float64(leastKMax)
	if j.Brief {
		least = leastBriefKMax
	}
	return cmp.Or(j.KMax, int(min(max(math.Ceil(problem.TwoTurns()), least), float64(cmp.Or(j.Dense, mostKMax)))))
}

// runs joins ascending numbers into (first, last) pairs.
func runs(ascending []int) [][2]int {
	joined := [][2]int{}
	for _, k := range ascending {
		if last := len(joined) - 1; last >= 0 && joined[last][1] == k-1 {
			joined[last][1] = k
		} else {
			joined = append(joined, [2]int{k, k})
		}
	}
	return joined
}

// listed inverts runs.
func listed(runs [][2]int) (all []int) {
	for _, r := range runs {
		all = append(all, slice.Count(r[0], r[1]-r[0]+1)...)
	}
	return all
}

// tablePeriods returns those asked for, or about a dozen periods across the first window and the best one.
// Where each row takes several large decompositions, the best one will do.
func (a *attempt) tablePeriods(c cycle.Cycle, r *report.Ranges) []int {
	const mostCost = 100
	if a.VerdictOnly {
		return nil
	} else if a.K != nil || a.Brief || len(r.Windows) == 0 && r.Best == nil {
		return a.K
	} else if len(r.Windows) == 0 || r.Best != nil && c.Sampled() && c.Surface().RateCost() > mostCost {
		return []int{r.Best.K}
	}
	first, last := r.Windows[0][0], r.Windows[0][1]
	step := max(1, r.Stride)
	for _, w := range r.Windows[1:] { // samples in a row stand for the first window
		if r.Stride > 0 && w[0] == last+r.Stride {
			last = w[0]
		}
	}
	for i := 0; (last-first)/step > defaultRows; i++ {
		step = step * [...]int{4, 5, 4}[i%3] / 2 // 1, 2, 5, 10, 20, …
	}
	periods := []int{first, last}
	for k := (first/step + 1) * step; k < last; k += step {
		periods = append(periods, k)
	}
	if r.Best != nil {
		periods = append(periods, r.Best.K)
	}
	slices.Sort(periods)
	return slices.Compact(periods)
}

// rows takes the best α from the rows of a lower precision, if those have one.
func (a *attempt) rows(c cycle.Cycle, r *report.Ranges, k int, earlier []report.AlphaRow) []report.AlphaRow {
	pieces, verdict := c.Alpha(k)
	if verdict != theorems.Holds {
		return []report.AlphaRow{{K: k, Verdict: verdict}}
	}
	best := r.Best
	switch i := slices.IndexFunc(earlier, func(row report.AlphaRow) bool { return row.K == k && row.Best != nil }); {
	case best != nil && best.K == k:
	case i >= 0:
		best, _ = a.confirmed(c, r, earlier[i].Best.Exact())
	default:
		best, _ = a.best(c, r, []int{k})
	}
	return slice.Map(pieces, func(piece theorems.Range) report.AlphaRow {
		row := report.AlphaRow{K: k, Min: a.notation().LowerEnd(piece.Min), Max: a.notation().UpperEnd(piece.Max), Verdict: verdict}
		if best != nil && ball.Hull(piece.Min, piece.Max).Overlaps(best.Alpha.Enclosure()) {
			row.Best = best
		}
		return row
	})
}

// best returns the fastest setting among the periods, once error bounds confirm
// that it helps. unconfirmed reports that they did not.
func (a *attempt) best(c cycle.Cycle, r *report.Ranges, periods []int) (_ *report.Setting, unconfirmed bool) {
	optimum, found := c.Fastest(periods)
	if !found {
		return nil, false
	}
	return a.confirmed(c, r, []schedule.Stage{{K: optimum.K, Alpha: optimum.Alpha}})
}

func (a *attempt) confirmed(c cycle.Cycle, r *report.Ranges, stages []schedule.Stage) (_ *report.Setting, unconfirmed bool) {
	setting, err := a.setting(c, stages, false)
	if err != nil || setting.Radius == nil {
		return nil, true
	}
	if converges := setting.Radius.Enclosure().Less(ball.Int(1)); setting.Verdict != theorems.Holds && !(converges && r.Goal == theorems.UnknownGoal) {
		return nil, true
	}
	if r.Goal == theorems.Converge && r.Stable == theorems.Holds && !setting.Rate.Enclosure().Less(r.Radius.Enclosure()) {
		return nil, false // the rate only falls as α nears 1, which is the base method
	}
	return setting, false
}

func (j Job) setting(c cycle.Cycle, stages []schedule.Stage, withEigenvalues bool) (*report.Setting, error) {
	outcome, images, err := c.Outcome(stages)
	if err != nil {
		return nil, err
	}
	w := j.notation()
	setting := &report.Setting{Plan: w.Plan(stages), Radius: w.Size(outcome.Radius), Rate: w.Size(outcome.Rate(theorems.Steps(stages))), Verdict: outcome.Verdict}
	if setting.RadiusRange, setting.RateRange = setting.Radius.Range(), setting.Rate.Range(); withEigenvalues {
		setting.Eigenvalues = byFallingModulus(images())
	}
	return setting, nil
}

// byFallingModulus sorts eigenvalues, and leaves out those that overflow float64.
func byFallingModulus(values []complex128) [][2]float64 {
	values = slices.DeleteFunc(values, func(z complex128) bool { return cmplx.IsInf(z) || cmplx.IsNaN(z) })
	slices.SortStableFunc(values, func(x, y complex128) int {
		return cmp.Or(cmp.Compare(cmplx.Abs(y), cmplx.Abs(x)), cmp.Compare(imag(y), imag(x)))
	})
	return slice.Map(values, func(z complex128) [2]float64 { return [2]float64{real(z), imag(z)} })
}
