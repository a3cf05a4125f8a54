package autodiff

import (
	"testing"

	"lacheck/ball"
	"lacheck/expr"
)

// One sample in 140,001 decides each case.
func TestDomainOfMuchData(t *testing.T) {
	for _, c := range []struct {
		term  string
		x     float64
		place Membership
		edges int
	}{
		{"log(x + X)", 1e-9, Inside, 0},
		{"log(x + X)", -1e-9, Outside, 1},
		{"(x + X)^2.5", 1e-9, Inside, 0},
		{"(x + X)^2.5", 0, Inside, 1},
		{"1/(x - X)", 1, Outside, 0},
	} {
		p, err := expr.Compile("game", "X = linspace(0, 1, 140001); min x: mean("+c.term+")", expr.Config{})
		if err != nil {
			t.Fatal(err)
		}
		f, _ := New(p)
		d, x := f.Domain(ball.Plain, func() {}), []ball.Real{ball.Float(c.x)}
		if place, edges := d.Locate(x), len(d.Edges(x)); place != c.place || edges != c.edges {
			t.Errorf("%s at %v: got %v with %d edges, want %v with %d", c.term, c.x, place, edges, c.place, c.edges)
		}
	}
}
