package game

import (
	"testing"

	"lacheck/ball"
)

func TestPointOnAManifoldGetsEveryDigit(t *testing.T) {
	for name, c := range map[string]struct {
		text     string
		vanishes func(x []ball.Real, p ball.Prec) ball.Real // on the manifold
	}{
		"softmax": {
			"A = [[2, -1], [-1, 1]]\nmin x[2] max y[2]: softmax(x)' * A * softmax(y)\nat x = 0, y = 0",
			func(x []ball.Real, p ball.Prec) ball.Real { return x[1].Sub(x[0]).Sub(ball.Float(1.5).At(p).Log()) },
		},
		"a ring": {
			"min x, y: (x^2 + y^2 - 3)^2; at x = 1, y = 0.3",
			func(x []ball.Real, _ ball.Prec) ball.Real { return x[0].Sqr().Add(x[1].Sqr()).Sub(ball.Int(3)) },
		},
	} {
		point := only(t, find(t, c.text))
		for p, tolerance := range map[ball.Prec]float64{ball.Plain: 1e-14, 400: 1e-115} {
			e := point.Enclose(p)
			if r := c.vanishes(e.X, p); e.Proved || !r.HasZero() || r.Radius() > tolerance {
				t.Errorf("%s at %d bits: proved %v, off the manifold by %v", name, p, e.Proved, r)
			}
		}
	}
}

func TestMultipleRootIsNoManifold(t *testing.T) {
	for _, power := range []string{"2", "9"} {
		e := only(t, find(t, "field x: (x^2 - 2)^"+power+" + y^2 - 3; field y: y^2 - 3; at x = 1.4142, y = 1.7320508075688772")).Enclose(400)
		if e.Proved || e.X[0].IsExact() {
			t.Errorf("power %s: proved %v, x = %v", power, e.Proved, e.X[0])
		}
	}
}

// The stationary points are the origin of V, and four circles: two of full rank, and one for each eigenvector of S.
func TestCirclesGetOneRepresentativeEach(t *testing.T) {
	s := find(t, "S = [[2, 1], [1, 2]]\nmin V[2, 2] max W[2, 2]: sum(W .* (S - V @ V')) - 0.1*sum(W.^2)")
	if len(s.Points) != 5 {
		t.Errorf("found %v, want 5 points", coordinates(s))
	}
}
