package game

import (
	"cmp"
	"fmt"
	"slices"

	"lacheck/autodiff"
	"lacheck/ball"
	"lacheck/eigen"
	"lacheck/internal/option"
)

const (
	// maxFaces is the most that are searched one by one: those of seven intervals, or of two simplices of six entries.
	maxFaces = 4096
	// facesEffort is the work for all faces together, in searches of a box.
	facesEffort = 4
)

// findInSet is find for a game with constraints.
func (g *Game) findInSet(r request, asGiven bool) (search *Search, err error) {
	var faces [][]side
	if !asGiven && (r.start == nil || r.restart) && (g.small() || r.prove) {
		faces = g.faces()
	}
	switch {
	case asGiven:
		search, err = g.asGivenInSet(r)
	case r.start == nil && faces != nil:
		search = g.searchFaces(faces)
	case r.start == nil:
		search = g.findOne(r)
	default:
		p := g.newtonInSet(r)
		if p == nil && r.restart && faces != nil {
			p = nearestTo(r.start, g.searchFaces(faces).Points)
		}
		if search = (&Search{Kind: FromStart, Points: []*Point{p}}); p == nil {
			err = fmt.Errorf(option.Spell(g.ctx, "no stationary point within the constraints is reached by Newton's method from %s: "+
				"start nearer to one, or analyze the start as it is with {Options.NoRefine}"), g.describe(r.start))
		}
	}
	if err != nil {
		return nil, err
	}
	search.InSet, search.WholeSet = true, g.Program.Search == nil && g.set.bounded()
	return search, nil
}

func nearestTo(x []float64, points []*Point) *Point {
	if len(points) == 0 {
		return nil
	}
	return slices.MinFunc(points, func(p, q *Point) int { return cmp.Compare(separation(x, p.X), separation(x, q.X)) })
}

// interior returns the largest face.
func (s *set) interior() []side {
	sides := make([]side, len(s.Lo))
	for i := range sides {
		if s.Lo[i] == s.Hi[i] {
			sides[i] = fixed
		}
	}
	return sides
}

// faces lists all faces, the smallest first. It returns nil if there are too many to search.
func (g *Game) faces() [][]side {
	s, most := g.set, min(maxFaces, int(facesEffort*searchWork/g.boxCost()))
	all := [][]side{s.interior()}
	for i, first := range all[0] {
		bounds := map[side]bool{atLower: s.hasLower(i), atUpper: s.hasUpper(i)}
		for _, sides := range all {
			for _, bound := range []side{atLower, atUpper} {
				if first == fixed || !bounds[bound] {
					continue
				}
				smaller := slices.Clone(sides)
				if smaller[i] = bound; s.hasSupports(smaller) {
					all = append(all, smaller)
				}
			}
		}
		if len(all) > most {
			return nil
		}
	}
	dimension := func(sides []side) (count int) {
		for _, side := range sides {
			if side == between {
				count++
			}
		}
		return count
	}
	slices.SortStableFunc(all, func(a, b []side) int { return cmp.Compare(dimension(a), dimension(b)) })
	return all
}

// hasSupports reports that each simplex has an entry left that is not 0.
func (s *set) hasSupports(sides []side) bool {
	for _, v := range s.Simplices {
		if !slices.Contains(sides[v.Offset:v.Offset+v.Size], between) {
			return false
		}
	}
	return true
}

