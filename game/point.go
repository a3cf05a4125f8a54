package game

import (
	"cmp"
	"context"
	"slices"

	"lacheck/ball"
	"lacheck/internal/slice"
)

// A Point is a stationary point or, with Options.NoRefine, the point that was given.
// It is safe for concurrent use.
type Point struct {
	X        []float64
	Residual float64 // see Field.Residual
	Away     bool    // with Options.NoRefine: Residual is more than rounding would explain
	// Rough is ErrEdge or ErrKink, unless the game is defined, and v continuously differentiable,
	// on a whole neighbourhood of the point. With constraints it may also be ErrWeakBound or ErrLeavesBound.
	// Nothing follows from H at a rough point.
	Rough error
	// Face is that of the constraints on which the point lies, or nil without any.
	// H is then the Jacobian along the face, in the coordinates Face.Free.
	Face *Face

	game        *Game // that of Face, in whose coordinates certificate and deviation answer
	certificate func(*Game) certificate
	deviation   func(*Game) []float64 // see newton.deviation; nil for a point taken as given
}

// certifiedPoint is the point that c describes.
func (g *Game) certifiedPoint(c certificate) *Point {
	x := c.box.floats()
	p := &Point{X: x, Residual: g.residual(x), game: g, certificate: func(*Game) certificate { return c }}
	p.deviation = func(*Game) []float64 { return slice.Map(c.box.at(ball.Plain), ball.Real.Radius) }
	p.Rough = c.rough
	return p
}

// numericalPoint is the current point of s. Its proof waits until Enclose asks for it.
func (s *newton) numericalPoint(certify func(g *Game, x []float64) certificate) *Point {
	p := &Point{X: slices.Clone(s.x), Residual: slice.MaxAbs(s.v), game: s.field.game}
	p.certificate = once(func(g *Game) certificate { return certify(g, p.X) })
	if s.kink {
		p.Rough = ErrKink
	}
	return p
}

// estimatedPoint is numericalPoint for a point that stands for a stationary one nearby.
func (s *newton) estimatedPoint(certify func(g *Game, x []float64) certificate) *Point {
	g, p, matrixFree := s.field.game, s.numericalPoint(certify), s.matrixFree
	p.deviation = once(func(g *Game) []float64 { return g.deviationAt(p.X, matrixFree) })
	if s.kept != nil { // the factors of H are at hand, and too large to keep
		d := s.deviation()
		p.deviation = func(*Game) []float64 { return d }
	}
	if g.mayBeRough {
		p.Rough = cmp.Or(g.roughAround(boxWithin(p.X, p.deviation(g))), p.Rough)
	}
	return p
}

// Local returns the game whose Jacobian is the point's H, and the point in its coordinates.
// On a face, that is the game along the face. It has no variables at a vertex.
func (p *Point) Local() (*Game, []float64) { return p.game, pick(p.Face, p.X) }

// An Enclosure bounds a Point.
type Enclosure struct {
	// X is exact where a coordinate is proved to be rational. Unless Proved, its widths are estimates.
	X []ball.Real
	// Proved says that a stationary point lies in X, and that the game is defined and smooth around it.
	// With Options.NoRefine, it is the given point that lies in X, stationary or not.
	Proved bool

	game *Game
	prec ball.Prec
}

// Enclose is EncloseContext without a context, and with no limit on memory.
func (p *Point) Enclose(prec ball.Prec) Enclosure {
	e, _ := p.EncloseContext(unlimited(), prec)
	return e
}

// EncloseContext bounds the point at precision prec. Every precision encloses the same point.
func (p *Point) EncloseContext(ctx context.Context, prec ball.Prec) (Enclosure, error) {
	return withPrecision(ctx, p.game, func(g *Game) Enclosure {
		c := g.sharpen(p.certificate(g), prec)
		return Enclosure{X: g.embed(c.box, prec).at(prec), Proved: c.proved, game: g, prec: prec}
	})
}

// sharpen brings a certificate made for float64 to precision p.
func (g *Game) sharpen(c certificate, p ball.Prec) certificate {
	if c.locate != nil {
		c.box = c.locate(g, p)
		return c
	}
	if p <= ball.Double || c.rough != nil {
		return c
	}
	if !c.proved {
		wide, ok := g.isolateWide(c, p)
		if !ok {
			return c
		}
		c = wide
	}
	c, _ = g.snap(g.refine(c, p))
	return g.refine(c, p) // pinning some coordinates widens the others
}

// Jacobian is JacobianContext without a context, and with no limit on memory.
func (e Enclosure) Jacobian() ball.Matrix {
	h, _ := e.JacobianContext(unlimited())
	return h
}

// JacobianContext encloses H = ∇v over X. At a kink or a pole some entries are undefined.
func (e Enclosure) JacobianContext(ctx context.Context) (ball.Matrix, error) {
	return withPrecision(ctx, e.game, func(g *Game) ball.Matrix { return g.jacobianOver(pick(g.face, e.X), e.prec) })
}

// Field encloses v over X. At a point analyzed as given, an entry that avoids 0
// proves it not stationary, and exact zeros throughout prove it stationary.
// On a face it is v along that face, and then the negative part of each multiplier.
func (e Enclosure) Field() []ball.Real {
	v, err := withPrecision(context.WithoutCancel(e.game.ctx), e.game, func(g *Game) box {
		v := g.encloseField(pick(g.face, e.X), e.prec)
		if g.face != nil {
			for _, m := range g.multipliers(e.X, e.prec) {
				v = append(v, ball.Min(m, ball.Int(0)))
			}
		}
		return v
	})
	if err != nil { // no memory to bound it
		return slices.Repeat(box{ball.Undefined()}, len(e.X))
	}
	return v
}
