package stateful

import (
	"math"
	"slices"

	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/theorems"
)

// A region lists, in order, the pieces of t that meet a goal (+1) or may (0).
type region []piece

// restrict keeps the part of the region where p is or may be positive.
func (r region) restrict(p polynomial) region {
	var kept region
	for _, whole := range r {
		for _, part := range p.signs(whole.span) {
			if part.sign >= 0 {
				kept = append(kept, piece{part.span, min(part.sign, whole.sign)})
			}
		}
	}
	return kept
}

func (r region) verdict() theorems.Verdict {
	switch {
	case slices.ContainsFunc(r, func(p piece) bool { return p.sign > 0 }):
		return theorems.Holds
	case len(r) > 0:
		return theorems.Undecided
	}
	return theorems.Fails
}

// stretches returns the certain pieces, with each end widened by the doubt next
// to it, which is where the true end lies.
func (r region) stretches() []span {
	var all []span
	for i, p := range r {
		if p.sign <= 0 {
			continue
		}
		for j := i - 1; j >= 0 && r[j].sign == 0 && r[j].to.Equal(r[j+1].from); j-- {
			p.from = ball.Hull(p.from, r[j].from)
		}
		for j := i + 1; j < len(r) && r[j].sign == 0 && r[j].from.Equal(r[j-1].to); j++ {
			p.to = ball.Hull(p.to, r[j].to)
		}
		all = append(all, p.span)
	}
	return all
}

// joined returns the spans on which the goal is or may be met.
func (r region) joined() []span {
	var all []span
	for _, p := range r {
		if last := len(all) - 1; last >= 0 && all[last].to.Equal(p.from) {
			all[last].to = p.to
		} else {
			all = append(all, p.span)
		}
	}
	return all
}

// ranges returns the stretches as ranges of α, in rising order.
func (r region) ranges(sc scale) []theorems.Range {
	var ranges []theorems.Range
	for _, s := range r.stretches() {
		ranges = append(ranges, sc.alphaRange(s.from, s.to))
	}
	if sc.accelerating {
		slices.Reverse(ranges)
	}
	return ranges
}

// proved returns the t at which every block's radius is below (1 + levelExcess)
// times the target, at all periods of a run, and how many blocks it took to find out.
func (p *Problem) proved(ks run, levelExcess float64) (r region, work int) {
	sc := p.scaleOver(ks)
	end := p.reach(ks, sc)
	if end.IsZero() {
		return nil, 1
	} else if !end.Finite() || !end.Positive() {
		return region{{span{ball.Int(0), end}, 0}}, 1
	}
	r = region{{span{ball.Int(0), end.Lower()}, 1}}
	if !end.IsExact() {
		r = append(r, piece{span{end.Lower(), end.Upper()}, 0})
	}
	if p.disc.levelExcess != levelExcess {
		p.disc = disc{levelExcess: levelExcess}
	}
	for i, b := range p.blocks {
		kept := p.restrict(r, b, ks, sc)
		if b.Complex && ks.first == ks.last && kept.verdict() == theorems.Undecided { // under strong growth the real conditions cancel less
			if other := p.restrict(r, b.asReal(), ks, sc); other.verdict() != theorems.Undecided {
				kept = other
			}
		}
		r = kept
		if len(r) == 0 { // the next period will probably fail on this block too
			copy(p.blocks[1:i+1], p.blocks[:i])
			p.blocks[0] = b
			return nil, i + 1
		}
	}
	return r, len(p.blocks)
}

// restrict keeps the part of a region where one block's eigenvalues are or may be in the disc.
func (p *Problem) restrict(r region, b *block, ks run, sc scale) region {
	conditions := b.conditions(ks, sc, &p.disc)
	if sc.accelerating && p.state != dynamics.Reset && p.disc.levelExcess == 0 {
		settleTie(conditions, b.Critical)
	}
	for _, c := range conditions {
		if p.base.TieIsOpen() && !slices.ContainsFunc(c, func(x ball.Real) bool { return !x.IsZero() && (ks.first == ks.last || !x.HasZero()) }) {
			c = polynomial{ball.Interval(-1, 1)} // a root lies on the circle at every α, which decides nothing
		}
		r = r.restrict(c)
	}
	return r
}

// reach encloses a t beyond which the goal cannot be met: α leaves (0, 1), or the
// trace of a block, at least γ·params − Σ|Eᵢᵢ|, turns positive.
func (p *Problem) reach(ks run, sc scale) ball.Real {
	if !sc.accelerating {
		return ball.Int(1)
	}
	end := ball.Int(1).Div(sc.kappa)
	if i := slices.IndexFunc(p.blocks, func(b *block) bool { return b.Params > 0 && b.Neutral == 0 }); i >= 0 {
		b := p.blocks[i]
		e, trace := b.increment().over(ks), ball.Int(0)
		for j := range b.sync.Carried {
			trace = trace.Add(e.At(j, j).Abs())
		}
		if bound := trace.Div(ball.Int(b.Params)); bound.Hi() < math.MaxFloat64 {
			end = ball.Min(end, ball.Float(bound.Hi()))
		}
	}
	return end
}
