package game

import (
	"testing"

	"lacheck/ball"
)

func TestAffine(t *testing.T) {
	const line = "min x max y, z: x*(y + z - 2)\n"
	for text, c := range map[string]struct {
		want     [][]float64
		complete bool
	}{
		"min x max y: x*y":                                     {[][]float64{{0, 0}}, true},
		"min x max y: 2*x*y - x + 3*y":                         {[][]float64{{-1.5, 0.5}}, true},
		"min x max y: x*y - 100*x; at x = 5, y = 5":            {[][]float64{{0, 100}}, true},
		"p = 9 - a - b; max a: a*p; max b: b*p":                {[][]float64{{3, 3}}, true},
		"field x: x + y - 1; field y: x + (1 + 1e-30)*y - 1":   {[][]float64{{1, 0}}, true},
		"min x: x^2 + log(y); min y: y^2":                      {nil, true},
		"field x: x + y; field y: x + y":                       {[][]float64{{0, 0}}, false},
		"field x: 0*x; field y: y + z - 1; field z: y + z - 1": {[][]float64{{0, 0.5, 0.5}}, false},
		"min x max y: x + y":                                   {nil, true},
		"min x max y: x + pi*y":                                {nil, true},
		"field x: x + y - 1; field y: x + y - 1 - 1e-30":       {nil, true},
		"min x max y, z: x*(y + pi*z) + y":                     {nil, true},
		"min x: (x + 1)^2; min y: y^2 + log(x)":                {nil, true},
		"min x max y: x*y - 3*x; search y in [0, 2]":           {nil, true},
		"min x max y: x*y - 0.3*x; search y in [0, 0.3]":       {[][]float64{{0, 0.3}}, true},
		"min x, y: (0.1*x + 0.2*y - 0.5)^2":                    {[][]float64{{1, 2}}, false},
		line:                                                   {[][]float64{{0, 1, 1}}, false},
		line + "at x = 1, y = 3, z = 1":                        {[][]float64{{0, 2, 0}}, false},
		line + "search y in [3, 4]":                            {[][]float64{{0, 3, -1}}, false},
		line + "search y in [3, 4], z in [3, 4]":               {nil, true},
	} {
		t.Run(text, func(t *testing.T) {
			s := find(t, text)
			wantPoints(t, s, c.want)
			if s.Complete != c.complete {
				t.Errorf("complete = %v", s.Complete)
			}
			for _, p := range s.Points {
				if e := p.Enclose(ball.Double); !e.Proved || !box(e.Field()).isZero() {
					t.Errorf("proved %v, %v", e.Proved, e.X)
				}
			}
		})
	}
}

func TestAffineWithoutProof(t *testing.T) {
	const data = "A = randn(30, 50, seed = 1); B = randn(30, 30, seed = 2); b = randn(30, seed = 3)\n"
	for _, text := range []string{
		"min x[30] max y[30]: x' * B * y + dot(b, x) - sum(y)",
		"min x[30] max y[30]: x' * B * y + dot(b, x) + dot(x, x)",
		"min x[30] max y[50]: x' * A * y + dot(b, x); at x = 1, y = 1",
		"min y[50] max x[30]: x' * A * y + dot(b, x)",
	} {
		want := only(t, find(t, data+text)).Enclose(ball.Plain)
		for _, o := range []Options{{}, {MatrixFree: true}} {
			s := findWith(t, data+text, o)
			p := only(t, s)
			if e := p.Enclose(ball.Plain); s.Complete || !want.Proved || !near(p.X, box(want.X).floats(), 1e-9) || !e.Proved || !box(e.X).overlaps(want.X) {
				t.Errorf("%s with %+v: another point, or no proof", text, o)
			}
		}
	}
	s := findWith(t, data+"min x[30] max y[50]: x' * A * y + sum(y)", Options{})
	if len(s.Points) != 0 || s.Complete {
		t.Errorf("an inconsistent system gave %d points, complete %v", len(s.Points), s.Complete)
	}
}

func TestLeastNormSolutionOfALargeSingularSystem(t *testing.T) {
	// H has rank 20, and its row space is spanned by A's rows.
	const text = "A = randn(20, 40, seed = 1); c = A' @ randn(20, seed = 2)\nfield x[40]: A' @ (A @ (x - c))\nat x = "
	c := only(t, findWith(t, text+"c", Options{NoRefine: true})).X
	if p := only(t, findWith(t, text+"0", Options{})); !near(p.X, c, 1e-10) {
		t.Errorf("found %v, want %v", p.X, c)
	}
}
