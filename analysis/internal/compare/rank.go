package compare

import (
	"cmp"
	"math"
	"slices"

	"lacheck/ball"
	"lacheck/report"
)

// rank puts the fastest first, and implicit methods last, as their cost is not known.
func rank(standings []report.Standing) {
	group := map[bool]int{true: 1}
	slices.SortStableFunc(standings, func(a, b report.Standing) int {
		return cmp.Or(cmp.Compare(group[a.Implicit], group[b.Implicit]),
			cmp.Compare(float32(cost(fastest(&a))), float32(cost(fastest(&b))))) // rounding must not break a tie
	})
}

func fastest(s *report.Standing) *report.Score {
	if cost(s.Lookahead) < cost(&s.Alone) {
		return s.Lookahead
	}
	return &s.Alone
}

// cost orders scores. It is the rate per gradient less 1, which keeps the digits of a rate near 1.
// A rate that is only known to lie in a range counts as the worst of that.
func cost(s *report.Score) float64 {
	if s == nil {
		return math.Inf(1)
	}
	if s.PerGradientRange != nil {
		return s.PerGradient.Enclosure().Hi() - 1
	}
	return s.PerGradient.Enclosure().Sub(ball.Int(1)).Float64()
}

// worstCost is cost at the worst strength of the field, where that is known, so that no lucky step size wins.
func worstCost(s *report.Score) float64 {
	if s == nil || s.WorstRate == nil {
		return cost(s)
	}
	return s.WorstRate.Enclosure().Sub(ball.Int(1)).Float64()
}
