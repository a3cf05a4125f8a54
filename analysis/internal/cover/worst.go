package cover

import (
	"cmp"
	"context"
	"math"
	"math/cmplx"
	"slices"

	"lacheck/analysis/internal/linearize"
	"lacheck/analysis/internal/recommend"
	"lacheck/analysis/internal/source"
	"lacheck/ball"
	"lacheck/game"
	"lacheck/internal/slice"
	"lacheck/report"
	"lacheck/theorems"
)

// The bound on a worst rate is done within this share of ln of the radius, plus the share of the budget that is spent.
const tolerance, worstBudget = 0.02, 30_000

// A branch is one of the stationary points as the values change.
type branch struct {
	*family
	ctx           context.Context
	point, points int
	null          int // directions of H
}

// A region is J on a box of values.
type region struct {
	box
	linearize.Linearization
	known bool
	blur  float64 // the largest relative radius of an eigenvalue of J − I
	cost  float64 // of one bound
}

// enclose also returns the work that it took.
func (b branch) enclose(values box) (r *region, work float64) {
	r = &region{box: values, blur: math.Inf(1)}
	job, err := b.jobOn(b.ctx, values)
	if err != nil {
		return r, 1
	}
	r.cost, work = cost(job, ball.Plain), cost(job, ball.Plain)
	var at *linearize.Point
	if b.fixed != nil {
		at = b.fixed.points[b.point]
	} else if s, err := b.siteAt(b.ctx, values.middle()); err == nil && len(s.points) == b.points {
		followed := s.search
		if followed.Kind != game.AsGiven && b.points == 1 {
			followed = &game.Search{Kind: game.FromStart, Points: s.search.Points}
		}
		points, operations, _ := job.Source.(*source.Game).Follow(b.ctx, followed)
		if work += s.work() + operations/operationsPerUnit; len(points) == b.points && b.keepsItsPlace(points) {
			at = keep(points)[b.point]
		}
	}
	if at == nil {
		return r, work
	}
	r.Linearization, r.known = linearized(b.ctx, job, at)
	if r.known = r.known && r.Null == b.null && (b.fixed != nil || r.Evidence == report.Proved && (r.Null == 0 || r.NullProved)); r.known {
		r.blur = 0
		for _, v := range linearize.Spectrum(r.Blocks, true) {
			r.blur = max(r.blur, max(v.Re.Radius(), v.Im.Radius())/max(cmplx.Abs(v.Complex128()), math.SmallestNonzeroFloat64))
		}
	}
	return r, work
}

// keepsItsPlace proves that the points before the branch's own stay before it on a box, and the others after it,
// in the order of their coordinates. The same place on neighbouring boxes is then the same point.
func (b branch) keepsItsPlace(points []source.Point) bool {
	places := slice.Map(points, func(p source.Point) []ball.Real {
		place, _ := p.Locate(b.ctx, source.Accuracy{Prove: true})
		return place.X
	})
	for i, first := range places {
		second := places[b.point]
		if i > b.point {
			first, second = second, first
		}
		j := 0
		for j < min(len(first), len(second)) && first[j].IsExact() && first[j].Equal(second[j]) {
			j++
		}
		if i != b.point && (j == min(len(first), len(second)) || !first[j].Less(second[j])) {
			return false
		}
	}
	return true
}

// A cell is a region with a range of the field's strength, and an upper bound on ln of the cycle's radius there.
type cell struct {
	*region
	scales ball.Real
	bound  float64
}

// bound is [assess.Spread.Bound]. It splits the cell with the highest bound, along the values or the margin, whichever blurs it more.
func (b branch) bound(p *recommend.Problem, c recommend.Choice, margin ball.Real) (ball.Real, theorems.Verdict) {
	var cells []cell // by rising bound
	target, expected, reached, work := p.LogTarget(c), c.LogRate*float64(theorems.Steps(c.Stages)), math.Inf(-1), 0.0
	add := func(r *region, scales ball.Real) {
		lo, hi := math.Inf(-1), math.Inf(1)
		if r.known {
			if pieces, err := r.PiecesOver(scales); err == nil {
				lo, hi = p.LogRadius(pieces, c)
			}
		}
		reached, work = max(reached, lo), work+r.cost*float64(1+len(c.Stages))/2
		i, _ := slices.BinarySearchFunc(cells, hi, func(c cell, hi float64) int { return cmp.Compare(c.bound, hi) })
		cells = slices.Insert(cells, i, cell{r, scales, hi})
	}
	addBox := func(values box, scales ball.Real) {
		r, spent := b.enclose(values)
		work += spent
		add(r, scales)
	}
	addBox(b.whole(), ball.Int(1).Widen(margin))
	for work < worstBudget && reached < target && b.ctx.Err() == nil {
		worst := cells[len(cells)-1]
		halves, s := worst.split(b.whole()), worst.scales
		if worst.bound < target && worst.bound <= max(expected, reached)*(1-tolerance-work/worstBudget) || halves == nil && (!worst.known || s.Radius() < finest) {
			break
		}
		if cells = cells[:len(cells)-1]; halves != nil && worst.blur >= s.Radius() {
			addBox(halves[0], s)
			addBox(halves[1], s)
		} else {
			add(worst.region, ball.Interval(s.Lo(), s.Float64()))
			add(worst.region, ball.Interval(s.Float64(), s.Hi()))
		}
	}
	return p.Conclude(c, reached, cells[len(cells)-1].bound)
}
