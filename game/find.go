package game

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"lacheck/ball"
	"lacheck/expr"
	"lacheck/internal/option"
	"lacheck/internal/slice"
)

// Options direct Find. The zero value follows the game's own at or search statement.
type Options struct {
	Prove      bool      // prove the points, and that there are no others; a small game gets this regardless
	Start      []float64 // replaces at and search; unlike at, it is never left for other starts around it
	NoRefine   bool      // take the start as it is
	MatrixFree bool      // never form H; nothing is then proved before Point.Enclose
}

// Kind says how the points of a Search were reached.
type Kind int

// The kinds of search.
const (
	Solved    Kind = iota // an affine field, solved directly
	FromStart             // Newton's method from one point
	InBox                 // a search of a box
	AsGiven               // no search: Options.NoRefine
)

// Search is the result of Find.
type Search struct {
	Kind   Kind
	Points []*Point // sorted by X; one or a few stand for a whole curve or surface of stationary points
	// Complete says it is proved that there is no other stationary point in Box or, without one, anywhere.
	Complete bool
	Box      []ball.Real // the range of each variable that was searched, or nil
	Left     Leftover    // for InBox, unless Complete

	InSet        bool // the game has constraints, and only points that meet them count
	WholeSet     bool // Box holds all of their set
	TooManyFaces bool // their set was not searched, but for one run of Newton's method
}

// Leftover describes the part of a box that may hold further stationary points.
type Leftover struct {
	Hull  []ball.Real // a box around it
	Share float64     // its volume, as a fraction of the whole; with constraints, the largest such fraction of a face
}

// A location is a point known to any precision.
type location func(ball.Prec) box

func exactly(x []float64) location {
	return func(p ball.Prec) box { return pointBox(x).at(p) }
}

// request is Options, resolved against a game.
type request struct {
	prove, matrixFree bool
	restart           bool      // Newton's method may start again around the start
	start             []float64 // nil if none was given
	exactStart        location
}

// Find is FindContext without a context.
func (g *Game) Find(o Options) (*Search, error) {
	return g.FindContext(context.WithoutCancel(g.ctx), o)
}

// FindContext returns the game's stationary points. Other than that of ctx, an error means
// bad input, such as a start outside the domain or one from which Newton's method reaches none.
func (g *Game) FindContext(ctx context.Context, o Options) (search *Search, err error) {
	refusal, err := withContext(ctx, g, func(g *Game) (err error) {
		g.Bilinear() // decided here, where the work can stop
		search, err = g.find(o)
		return err
	})
	return search, cmp.Or(err, refusal)
}

func (g *Game) find(o Options) (*Search, error) {
	r, err := g.resolve(o)
	switch {
	case err != nil:
		return nil, err
	case g.set != nil:
		return g.findInSet(r, o.NoRefine)
	case o.NoRefine:
		return g.asGiven(r)
	case g.Affine():
		return g.solveAffine(r), nil
	case r.start != nil:
		return g.fromStart(r)
	}
	return g.searchBox(r), nil
}

func (g *Game) resolve(o Options) (request, error) {
	g.admit("differentiating this game", 0)
	r := request{prove: !o.MatrixFree && (o.Prove || g.small() && g.FitsProof(g.ctx)), matrixFree: o.MatrixFree || !g.fitsDense()}
	switch at := g.Program.At; {
	case o.Start != nil:
		if len(o.Start) != g.Dim() || !slice.Finite(o.Start) {
			return r, fmt.Errorf("the start must be %d finite numbers, one for each variable", g.Dim())
		}
		r.start = slices.Clone(o.Start)
		r.exactStart = exactly(r.start)
	case at != nil:
		r.restart = r.prove
		r.start, r.exactStart = at.Floats(), func(p ball.Prec) box { return at.Enclose(p) }
	case o.NoRefine:
		return r, errors.New(`there is no point to analyze as it is: give one with "at"`)
	}
	return r, nil
}

// newtonAtStart returns Newton's method, placed at the start.
func (g *Game) newtonAtStart(r request) (*newton, error) {
	s := newNewton(g, r.matrixFree)
	if !s.moveTo(r.start) || r.prove && g.undefinedOn(r.exactStart(ball.Plain)) {
		return nil, fmt.Errorf("%s is outside the game's domain: a loss or its gradient is undefined or infinite there", g.describe(r.start))
	}
	return s, nil
}

