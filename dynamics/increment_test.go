package dynamics

import (
	"errors"
	"fmt"
	"math"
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
		la   *setting
		want float64
	}{
		{"gd momentum=0.5", xy, nil, 1.045687392153},
		{"gd momentum=0.5", xy, &setting{5, 0.5, Keep}, 0.9798566519001},
		{"gd momentum=0.5", xy, &setting{5, 0.5, Reset}, 0.9886653348833},
		{"gd momentum=0.5", xy, &setting{5, 0.5, Pullback}, 1.018035135319},
		{"gd_alt momentum=-0.9", equation9{}.Jacobian([]float64{0, 0}), &setting{50, 0.7, Keep}, 0.9169447056553},
		{"gd momentum=0.4 nesterov=1", damped, &setting{12, 0.5, Keep}, 0.5498670697354},
		{"ogd", damped, &setting{25, 0.5, Keep}, 0.3088078278068},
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

func TestLinearRunWithManyPlayersAndRestarts(t *testing.T) {
	for _, call := range []string{"cgd", "gd_alt steps=1,2,3 momentum=0.1,0,-0.3"} {
		checkLinearRun(t, method(call, 2, 1, 3), curved{randomMatrix(6, 6, 6), 0}, make([]float64, 6))
	}
	const n = maxBasis + 100
	var skew mat.Dense
	skew.Sub(randomMatrix(7, n, n), randomMatrix(7, n, n).T())
	checkLinearRun(t, method("pp lr=0.5", n), curved{&skew, 0}, make([]float64, n))
}

func TestLinearRunEqualsIncrement(t *testing.T) {
	forEachCall(t, []int{4, 3}, func(t *testing.T, m *Method) {
		checkLinearRun(t, m, curved{randomMatrix(4, 7, 7), 0.3}, randomVector(5, 7))
	})
}

func checkLinearRun(t *testing.T, m *Method, f curved, x []float64) {
	t.Helper()
	r, j := must(m.LinearRun(f, x)), cycle(must(m.EstimateIncrement(f.Jacobian(x))), len(x), nil)
	for seed := range uint64(2) {
		u := randomVector(seed, len(r.Point()))
		var want mat.VecDense
		want.MulVec(j, mat.NewVecDense(len(u), u))
		copy(r.Point(), u)
		if err := r.Step(); err != nil || !floats.EqualApprox(r.Point(), want.RawVector().Data, 1e-11) {
			t.Fatalf("%v: got %v (%v), want %v", m, r.Point(), err, want.RawVector().Data)
		}
	}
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
		linear := must(m.LinearRun(f, make([]float64, n)))
		copy(linear.Point(), randomVector(1, n))
		errs := []error{estimateErr, incrementErr, linear.Step(), must(m.NewRun(f, randomVector(1, n))).Step()}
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
