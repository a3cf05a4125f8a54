package graph

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"lacheck/ball"
)

func TestTanhIsAccurate(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		x := math.Ldexp(r.NormFloat64(), r.IntN(40)-34)
		if got, want := tanh(x), math.Tanh(x); math.Abs(got-want) > 1e-15*math.Abs(want) {
			t.Fatalf("tanh(%v) = %v, want %v", x, got, want)
		}
	}
	for x, want := range map[float64]float64{0: 0, 1e-300: 1e-300, 800: 1, -800: -1, math.Inf(1): 1} {
		if got := tanh(x); got != want {
			t.Errorf("tanh(%v) = %v, want %v", x, got, want)
		}
	}
}

func TestEveryOperationPassesOnWhatIsUndefined(t *testing.T) {
	for op := Add; op < opCount; op++ {
		if got := table[op].float(math.NaN(), 1.5); !math.IsNaN(got) {
			t.Errorf("operation %d of NaN is %v", op, got)
		}
		if got := table[op].ball(ball.Undefined(), ball.Float(1.5)); got.Defined() {
			t.Errorf("operation %d of Undefined is %v", op, got)
		}
	}
}

func TestEqualSubexpressionsAreShared(t *testing.T) {
	g := New()
	x := g.Input(Point, 0, Column(3))
	sine := g.Apply(Sin, g.Mul(x, g.Int(2)))
	if e := g.Extend(); e.Apply(Sin, e.Div(x, e.Number(big.NewRat(1, 2)))) != sine {
		t.Error("sin(2x) was built twice")
	}
	if g.Apply(Cos, g.Mul(x, g.Int(2))) == sine {
		t.Error("cos(2x) is sin(2x)")
	}
}

// A later stage must find the earlier one's values intact, however memory is reused.
func TestStagesRunSeparately(t *testing.T) {
	g := New()
	x, u := g.Input(Point, 0, Column(2)), g.Input(Direction, 0, Column(2))
	square := g.Apply(Sqr, g.Add(x, g.Int(1)))
	root := g.Add(g.Add(square, g.Mul(square, u)), g.Mul(g.Neg(u), x))
	m := NewMachine(Floats(), []*Node{root}, 2, 2)
	m.Run(Point, []float64{1, 2})
	for _, c := range []struct{ u, want []float64 }{{[]float64{1, 1}, []float64{7, 16}}, {[]float64{0, 2}, []float64{4, 23}}} {
		if m.Run(Direction, c.u); !slices.Equal(m.Value(0), c.want) {
			t.Errorf("u = %v gives %v, want %v", c.u, m.Value(0), c.want)
		}
	}
}