func (g *Game) asGiven(r request) (*Search, error) {
	s, err := g.newtonAtStart(r)
	if err != nil {
		return nil, err
	}
	return &Search{Kind: AsGiven, Points: []*Point{s.givenPoint(r)}}, nil
}

// givenPoint is the start, at which s is placed.
func (s *newton) givenPoint(r request) *Point {
	g, away := s.field.game, s.distance() > stalledDistance // also notices a kink
	p := s.numericalPoint(func(g *Game, _ []float64) certificate {
		rough := g.roughAround(r.exactStart(ball.Plain))
		return certificate{locate: func(_ *Game, p ball.Prec) box { return r.exactStart(p) }, proved: rough == nil, rough: rough}
	})
	p.Away = away
	if r.prove {
		p.Rough = p.certificate(g).rough
	} else if g.mayBeRough {
		p.Rough = cmp.Or(p.certificate(g).rough, p.Rough)
	}
	return p
}

func (g *Game) fromStart(r request) (*Search, error) {
	s, err := g.newtonAtStart(r)
	if err != nil {
		return nil, err
	}
	var p *Point
	if s.run(s.safeStep) {
		p = s.confirm(r.prove)
	}
	if p == nil && !g.small() {
		return nil, errors.New(option.Spell(g.ctx, "no stationary point is reached by Newton's method within its work limit: start nearer to one, or analyze the start as it is with {Options.NoRefine}"))
	}
	if p == nil {
		p = s.retry(r)
	}
	if p == nil && r.restart {
		p = s.restart(r.start)
	}
	if p == nil {
		return nil, fmt.Errorf(`no stationary point is reached by Newton's method from %s: start nearer to one, or use "search"`, g.describe(r.start))
	}
	return &Search{Kind: FromStart, Points: []*Point{p}}, nil
}

// retry takes steps that can leave a local minimum of |v|, and then
// starts beside the start, which may be a saddle of |v|.
func (s *newton) retry(r request) *Point {
	for _, start := range [][]float64{r.start, s.displaced(r.start, 0), s.displaced(r.start, 1)} {
		for _, step := range []func() bool{s.fullStep, s.pathSteps(), s.safeStep} {
			if s.moveTo(start) && s.run(step) {
				if p := s.confirm(r.prove); p != nil {
					return p
				}
			}
		}
	}
	return nil
}

// restart runs Newton's method from ever wider boxes around centre. Of the regular
// points reached from the first box that gives any, it returns the nearest.
func (s *newton) restart(centre []float64) (nearest *Point) {
	const startsPerBox = 16
	g, random, start := s.field.game, seeded(), make([]float64, len(centre))
	for radius := 0.25; radius <= 2 && nearest == nil; radius *= 2 {
		for range startsPerBox {
			for i, c := range centre {
				start[i] = c + radius*(2*random.Float64()-1)
			}
			x := s.solve(start)
			if x == nil || nearest != nil && separation(centre, x) > separation(centre, nearest.X)-stalledDistance {
				continue
			}
			if c, ok := g.isolateCandidate(x); ok {
				nearest = g.certifiedPoint(g.polish(c))
			}
		}
	}
	return nearest
}

// confirm turns the candidate at which s ended into a point, or returns nil if it is none.
func (s *newton) confirm(prove bool) *Point {
	g := s.field.game
	if prove {
		if c, ok := g.certify(s.x); ok {
			return g.certifiedPoint(c)
		}
		return nil
	}
	if s.flat() && g.refutes(s.x, minSingularError) {
		return nil
	}
	return s.estimatedPoint((*Game).certifyAnyway)
}

// describe names a point in an error message.
func (g *Game) describe(x []float64) string {
	if len(x) > 6 {
		return "the given start"
	}
	return strings.Join(slice.Map(g.Program.Variables, func(v expr.Variable) string {
		if v.Size == 1 {
			return fmt.Sprintf("%s = %g", v.Name, x[v.Offset])
		}
		return fmt.Sprintf("%s = %g", v.Name, x[v.Offset:v.Offset+v.Size])
	}), ", ")
}

// sortPoints orders points by X. Coordinates that differ only by rounding count as equal.
func sortPoints(points []*Point) {
	slices.SortStableFunc(points, func(p, q *Point) int {
		order := slices.CompareFunc(p.X, q.X, func(a, b float64) int {
			if math.Abs(a-b) <= 1e-13*max(scale(a), scale(b)) {
				return 0
			}
			return cmp.Compare(a, b)
		})
		return cmp.Or(order, slices.Compare(p.X, q.X))
	})
}
