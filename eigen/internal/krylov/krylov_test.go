package krylov

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
)

// planted returns a block-triangular operator with the given eigenvalues and the conjugates
// of the complex ones, and its spectrum. Coupling makes it non-normal.
func planted(values []complex128, coupling float64) (apply func(dst, u []float64), spectrum []complex128) {
	for _, z := range values {
		if spectrum = append(spectrum, z); imag(z) != 0 {
			spectrum = append(spectrum, cmplx.Conj(z))
		}
	}
	return func(dst, u []float64) {
		for i, z := range spectrum {
			dst[i] = real(z) * u[i]
			if imag(z) != 0 {
				dst[i] += imag(z) * u[i+int(math.Copysign(1, imag(z)))]
			}
			if i < len(u)/2-1 {
				dst[i] += coupling * u[len(u)-1-i]
			}
		}
	}, spectrum
}

func exact(float64) float64 { return 0 }

// check wants each value within its error of a true one, none used twice, and none larger left out.
func check(t *testing.T, apply func(dst, u []float64), spectrum []complex128, m int, accuracy float64) Result {
	t.Helper()
	r, err := Leading(t.Context(), apply, len(spectrum), m, false, exact, silent)
	if err != nil {
		t.Fatal(err)
	}
	m = min(m, len(spectrum))
	if last := len(r.Values) - 1; imag(r.Values[last]) > 0 || last != m-1 && (last != m || imag(r.Values[last]) == 0) {
		t.Fatalf("asked for %d, got %v", m, r.Values)
	}
	left := slices.Clone(spectrum)
	for i, z := range r.Values {
		nearest := slices.MinFunc(left, func(x, y complex128) int { return cmp.Compare(cmplx.Abs(x-z), cmplx.Abs(y-z)) })
		if !(cmplx.Abs(z-nearest) <= r.Errors[i] && r.Errors[i] <= accuracy) {
			t.Fatalf("value %d = %v ± %g, want %v", i, z, r.Errors[i], nearest)
		}
		if i > 0 && cmplx.Abs(z) > cmplx.Abs(r.Values[i-1])+r.Errors[i] {
			t.Fatalf("%v follows %v", z, r.Values[i-1])
		}
		j := slices.Index(left, nearest)
		left = slices.Delete(left, j, j+1)
	}
	for _, z := range left {
		if cmplx.Abs(z) > cmplx.Abs(r.Values[m-1])+accuracy {
			t.Fatalf("%v is missing from %v", z, r.Values)
		}
	}
	return r
}

// cluster imitates I - lr·H: most values crowd at 1, and a few stand out.
func cluster(count int, lr float64) []complex128 {
	r := rand.New(rand.NewPCG(5, 6))
	values := make([]complex128, count)
	for i := range values {
		size := lr / math.Sqrt(float64(i+1))
		values[i] = complex(1-size*(r.NormFloat64()+0.5), size*float64(i%2)*r.Float64())
	}
	r.Shuffle(count, func(i, j int) { values[i], values[j] = values[j], values[i] })
	return values
}

func TestClusterAtOne(t *testing.T) {
	for _, lr := range []float64{1e-1, 1e-3, 1e-6} {
		for _, m := range []int{1, 7, 20} {
			t.Run(fmt.Sprint(lr, m), func(t *testing.T) {
				apply, spectrum := planted(cluster(2000, lr), lr/50)
				check(t, apply, spectrum, m, 1e-5*lr)
			})
		}
	}
}

func TestDenseMatrices(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	for _, n := range []int{1, 2, 3, 10, 60, 450} {
		a := mat.NewDense(n, n, nil)
		a.Apply(func(_, _ int, _ float64) float64 { return r.NormFloat64() }, a)
		var reference mat.Eigen
		reference.Factorize(a, mat.EigenNone)
		apply := func(dst, u []float64) { mat.NewVecDense(n, dst).MulVec(a, mat.NewVecDense(n, u)) }
		for _, m := range []int{1, 6, max(1, n-1), n + 5} {
			t.Run(fmt.Sprint(n, m), func(t *testing.T) { check(t, apply, reference.Values(nil), m, 1e-4) })
		}
	}
}

