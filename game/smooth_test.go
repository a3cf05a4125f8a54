package game

import (
	"testing"

	"lacheck/ball"
)

func TestRoughPoints(t *testing.T) {
	for text, want := range map[string]error{
		"min x max y: x*y + x^2.5; at x = 0, y = 0":                              ErrEdge,
		"min x max y: x*y + (-x)^pi; at x = 0, y = 0":                            ErrEdge,
		"min x max y: (x - 1/3)*y + (3*x - 1)^3.5; at x = 1/3, y = 0":            ErrEdge,
		"min x: x^2 + x^2.5; min y: y^3/3 - 2*y; at x = 0, y = sqrt(2)":          ErrEdge,
		"min x: x*y + sqrt(y); max y: x*y; at x = 0, y = 0":                      ErrEdge,
		"min x: x^2 + 0*sqrt(x); at x = 0":                                       ErrEdge,
		"min x: x^2 + (y - 2)^y; min y: (y - 2)^2; at x = 0, y = 2":              ErrEdge,
		"min x: x^2 + (y - 3)^y; min y: (y - 2)^2; at x = 0, y = 2":              ErrEdge,
		"min x, y: x^2 + y^2 + (x*y)^2.5; at x = 0, y = 0":                       ErrEdge,
		"min x, y: x^2 + y^2 + (x^2 - y^2)^2.5; at x = 0, y = 0":                 ErrEdge,
		"min x: x^2 + (x^3)^2.5; at x = 0":                                       ErrEdge,
		"min x[300]: sum(x^2 + x^2.5); at x = 0":                                 ErrEdge,
		"min x[150]: x@y + sum(sqrt(y)); max y[150]: x@y; at x = 0, y = 0":       ErrEdge,
		"field x[300]: 3*(x^2 - 2) + abs(x^2 - 2); at x = sqrt(2)":               ErrKink,
		"min x[300]: sum((x^2 - 2)^2 + relu(x^2 - 2)^1.9); at x = sqrt(2)":       ErrKink,
		"min x: x^2 + relu(x)^2; at x = 0":                                       ErrKink,
		"min x[2]: x@x + norm(x)^3; at x = 0":                                    ErrKink,
		"min x[2]: x@x + norm(x)^5 + sum(abs(x)^2.5 + relu(x)^2.5); at x = 0":    nil,
		"min x[300]: x@x + norm(x)^5; at x = 0":                                  nil,
		"min x: x^2 + (1 - cos(x))^2.5; at x = 0":                                nil,
		"min x, y, z: x^2 + y^2 + z^2 + (x^2 + x*y + y^2)^2.5; at x=0, y=0, z=0": nil,
		"min x[2]: x@x + (x@[[2, 1], [1, 2]]@x)^2.5; at x = 0":                   nil,
		"min x: (x - 1)^2 + (exp(x - 1) - x)^2.5; at x = 1":                      nil,
		"min x: x^2 + (x + 1e-200)^2.5 - 2.5*1e-300*x; at x = 0":                 nil,
		"min x[2]: sum((x + 1).^[2, 4] + (x + 1)^2 + 0*x^-1); at x = -1":         nil,
		"min x[300]: sum(x*log(x) + 0*sqrt(x) + relu(x - 1)); at x = exp(-1)":    nil,
	} {
		for _, o := range []Options{{}, {Prove: true}, {NoRefine: true}, {MatrixFree: true}, {MatrixFree: true, NoRefine: true}} {
			g := compile(t, text)
			if o.Prove && g.Dim() > 100 {
				continue
			}
			s, err := g.Find(o)
			if err != nil || len(s.Points) != 1 {
				t.Errorf("%s, %+v: %v, %v", text, o, s, err)
			} else if p := s.Points[0]; p.Rough != want || g.small() && p.Enclose(ball.Double).Proved != (want == nil) {
				t.Errorf("%s, %+v: got %v, want %v", text, o, p.Rough, want)
			}
		}
	}
}

func TestEdgeReachedFromAfar(t *testing.T) {
	for _, text := range []string{"min x max y: x*y + x^2.5", "min x: x^2.5; at x = 1", "min x[300]: sum(x^2.5); at x = 1", "min x[300]: sum(x^2 + x^2.5); at x = 1", "min x[20]: sum(x^2 + x^2.5)"} {
		for _, o := range []Options{{}, {MatrixFree: true}} {
			if p := only(t, findWith(t, text, o)); p.Rough != ErrEdge {
				t.Errorf("%s, %+v: got %v", text, o, p.Rough)
			}
		}
	}
}

func TestDefinedEverywhere(t *testing.T) {
	for text, want := range map[string]bool{"x*y/sqrt(2)": true, "x*y + abs(y) + sqrt(1 + y^2)": true, "x*y + log(1 + y)": false, "x*y + 1/(y - 5)": false} {
		if got := compile(t, "max y: x*y; min x: "+text).DefinedEverywhere(); got != want {
			t.Errorf("%s: got %v", text, got)
		}
	}
}
