package recommend

import (
	"cmp"
	"math"
	"slices"

	"lacheck/analysis/internal/linearize"
	"lacheck/ball"
	"lacheck/theorems"
)

// A part is a range of one piece, with an upper bound on ln of the cycle's radius there.
type part struct {
	*linearize.Piece
	from, to, bound float64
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
	target, expected, reached := p.target()*steps, c.LogRate*steps, math.Inf(-1)
	if expected > -1e-12 { // float64 cannot tell such a radius from 1
		return ball.Undefined(), theorems.Undecided
	}
	var parts []part // by rising bound
	add := func(piece *linearize.Piece, from, to float64) {
		budget -= p.cost(piece, len(c.Stages))
		lo, hi := p.logRadius(piece, ball.Interval(from, to), c)
		reached = max(reached, lo)
		i, _ := slices.BinarySearchFunc(parts, hi, func(q part, hi float64) int { return cmp.Compare(q.bound, hi) })
		parts = slices.Insert(parts, i, part{piece, from, to, hi})
	}
	for i, piece := range p.pieces {
		if piece.Over == nil || p.cost(&piece, len(c.Stages))*fewestParts > boundBudget || budget < 0 {
			return ball.Undefined(), theorems.Undecided
		}
		add(&p.pieces[i], piece.From, piece.To)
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
		add(worst.Piece, worst.from, middle)
		add(worst.Piece, middle, worst.to)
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
	return 4*rows*rows + rows*rows*rows/8 // a schedule was asked for, so it may take longer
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
