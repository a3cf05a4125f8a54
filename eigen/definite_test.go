package eigen

import (
	"math/big"
	"testing"

	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
)

func TestLargeDefiniteMatrices(t *testing.T) {
	for _, c := range []struct {
		least  string
		prec   ball.Prec
		radius float64
		want   Definiteness
	}{
		{"1e-6", ball.Plain, 0, Positive}, {"-1e-6", ball.Plain, 0, Indefinite}, {"0", ball.Plain, 0, Unknown}, {"1e-6", ball.Plain, 1e-4, Unknown},
		{"1e-30", 200, 1e-50, Positive}, {"-1e-30", 200, 1e-50, Indefinite},
	} {
		plants := []plant{{at(c.least, "0"), 1}}
		for i := range fewRows + 4 {
			plants = append(plants, plant{root{big.NewRat(int64(i+3), 7), new(big.Rat)}, 1})
		}
		a := newPlanted(plants...).rotate(1).a.at(c.prec).Map(func(x ball.Real) ball.Real { return x.Widen(ball.Float(c.radius)) })
		if got := Definite(a); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestSquareTrustsNoFactor(t *testing.T) {
	// The factor reads only the upper triangle.
	a := ball.Identity(2)
	a.Set(1, 0, ball.Int(3))
	if exceedsASquare(a) || !exceedsASquare(ball.Identity(2)) {
		t.Fail()
	}
}

func TestEstimatedDefinitenessAtTheEndsOfTheRange(t *testing.T) {
	for _, c := range []struct {
		entries [4]float64
		want    Definiteness
	}{{[4]float64{3, 5, 5, 8}, Indefinite}, {[4]float64{3, 3, 3, 4}, Positive}, {[4]float64{0, 1, 1, 1}, Indefinite}, {[4]float64{1, 8, -8, 1}, Positive}} {
		for _, unit := range []float64{0x1p-1074, 1, 0x1.8p1020} {
			a := mat.NewDense(2, 2, c.entries[:])
			var scaled mat.Dense
			scaled.Scale(unit, a)
			if got := EstimateDefiniteWithin(&scaled, 0); got != c.want {
				t.Errorf("%v times %g: got %v, want %v", c.entries, unit, got, c.want)
			}
		}
	}
}
