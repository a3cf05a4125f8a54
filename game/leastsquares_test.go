package game

import (
	"testing"

	"gonum.org/v1/gonum/mat"
)

// The sizes take several panels, of LU factors and of Cholesky factors.
func TestSolverAgreesWithGonum(t *testing.T) {
	g, random := compile(t, "min x: x"), seeded()
	normal := func(rows, cols int) *mat.Dense {
		a := mat.NewDense(rows, cols, nil)
		a.Apply(func(int, int, float64) float64 { return random.NormFloat64() }, a)
		return a
	}
	for _, size := range [][2]int{{2 * panel, 2 * panel}, {300, 300}, {270, 400}} {
		a, b := normal(size[0], size[1]), normal(size[0], 1)
		var want mat.Dense
		if err := want.Solve(a, b); err != nil || !near(g.newSolver(a)(b.RawMatrix().Data), mat.Col(nil, 0, &want), 1e-9) {
			t.Errorf("%v: the solutions differ (%v)", size, err)
		}
	}
}