func TestRepeatedValues(t *testing.T) {
	repeat := func(z complex128, count int) []complex128 { return slices.Repeat([]complex128{z}, count) }
	for name, values := range map[string][]complex128{
		"identity":       repeat(1, 3000),
		"small identity": repeat(1, 25),
		"zero":           repeat(0, 3000),
		"two values":     slices.Concat(repeat(2, 15), repeat(1, 3000)),
		"many copies":    slices.Concat(repeat(2, 50), repeat(1, 500), repeat(0.5, 500)),
		"one pair":       repeat(1+0.1i, 1000),
		"low rank":       slices.Concat([]complex128{3, 2i, -1}, repeat(0, 1000)),
		"all double":     slices.Repeat(cluster(700, 0.1), 2),
		"all triple":     slices.Repeat(cluster(60, 0.1), 3),
	} {
		t.Run(name, func(t *testing.T) {
			apply, spectrum := planted(values, 0)
			check(t, apply, spectrum, 20, 1e-6)
		})
	}
}

// TestHiddenCopy repeats one of evenly spaced values. Depending on its rank, rounding
// brings the copy into the basis wholly, partly or not at all.
func TestHiddenCopy(t *testing.T) {
	for rank := 1; rank < 20; rank++ {
		values := make([]complex128, 700)
		for i := range values {
			values[i] = complex(1-float64(i)/700, 0)
		}
		apply, spectrum := planted(append(values, values[rank-1]), 0)
		check(t, apply, spectrum, 20, 1e-6)
	}
}

func TestDefectiveValue(t *testing.T) {
	apply, spectrum := planted(slices.Concat([]complex128{2}, cluster(600, 0.1), []complex128{2}), 0)
	jordan := func(dst, u []float64) {
		apply(dst, u)
		dst[0] += u[len(u)-1]
	}
	check(t, jordan, spectrum, 4, 1e-3)
}

func TestExtremeScales(t *testing.T) {
	for _, scale := range []float64{1e-250, 1e250} {
		values := cluster(500, 0.1)
		for i := range values {
			values[i] *= complex(scale, 0)
		}
		apply, spectrum := planted(values, 0)
		check(t, apply, spectrum, 5, 1e-6*scale)
	}
}

func silent(_, _ int) {}

func TestDeterministicWithProgress(t *testing.T) {
	apply, spectrum := planted(cluster(1000, 0.01), 0)
	first, calls := check(t, apply, spectrum, 5, 1e-7), 0
	second, _ := Leading(t.Context(), apply, len(spectrum), 5, false, exact, func(products, _ int) { calls++ })
	if !slices.Equal(first.Values, second.Values) || calls != second.Products {
		t.Errorf("%v, then %v with %d calls", first, second, calls)
	}
}

func TestFailuresAreErrors(t *testing.T) {
	const n = 1000
	cycle := func(dst, u []float64) { dst[0] = u[copy(dst[1:], u)] } // every modulus is 1
	if r, err := Leading(t.Context(), cycle, n, 2, false, exact, silent); !errors.Is(err, ErrNoConvergence) || r.Values != nil {
		t.Errorf("cycle: %v, %v", r, err)
	}
	for _, bad := range []float64{math.NaN(), math.Inf(1)} {
		calls := 0
		spoiled := func(dst, u []float64) {
			cycle(dst, u)
			if calls++; calls == 30 {
				dst[7] = bad
			}
		}
		if r, err := Leading(t.Context(), spoiled, n, 2, false, exact, silent); !errors.Is(err, ErrNotFinite) || r.Values != nil {
			t.Errorf("%g: %v, %v", bad, r, err)
		}
	}
	for want, sizes := range map[string][2]int{"cannot": {5, 0}, "limit of 1000": {5000, 2000}, "past the budget": {1 << 30, 20}} {
		if _, err := Leading(t.Context(), cycle, sizes[0], sizes[1], false, exact, silent); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: %v", sizes, err)
		}
	}
}

func BenchmarkLeading(b *testing.B) {
	apply, spectrum := planted(cluster(33333, 0.01), 1e-4)
	for b.Loop() {
		r, _ := Leading(b.Context(), apply, len(spectrum), 20, false, exact, silent)
		b.ReportMetric(float64(r.Products), "products")
	}
}
