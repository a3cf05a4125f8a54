package analysis

import (
	"cmp"
	"math"
	"math/big"
	"math/cmplx"
	"slices"

	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/eigen"
	"lacheck/internal/slice"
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
func (a *attempt) ranges(problem *theorems.Problem, spectrum eigen.Spectrum, transverse bool) (Ranges, error) {
	r := Ranges{Radius: a.optional(problem.Radius), Goal: problem.Goal, Basis: a.evidence()}
	a.applyTheorems(&r, problem, spectrum, transverse)
	a.searchPeriods(&r, question{a.method, a.site.policy(), len(spectrum), a.kMax(problem), r.Goal, r.Basis, a.rung.noise})
	r.Alpha = []AlphaRow{}
	for _, k := range a.tablePeriods(&r) {
		r.Alpha = append(r.Alpha, a.rows(&r, k)...)
	}
	if a.site.alpha == nil {
		return r, nil
	}
	setting, images, err := a.setting(r.solver, a.site.K[0], exactRate(a.site.alpha, a.rung.prec))
	if err == nil {
		setting.Eigenvalues = byFallingModulus(images())
	}
	r.Setting = setting
	return r, err
}

// A question is what a search of the periods depends on, besides the precision.
type question struct {
	method      *dynamics.Method
	policy      dynamics.Policy
	eigenvalues int
	kMax        int
	goal        theorems.Goal
	basis       Evidence
	noise       float64
}

// searchPeriods finds the windows and the best setting. A search that left
// nothing in doubt serves the higher rungs too, which only add digits.
func (a *attempt) searchPeriods(r *Ranges, q question) {
	if done := a.site.searched; done != nil && a.site.asked == q {
		r.KMax, r.Windows, r.UndecidedK, r.capped, r.stride = done.KMax, done.Windows, done.UndecidedK, done.capped, done.stride
		r.Best, r.unconfirmed = a.best(r, []int{done.Best.K})
		return
	}
	admissible, doubtful, reached := r.solver.periods(q.kMax)
	r.KMax, r.Windows, r.UndecidedK = reached, runs(admissible), runs(doubtful)
	r.capped, r.stride = reached < q.kMax, 1
	s, hasState := r.solver.(statefulSolver)
	if hasState {
		r.stride = s.Stride()
	}
	r.Best, r.unconfirmed = a.best(r, admissible)
	if hasState && len(doubtful) == 0 && r.Best != nil {
		a.site.asked, a.site.searched = q, new(*r)
	}
}

// applyTheorems chooses the solver, and checks Theorems 4 and 5 where they describe the cycle.
func (a *attempt) applyTheorems(r *Ranges, problem *theorems.Problem, spectrum eigen.Spectrum, transverse bool) {
	if a.method.States() == 0 || a.site.policy() == dynamics.Pullback {
		r.solver = spectralSolver{problem, spectrum}
		r.Theorem4, r.Theorem5 = a.theorem(problem.Theorem4(), spectrum), a.theorem(problem.Theorem5(), spectrum)
		if i, found := problem.Obstacle(); found {
			r.obstacle = a.eigenvalue(spectrum[i]).String()
		}
		return
	}
	r.Theorem4 = a.theorem(theorems.OnAssumptions(theorems.Given("the sync averages the optimizer state too", false,
		"the theorems need --state pullback, not "+string(a.site.policy()))), nil)
	r.Theorem5 = r.Theorem4
	if a.site.Top > 0 {
		r.solver = blindSolver{a.site, a.method, problem}
		return
	}
	s := a.newStatefulSolver(problem, statefulBlocks(a.blocks, problem.Eigenvalues(), transverse), spectrum)
	if r.solver = s; s.Sampled() && s.possible == theorems.Holds {
		r.Basis = Sampled
	} else if a.site.skim && s.possible == theorems.Holds && !s.partial {
		r.solver, r.Basis = skimmer{s, problem}, Sampled
	}
}

func (a *attempt) kMax(problem *theorems.Problem) int {
	least := float64(leastKMax)
	if a.depth == brief {
		least = leastBriefKMax
	}
	return cmp.Or(a.site.KMax, int(min(max(math.Ceil(problem.TwoTurns()), least), mostKMax)))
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

// tablePeriods returns Options.K, or about a dozen periods across the first window and the best one.
func (a *attempt) tablePeriods(r *Ranges) []int {
	if a.site.K != nil || a.depth == brief || len(r.Windows) == 0 {
		return a.site.K
	}
	first, last := r.Windows[0][0], r.Windows[0][1]
	step := r.stride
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

func (a *attempt) rows(r *Ranges, k int) []AlphaRow {
	pieces, verdict := r.solver.alpha(k)
	if verdict != theorems.Holds {
		return []AlphaRow{{K: k, Verdict: verdict}}
	}
	best := r.Best
	if best == nil || best.K != k {
		best, _ = a.best(r, []int{k})
	}
	return slice.Map(pieces, func(piece theorems.Range) AlphaRow {
		row := AlphaRow{K: k, Min: a.lowerEnd(piece.Min), Max: a.upperEnd(piece.Max), Verdict: verdict}
		if best != nil && ball.Hull(piece.Min, piece.Max).Overlaps(best.Alpha.value) {
			row.Best = best
		}
		return row
	})
}

// best returns the fastest setting among the periods, once error bounds confirm
// that it helps. unconfirmed reports that they did not.
func (a *attempt) best(r *Ranges, periods []int) (_ *Setting, unconfirmed bool) {
	optimum, found := r.solver.Fastest(periods)
	if !found {
		return nil, false
	}
	setting, _, err := a.setting(r.solver, optimum.K, optimum.Alpha)
	if err != nil || setting.Radius == nil {
		return nil, true
	}
	if converges := setting.Radius.value.Less(ball.Int(1)); setting.Verdict != theorems.Holds && !(converges && r.Goal == theorems.UnknownGoal) {
		return nil, true
	}
	return setting, false
}

func (a *attempt) setting(s solver, k int, alpha ball.Real) (*Setting, func() []complex128, error) {
	outcome, images, err := s.setting(k, alpha)
	return &Setting{K: k, Alpha: a.chosen(alpha), Radius: a.size(outcome.Radius), Rate: a.size(outcome.Rate(k)), Verdict: outcome.Verdict}, images, err
}

// exactRate returns α at a precision that keeps it exact, however many digits it has.
func exactRate(alpha *big.Rat, prec ball.Prec) ball.Real {
	return ball.Rat(alpha, max(prec, ball.Double+ball.Prec(alpha.Denom().BitLen())))
}

// byFallingModulus sorts eigenvalues, and leaves out those that overflow float64.
func byFallingModulus(values []complex128) [][2]float64 {
	values = slices.DeleteFunc(values, func(z complex128) bool { return cmplx.IsInf(z) || cmplx.IsNaN(z) })
	slices.SortStableFunc(values, func(x, y complex128) int {
		return cmp.Or(cmp.Compare(cmplx.Abs(y), cmplx.Abs(x)), cmp.Compare(imag(y), imag(x)))
	})
	return slice.Map(values, func(z complex128) [2]float64 { return [2]float64{real(z), imag(z)} })
}
