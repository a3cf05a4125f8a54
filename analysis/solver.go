package analysis

import (
	"math"
	"math/cmplx"
	"slices"

	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/eigen"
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
		return mapSlice(s.spectrum, func(v eigen.Value) complex128 {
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
	budget  float64
	partial bool             // some blocks are unknown, so nothing can be shown to hold
	neutral theorems.Verdict // whether no eigenvalue is 1, which every cycle would keep
}

func (s statefulSolver) periods(kMax int) (admissible, doubtful []int, reached int) {
	switch s.neutral {
	case theorems.Fails:
		return nil, nil, kMax
	case theorems.Undecided:
		return nil, wholeNumbers(kMax), kMax
	}
	admissible, doubtful, reached = s.Periods(kMax, s.budget)
	if s.partial {
		return nil, slices.Sorted(slices.Values(append(doubtful, admissible...))), reached
	}
	return admissible, doubtful, reached
}

func (s statefulSolver) alpha(k int) ([]theorems.Range, theorems.Verdict) {
	if s.neutral != theorems.Holds {
		return nil, s.neutral
	}
	ranges, verdict := s.Alpha(k)
	return ranges, s.weaken(verdict)
}

func (s statefulSolver) setting(k int, alpha ball.Real) (theorems.Outcome, func() []complex128, error) {
	outcome, images := s.Setting(k, alpha)
	outcome.Verdict = s.weaken(outcome.Verdict).And(s.neutral)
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
	s := statefulSolver{budget: defaultBudget, partial: a.partial, neutral: theorems.Holds}
	if a.site.KMax > 0 {
		s.budget = requestedBudget
	}
	for _, v := range spectrum {
		if v.Re.IsZero() && v.Im.IsZero() {
			s.neutral = theorems.Fails
		} else if v.HasZero() {
			s.neutral = s.neutral.And(theorems.Undecided)
		}
	}
	s.Problem = stateful.New(problem, blocks, a.site.policy() == dynamics.Reset, a.rung.prove)
	return s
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
		if next.Neutral == b.Params { // H vanishes here, so only the state's own decay is left
			next.D, next.Params, next.Neutral = b.D.Slice(b.Params, b.D.Rows, b.Params, b.D.Rows), 0, 0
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
