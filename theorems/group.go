package theorems

import (
	"cmp"
	"math"
	"slices"

	"lacheck/ball"
	"lacheck/internal/slice"
)

// A group is modes of neighbouring angles. What holds on its hull holds for each of them, so most of a large spectrum needs no work of its own.
type group struct {
	places []int // among the problem's modes
	hull   *mode // nil where the modes are few
}

func newGroups(modes []*mode) (groups []group) {
	const fewest = 64
	order := slice.Count(0, len(modes))
	if len(modes) < fewest {
		return []group{{places: order}}
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(modes[i].angle.Lo(), modes[j].angle.Lo()) })
	for places := range slices.Chunk(order, int(math.Sqrt(float64(len(modes))/4))) {
		first := modes[places[0]]
		hull := &mode{norm: first.norm, log: first.log, angle: first.angle, critical: Undecided}
		hull.value.Re = ball.Undefined() // so that nothing is taken for exact
		for _, i := range places[1:] {
			hull.norm, hull.log, hull.angle = ball.Hull(hull.norm, modes[i].norm), ball.Hull(hull.log, modes[i].log), ball.Hull(hull.angle, modes[i].angle)
		}
		groups = append(groups, group{places, hull})
	}
	return groups
}

// largest encloses the maximum of least and of f on the modes that count. f must enclose its values on a hull too.
func (p *Problem) largest(least ball.Real, counts func(*mode) bool, f func(*mode) ball.Real) ball.Real {
	type bounded struct {
		group
		bound ball.Real
	}
	var open []bounded
	for _, g := range p.groups {
		if g.hull == nil {
			open = append(open, bounded{g, ball.Undefined()})
		} else if slices.ContainsFunc(g.places, func(i int) bool { return counts(p.modes[i]) }) {
			open = append(open, bounded{g, f(g.hull)})
		}
	}
	slices.SortStableFunc(open, func(a, b bounded) int { return cmp.Compare(b.bound.Hi(), a.bound.Hi()) })
	for _, g := range open {
		if g.bound.Less(least) {
			continue
		}
		for _, i := range g.places {
			if counts(p.modes[i]) {
				least = ball.Max(least, f(p.modes[i]))
			}
		}
	}
	return least
}
