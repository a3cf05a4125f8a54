package analysis

import (
	"math"
	"math/big"
	"math/cmplx"
	"slices"

	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/eigen"
	"lacheck/internal/slice"
	"lacheck/internal/stateful"
	"lacheck/theorems"
)

// A solver answers questions about k and α for one spectrum and one state policy.
type solver interface {
	// periods sorts 1, …, reached ≤ kMax; the periods in neither list have no α.
	periods(kMax int) (admissible, doubtful []int, reached int)
	alpha(k int) ([]theorems.Range, theorems.Verdict)
	Fastest(periods []int) (theorems.Optimum, bool)
	// setting also returns a function that estimates the cycle's eigenvalues.
	setting(k int, alpha ball.Real) (theorems.Outcome, func() []complex128, error)
}

// A spectralSolver serves a cycle whose Jacobian is (1 − α)I + αJᵏ.
type spectralSolver struct {
	*theorems.Problem
	spectrum eigen.Spectrum
}

func (s spectralSolver) periods(kMax int) (admissible, doubtful []int, reached int) {
	admissible, doubtful = s.Periods(kMax)
	return admissible, doubtful, kMax
}

func (s spectralSolver) alpha(k int) ([]theorems.Range, theorems.Verdict) {
	r, verdict := s.Alpha(k)
	return []theorems.Range{r}, verdict
}

func (s spectralSolver) setting(k int, alpha ball.Real) (theorems.Outcome, func() []complex128, error) {
	return s.Setting(k, alpha), func() []complex128 {
		a := alpha.Float64()
		return slice.Map(s.spectrum, func(v eigen.Value) complex128 {
			modulus, angle := cmplx.Polar(1 + v.Complex128())
			image := complex(1-a, 0) + cmplx.Rect(a*math.Pow(modulus, float64(k)), angle*float64(k))
			if v.Im.IsZero() {
				return complex(real(image), 0)
			}
			return image
		})
	}, nil
}

// A statefulSolver serves a method whose state is kept or reset.
type statefulSolver struct {
	*stateful.Problem
	budget   float64
	partial  bool             // some blocks are unknown, so nothing can be shown to hold
	possible theorems.Verdict // whether nothing rules out every setting, as an eigenvalue 1 does
}

func (s statefulSolver) periods(kMax int) (admissible, doubtful []int, reached int) {
	switch s.possible {
	case theorems.Fails:
		return nil, nil, kMax
	case theorems.Undecided:
		return nil, slice.Count(1, kMax), kMax
	}
	admissible, doubtful, reached = s.Periods(kMax, s.budget)
	if s.partial {
		return nil, slices.Sorted(slices.Values(append(doubtful, admissible...))), reached
	}
	return admissible, doubtful, reached
}

func (s statefulSolver) alpha(k int) ([]theorems.Range, theorems.Verdict) {
	if s.possible != theorems.Holds {
		return nil, s.possible
	}
	ranges, verdict := s.Alpha(k)
	return ranges, s.weaken(verdict)
}

func (s statefulSolver) setting(k int, alpha ball.Real) (theorems.Outcome, func() []complex128, error) {
	outcome, images := s.Setting(k, alpha)
	outcome.Verdict = s.weaken(outcome.Verdict).And(s.possible)
	return outcome, func() []complex128 { return images }, nil
}

func (s statefulSolver) weaken(v theorems.Verdict) theorems.Verdict {
	if s.partial {
		return v.And(theorems.Undecided)
	}
	return v
}

// Budgets for the windows of a method with state, in proofs of one small block at one period.
const (
	defaultBudget   = 30_000
	requestedBudget = 600_000 // when Options.KMax is given
)

func (a *attempt) newStatefulSolver(problem *theorems.Problem, blocks []stateful.Block, spectrum eigen.Spectrum) statefulSolver {
	s := statefulSolver{budget: defaultBudget, partial: a.partial, possible: theorems.Holds}
	if a.site.KMax > 0 {
		s.budget = requestedBudget
	}
	survives := a.neutralSurvives(blocks)
	for _, v := range spectrum {
		if v.Re.IsZero() && v.Im.IsZero() && survives {
			s.possible = theorems.Fails
		} else if v.HasZero() {
			s.possible = s.possible.And(theorems.Undecided)
		}
	}
	s.Problem = stateful.New(problem, blocks, a.site.policy() == dynamics.Reset, a.rung.prove)
	if s.Unbeatable() && !a.partial {
		s.possible = theorems.Fails
	}
	return s
}

// neutralSurvives reports that an eigenvalue 1 of J is one of every cycle. A reset
// spares it only if its direction has no state. That can fail only where a player
// takes several steps, which may swing out and back.
func (a *attempt) neutralSurvives(blocks []stateful.Block) bool {
	several := func(steps *big.Rat) bool { return steps.Cmp(big.NewRat(1, 1)) > 0 }
	if a.site.policy() != dynamics.Reset || !slices.ContainsFunc(a.method.Option("steps"), several) {
		return true
	}
	return slices.ContainsFunc(blocks, func(b stateful.Block) bool {
		rank := b.ParameterRank()
		return 0 <= rank && rank < b.Params
	})
}

// fieldVanishes reports that H may be 0 on the block: no parameter moves anything.
func fieldVanishes(b dynamics.Block) bool {
	return !slices.ContainsFunc(b.D.Slice(0, b.D.Rows, 0, b.Params).Data, func(x ball.Real) bool { return !x.HasZero() })
}

// statefulBlocks merges equal blocks and says which are critical. described runs
// parallel to the eigenvalues that are analyzed: with transverse, those that are not neutral.
func statefulBlocks(blocks []dynamics.Block, described []theorems.Eigenvalue, transverse bool) []stateful.Block {
	var merged []stateful.Block
	latest := map[float64]int{} // by a checksum
	for _, b := range blocks {
		next := stateful.Block{D: b.D, Params: b.Params, Growth: 1, Critical: theorems.Fails}
		for _, v := range b.Values {
			if transverse && v.HasZero() {
				next.Neutral += b.D.Rows / len(b.Values)
				continue
			}
			next.Growth *= math.Pow(max(1, described[0].Modulus.Float64()), float64(b.D.Rows/len(b.Values)))
			next.Critical = next.Critical.Or(described[0].Critical)
			described = described[1:]
		}
		if next.Neutral >= b.Params && fieldVanishes(b) { // only the state's own decay is left
			next.D, next.Params, next.Neutral = b.D.Slice(b.Params, b.D.Rows, b.Params, b.D.Rows), 0, next.Neutral-b.Params
		}
		if next.Params == 0 && next.Neutral == next.D.Rows {
			continue
		}
		var key float64
		for _, x := range next.D.Data {
			key += math.Abs(x.Lo())
		}
		if i, found := latest[key]; found && next.Params == merged[i].Params && slices.EqualFunc(next.D.Data, merged[i].D.Data, ball.Real.Same) {
			merged[i].Critical = merged[i].Critical.Or(next.Critical)
			continue
		}
		latest[key] = len(merged)
		merged = append(merged, next)
	}
	mayBeCritical := func(b stateful.Block) bool { return b.Critical != theorems.Fails }
	if i := slices.IndexFunc(merged, mayBeCritical); i >= 0 && !slices.ContainsFunc(merged[i+1:], mayBeCritical) {
		merged[i].Critical = theorems.Holds
	}
	return merged
}
