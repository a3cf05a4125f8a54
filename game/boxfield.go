package game

import (
	"errors"

	"lacheck/autodiff"
	"lacheck/ball"
)

// Why a box is not one on which the field can be enclosed. Only ErrOutside is proved.
var (
	ErrOutside = errors.New("outside the game's domain")
	errAtEdge  = errors.New("not known to lie in the game's domain")
)

// mostCurved is the number of variables up to which second derivatives repay their cost.
const mostCurved = 6

// A BoxField encloses v and its derivatives over boxes, in float64. It is not safe for concurrent use.
type BoxField struct {
	*autodiff.Evaluator[ball.Real]
	*autodiff.Expansion                  // nil for a large game
	domain              *autodiff.Domain // nil if it is everything
}

// NewBoxField returns a new evaluator of the game's field on boxes.
func (g *Game) NewBoxField() *BoxField {
	f := &BoxField{Evaluator: g.field.Ball(ball.Plain)}
	if g.curved() {
		f.Expansion = g.field.Expansion()
	}
	if len(g.restricted) > 0 && !g.DefinedEverywhere() {
		f.domain = g.field.Domain(ball.Plain, func() {})
	}
	return f
}

func (g *Game) curved() bool { return g.Dim() <= mostCurved && g.small() }

// Expands reports whether the game is small enough for Expand.
func (f *BoxField) Expands() bool { return f.Expansion != nil }

// Admit returns nil if the game is proved to be defined on all of x.
func (f *BoxField) Admit(x []ball.Real) error {
	if f.domain == nil {
		return nil
	}
	return [...]error{autodiff.Unknown: errAtEdge, autodiff.Inside: nil, autodiff.Outside: ErrOutside}[f.domain.Locate(x)]
}

// Costs returns about the number of multiplications in v in float64, and of ball operations in all that a BoxField gives.
func (g *Game) Costs() (plain, enclosed float64) {
	n := float64(g.Dim())
	if g.curved() {
		return g.operations, g.operations * (2 + n + n*n/2)
	}
	return g.operations, 4 * g.operations
}
