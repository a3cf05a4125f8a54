package recommend

import (
	"container/heap"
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

// parts is a heap, with the highest bound first.
type parts []part

func (h parts) Len() int           { return len(h) }
func (h parts) Less(i, j int) bool { return h[i].bound > h[j].bound }
func (h parts) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *parts) Push(q any)        { *h = append(*h, q.(part)) }
func (h *parts) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}

// Bisection ends within this share of ln of the worst radius, or when the budget is spent.
// One unit of that is one stage on a block of two rows without state.
const (
	tolerance   = 0.01
	boundBudget = 300_000
)

// A piece of more than mostEnclosedRows is first bounded as a [whole], unless there are more than mostWholes. Each of its
// parts is dear, so the tolerance grows by wholeSlack as the budget is spent.
const mostEnclosedRows, mostWholes, wholeSlack = 4, 4, 0.5

// Bound returns an upper bound on the worst rate a step, and the verdict on whether that rate is below 1 and the base method's worst.
func (p *Problem) Bound(c Choice) (rate ball.Real, _ theorems.Verdict) {
	if c.logRadius() > -1e-12 { // float64 cannot tell such a radius from 1
		return ball.Undefined(), theorems.Undecided
	}
	lo, hi := math.Inf(-1), math.Inf(1)
	isWhole := func(piece linearize.Piece) bool {
		return piece.Whole != nil && (piece.Rows > mostEnclosedRows || piece.Over == nil)
	}
	if others := slices.DeleteFunc(slices.Clone(p.pieces), isWhole); len(others) < len(p.pieces) && len(p.pieces)-len(others) <= mostWholes {
		if hi = math.Inf(-1); len(others) > 0 {
			lo, hi = p.boundEnclosed(others, c)
		}
		for i := range p.pieces {
			if isWhole(p.pieces[i]) {
				least, most := p.boundWhole(&p.pieces[i], c)
				lo, hi = max(lo, least), max(hi, most)
			}
		}
	}
	if target := p.LogTarget(c); lo < target && hi >= target {
		lo, hi = p.boundEnclosed(p.pieces, c)
	}
	return p.Conclude(c, lo, hi)
}

// boundWhole bounds ln of the worst radius on one piece. Its lower end is only an estimate, which can reject a choice but proves nothing.
func (p *Problem) boundWhole(piece *linearize.Piece, c Choice) (lo, hi float64) {
	const fewestProducts = 300
	rows := float64(piece.Rows)
	cost := 0.25 + rows*rows/1000 + rows*rows*rows/4e5 // of one product
	if fewestProducts*cost > boundBudget {
		return math.Inf(-1), math.Inf(1)
	}
	w, _ := p.wholes.Get(piece.Whole, func() (*whole, error) { return newWhole(p.ctx, piece.Whole, p.state), nil })
	if w == nil {
		return math.Inf(-1), math.Inf(1)
	}
	expected := max(c.logRadius(), -30)
	slack := min(0.2, -expected*(tolerance/2+wholeSlack*fewestProducts/3*cost/boundBudget), (p.LogTarget(c)-expected)/2)
	enclose := func(piece *linearize.Piece, from, to float64) (part, float64) {
		before := w.products
		seen, bound := w.logRadius(from, to, c.Stages, math.Exp(expected), slack)
		return part{piece, from, to, seen, bound}, 200 + cost*float64(w.products-before)
	}
	first, spent := enclose(piece, piece.From, piece.To)
	return p.bisect(c, parts{first}, spent, wholeSlack, enclose)
}

// boundEnclosed bounds ln of the worst radius by enclosing each piece over intervals of t.
func (p *Problem) boundEnclosed(pieces []linearize.Piece, c Choice) (lo, hi float64) {
	if slices.ContainsFunc(pieces, func(piece linearize.Piece) bool {
		return piece.Over == nil || p.cost(&piece, len(c.Stages))*float64(max(fewestParts, len(pieces))) > boundBudget
	}) {
		return math.Inf(-1), math.Inf(1)
	}
	enclose := func(piece *linearize.Piece, from, to float64) (part, float64) {
		lo, hi := p.logRadius(piece, ball.Interval(from, to), c)
		return part{piece, from, to, lo, hi}, p.cost(piece, len(c.Stages))
	}
	const batch = 50
	batches := slices.Collect(slices.Chunk(pieces, batch))
	firsts, err := parallel.Map(p.ctx, "", len(batches), func(_ context.Context, i int) ([]part, error) {
		return slice.Map(batches[i], func(piece linearize.Piece) part {
			q, _ := enclose(&piece, piece.From, piece.To)
			return q
		}), nil
	})
	if err != nil {
		return math.Inf(-1), math.Inf(1)
	}
	var spent float64
	for i := range pieces {
		spent += p.cost(&pieces[i], len(c.Stages))
	}
	return p.bisect(c, slices.Concat(firsts...), spent, 0, enclose)
}

// bisect splits the part with the highest bound until that is near a value which is reached, and returns both.
// The tolerance grows by slack times the share of the budget that is spent. enclose also returns its cost.
func (p *Problem) bisect(c Choice, all parts, spent, slack float64, enclose func(_ *linearize.Piece, from, to float64) (part, float64)) (reached, bound float64) {
	target, expected, reached := p.LogTarget(c), c.logRadius(), math.Inf(-1)
	for _, q := range all {
		reached = max(reached, q.least)
	}
	heap.Init(&all)
	for judged := false; spent < boundBudget && reached < target && p.ctx.Err() == nil; {
		if !judged && spent > boundBudget/8 {
			if judged = true; outOfReach(all, expected, target) && (slack == 0 || len(all) > fewestParts) {
				break
			}
		}
		worst, truth := all[0], max(expected, reached)
		middle := math.Sqrt(worst.from) * math.Sqrt(worst.to)
		if worst.bound < target && worst.bound <= truth*(1-tolerance-slack*spent/boundBudget) || worst.to-worst.from < 1e-9*middle {
			break
		}
		heap.Pop(&all)
		for _, ends := range [][2]float64{{worst.from, middle}, {middle, worst.to}} {
			q, cost := enclose(worst.Piece, ends[0], ends[1])
			spent, reached = spent+cost, max(reached, q.least)
			heap.Push(&all, q)
		}
	}
	return reached, all[0].bound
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
