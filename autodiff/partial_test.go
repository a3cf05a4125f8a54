package autodiff

import (
	"math/rand/v2"
	"testing"

	"lacheck/ball"
)

// Boxes have ends on a grid, so that many touch or cross the edge of a domain.
func TestPartialBallsHoldTheFieldWhereTheGameIsDefined(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, loss := range []string{
		"log(x) + y^2*log(x + y)", "x*log(x) - 3*(1 - y)*log(1 - y)", "y*log1p(x)", "sqrt(x - y) + x*sqrt(y)", "x/(x + y)",
		"y/x^2 + x^-3", "x^(1/3)*y^-1.5", "x^y", "sum([x, y] .* log([x, y])) + sum(1 ./ [x, y])", "log(x*y) + 1/log(x)",
	} {
		f := compile(t, "min x, y: "+loss)
		partial, plain, domain := f.PartialBall(), f.Ball(ball.Plain), f.Domain(ball.Plain, func() {})
		var box, point, over, at [2]ball.Real
		compared := 0
		for range 3000 {
			for i := range box {
				lo, width := float64(random.IntN(7)-4)/2, float64(1+random.IntN(4))/2
				share := []float64{1e-9, random.Float64(), 1 - 1e-9}[random.IntN(3)]
				box[i], point[i] = ball.Interval(lo, lo+width), ball.Float(lo+share*width)
			}
			if domain.Locate(point[:]) != Inside || domain.Locate(box[:]) == Inside {
				continue
			}
			partial.Eval(over[:], box[:])
			plain.Eval(at[:], point[:])
			for i := range at {
				if at[i].Defined() && over[i].Defined() {
					if compared++; !over[i].Overlaps(at[i]) {
						t.Fatalf("%s: %v over %v misses %v at %v", loss, over[i], box, at[i], point)
					}
				}
			}
		}
		if compared < 100 {
			t.Errorf("%s: only %d enclosures are defined", loss, compared)
		}
	}
}
