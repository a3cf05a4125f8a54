package dynamics

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
)

// The radii were worked out independently from the definitions of the methods.
func TestKnownRadii(t *testing.T) {
	xy := mat.NewDense(2, 2, []float64{0, 1, -1, 0})
	damped := mat.NewDense(2, 2, []float64{0.1, 1, -1, 0.04})
	for _, c := range []struct {
		call string
		h    *mat.Dense
		la   *Lookahead
		want float64
	}{
		{"gd momentum=0.5", xy, nil, 1.045687392153},
		{"gd momentum=0.5", xy, &Lookahead{5, 0.5, Keep}, 0.9798566519001},
		{"gd momentum=0.5", xy, &Lookahead{5, 0.5, Reset}, 0.9886653348833},
		{"gd momentum=0.5", xy, &Lookahead{5, 0.5, Pullback}, 1.018035135319},
		{"gd_alt momentum=-0.9", equation9{}.Jacobian([]float64{0, 0}), &Lookahead{50, 0.7, Keep}, 0.9169447056553},
		{"gd momentum=0.4 nesterov=1", damped, &Lookahead{12, 0.5, Keep}, 0.5498670697354},
		{"ogd", damped, &Lookahead{25, 0.5, Keep}, 0.3088078278068},
		{"gd lr=0.05,0.4", damped, nil, 0.9995398941513},
		{"gd_alt steps=1,5", damped, nil, 0.985067392449},
		{"eg lr=0.02 extrapolation=0.2", damped, nil, 0.9948129891874},
		{"sga weight=0.1", damped, nil, 0.987998178136},
		{"consensus weight=0.05", damped, nil, 0.9930143404805},
		{"cgd", damped, nil, 0.9880674206363},
		{"pp", xy, nil, 1 / math.Sqrt(1.01)},
	} {
		d := must(method(c.call, 1, 1).EstimateIncrement(c.h))
		checkClose(t, fmt.Sprint(c.call, c.la), radius(cycle(d, 2, c.la)), c.want, 1e-11)
	}
}

func TestIncrementEnclosesTheExactOne(t *testing.T) {
	for _, sizes := range [][]int{{1, 1}, {3, 2}} {
		n := sizes[0] + sizes[1]
		h := randomMatrix(2, n, n)
		forEachCall(t, sizes, func(t *testing.T, m *Method) {
			estimate := must(m.EstimateIncrement(h)).RawMatrix().Data
			plain := must(m.Increment(ball.FromDense(h).WithPrec(ball.Plain)))
			fine := must(m.Increment(ball.FromDense(h).WithPrec(300)))
			for i, x := range plain.Data {
				width := fine.Data[i].Upper().Sub(fine.Data[i].Lower())
				if !x.Contains(fine.Data[i]) || x.Radius() > 1e-12 || width.Hi() > 1e-80 || math.Abs(x.Float64()-estimate[i]) > 1e-12 {
					t.Fatalf("entry %d: %v in float64, %v at 300 bits, estimated %v", i, x, fine.Data[i], estimate[i])
				}
			}
		})
	}
}

func TestTinyStepsLoseNothing(t *testing.T) {
	h := randomMatrix(3, 3, 3)
	for _, name := range []string{"gd", "gd_alt", "eg", "pp", "cgd"} {
		d := must(method(name+" lr=1e-30", 2, 1).EstimateIncrement(h))
		for i := range 3 {
			checkClose(t, name, d.At(i, i), -1e-30*h.At(i, i), 1e-14)
		}
	}
}

func TestOperatorEqualsIncrement(t *testing.T) {
	for _, sizes := range [][]int{{1, 1}, {4, 3}} {
		n := sizes[0] + sizes[1]
		f, x := curved{randomMatrix(4, n, n), 0.3}, randomVector(5, n)
		forEachCall(t, sizes, func(t *testing.T, m *Method) {
			for _, la := range wrappers(3, 0.4) {
				checkOperator(t, m, f, x, la)
			}
		})
	}
}

func TestOperatorWithManyPlayersAndRestarts(t *testing.T) {
	for _, call := range []string{"cgd", "gd_alt steps=1,2,3 momentum=0.1,0,-0.3"} {
		checkOperator(t, method(call, 2, 1, 3), curved{randomMatrix(6, 6, 6), 0}, make([]float64, 6), nil)
	}
	const n = maxBasis + 100
	var skew mat.Dense
	skew.Sub(randomMatrix(7, n, n), randomMatrix(7, n, n).T())
	checkOperator(t, method("pp lr=0.5", n), curved{&skew, 0}, make([]float64, n), nil)
}

// A formedField also gives its Jacobian as a matrix.
type formedField interface {
	Field
	Jacobian(x []float64) *mat.Dense
}

func checkOperator(t *testing.T, m *Method, f formedField, x []float64, la *Lookahead) {
	t.Helper()
	apply, size := m.Operator(f, x, la)
	g := cycle(must(m.EstimateIncrement(f.Jacobian(x))), len(x), la)
	for seed := range uint64(2) {
		u, got := randomVector(seed, size), make([]float64, size)
		var want mat.VecDense
		want.MulVec(g, mat.NewVecDense(size, u))
		if err := apply(got, u); err != nil || !floats.EqualApprox(got, want.RawVector().Data, 1e-11) {
			t.Fatalf("%v with %v: got %v (%v), want %v", m, la, got, err, want.RawVector().Data)
		}
	}
}

func TestPredictedRadiusEqualsMeasuredGrowth(t *testing.T) {
	for seed := range uint64(3) {
		f := curved{randomMatrix(seed, 3, 3), 0.5}
		forEachCall(t, []int{2, 1}, func(t *testing.T, m *Method) {
			d := must(m.EstimateIncrement(f.h))
			for _, la := range wrappers(4, 0.6) {
				checkClose(t, fmt.Sprint("growth with ", la), measureGrowth(t, m, f, la), radius(cycle(d, 3, la)), 1e-6)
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
			saved.SecondMoment = append(saved.SecondMoment, nearestFloat(m.Option("second_moment")[player]))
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

func TestSingularSteps(t *testing.T) {
	for _, c := range []struct {
		call  string
		sizes []int
		h     []float64
	}{
		{"pp", []int{1}, []float64{-10}},
		{"pp lr=1/3", []int{1, 1}, []float64{-3, 0, 0, -3}},
		{"pp", []int{2, 1}, []float64{-10, 1, 2, 0, 1, 3, 0, -3, 1}},
		{"cgd", []int{1, 1}, []float64{5, 10, 10, 7}},
	} {
		m := method(c.call, c.sizes...)
		n := m.dim()
		f := curved{mat.NewDense(n, n, c.h), 0}
		_, estimateErr := m.EstimateIncrement(f.h)
		_, incrementErr := m.Increment(ball.FromDense(f.h))
		apply, _ := m.Operator(f, make([]float64, n), nil)
		errs := []error{estimateErr, incrementErr, apply(make([]float64, n), randomVector(1, n)), m.Start(f, randomVector(1, n), nil).Step()}
		for i, err := range errs {
			if !errors.Is(err, ErrSingular) {
				t.Errorf("%s on %v, view %d: %v", c.call, c.h, i, err)
			}
		}
	}
}

func BenchmarkEstimateIncrement(b *testing.B) {
	h := randomMatrix(1, 2000, 2000)
	for _, call := range []string{"gd", "gd momentum=0.5", "gd_alt"} {
		b.Run(call, func(b *testing.B) {
			m := method(call, 1000, 1000)
			for b.Loop() {
				must(m.EstimateIncrement(h))
			}
		})
	}
}
