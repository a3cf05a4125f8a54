package dense

import (
	"math"
	"math/cmplx"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"lacheck/internal/kernel"
)

// A normal matrix has conditions of 1, so each value must lie within the backward error that package eigen assumes.
func TestLargeNormalMatricesKeepTheirPlantedValues(t *testing.T) {
	const n = 450
	r := newRandom()
	q := orthogonal(r, n)
	for _, c := range []struct {
		name  string
		value func(x float64) complex128
	}{
		{"circle", func(x float64) complex128 { return cmplx.Rect(1, 3*x) }},
		{"disc", func(x float64) complex128 { return cmplx.Rect(math.Sqrt(x), 3*r.Float64()) }},
		{"line", func(x float64) complex128 { return complex(0.01, x) }},
		{"graded", func(x float64) complex128 { return cmplx.Rect(math.Pow(1e-12, x), 1) }},
		{"clusters", func(x float64) complex128 { return complex(math.Floor(4*x), 1+1e-9*r.Float64()) }},
		{"two values", func(x float64) complex128 { return complex(math.Floor(2*x), 0) }},
	} {
		blocks, want := mat.NewDense(n, n, nil), []complex128(nil)
		for i := 0; i < n; i += 2 {
			z := c.value(float64(i) / n)
			blocks.Slice(i, i+2, i, i+2).(*mat.Dense).Copy(mat.NewDense(2, 2, []float64{real(z), imag(z), -imag(z), real(z)}))
			want = append(want, z, cmplx.Conj(z))
		}
		e := must(Eigen(background, product(q, blocks, q.T())))
		worst := max(farthest(e.Values, want), farthest(want, e.Values)) / ((8 + math.Sqrt(n)) * epsilon * e.Norm)
		if !(worst < 1) {
			t.Errorf("%s: an error is %.3f times the estimate", c.name, worst)
		}
	}
}

// farthest returns the largest distance from one of some values to the nearest of the others.
func farthest(some, others []complex128) (worst float64) {
	for _, z := range some {
		nearest := math.Inf(1)
		for _, w := range others {
			nearest = min(nearest, size(z-w))
		}
		worst = max(worst, nearest)
	}
	return worst
}

func TestLargeSingularValuesDoNotDependOnTheThreads(t *testing.T) {
	a := gaussian(newRandom(), 500, 500)
	results := func(threads int) []float64 {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
		values, errs, err := Singular(background, a)
		return must(append(values, errs...), err)
	}
	if !slices.Equal(results(3), results(1)) {
		t.Error("the values or their errors depend on the number of threads")
	}
}

// At this order, products off the diagonal are put off and shared among cores.
func TestLargeBlocksDoNotDependOnTheThreads(t *testing.T) {
	const n = sharedFrom
	a := gaussian(newRandom(), n, n)
	values := func(threads int) []complex128 {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
		return must(Values(t.Context(), mat.DenseCopyOf(a)))
	}
	shared := values(3)
	if !slices.Equal(shared, values(1)) {
		t.Error("the values depend on the number of threads")
	}
	var cubes complex128
	for _, z := range shared {
		cubes += z * z * z
	}
	if trace := mat.Trace(product(a, a, a)); cmplx.Abs(cubes-complex(trace, 0)) > 1e-7 {
		t.Errorf("the cubes of the values add up to %v, and the trace of A³ is %v", cubes, trace)
	}
}

// A chain leaves the entries above its frames in the backlog, and a block of order 2 can hold one of them.
func TestBlockAcrossTwoFramesWaitsForTheBacklog(t *testing.T) {
	const n = 100
	for start := range 2 {
		r := newRandom()
		a := build(n, n, func(i, j int) float64 { return when(i <= j+1, r.NormFloat64()) })
		values := func(finished bool) []complex128 {
			q := qr{h: kernel.Of(mat.DenseCopyOf(a).RawMatrix())}
			if q.sweepChain(0, n, make([]bulge, 2), mostHeld); finished {
				q.backlog.finish()
			}
			for i := 1 + start; i < n; i += 2 { // as if the sweep had split all the blocks off
				q.h.Set(i, i-1, 0)
			}
			if err := q.run(background); err != nil {
				t.Fatal(err)
			}
			return q.values()
		}
		if got, want := values(false), values(true); !(farthest(got, want) < 1e-12) {
			t.Errorf("a value is off by %g", farthest(got, want))
		}
	}
}
