package game

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
	"lacheck/internal/slice"
)

// rankTolerance is the relative size below which a pivot counts as 0.
const rankTolerance = 1e-9

// placeOnManifold locates the estimate c to any precision, if x seems to lie on a
// manifold of stationary points. It stays unproved: that the equations outside
// the cross-section follow from those in it is only tested.
func (g *Game) placeOnManifold(c certificate, x []float64) (certificate, bool) {
	s, ok := g.crossSection(x, widePrec)
	if !ok {
		return c, false
	}
	root, ok := g.solveSection(s, x, c.region, widePrec)
	if !ok {
		return c, false
	}
	c.box = root.box.at(ball.Plain)
	c.locate = func(g *Game, p ball.Prec) box { return g.refine(root, p).box }
	return c, true
}

// crossSection picks as many equations and unknowns as H has rank at x. It reports
// whether they still give a stationary point, as far as precision p can tell, once
// the other variables have moved. They do on a manifold, and not at a multiple root.
func (g *Game) crossSection(x []float64, p ball.Prec) (subsystem, bool) {
	var h *mat.Dense
	g.withFloat(func(f *Field) { h = f.Jacobian(x) })
	s := g.regularPart(h)
	if len(s.unknowns) == 0 || len(s.unknowns) == len(x) {
		return s, false
	}
	moved, random := slices.Clone(x), seeded()
	for j := range moved {
		if !slices.Contains(s.unknowns, j) {
			moved[j] += smallMove * scale(x[j]) * (0.5 + random.Float64())
		}
	}
	_, ok := g.solveSection(s, moved, boxAround(x, 1), p)
	return s, ok
}

// solveSection encloses the root of s near x, and reports whether the other equations may hold there too.
func (g *Game) solveSection(s subsystem, x []float64, within box, p ball.Prec) (certificate, bool) {
	root, ok := g.isolateRoot(s, x, within, ball.Plain)
	if !ok {
		return root, false
	}
	if p > ball.Double {
		root = g.refine(root, p)
	}
	return root, g.encloseField(root.box, p).all(ball.Real.HasZero)
}

// regularPart estimates a largest regular submatrix of h, by elimination with complete pivoting.
func (g *Game) regularPart(h *mat.Dense) (s subsystem) {
	if !slice.Finite(h.RawMatrix().Data) {
		return s
	}
	a := mat.DenseCopyOf(h)
	n, entries := a.RawMatrix().Cols, a.RawMatrix().Data
	for negligible := rankTolerance * slice.MaxAbs(entries); len(s.unknowns) < n && slice.MaxAbs(entries) > negligible; {
		g.poll()
		k := floats.MaxIdx(slice.Map(entries, math.Abs))
		row, col := k/n, k%n
		s.equations, s.unknowns = append(s.equations, row), append(s.unknowns, col)
		pivot := slices.Clone(a.RawRowView(row))
		for i := range n {
			floats.AddScaled(a.RawRowView(i), -a.At(i, col)/pivot[col], pivot)
			a.Set(i, col, 0)
		}
	}
	return s
}
