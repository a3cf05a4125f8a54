package game

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
)

// rotated has coordinates z, along a random unit vector w, and r across it. Both vanish at x = √2.
const rotated = "n = 40; q = randn(n, seed = 1); w = q/norm(q); d = x - sqrt(2); z = w@d; r = d - z*w\n"

func TestUncertaintyCoversASingularRoot(t *testing.T) {
	losses := []string{"sum(d^3); at x = 2", "r@r + z^4; at x = sqrt(2) + 1e-6*w", "sum(d - sin(d)); at x = 2"}
	for _, size := range []string{"1e-8", "1", "1e8"} {
		for _, order := range []int{3, 4, 8, 12} {
			losses = append(losses, fmt.Sprintf("r@r + %s*z^%d; at x = sqrt(2) + w/2 + 0.01", size, order))
		}
		losses = append(losses, "sum(d[1:]^2) + "+size+"*d[0]^3; at x = 2")
	}
	for _, loss := range losses {
		for _, o := range []Options{{}, {MatrixFree: true}} {
			p := only(t, findWith(t, rotated+"min x[n]: "+loss, o))
			x, h, err := p.Uncertainty(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			root, field := slices.Repeat([]float64{math.Sqrt2}, len(x)), p.game.NewField()
			var change mat.Dense
			change.Sub(field.Jacobian(root), field.Jacobian(p.X))
			if !boxWithin(p.X, x).contains(pointBox(root)) || h < largestSingular(&change) || h > max(1e-2, 100*largestSingular(&change)) {
				t.Errorf("%s, %+v: estimated %g and %g, for %g and %g", loss, o, floats.Max(x), h, separation(root, p.X), largestSingular(&change))
			}
			if nash := p.game.EstimateNashWithin(field.Jacobian(p.X), h); nash != Degenerate {
				t.Errorf("%s, %+v: Nash is %q", loss, o, nash)
			}
		}
	}
}

func largestSingular(a *mat.Dense) float64 {
	var svd mat.SVD
	svd.Factorize(a, mat.SVDNone)
	return svd.Values(nil)[0]
}

func TestUncertaintyIsSmallOtherwise(t *testing.T) {
	for loss, most := range map[string]float64{
		"sum(exp(d) - d) + z^2; at x = 2":                           1e-12,
		"sum(x*log(x)); at x = 1":                                   1e-12,
		"r@r + sum(r^4); at x = 2":                                  1e-12,
		"(x@x - 2*n)^2; at x = 2":                                   1e-10,
		"logsumexp(x) - softmax(q)@x; at x = q + linspace(0,1,n)/9": 1e-12,
		"r@r + z^2; at x = 2":                                       0,
	} {
		for _, o := range []Options{{}, {MatrixFree: true}, {NoRefine: true}} {
			x, h, _ := only(t, findWith(t, rotated+"min x[n]: "+loss, o)).Uncertainty(t.Context())
			if floats.Max(x) > 1e-11 || h > most || o.NoRefine && floats.Max(x)+h > 0 {
				t.Errorf("%s, %+v: estimated %g and %g", loss, o, floats.Max(x), h)
			}
		}
	}
}

func TestUnprovedEnclosureHoldsARootOfHighOrder(t *testing.T) {
	for _, order := range []int{3, 8, 12, 20} {
		for _, format := range []string{
			"min x: (x^2 - 2)^%d; at x = 1.6",
			"min x, y: (x + y - sqrt(2) - pi)^2 + (x - y - sqrt(2) + pi)^%d; at x = 2, y = 3",
			"min x, y: (y - x^2)^2 + (x - sqrt(2))^%d; at x = 2, y = 3",
		} {
			text := fmt.Sprintf(format, order)
			if e := only(t, find(t, text)).Enclose(ball.Double); e.Proved || !e.X[0].Contains(ball.Int(2).At(200).Sqrt()) {
				t.Errorf("%s: proved %v, %v", text, e.Proved, e.X)
			}
		}
	}
}

func TestNearMissIsNeverProved(t *testing.T) {
	for _, field := range []string{"x: x^2 + 1e-20", "x: x^2 + 1e-400", "x: (x^2 - 2)^2 + 1e-40", "x: (1 + x^2 + 1e-20) - 1", "x[30]: x^2 + 1e-40"} {
		for _, start := range []string{"", "; at x = 0", "; at x = 1"} {
			s, err := compile(t, "field "+field+start).Find(Options{})
			if err == nil && slices.ContainsFunc(s.Points, func(p *Point) bool { return p.Enclose(ball.Plain).Proved || p.Enclose(300).Proved }) {
				t.Errorf("%s%s: proved %v", field, start, coordinates(s))
			}
		}
	}
}

func TestUncertaintyIsSmallOnALargeManifold(t *testing.T) {
	for seed := range 4 {
		text := fmt.Sprintf("c = randn(300, seed = %d)/2; min x[300]: logsumexp(x) - softmax(c)@x; at x = 1.1*c", seed)
		if x, h, _ := only(t, findWith(t, text, Options{MatrixFree: true})).Uncertainty(t.Context()); floats.Max(x)+h > 1e-11 {
			t.Errorf("seed %d: estimated %g and %g", seed, floats.Max(x), h)
		}
	}
}
