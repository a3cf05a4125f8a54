package compare

import (
	"cmp"
	"math"
	"math/big"
	"slices"

	"lacheck/analysis/internal/assess"
	"lacheck/ball"
	"lacheck/internal/output/decimal"
	"lacheck/report"
	"lacheck/theorems"
)

// The search for a step size tries lr·|μ|max from 10^leastPower to 10^mostPower, and then closes in on the best.
const (
	leastPower, mostPower = -3, 1
	thoroughUpTo          = 50 // variables
)

// fieldSize returns the largest modulus of an eigenvalue of H, or 1 if that is not
// known to be positive.
func fieldSize(ofField assess.Answer) float64 {
	size := 0.0
	for _, e := range ofField.Eigenvalues {
		size = max(size, math.Hypot(e.Re.Float64()-1, e.Im.Float64()))
	}
	return cmp.Or(size, 1)
}

// A tuner searches the step sizes of a method, which keep their ratio between the players.
type tuner struct {
	candidate
	triesPerPower, refinements int
	tries                      []try // by ascending step size
}

type try struct {
	lr       float64          // of the first player
	standing *report.Standing // nil where the analysis fails
}

// tooLargeToTune reports that each step size would take several decompositions of a large J.
func (c candidate) tooLargeToTune() bool {
	const mostRows = 500
	route, err := c.Route(c.ctx)
	return err == nil && route.Whole() && route.Rows > mostRows && c.Method.Uses("lr")
}

// tune returns the best scores that it finds, alone and with Lookahead. They are never worse than the given ones.
func (c candidate) tune(given *report.Standing, size float64) *report.Standing {
	if !c.Method.Uses("lr") {
		return given
	}
	t := &tuner{candidate: c, triesPerPower: 6, refinements: 5, tries: []try{{given.Alone.LR[0], given}}}
	if c.Source.Info().Dim > thoroughUpTo {
		t.triesPerPower, t.refinements = 2, 3
	}
	t.shorten(given)
	unit := given.Alone.LR[0] / slices.Max(given.Alone.LR) / size / c.Method.LargestGain()
	for i := mostPower * t.triesPerPower; i >= leastPower*t.triesPerPower; i-- {
		lr := unit * math.Pow(10, float64(i)/float64(t.triesPerPower))
		t.try(lr, lr/20)
	}
	best, alone := *given, func(s *report.Standing) *report.Score { return &s.Alone }
	t.best(alone, t.refinements)
	best.Lookahead = t.best(func(s *report.Standing) *report.Score { return s.Lookahead }, t.refinements)
	best.Alone = *t.best(alone, 0) // the search for Lookahead may have met a better one
	return &best
}

// try analyzes a short decimal within slack of lr.
func (t *tuner) try(lr, slack float64) {
	if lr == 0 || math.IsInf(lr, 0) {
		return
	}
	first := decimal.Shortest(lr, slack)
	place, tried := slices.BinarySearchFunc(t.tries, ball.NearestFloat(first), func(t try, lr float64) int { return cmp.Compare(t.lr, lr) })
	if tried {
		return
	}
	option := t.Method.Options()[0]
	option.Irrational = nil
	factor := new(big.Rat).Quo(first, option.Values[0])
	for _, value := range option.Values {
		value.Mul(value, factor)
	}
	next := try{lr: ball.NearestFloat(first)}
	if method, err := t.Method.With(option); err == nil {
		own := t.candidate
		own.Method = method
		next.standing, _ = own.standing() // a step size that fails is no candidate
		t.shorten(next.standing)
	}
	t.tries = slices.Insert(t.tries, place, next)
}

// shorten ends later searches where even a cycle that gains a factor of 100 at worst would be slower than this one.
func (t *tuner) shorten(s *report.Standing) {
	if s != nil && s.Lookahead != nil {
		last := min(math.Ceil(-math.Log(100)/math.Log1p(worstCost(s.Lookahead))), theorems.MaxK)
		t.KMax = min(cmp.Or(t.KMax, theorems.MaxK), max(int(last), s.Lookahead.K))
	}
}

// best halves the gaps beside the leading step size so many times, and returns its score, or nil if none has one.
func (t *tuner) best(of func(*report.Standing) *report.Score, rounds int) *report.Score {
	for round := 0; ; round++ {
		var leader *report.Score
		var place int
		for i, try := range t.tries {
			if try.standing != nil && worstCost(of(try.standing)) < worstCost(leader) {
				leader, place = of(try.standing), i
			}
		}
		if leader == nil {
			return nil
		}
		if atEdge := place == 0 || place == len(t.tries)-1; atEdge || round == rounds {
			score := *leader
			score.AtEdge = atEdge
			return &score
		}
		lr := t.tries[place].lr
		for _, neighbour := range []float64{t.tries[place-1].lr, t.tries[place+1].lr} {
			t.try((lr+neighbour)/2, math.Abs(lr-neighbour)/5)
		}
	}
}
