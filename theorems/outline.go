package theorems

import (
	"cmp"
	"slices"

	"lacheck/ball"
)

// Outline changes the problem to that of an outline. The first so many entries of the spectrum may hold no eigenvalue, and
// each of the others holds one. All together cover the spectrum, or the boundary of a set that does.
// least bounds the radius from below.
//
// The radius, the goal and the theorems are then right. Of periods and settings, only a verdict that holds is.
func (p *Problem) Outline(r Rules, possible int, least float64) {
	log, norm := logOfNonNegative(ball.Float(least)), ball.Float(least).Sqr()
	for _, m := range p.modes {
		if m.mayBeEmpty = slices.Max(m.members) < possible; !m.mayBeEmpty {
			log, norm = ball.Max(log, m.log), ball.Max(norm, m.norm)
		}
	}
	p.setRadius(r, ball.Hull(log, p.log), ball.Hull(norm, p.norm))
	for _, m := range p.critical {
		if m.mayBeEmpty {
			m.critical = Undecided
			p.blind = p.blind || p.Goal == Accelerate // the slowest eigenvalue may lie within the boundary
		}
	}
	slices.SortStableFunc(p.critical, func(a, b *mode) int { return cmp.Compare(slices.Max(b.members), slices.Max(a.members)) }) // a witness is known
}

// Blind reports that an eigenvalue which is not given may be critical, so that no range of k or α can be shown to hold.
func (p *Problem) Blind() bool { return p.blind }
