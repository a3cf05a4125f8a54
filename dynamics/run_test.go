package dynamics

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"lacheck/internal/slice"

	"gonum.org/v1/gonum/mat"
)

// equation9 is the field of min_x max_y −log(2 + exp(−xy)) + 0.001(−y²/2 + y⁴/4).
type equation9 struct{}

func (equation9) Eval(dst, p []float64) {
	x, y := p[0], p[1]
	s := 1 / (1 + 2*math.Exp(x*y))
	dst[0], dst[1] = y*s, -x*s-0.001*(y*y*y-y)
}

func (equation9) entries(p []float64) (a, b, c, d float64) {
	x, y := p[0], p[1]
	s := 1 / (1 + 2*math.Exp(x*y))
	slope := s * (s - 1)
	return y * y * slope, s + x*y*slope, -s - x*y*slope, -x*x*slope - 0.001*(3*y*y-1)
}

func (f equation9) Product(dst, p, u []float64) {
	a, b, c, d := f.entries(p)
	dst[0], dst[1] = a*u[0]+b*u[1], c*u[0]+d*u[1]
}

func (f equation9) TransposedProduct(dst, p, u []float64) {
	a, b, c, d := f.entries(p)
	dst[0], dst[1] = a*u[0]+c*u[1], b*u[0]+d*u[1]
}

func (f equation9) Jacobian(p []float64) *mat.Dense {
	a, b, c, d := f.entries(p)
	return mat.NewDense(2, 2, []float64{a, b, c, d})
}

func advance(t testing.TB, r *Run, steps int) {
	t.Helper()
	for range steps {
		if err := r.Step(); err != nil {
			t.Fatal(err)
		}
	}
}

func TestKnownRuns(t *testing.T) {
	for _, c := range []struct {
		call  string
		from  []float64
		steps int
		want  []float64
	}{
		{"gd", []float64{2.5, -1}, 1500, []float64{-2.93666217065, -2.1521983455}},
		{"eg", []float64{1.8, -1.2}, 1500, []float64{0.265355846, 1.26387707287}},
		{"gd_alt momentum=-0.9", []float64{1.8, -1.2}, 1500, []float64{0.295234125034, -2.06443007809}},
		// The rest are from torch.optim, with one optimizer for each player.
		{"adam", []float64{1.8, -1.2}, 100, []float64{3.172224944015, 1.596996886784}},
		{"adam_alt lr=0.02 beta1=0.5 beta2=0.9 eps=0.01 steps=1,3", []float64{1.8, -1.2}, 100, []float64{1.292987025461, 3.503833792007}},
		{"gd_alt momentum=0.4 nesterov=1 steps=2,1", []float64{1.8, -1.2}, 100, []float64{-2.230165903965, 0.9698865680975}},
	} {
		r := must(method(c.call, 1, 1).NewRun(equation9{}, c.from))
		advance(t, r, c.steps)
		for i, want := range c.want {
			checkClose(t, c.call, r.Point()[i], want, 1e-9)
		}
	}
}

func TestProximalStepSolvesItsEquation(t *testing.T) {
	for _, lr := range []float64{1e-9, 0.1, 3} {
		r := must(method(fmt.Sprint("pp lr=", lr), 1, 1).NewRun(equation9{}, []float64{1.8, -1.2}))
		v := make([]float64, 2)
		for step := range 300 {
			before := slices.Clone(r.Point())
			advance(t, r, 1)
			equation9{}.Eval(v, r.Point())
			for i, x := range r.Point() {
				if residual := x + lr*v[i] - before[i]; math.Abs(residual) > 1e-13*slice.MaxAbs(before) {
					t.Fatalf("lr %g, step %d from %v: residual %g", lr, step, before, residual)
				}
			}
		}
	}
}

// With ‖M‖ ≤ 0.15, each product gains 0.8 digits or more, so 22 of them take a residual of 450 to 1e-14.
func TestSolveOfManyVariablesDoesNotStall(t *testing.T) {
	for _, n := range []int{10, 2000, 200_000} {
		products, x, image := 0, slices.Repeat([]float64{1}, n), make([]float64, n)
		apply := func(dst, u []float64) {
			for i := range dst {
				dst[i] = (1+0.05*float64(i)/float64(n))*u[i] + 0.1*u[(i+1)%n]
			}
			products++
		}
		err := newGMRES(n, apply).solve(x)
		apply(image, x)
		if err != nil || products > 25 || slices.Max(image) > 1+2e-14 || slices.Min(image) < 1-2e-14 {
			t.Errorf("%d variables: %d products give %v to %v for 1, and %v", n, products, slices.Min(image), slices.Max(image), err)
		}
	}
}

func TestProximalStepWithNoSolution(t *testing.T) {
	square := curved{mat.NewDense(1, 1, []float64{0}), 1} // y + y² = −3 has no real root
	if err := must(method("pp lr=1", 1).NewRun(square, []float64{-3})).Step(); !errors.Is(err, ErrNoSolution) && !errors.Is(err, ErrSingular) {
		t.Errorf("got %v", err)
	}
}

func TestRestoreResumesARun(t *testing.T) {
	forEachCall(t, []int{1, 1}, func(t *testing.T, m *Method) {
		whole := must(m.NewRun(equation9{}, []float64{0.5, -0.4}))
		advance(t, whole, 10)
		resumed := must(m.NewRun(equation9{}, whole.Point()[:2]))
		if err := resumed.Restore(whole.State()); err != nil {
			t.Fatal(err)
		}
		advance(t, whole, 10)
		advance(t, resumed, 10)
		for i, want := range whole.Point()[:2] {
			checkClose(t, "the resumed run", resumed.Point()[i], want, 1e-10)
		}
	})
}

func TestStepAllocatesNothing(t *testing.T) {
	forEachCall(t, []int{1, 1}, func(t *testing.T, m *Method) {
		r := must(m.NewRun(equation9{}, []float64{0.5, -0.4}))
		var err error
		if count := testing.AllocsPerRun(1, func() {
			for range 20 {
				err = r.Step()
				r.Restart()
			}
		}); count != 0 || err != nil {
			t.Errorf("%v allocations, error %v", count, err)
		}
	})
}

// BenchmarkStep starts again every 2,000 steps, so that no run converges or leaves.
func BenchmarkStep(b *testing.B) {
	for _, name := range Names() {
		b.Run(name, func(b *testing.B) {
			m := method(name+" lr=0.01", 1, 1)
			var r *Run
			for i := 0; b.Loop(); i++ {
				if i%2000 == 0 {
					r = must(m.NewRun(equation9{}, []float64{1.8, -1.2}))
				}
				if err := r.Step(); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "steps/s")
		})
	}
}

func TestRestartKeepsAdamsSecondMoment(t *testing.T) {
	from, v := []float64{1.8, -1.2}, make([]float64, 2)
	r := must(method("adam", 1, 1).NewRun(equation9{}, from))
	advance(t, r, 1)
	r.Restart()
	equation9{}.Eval(v, from)
	if s := r.State(); slice.MaxAbs(s.Buffer) != 0 || !slices.Equal(s.Updates, []int{1, 1}) {
		t.Errorf("state %+v", s)
	}
	checkClose(t, "the corrected second moment", r.SecondMoment()[1], v[1]*v[1], 1e-14)
}
