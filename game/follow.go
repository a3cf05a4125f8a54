package game

import (
	"context"
	"maps"
	"slices"

	"lacheck/ball"
	"lacheck/internal/slice"
)

// followWork limits the search of a box in Follow, in the units of Game.boxCost. A narrower range needs less.
const followWork = searchWork / 16

// Follow proves for a game whose constants range (see expr.Program.Over) what from, a search at one of their values,
// found there: at every value each point's enclosure holds a stationary point, and a box that was searched holds
// at least one of those and no other. It returns nil if that is not proved.
// work is about the number of ball operations that it took.
func (g *Game) Follow(ctx context.Context, from *Search) (points []*Point, work float64, err error) {
	examined := 8 * len(from.Points)
	points, err = withContext(ctx, g, func(g *Game) (points []*Point) {
		g.Bilinear() // decided here, where the work can stop
		if g.set != nil {
			return g.followInSet(from, &examined)
		}
		var roots []certificate
		for _, p := range from.Points {
			c, ok := g.follow(p)
			if !ok {
				return nil
			}
			roots = append(roots, c)
		}
		if from.Box != nil && !slices.ContainsFunc(roots, g.staysInRange) {
			return nil
		}
		if from.Kind == InBox {
			var all bool
			if roots, all = g.allRoots(roots, &examined); !all {
				return nil
			}
		}
		return slice.Map(roots, func(c certificate) *Point { return g.certifiedPoint(c.final()) })
	})
	return points, float64(examined) * g.boxCost(), err
}

// allRoots appends the other roots of the search box to the known ones, and reports whether those are all.
func (g *Game) allRoots(known []certificate, examined *int) (_ []certificate, all bool) {
	s := g.newSearcher(request{prove: true})
	s.roots = known
	s.subdivide(max(firstPortion, int(followWork/g.boxCost())))
	*examined += s.examined
	return s.roots, s.leftover().Hull == nil
}

// follow encloses the point that p becomes. With interval constants, the interval Newton test holds for each of their values.
func (g *Game) follow(p *Point) (certificate, bool) {
	if g.Dim() == 0 {
		c := g.vertex()
		return c, c.proved
	}
	e, err := p.EncloseContext(g.ctx, ball.Double)
	if err != nil {
		panic(cancelled{err})
	}
	x, near := box(pick(p.Face, e.X)), pick(p.Face, p.X)
	if x.all(ball.Real.IsExact) && g.vanishesAt(x) {
		return certificate{box: x, region: x, proved: true}, g.roughAround(x) == nil
	}
	if g.Affine() {
		y, count := g.encloseNearest(exactly(near), ball.Plain)
		return certificate{box: y, region: y, proved: true}, count >= some && g.roughAround(y) == nil
	}
	c, ok := g.isolate(near, boxAround(near, 1), ball.Plain)
	if !ok || !c.region.contains(x) { // else it may be another point
		return c, false
	}
	for range 2 {
		if image, ok := g.newtonImage(c.system, c.box, ball.Plain, ball.Plain); ok {
			for j := range image {
				c.box[j] = ball.Narrow(c.box[j], image[j])
			}
		}
	}
	c, _ = g.snap(c)
	return c, true
}

// vanishesAt proves that v is 0 at an exact point for every value of the constants. Intervals lose c/3 − c/3,
// but a field that is affine in a constant vanishes throughout its range if it does at both ends.
func (g *Game) vanishesAt(x box) bool {
	v, ranges := g.encloseField(x, ball.Double), g.Program.Ranges()
	if v.isZero() || !v.all(ball.Real.HasZero) || len(ranges) == 0 || g.field.DegreeInRanges() > 1 || g.face.movesWithRanges() {
		return v.isZero()
	}
	name := slices.Min(slices.Collect(maps.Keys(ranges)))
	for _, end := range []ball.Real{ranges[name].Lower(), ranges[name].Upper()} {
		p, err := g.Program.Over(map[string]ball.Real{name: end})
		if err != nil {
			return false
		}
		at, err := g.Changed(p)
		if err != nil {
			return false
		}
		if at.ctx = g.ctx; g.face != nil {
			at = at.onFace(g.face.sides)
		}
		if !at.vanishesAt(x) {
			return false
		}
	}
	return true
}

// followInSet is Follow for a game with constraints. Each point must keep its face, with room to spare.
func (g *Game) followInSet(from *Search, examined *int) (points []*Point) {
	keep := func(along *Game, c certificate) standing {
		s := along.standingOver(c.box, ball.Plain)
		if s == strict {
			points = append(points, along.certifiedPoint(c.final()).lift(s))
		}
		return s
	}
	for _, p := range from.Points {
		along := g.onFace(p.Face.sides)
		if c, ok := along.follow(p); !ok || keep(along, c) != strict {
			return nil
		}
	}
	staysInRange := func(p *Point) bool {
		return g.staysInRange(certificate{box: p.enclosed()})
	}
	if from.Box != nil && (g.Program.Search != nil || !g.set.bounded()) && !slices.ContainsFunc(points, staysInRange) ||
		from.Kind == Solved && !g.isOnlyPoint(points[0]) {
		return nil
	}
	if from.Kind != InBox {
		return points
	}
	faces, partial, followed := g.faces(), g.field.PartialBall(), points
	for _, sides := range faces {
		along := g.onFace(sides)
		var known []certificate
		for _, p := range followed {
			if slices.Equal(p.Face.sides, sides) {
				known = append(known, p.certificate(along))
			}
		}
		*examined++
		roots, all := along.solveFace(partial)
		if !all && from.Box != nil {
			roots, all = along.allRoots(known, examined)
		}
		if !all {
			return nil
		}
		for _, c := range roots[min(len(known), len(roots)):] {
			if s := keep(along, c); s != rejected && (s != strict || !c.proved) {
				return nil
			}
		}
	}
	if faces == nil {
		return nil
	}
	return points
}
