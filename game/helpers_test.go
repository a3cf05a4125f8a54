package game

import (
	"math"
	"math/big"
	"slices"
	"testing"

	"lacheck/ball"
	"lacheck/expr"
	"lacheck/internal/slice"
)

const (
	nonlinear = "min x max y: -log(2 + exp(-x*y)) + 0.001*(-y^2/2 + y^4/4)\n"
	forsaken  = "p(t) = t^2/4 - t^4/2 + t^6/6\nmin x max y: x*(y - 0.45) + p(x) - p(y)\n"
	dirac     = "min x max y: -log(1 + exp(-x*y))\n"
	softmax   = "A = [[0, 1, -1], [-1, 0, 1], [1, -1, 0]]\nmin x[3] max y[3]: softmax(x)' * A * softmax(y)\n"
	// lattice has 8 × 5 stationary points.
	lattice = "field x: sin(x + 0.2*sin(y))\nfield y: sin(y + 0.2*cos(x))\nsearch x in [-11, 14], y in [-8, 8]\n"
)

func compile(t testing.TB, text string) *Game {
	t.Helper()
	p, err := expr.Compile("test.game", text, expr.Config{})
	if err != nil {
		t.Fatal(err)
	}
	g, err := New(p)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func findWith(t testing.TB, text string, o Options) *Search {
	t.Helper()
	s, err := compile(t, text).Find(o)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return s
}

func find(t testing.TB, text string) *Search {
	t.Helper()
	return findWith(t, text, Options{Prove: true})
}

func only(t testing.TB, s *Search) *Point {
	t.Helper()
	if len(s.Points) != 1 {
		t.Fatalf("found %v, want one point", coordinates(s))
	}
	return s.Points[0]
}

func coordinates(s *Search) [][]float64 {
	return slice.Map(s.Points, func(p *Point) []float64 { return p.X })
}

func near(x, y []float64, tolerance float64) bool {
	return slices.EqualFunc(x, y, func(a, b float64) bool { return math.Abs(a-b) <= tolerance })
}

func wantPoints(t *testing.T, s *Search, want [][]float64) {
	t.Helper()
	if got := coordinates(s); !slices.EqualFunc(got, want, func(x, y []float64) bool { return near(x, y, 1e-11) }) {
		t.Errorf("found %v, want %v", got, want)
	}
}

func rational(text string) ball.Real {
	r, _ := new(big.Rat).SetString(text)
	return ball.Rat(r, ball.Double)
}
