package game

import (
	"slices"

	"lacheck/ball"
	"lacheck/expr"
)

// bounds returns the corners of the search box.
func (g *Game) bounds(p ball.Prec) (lo, hi box) {
	if g.face != nil {
		lo, hi = g.whole().bounds(p)
		return pick(g.face, lo), pick(g.face, hi)
	}
	if g.set != nil {
		return g.set.searched(g.Program.Search, p)
	}
	if b := g.Program.Search; b != nil {
		return b.Lo.Enclose(p), b.Hi.Enclose(p)
	}
	return slices.Repeat(box{ball.Int(-expr.DefaultBound)}, g.Dim()), slices.Repeat(box{ball.Int(expr.DefaultBound)}, g.Dim())
}

// searchRange is the search box, rounded outward.
func (g *Game) searchRange() box {
	lo, hi := g.bounds(ball.Plain)
	return lo.hull(hi)
}

// inRange reports whether a point may lie in the search box, faces included.
func (g *Game) inRange(c certificate) bool {
	if g.face != nil {
		return g.inSearchedPart(c)
	}
	if inner := g.searchRange(); inner.contains(inflate(c.box.at(ball.Plain), tightRadius)) {
		return true
	}
	x := g.sharpen(c, widePrec).box
	lo, hi := g.bounds(widePrec)
	for i := range x {
		if x[i].Less(lo[i]) || hi[i].Less(x[i]) {
			return false
		}
	}
	return true
}

// staysInRange reports that a point certainly lies in the search box.
func (g *Game) staysInRange(c certificate) bool {
	lo, hi := g.bounds(ball.Double)
	return slices.EqualFunc(lo, c.box, ball.Real.LessEq) && slices.EqualFunc(c.box, hi, ball.Real.LessEq)
}

// unlimited reports that the search may leave its box: an affine field is solved wherever the set reaches.
func (g *Game) unlimited() bool {
	return g.Affine() && g.Program.Search == nil && !g.whole().set.bounded()
}
