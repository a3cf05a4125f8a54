package game

import (
	"context"
	"errors"
	"slices"

	"lacheck/autodiff"
	"lacheck/ball"
)

// The reasons why H on its face says nothing about a point. The second is only for one that is taken as given.
var (
	ErrWeakBound   = errors.New("a variable is at a bound whose multiplier may be 0, so the projection has a kink at this point")
	ErrLeavesBound = errors.New("a variable is at a bound that the field leads away from, so the point is not stationary and has no active face")
)

// Multipliers encloses, for each bound that the point's face holds, how hard the field presses against it.
func (e Enclosure) Multipliers(ctx context.Context) ([]ball.Real, error) {
	if e.game.face == nil {
		return nil, nil
	}
	return withPrecision(ctx, e.game, func(g *Game) []ball.Real { return g.multipliers(e.X, e.prec) })
}

// Within returns an enclosure that is only estimated, from the point's error in each variable.
func (p *Point) Within(errors []float64) Enclosure {
	return Enclosure{X: boxWithin(p.X, errors), game: p.game}
}

// multipliers encloses those of the held bounds, over a box x of the whole game: v at a lower
// bound, −v at an upper one, and in a simplex v less its mean over the support.
func (g *Game) multipliers(x box, p ball.Prec) box {
	f := g.face
	v := g.whole().encloseField(x, p)
	for k, s := range f.supports {
		mean, simplex := v[s.last], f.whole.set.Simplices[k]
		for _, i := range f.Free[s.from:s.to] {
			mean = mean.Add(v[i])
		}
		mean = onBalls.over(mean, s.size())
		for i := simplex.Offset; i < simplex.Offset+simplex.Size; i++ {
			v[i] = v[i].Sub(mean)
		}
	}
	multipliers := make(box, len(f.Held))
	for k, b := range f.Held {
		if multipliers[k] = v[b.Variable]; b.Upper {
			multipliers[k] = multipliers[k].Neg()
		}
	}
	return multipliers
}

// gaps encloses the distance from x, a box of the whole game, to each bound that the face does not lie on.
func (g *Game) gaps(x box, p ball.Prec) (gaps box) {
	s := g.face.whole.set
	lo, hi := s.ends(p)
	for i, side := range g.face.sides {
		if s.hasLower(i) && (side == between || side == atUpper) {
			gaps = append(gaps, x[i].Sub(lo[i]))
		}
		if s.hasUpper(i) && (side == between || side == atLower) {
			gaps = append(gaps, hi[i].Sub(x[i]))
		}
	}
	return gaps
}

// A standing says what a stationary point of a face is to the game with its constraints.
type standing int

const (
	rejected  standing = iota // it is outside the set, or has a negative multiplier
	onSubface                 // it is on a further bound, and so belongs to a smaller face
	doubtful                  // a gap or a multiplier cannot be told from 0
	weak                      // it is stationary, with a multiplier that is 0
	strict                    // all gaps and multipliers are positive, so that P is affine around it
)

// standingOver judges the point of the face that lies in y.
func (g *Game) standingOver(y box, p ball.Prec) standing {
	x := g.embed(y, p)
	gaps := g.gaps(x, p)
	if slices.ContainsFunc(gaps, ball.Real.Negative) {
		return rejected
	}
	switch multipliers := g.multipliers(x, p); {
	case slices.ContainsFunc(multipliers, ball.Real.Negative):
		return rejected
	case slices.ContainsFunc(gaps, ball.Real.IsZero):
		return onSubface
	case !gaps.all(ball.Real.Positive) || !multipliers.all(func(m ball.Real) bool { return m.Positive() || m.IsZero() }):
		return doubtful
	case slices.ContainsFunc(multipliers, ball.Real.IsZero):
		return weak
	}
	return strict
}

// standingOf judges a point of the face, with more digits if need be.
func (g *Game) standingOf(c certificate) standing {
	s := g.standingOver(c.box, ball.Plain)
	if s == doubtful {
		s = g.standingOver(c.box, ball.Double)
	}
	if s == doubtful && g.small() {
		s = g.standingOver(g.sharpen(c, widePrec).box, widePrec)
	}
	return s
}

// inSearchedPart reports whether a point of the face may be one of the game that is to be listed under this face.
func (g *Game) inSearchedPart(c certificate) bool {
	return g.standingOf(c) > onSubface && g.whole().inRange(certificate{box: g.embed(c.box, ball.Plain),
		locate: func(_ *Game, p ball.Prec) box { return g.embed(g.sharpen(c, p).box, p) }})
}

// enclosed returns the box of a proved search's point, in all the variables.
func (p *Point) enclosed() box { return p.game.embed(p.certificate(p.game).box, ball.Double) }

// lift turns a point of a face, with its standing, into one of the game.
func (p *Point) lift(s standing) *Point {
	g, lifted := p.game, *p
	lifted.Face = g.face
	g.withFloat(func(f *Field) { lifted.X = slices.Clone(f.onFace.moveTo(p.X)) })
	if lifted.Residual = g.whole().residual(lifted.X); s != strict && p.Rough == nil {
		lifted.Rough = ErrWeakBound
		lifted.certificate = func(g *Game) certificate {
			c := p.certificate(g)
			c.proved = c.proved && s == weak
			return c
		}
	}
	return &lifted
}

// excludesOnFace reports whether the box y of the face is proved to hold no stationary point of the game.
// At one, v is 0 between bounds and presses against a held one, and in a simplex it is least on the support.
func (g *Game) excludesOnFace(partial *autodiff.Evaluator[ball.Real], y box) bool {
	f, s := g.face, g.face.whole.set
	x := g.embed(y, ball.Plain)
	for _, support := range f.supports {
		var feasible bool
		if x[support.last], feasible = ball.Intersect(x[support.last], ball.Interval(0, 1)); !feasible {
			return true
		}
	}
	if g.whole().outsideDomain(x) || g.Program.Search != nil && !g.whole().searchRange().overlaps(x) {
		return true
	}
	for _, b := range f.Held {
		if g.mayBeRough && x[b.Variable].IsZero() { // an infinite slope, as of √x, then shows its sign
			x[b.Variable] = ball.Interval(0, underflow)
			if b.Upper {
				x[b.Variable] = x[b.Variable].Neg()
			}
		}
	}
	v := make(box, len(x))
	partial.Eval(v, x)
	for i, side := range f.sides {
		if !s.inSimplex[i] && side != fixed && (side != atLower && v[i].Positive() || side != atUpper && v[i].Negative()) {
			return true
		}
	}
	for _, simplex := range s.Simplices {
		entries := v[simplex.Offset : simplex.Offset+simplex.Size]
		for i, own := range entries {
			if f.sides[simplex.Offset+i] == between && slices.ContainsFunc(entries, func(other ball.Real) bool { return other.Less(own) }) {
				return true
			}
		}
	}
	return false
}
