package dynamics

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
)

func TestKnownLookaheadRuns(t *testing.T) {
	for _, c := range []struct {
		call  string
		from  []float64
		la    *Lookahead
		steps int
		want  []float64
	}{
		{"gd", []float64{2.5, -1}, &Lookahead{K: 50, Alpha: 0.3}, 1500, []float64{0.029184030321, 0.0179606298881}},
		{"eg", []float64{1.8, -1.2}, &Lookahead{K: 50, Alpha: 0.7}, 1500, []float64{-0.000194615719551, 0.00015504516219}},
		{"gd_alt momentum=-0.9", []float64{1.8, -1.2}, &Lookahead{K: 50, Alpha: 0.7}, 1500, []float64{-0.204774163367, 0.161358437619}},
	} {
		r := method(c.call, 1, 1).Start(equation9{}, c.from, c.la)
		advance(t, r, c.steps)
		for i, want := range c.want {
			checkClose(t, fmt.Sprint(c.call, c.la), r.X()[i], want, 1e-9)
		}
	}
}

func TestOverflowNamesTheStep(t *testing.T) {
	r := method("gd lr=1", 1).Start(curved{mat.NewDense(1, 1, []float64{-1}), 0}, []float64{1}, nil)
	advance(t, r, 1023)
	for range 2 {
		if err := r.Step(); !errors.Is(err, ErrOverflow) || !strings.Contains(err.Error(), "at step 1024") {
			t.Errorf("got %v", err)
		}
	}
	if r.Steps() != 1023 || r.X()[0] != 0x1p1023 {
		t.Errorf("the run stands at %v after %d steps", r.X(), r.Steps())
	}
}

func TestBadStarts(t *testing.T) {
	m := method("gd", 1, 1)
	for _, la := range []Lookahead{{0, 0.5, Keep}, {5, 0, Keep}, {5, 1.5, Keep}, {5, math.NaN(), Keep}, {5, 0.5, "drop"}} {
		if m.Start(equation9{}, []float64{1, 1}, &la).Step() == nil {
			t.Errorf("%v was accepted", la)
		}
	}
	if m.Start(equation9{}, []float64{1}, nil).Step() == nil {
		t.Error("a short point was accepted")
	}
	if m.Start(equation9{}, []float64{1, 1}, nil).Restore(State{Buffer: []float64{1, 1}}) == nil {
		t.Error("a method without state took one")
	}
}

func TestRestoreResumesARunUnderLookahead(t *testing.T) {
	forEachCall(t, []int{1, 1}, func(t *testing.T, m *Method) {
		for _, s := range wrappers(5, 0.5) {
			la := (*Lookahead)(s)
			whole := m.Start(equation9{}, []float64{0.5, -0.4}, la)
			advance(t, whole, 10)
			resumed := m.Start(equation9{}, whole.X(), la)
			if err := resumed.Restore(whole.State()); err != nil {
				t.Fatal(err)
			}
			advance(t, whole, 10)
			advance(t, resumed, 10)
			for i, want := range whole.X() {
				checkClose(t, fmt.Sprint(la), resumed.X()[i], want, 1e-10)
			}
		}
	})
}

func TestStepAllocatesNothingUnderLookahead(t *testing.T) {
	forEachCall(t, []int{1, 1}, func(t *testing.T, m *Method) {
		r := m.Start(equation9{}, []float64{0.5, -0.4}, &Lookahead{5, 0.5, Pullback})
		var err error
		if count := testing.AllocsPerRun(1, func() {
			for range 20 {
				err = r.Step()
			}
		}); count != 0 || err != nil {
			t.Errorf("%v allocations, error %v", count, err)
		}
	})
}

func TestPredictedRadiusEqualsMeasuredGrowth(t *testing.T) {
	for seed := range uint64(3) {
		f := curved{randomMatrix(seed, 3, 3), 0.5}
		forEachCall(t, []int{2, 1}, func(t *testing.T, m *Method) {
			for _, s := range wrappers(4, 0.6) {
				la := (*Lookahead)(s)
				view := m
				if la != nil && la.State == Reset {
					view = m.FromStart()
				}
				d := must(view.EstimateIncrement(f.h))
				checkClose(t, fmt.Sprint("growth with ", la), measureGrowth(t, m, f, la), radius(cycle(d, 3, (*setting)(la))), 1e-6)
			}
		})
	}
}

// measureGrowth is the mean growth a cycle of a small displacement, over 2^40 cycles. It simulates one
// cycle from each coordinate direction, and squares the resulting map.
func measureGrowth(t *testing.T, m *Method, f Field, la *Lookahead) float64 {
	const small, squarings = 1e-11, 40
	size := m.dim() * (1 + m.States())
	g := mat.NewDense(size, size, nil)
	for j := range size {
		start := make([]float64, size)
		start[j] = small
		g.SetCol(j, simulateCycle(t, m, f, la, start))
	}
	g.Scale(1/small, g)
	logGrowth := 0.0
	for i := range squarings {
		norm := g.Norm(2)
		logGrowth += math.Ldexp(math.Log(norm), -i)
		g.Scale(1/norm, g)
		g.Mul(g, g)
	}
	return math.Exp(logGrowth)
}

// simulateCycle runs Adam late in a run whose second moment hardly moves, which is what freezing stands for.
func simulateCycle(t *testing.T, m *Method, f Field, la *Lookahead, start []float64) []float64 {
	n := m.dim()
	saved := State{Buffer: start[n:]}
	if m.Adaptive() {
		m = must(m.With(Option{"beta2", []*big.Rat{rat("0.99999999")}}))
		saved.Updates = []int{math.MaxInt32, math.MaxInt32}
		for _, player := range m.owners() {
			saved.SecondMoment = append(saved.SecondMoment, ball.NearestFloat(m.Option("second_moment")[player]))
		}
	}
	r := m.Start(f, start[:n], la)
	if err := r.Restore(saved); err != nil {
		t.Fatal(err)
	}
	if la == nil {
		advance(t, r, 1)
	} else {
		advance(t, r, la.K)
	}
	return append(r.X(), r.State().Buffer...)
}

func TestOperatorEqualsIncrement(t *testing.T) {
	for _, sizes := range [][]int{{1, 1}, {4, 3}} {
		n := sizes[0] + sizes[1]
		f, x := curved{randomMatrix(4, n, n), 0.3}, randomVector(5, n)
		forEachCall(t, sizes, func(t *testing.T, m *Method) {
			for _, s := range wrappers(3, 0.4) {
				la := (*Lookahead)(s)
				checkOperator(t, m, f, x, la)
			}
		})
	}
}

func checkOperator(t *testing.T, m *Method, f curved, x []float64, la *Lookahead) {
	t.Helper()
	apply, size := m.Operator(f, x, la)
	g := cycle(must(m.EstimateIncrement(f.Jacobian(x))), len(x), (*setting)(la))
	if la != nil && la.State == Reset {
		g.Mul(addStarts(m, f.Jacobian(x)), g)
	}
	for seed := range uint64(2) {
		u, got := randomVector(seed, size), make([]float64, size)
		var want mat.VecDense
		want.MulVec(g, mat.NewVecDense(size, u))
		if err := apply(got, u); err != nil || !floats.EqualApprox(got, want.RawVector().Data, 1e-11) {
			t.Fatalf("%v with %v: got %v (%v), want %v", m, la, got, err, want.RawVector().Data)
		}
	}
}
