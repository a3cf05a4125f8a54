package game

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
	"lacheck/expr"
)

// Affine reports whether the graph shows that v(x) = H x + v(0) for a constant H.
func (g *Game) Affine() bool { return g.affine() }

// Bilinear reports whether it is proved that there are two players, and that H
// is the constant [[0, A], [−A', 0]]. A game with A = 0 does not count, nor one
// whose A is too large to form.
func (g *Game) Bilinear() bool {
	return g.bilinear.get(func() bool { return g.ifItFits((*Game).isBilinear) })
}

// LooksBilinear reports that a large game passes a quick test of [Game.Bilinear], whose proof it may be too large for.
func (g *Game) LooksBilinear() bool {
	const alwaysDecided = 1000 // variables
	return g.Dim() > alwaysDecided && len(g.Program.Players) == 2 && g.Affine() && g.passesBilinearProbe()
}

// Potential reports whether the graph shows that H is symmetric everywhere.
func (g *Game) Potential() bool {
	first := g.Program.Players[0]
	differs := func(p expr.Player) bool { return p.Body != first.Body || p.Kind != first.Kind }
	if g.Dim() == 1 || g.hasLosses() && !g.Detaches() && !slices.ContainsFunc(g.Program.Players, differs) {
		return true
	}
	h, ok := symbolicJacobian(g.Program)
	return ok && h.equalsTranspose(1)
}

// Detaches reports whether detach may change some player's gradient.
// That player's own block of H is then not the Hessian of its loss, and need not be symmetric.
func (g *Game) Detaches() bool { return g.field.Detaches() }

// ZeroSum reports whether it is proved that there are two players, that their
// losses sum to zero, and that v holds the true gradients of those losses.
func (g *Game) ZeroSum() bool {
	players := g.Program.Players
	if len(players) != 2 || !g.hasLosses() || g.Detaches() {
		return false
	}
	x, y, e := players[0], players[1], g.Program.Graph.Extend()
	switch {
	case x.Kind == y.Kind:
		return cancels(e, e.Add(x.Body, y.Body))
	case x.Body == y.Body:
		return true
	}
	return cancels(e, e.Sub(x.Body, y.Body))
}

// CouplingContext returns the A of a bilinear game, without forming H. The caller must not modify it.
func (g *Game) CouplingContext(ctx context.Context) (*mat.Dense, error) {
	return withContext(ctx, g, (*Game).coupling)
}

func (g *Game) coupling() *mat.Dense {
	return g.floatCoupling.get(func() *mat.Dense {
		a := couplingOf(g.Program, g.polledField().float.Block, func(a float64) float64 { return 0 - a })
		return mat.NewDense(g.Program.Players[0].Size, g.Program.Players[1].Size, a)
	})
}

// EncloseCouplingContext is CouplingContext on balls of precision p.
func (g *Game) EncloseCouplingContext(ctx context.Context, p ball.Prec) (ball.Matrix, error) {
	return withPrecision(ctx, g, func(g *Game) ball.Matrix { return g.encloseCoupling(p) })
}

func (g *Game) encloseCoupling(p ball.Prec) ball.Matrix {
	x, y := g.Program.Players[0], g.Program.Players[1]
	a := ball.Matrix{Rows: x.Size, Cols: y.Size}
	g.withBalls(p, func(e *ballEvaluators) {
		if e.coupling == nil {
			e.coupling = couplingOf(g.Program, e.field.Block, ball.Real.Neg)
		}
		a.Data = e.coupling
	})
	return a
}

// couplingOf returns A by rows. It differentiates along the smaller player's variables,
// since a pass may hold a square of as many, and the other block is −A'.
func couplingOf[T any](p *expr.Program, block func(rows, cols expr.Span, x []T) []T, negate func(T) T) []T {
	x, y, origin := p.Players[0], p.Players[1], make([]T, p.Dim())
	if y.Size <= x.Size {
		return block(x.Variables, y.Variables, origin)
	}
	a := make([]T, x.Size*y.Size)
	for k, entry := range block(y.Variables, x.Variables, origin) {
		a[k%x.Size*y.Size+k/x.Size] = negate(entry)
	}
	return a
}

// isBilinear tries three proofs, the cheapest first.
func (g *Game) isBilinear() bool {
	players := g.Program.Players
	return len(players) == 2 && players[0].Size*players[1].Size <= expr.MaxTensor && g.Affine() &&
		(g.bilinearAsZeroSum() || g.bilinearBySymbols() || g.bilinearByEntries()) &&
		slices.ContainsFunc(g.coupling().RawMatrix().Data, func(a float64) bool { return a != 0 })
}

// bilinearAsZeroSum holds for "min x max y" when neither player's field depends on its own variables.
func (g *Game) bilinearAsZeroSum() bool {
	x, y := g.Program.Players[0], g.Program.Players[1]
	return x.Partner == 1 && !g.Detaches() &&
		g.field.Degree(x.Variables, x.Variables) == 0 && g.field.Degree(y.Variables, y.Variables) == 0
}

func (g *Game) bilinearBySymbols() bool {
	h, ok := symbolicJacobian(g.Program)
	second := g.Program.Players[1].Variables.From
	return ok && h.equalsTranspose(-1) && !slices.ContainsFunc(h, func(e entry) bool { return (e.row < second) == (e.col < second) })
}

// bilinearByEntries compares the entries of H exactly.
func (g *Game) bilinearByEntries() bool {
	if g.Dim()*g.Dim() > expr.MaxTensor || !g.small() && !g.passesBilinearProbe() {
		return false
	}
	for _, p := range []ball.Prec{ball.Plain, ball.Double} {
		defects := bilinearDefects(g.jacobianOver(make(box, g.Dim()), p), g.Program.Players[0].Size)
		if defects.isZero() || defects.avoidsZero() {
			return defects.isZero()
		}
	}
	return false
}

// bilinearDefects lists what must be 0, and is not exactly so, if the first m variables are one player's.
func bilinearDefects(h ball.Matrix, m int) box {
	var defects box
	for i := range h.Rows {
		for j := range h.Cols {
			defect := h.At(i, j)
			if (i < m) != (j < m) {
				defect = defect.Add(h.At(j, i))
			}
			if !defect.IsZero() {
				defects = append(defects, defect)
			}
		}
	}
	return defects
}

// passesBilinearProbe saves forming a large H that is plainly not bilinear: it tests
// that x'H(x, 0), y'H(0, y) and (x, y)'H(x, y) vanish for one pair x, y.
func (g *Game) passesBilinearProbe() bool {
	n, m := g.Dim(), g.Program.Players[0].Size
	origin, u, image := make([]float64, n), make([]float64, n), make([]float64, n)
	random := seeded()
	for _, part := range [][]float64{u[:m], u[m:], u} {
		clear(u)
		for i := range part {
			part[i] = random.NormFloat64()
		}
		g.withFloat(func(f *Field) { f.Product(image, origin, u) })
		if math.Abs(floats.Dot(u, image)) > 1e-12*floats.Norm(u, 2)*floats.Norm(image, 2) {
			return false
		}
	}
	return true
}
