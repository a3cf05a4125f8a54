package recommend

import (
	"cmp"
	"context"
	"math"
	"slices"

	"lacheck/analysis/internal/linearize"
	"lacheck/ball"
	"lacheck/internal/parallel"
	"lacheck/internal/slice"
	"lacheck/theorems"
)

// A part is a range of one piece, with bounds on ln of the cycle's radius there.
type part struct {
	*linearize.Piece
	from, to, least, bound float64
}

// Bisection ends within this share of ln of the worst radius, or when the budget is spent.
// One unit of that is one stage on a block of two rows without state.
const (
	tolerance   = 0.01
	boundBudget = 300_000
)

// Bound returns an upper bound on the worst rate a step, and the verdict on whether that rate is below 1 and the
// base method's worst. It splits the part with the highest bound until that is near a value which is reached.
func (p *Problem) Bound(c Choice) (rate ball.Real, _ theorems.Verdict) {
	steps, budget := float64(theorems.Steps(c.Stages)), float64(boundBudget)
	target, expected, reached := p.LogTarget(c), c.LogRate*steps, math.Inf(-1)
	if expected > -1e-12 { // float64 cannot tell such a radius from 1
		return ball.Undefined(), theorems.Undecided
	}
	var parts []part // by rising bound
	enclose := func(piece *linearize.Piece, from, to float64) part {
		lo, hi := p.logRadius(piece, ball.Interval(from, to), c)
		return part{piece, from, to, lo, hi}
	}
	add := func(q part) {
		budget, reached = budget-p.cost(q.Piece, len(c.Stages)), max(reached, q.least)
		i, _ := slices.BinarySearchFunc(parts, q, func(a, b part) int { return cmp.Compare(a.bound, b.bound) })
		parts = slices.Insert(parts, i, q)
	}
	if slices.ContainsFunc(p.pieces, func(piece linearize.Piece) bool {
		return piece.Over == nil || p.cost(&piece, len(c.Stages))*float64(max(fewestParts, len(p.pieces))) > boundBudget
	}) {
		return ball.Undefined(), theorems.Undecided
	}
	const batch = 50
	batches := slices.Collect(slices.Chunk(p.pieces, batch))
	whole, err := parallel.Map(p.ctx, "", len(batches), func(_ context.Context, i int) ([]part, error) {
		return slice.Map(batches[i], func(piece linearize.Piece) part { return enclose(&piece, piece.From, piece.To) }), nil
	})
	if err != nil {
		return ball.Undefined(), theorems.Undecided
	}
	for _, q := range slices.Concat(whole...) {
		add(q)
	}
	for judged := false; budget > 0 && reached < target && p.ctx.Err() == nil; {
		if !judged && budget < boundBudget*7/8 {
			if judged = true; outOfReach(parts, expected, target) {
				break
			}
		}
		worst, truth := parts[len(parts)-1], max(expected, reached)
		middle := math.Sqrt(worst.from) * math.Sqrt(worst.to)
		if worst.bound < target && worst.bound <= truth*(1-tolerance) || worst.to-worst.from < 1e-9*middle {
			break
		}
		parts = parts[:len(parts)-1]
		add(enclose(worst.Piece, worst.from, middle))
		add(enclose(worst.Piece, middle, worst.to))
	}
	return p.Conclude(c, reached, parts[len(parts)-1].bound)
}

// outOfReach guesses, once an eighth of the budget is spent, that the rest will not bring every bound below the target.
// A bound's excess falls in proportion to the width of its part.
func outOfReach(parts []part, expected, target float64) bool {
	var needed float64
	for _, q := range parts {
		if q.bound >= target {
			needed += min(64, math.Expm1(q.bound-expected)/math.Expm1(target-expected))
		}
	}
	return needed > 24*float64(len(parts))
}

// fewestParts is how many a piece must be able to afford for a bound to be worth trying.
const fewestParts = 64

func (p *Problem) cost(piece *linearize.Piece, stages int) float64 {
	rows := float64(piece.Rows)
	if p.isPolynomial() {
		return 2 + float64(stages)*rows/2 + (rows*rows+rows*rows*rows/32)*min(1, rows-2)
	}
	return 4*rows*rows + rows*rows*rows/8
}

// logRadius bounds ln of the cycle's radius, for every t in an interval.
func (p *Problem) logRadius(piece *linearize.Piece, t ball.Real, c Choice) (lo, hi float64) {
	b, err := piece.Over(t)
	if err != nil {
		return math.Inf(-1), math.Inf(1)
	}
	outcome, _, err := p.cycleOf(b).Outcome(c.Stages)
	if err != nil || !outcome.Radius.Finite() {
		return math.Inf(-1), math.Inf(1)
	}
	log := ball.Max(outcome.Radius, ball.Float(1e-300)).At(ball.Plain).Log()
	return log.Lo(), log.Hi()
}
