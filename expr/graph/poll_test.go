package graph

import (
	"slices"
	"testing"
)

func TestPiecesGiveTheWhole(t *testing.T) {
	const n = 150
	g, point := New(), make([]float64, 2*n*n)
	for i := range point {
		point[i] = float64(i*i%17 - 8)
	}
	a, b := g.Input(Point, 0, Shape{n, n - 10}), g.Input(Point, n*n, Shape{n, n})
	product := g.Product(Factor{Node: a, Trans: true}, Factor{Node: b})
	roots := []*Node{g.Add(g.Mul(g.Int(3), product), g.Product(Factor{Node: product}, Factor{Node: b, Trans: true}))}
	polls := 0
	whole, pieces := NewMachine(Floats(), roots, len(point), 0), NewMachine(polled[float64]{Floats(), func() { polls++ }, 1}, roots, len(point), 0)
	whole.Run(Point, point)
	pieces.Run(Point, point)
	if !slices.Equal(whole.Value(0), pieces.Value(0)) || polls < 8 {
		t.Errorf("the results differ, or %d polls are too few", polls)
	}
}