// searchFaces finds the stationary points on each face.
func (g *Game) searchFaces(faces [][]side) *Search {
	search, effort := &Search{Kind: InBox}, float64(facesEffort)
	partial, limited := g.field.PartialBall(), !g.unlimited()
	leave := func(hull box, share float64) {
		if search.Left.Hull != nil {
			hull = hull.hull(search.Left.Hull)
		}
		search.Left = Leftover{hull, max(share, search.Left.Share)}
	}
	for k, sides := range faces {
		g.poll()
		along := g.onFace(sides)
		roots, all := along.solveFace(partial)
		var points []*Point
		for _, c := range roots {
			if along.unlimited() || along.inSearchedPart(c) {
				points = append(points, along.certifiedPoint(c))
			}
		}
		if !all {
			s := along.newSearcher(request{prove: true})
			s.effort = min(1, effort, firstPortion*effort/float64(len(faces)-k))
			found := s.run()
			points, effort, limited = found.Points, effort-float64(s.examined)*g.boxCost()/searchWork, true
			if !found.Complete {
				leave(along.embed(found.Left.Hull, ball.Plain), found.Left.Share)
			}
		}
		for _, p := range points {
			c := p.certificate(along)
			standing, x := along.standingOf(c), along.embed(c.box, ball.Plain)
			if standing <= onSubface {
				continue
			}
			if standing == doubtful || !c.proved { // it may be no point at all, or one that a smaller face has too
				if leave(x, 0); standing == doubtful && !c.proved || slices.ContainsFunc(search.Points, func(q *Point) bool { return x.overlaps(q.enclosed()) }) {
					continue
				}
			}
			search.Points = append(search.Points, p.lift(standing))
		}
	}
	if search.Complete = search.Left.Hull == nil; limited || !search.Complete {
		search.Box = g.searchRange()
		for i, side := range search.Left.Hull {
			search.Left.Hull[i] = ball.Narrow(side, search.Box[i])
		}
	}
	sortPoints(search.Points)
	return search
}

// solveFace settles a face where that takes no subdivision. If all is true, the roots hold each of its points that may count.
func (g *Game) solveFace(partial *autodiff.Evaluator[ball.Real]) (roots []certificate, all bool) {
	if (g.Dim() == 0 || !g.unlimited()) && g.excludesOnFace(partial, g.searchRange()) {
		return nil, true
	}
	if g.Dim() == 0 {
		return []certificate{g.vertex()}, true
	}
	if !g.Affine() {
		return nil, false
	}
	origin := exactly(make([]float64, g.Dim()))
	if y, count := g.encloseNearest(origin, ball.Plain); count == none || count == one && g.standingOver(y, ball.Plain) == rejected {
		return nil, true
	}
	c, count := g.certifyAffine(origin)
	if count == one && !g.undefinedOn(c.box) {
		return []certificate{c}, true
	}
	return nil, count == one || count == none
}

// vertex is the one point of a face without coordinates.
func (g *Game) vertex() certificate {
	rough := g.roughAround(nil)
	return certificate{proved: rough == nil, isolated: true, rough: rough}.final()
}

// findOne stands in for the search of a set with too many faces. It starts from the middle.
func (g *Game) findOne(r request) *Search {
	search := &Search{Kind: InBox, Box: g.searchRange()}
	r.start = box(search.Box).floats()
	p := g.newtonInSet(r)
	if p != nil && (g.Program.Search == nil || box(search.Box).overlaps(boxAround(p.X, stalledDistance))) {
		search.Points = []*Point{p}
		if r.prove && p.Rough == nil && p.certificate(p.game).proved && g.isOnlyPoint(p) {
			search.Kind, search.Complete = Solved, true
			if g.unlimited() { // isOnlyPoint then speaks of the whole set
				search.Box = nil
			}
			return search
		}
	}
	search.Left, search.TooManyFaces = Leftover{Hull: search.Box, Share: 1}, true
	return search
}

// isOnlyPoint proves that the field is strictly monotone, (v(x) − v(y))ᵀ(x − y) > 0, between p and
// the searched part of the set. Two stationary points would make that product at most 0.
func (g *Game) isOnlyPoint(p *Point) bool {
	x := g.searchRange().hull(p.enclosed())
	h, smooth := g.encloseJacobian(x, ball.Plain)
	if !smooth {
		return false
	}
	f := g.onFace(g.set.interior()).face
	h = ball.Matrix{Rows: len(f.Free), Cols: len(f.Free), Data: onBalls.reduce(f, h.Data)}
	onBalls.timesGram(f, h.Data)
	return eigen.Definite(h.Add(h.T())) == eigen.Positive
}
