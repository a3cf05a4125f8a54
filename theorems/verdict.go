package theorems

import "lacheck/ball"

// A Verdict is the answer to a yes-or-no question asked of enclosures.
type Verdict string

// The three verdicts. Doubt never gives Fails.
const (
	Holds     Verdict = "holds"
	Fails     Verdict = "fails"
	Undecided Verdict = "undecided"
)

// And returns the verdict on both statements together.
func (v Verdict) And(w Verdict) Verdict {
	if v == Fails || w == Holds {
		return v
	}
	return w
}

// Or returns the verdict on at least one of the statements.
func (v Verdict) Or(w Verdict) Verdict {
	if v == Holds || w == Fails {
		return v
	}
	return w
}

// Below returns the verdict on x < y.
func Below(x, y ball.Real) Verdict {
	switch {
	case x.Less(y):
		return Holds
	case y.LessEq(x):
		return Fails
	}
	return Undecided
}

// Zero returns the verdict on x = 0.
func Zero(x ball.Real) Verdict {
	switch {
	case x.IsZero():
		return Holds
	case x.Positive() || x.Negative():
		return Fails
	}
	return Undecided
}

// A Goal is what Lookahead is asked to achieve.
type Goal string

// The goals. Under UnknownGoal, where ρ0 may be 1, ranges are those of Stabilize.
const (
	Stabilize   Goal = "stabilize"  // ρ0 ≥ 1: reach a radius below 1
	Accelerate  Goal = "accelerate" // ρ0 < 1: reach a radius below ρ0ᵏ
	Converge    Goal = "converge"   // only if asked for: reach a radius below 1, whatever ρ0 is
	UnknownGoal Goal = "undecided"
)
