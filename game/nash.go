package game

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
	"lacheck/eigen"
	"lacheck/expr"
)

// Nash classifies a stationary point by each player's Hessian in its own variables.
type Nash string

// The classes of stationary point.
const (
	NoLosses   Nash = ""           // a player is given by a field or step statement
	Strict     Nash = "strict"     // all are positive definite: a strict local Nash equilibrium
	NotNash    Nash = "no"         // one has a negative eigenvalue
	Degenerate Nash = "degenerate" // second derivatives do not decide
)

// Nash classifies the point whose H lies in h. The class is proved if settled;
// otherwise it is Degenerate, and more precision may change it.
// For a bilinear game h is not read.
func (g *Game) Nash(h ball.Matrix) (n Nash, settled bool) {
	return g.classify(func(from, to int) eigen.Definiteness {
		own := h.Slice(from, to, from, to)
		if !own.Finite() {
			return eigen.Unknown
		}
		return eigen.Definite(own)
	})
}

// EstimateNashWithin is Nash without the proof, for an h whose error has at most the 2-norm absolute.
// For a bilinear game h may be nil.
func (g *Game) EstimateNashWithin(h *mat.Dense, absolute float64) Nash {
	n, _ := g.classify(func(from, to int) eigen.Definiteness {
		return eigen.EstimateDefiniteWithin(h.Slice(from, to, from, to).(*mat.Dense), absolute)
	})
	return n
}

func (g *Game) classify(definite func(from, to int) eigen.Definiteness) (n Nash, settled bool) {
	if !g.hasLosses() {
		return NoLosses, true
	}
	if g.Bilinear() {
		return Degenerate, true
	}
	n, settled = Strict, true
	for _, player := range g.Program.Players {
		switch definite(player.Offset, player.Offset+player.Size) {
		case eigen.Indefinite:
			return NotNash, true
		case eigen.Semidefinite:
			n = Degenerate
		case eigen.Unknown:
			n, settled = Degenerate, false
		}
	}
	return n, settled
}

func (g *Game) hasLosses() bool {
	return !slices.ContainsFunc(g.Program.Players, func(p expr.Player) bool { return p.Kind != expr.Min && p.Kind != expr.Max })
}
