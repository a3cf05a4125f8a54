package dynamics

import (
	"fmt"
	"math"
	"math/big"
	"testing"

	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
)

func TestPredictedRadiusEqualsMeasuredGrowth(t *testing.T) {
	for seed := range uint64(3) {
		f := curved{randomMatrix(seed, 3, 3), 0.5}
		forEachCall(t, []int{2, 1}, func(t *testing.T, m *Method) {
			for _, la := range wrappers(4, 0.6) {
				view := m
				if la != nil && la.State == Reset {
					view = m.FromStart()
				}
				d := must(view.EstimateIncrement(f.h))
				checkClose(t, fmt.Sprint("growth with ", la), measureGrowth(t, m, f, la), radius(cycle(d, 3, la)), 1e-6)
			}
		})
	}
}

// measureGrowth is the mean growth a cycle of a small displacement, over 2^40 cycles. It simulates one
// cycle from each coordinate direction, and squares the resulting map.
func measureGrowth(t *testing.T, m *Method, f Field, la *setting) float64 {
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
func simulateCycle(t *testing.T, m *Method, f Field, la *setting, start []float64) []float64 {
	n := m.dim()
	saved := State{Buffer: start[n:]}
	if m.Adaptive() {
		m = must(m.With(Option{Name: "beta2", Values: []*big.Rat{rat("0.99999999")}}))
		saved.Updates = []int{math.MaxInt32, math.MaxInt32}
		for _, player := range m.owners() {
			saved.SecondMoment = append(saved.SecondMoment, ball.NearestFloat(m.Option("second_moment")[player]))
		}
	}
	r := must(m.NewRun(f, start[:n]))
	if err := r.Restore(saved); err != nil {
		t.Fatal(err)
	}
	if la == nil {
		advance(t, r, 1)
		return r.Point()
	}
	advance(t, r, la.K)
	if la.State == Pullback {
		n = len(start)
	}
	for i, slow := range start[:n] {
		r.Point()[i] = slow + la.Alpha*(r.Point()[i]-slow)
	}
	if la.State == Reset {
		r.Restart()
	}
	return r.Point()
}

func TestBadStarts(t *testing.T) {
	m := method("gd", 1, 1)
	if _, err := m.NewRun(equation9{}, []float64{1}); err == nil {
		t.Error("a short point was accepted")
	}
	if must(m.NewRun(equation9{}, []float64{1, 1})).Restore(State{Buffer: []float64{1, 1}}) == nil {
		t.Error("a method without state took one")
	}
}
