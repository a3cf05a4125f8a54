package game

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"lacheck/ball"
)

const (
	// maxContinua is how many curves or surfaces of stationary points get a representative.
	maxContinua = 4
	// maxJoins is how many further points are compared with those representatives.
	maxJoins = 16
)

// representatives thins the candidates to one point for each multiple root, and
// one for each of a few curves or surfaces of stationary points. Which ones it
// keeps is a matter of estimates: a search that has candidates is not complete.
func (s *searcher) representatives() []*Point {
	slices.SortStableFunc(s.candidates, simpler)
	s.newton.within = nil
	var points []*Point
	var members [][]float64 // of the continua that have a representative
	continua := 0
	for _, x := range s.candidates {
		if s.known(x, points) {
			continue
		}
		extended := len(s.candidates) > 1 && s.onContinuum(x)
		if extended && (continua == maxContinua || len(members) > maxJoins) {
			continue
		}
		if extended && s.joinsAny(x, members) {
			members = append(members, x)
			continue
		}
		if p := s.confirm(x); p != nil {
			points = append(points, p)
			if extended {
				members, continua = append(members, x), continua+1
			}
		}
	}
	s.candidates = nil
	return points
}

// simpler orders points by how many coordinates are not round numbers, then by norm.
func simpler(x, y []float64) int {
	notRound := func(c float64) bool { return math.Abs(math.Remainder(c, 0.25)) > 1e-12 }
	return cmp.Or(cmp.Compare(floats.Count(notRound, x), floats.Count(notRound, y)), cmp.Compare(floats.Norm(x, 2), floats.Norm(y, 2)))
}

// known reports whether x is, within its error, an isolated root or one of
// points, or lies where subdivision has left no room for another.
func (s *searcher) known(x []float64, points []*Point) bool {
	near := boxAround(x, 10*minSingularError)
	if s.prove {
		near = boxAround(x, 2*s.game.estimateError(x))
	}
	return !slices.ContainsFunc(s.abandoned, near.overlaps) && !slices.ContainsFunc(s.pending, near.overlaps) ||
		slices.ContainsFunc(s.roots, func(c certificate) bool { return near.overlaps(c.box) }) ||
		slices.ContainsFunc(points, func(p *Point) bool {
			return near.contains(pointBox(p.X)) || s.prove && near.overlaps(p.certificate(s.game).region)
		})
}

// confirm makes a point of a candidate. It returns nil if that is no stationary
// point of the box, or proves to be an isolated root, which it then records.
func (s *searcher) confirm(x []float64) *Point {
	if !s.prove {
		s.newton.moveTo(x)
		s.newton.distance()
		return s.newton.confirm(false)
	}
	c, ok := s.game.certifySingular(x)
	switch {
	case !ok || !s.game.inRange(c):
		return nil
	case c.isolated:
		s.record(c)
		return nil
	}
	return s.game.certifiedPoint(c)
}

// onContinuum reports whether there seems to be another stationary point beside x.
func (s *searcher) onContinuum(x []float64) bool {
	for probe := range s.newton.probes {
		if y := s.newton.solve(s.newton.displaced(x, probe)); y != nil && separation(x, y) > smallMove/30 && separation(x, y) < 5*smallMove {
			return true
		}
	}
	if !s.prove {
		return false
	}
	_, ok := s.game.crossSection(x, ball.Plain)
	return ok
}

// joinsAny reports whether x is joined to one of the few members nearest it.
func (s *searcher) joinsAny(x []float64, members [][]float64) bool {
	slices.SortFunc(members, func(a, b []float64) int { return cmp.Compare(separation(x, a), separation(x, b)) })
	return slices.ContainsFunc(members[:min(len(members), maxContinua)], func(y []float64) bool { return s.joined(x, y, 3) })
}

// joined reports whether bisection, to the given depth, finds a chain of stationary points from x to y.
func (s *searcher) joined(x, y []float64, depth int) bool {
	if depth == 0 || separation(x, y) < smallMove {
		return true
	}
	length := floats.Distance(x, y, 2)
	start := make([]float64, len(x))
	for i := range x { // beside the midpoint, which may be the centre of a ring
		start[i] = (x[i]+y[i])/2 + smallMove*length*s.newton.probes[0][i]
	}
	m := s.newton.solve(start)
	return m != nil && max(floats.Distance(x, m, 2), floats.Distance(m, y, 2)) < 0.98*length &&
		s.joined(x, m, depth-1) && s.joined(m, y, depth-1)
}
