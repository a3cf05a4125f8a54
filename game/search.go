package game

import (
	"math"
	"math/rand/v2"
	"slices"

	"lacheck/autodiff"
	"lacheck/ball"
	"lacheck/expr/graph"
	"lacheck/internal/slice"
)

// The effort of a search is counted, not timed, so that its result repeats.
const (
	searchWork   = 6e7 // for subdivision, in the units of Game.boxCost
	startWork    = 4e8 // for a round of Newton starts, in the same units
	trialWork    = 5e8 // for one start on much data, in operations of the game…
	minTrials    = 40  // …but it may try so many points
	maxStarts    = 128
	maxRoots     = 2000 // subdivision stops there, as a field may have infinitely many
	minStarts    = 3
	firstPortion = 8 // subdivision pauses after this fraction of its work
)

// A searcher finds the stationary points in a box.
type searcher struct {
	game    *Game
	prove   bool
	effort  float64 // the share of the usual work that it may do
	whole   box
	newton  *newton
	partial *autodiff.Evaluator[ball.Real]
	random  *rand.Rand

	pending, abandoned []box
	examined           int
	roots              []certificate // distinct and isolated
	ambiguous          bool          // two roots could not be proved distinct or equal
	candidates         [][]float64   // from Newton's method, not proved isolated
}

func (g *Game) newSearcher(r request) *searcher {
	s := &searcher{game: g, prove: r.prove, effort: 1, whole: g.searchRange(), newton: newNewton(g, r.matrixFree), random: seeded()}
	if g.MuchData() {
		s.newton.mostTrials = int(max(minTrials, trialWork/(1+g.operations)))
	}
	s.partial = g.field.PartialBall()
	s.partial.Poll(g.poll)
	s.partial.Reserve(func(f graph.Footprint) { g.admit("searching this game", f.Own*ballBytes(ball.Plain)) })
	s.pending = []box{s.whole}
	return s
}

func (g *Game) searchBox(r request) *Search { return g.newSearcher(r).run() }

func (s *searcher) run() *Search {
	g := s.game
	budget := max(firstPortion, int(s.effort*searchWork/g.boxCost()))
	if s.prove {
		s.subdivide(budget / firstPortion)
	}
	s.multistart()
	points := s.representatives()
	// With a singular point in the box, no amount of subdivision would finish.
	if g.small() && s.prove && len(points) == 0 && len(s.pending) > 0 {
		s.subdivide(budget)
		s.multistart()
		points = s.representatives()
	}
	for _, root := range s.roots {
		if root = g.polish(root); g.inRange(root) {
			points = append(points, g.certifiedPoint(root))
		}
	}
	sortPoints(points)
	left := s.leftover()
	return &Search{Kind: InBox, Points: points, Complete: left.Hull == nil, Box: s.whole, Left: left}
}

// record adds an isolated root unless it is known, and returns its index.
func (s *searcher) record(c certificate) int {
	for i, known := range s.roots {
		if known.box.overlaps(c.box) {
			same := known.region.contains(c.box) || c.region.contains(known.box)
			s.ambiguous = s.ambiguous || !same
			return i
		}
	}
	s.roots = append(s.roots, c)
	return len(s.roots) - 1
}

func (s *searcher) unsettled() []box { return slices.Concat(s.abandoned, s.pending) }

func (s *searcher) leftover() Leftover {
	boxes := s.unsettled()
	if s.ambiguous {
		boxes = []box{s.whole}
	}
	if len(boxes) == 0 {
		return Leftover{}
	}
	hull, share := boxes[0], 0.0
	for _, x := range boxes {
		hull, share = hull.hull(x), share+x.share(s.whole)
	}
	return Leftover{Hull: hull, Share: min(share, 1)}
}

// multistart runs Newton's method from points of what subdivision has left.
func (s *searcher) multistart() {
	boxes := s.unsettled()
	if len(boxes) == 0 {
		return
	}
	count := max(int(s.effort*min(startWork/(20*s.game.boxCost()), maxStarts)), minStarts)
	starts := s.roundStarts()
	starts = starts[:min(len(starts), count/2)]
	for _, x := range spread(boxes, count/2) {
		starts = append(starts, x.floats())
	}
	for len(starts) < count {
		starts = append(starts, s.randomStart(boxes[s.random.IntN(len(boxes))]))
	}
	for _, start := range starts {
		s.newton.within = inflate(s.whole, 0)
		if x := s.newton.solve(start); x != nil && s.whole.overlaps(boxAround(x, minSingularError)) {
			s.consider(x)
		}
	}
}

// roundStarts are the simplest points of the box: the origin, all ones, and
// unit vectors. They find simple representatives of a curve of stationary points.
func (s *searcher) roundStarts() [][]float64 {
	if f := s.game.face; f != nil { // where those are on a bound, and so belong to a smaller face
		return [][]float64{f.centre(s.whole)}
	}
	n := len(s.whole)
	starts := [][]float64{make([]float64, n), slices.Repeat([]float64{1}, n)}
	for i := range min(n, 4) {
		unit := make([]float64, n)
		unit[i] = 1
		starts = append(starts, unit)
	}
	for _, x := range starts {
		s.whole.clamp(x)
	}
	return starts
}

// randomStart draws a point of x. Half of them are pulled towards the origin,
// since in many dimensions a uniform point is far from it, where fields saturate.
func (s *searcher) randomStart(x box) []float64 {
	pull := min(1, math.Pow(30, 1-2*s.random.Float64()))
	start := make([]float64, len(x))
	for i, side := range x {
		t := s.random.Float64()
		near := min(max(0, s.whole[i].Lo()), s.whole[i].Hi())
		start[i] = near*(1-pull) + pull*(side.Lo()*(1-t)+side.Hi()*t)
	}
	return start
}

// spread picks up to count boxes, each the farthest from those before it, so
// that a small cluster is not passed over for a long curve.
func spread(boxes []box, count int) []box {
	centres := slice.Map(boxes, box.floats)
	gaps := slices.Repeat([]float64{math.Inf(1)}, len(boxes))
	var picked []box
	for next := 0; len(picked) < count && gaps[next] > 0; next = slices.Index(gaps, slices.Max(gaps)) {
		picked = append(picked, boxes[next])
		for i, c := range centres {
			gaps[i] = min(gaps[i], separation(centres[next], c))
		}
	}
	return picked
}

// consider files a point from Newton's method as an isolated root or as a candidate.
func (s *searcher) consider(x []float64) {
	at := pointBox(x)
	if slices.ContainsFunc(s.roots, func(c certificate) bool { return c.region.contains(at) }) {
		return
	}
	if s.prove {
		if root, ok := s.game.isolateCandidate(x); ok {
			s.record(root)
			return
		}
	}
	if !slices.ContainsFunc(s.candidates, func(y []float64) bool { return separation(x, y) < stalledDistance }) {
		s.candidates = append(s.candidates, x)
	}
}
