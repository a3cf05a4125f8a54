package dense

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"lacheck/internal/kernel"
)

func TestMain(m *testing.M) {
	kernel.Use()
	os.Exit(m.Run())
}

func newRandom() *rand.Rand { return rand.New(rand.NewPCG(3, 4)) }

func build(rows, cols int, entry func(i, j int) float64) *mat.Dense {
	a := mat.NewDense(rows, cols, nil)
	a.Apply(func(i, j int, _ float64) float64 { return entry(i, j) }, a)
	return a
}

func gaussian(r *rand.Rand, rows, cols int) *mat.Dense {
	return build(rows, cols, func(_, _ int) float64 { return r.NormFloat64() })
}

func orthogonal(r *rand.Rand, n int) *mat.Dense {
	var f mat.QR
	var q mat.Dense
	f.Factorize(gaussian(r, n, n))
	f.QTo(&q)
	return &q
}

func product(factors ...mat.Matrix) *mat.Dense {
	var p mat.Dense
	p.Product(factors...)
	return &p
}

func rotated(r *rand.Rand, a *mat.Dense) *mat.Dense {
	q := orthogonal(r, a.RawMatrix().Rows)
	return product(q, a, q.T())
}

func when(condition bool, x float64) float64 {
	if condition {
		return x
	}
	return 0
}

type family struct {
	name string
	a    *mat.Dense
}

// families holds matrices known to trouble the QR algorithm.
func families(r *rand.Rand, n int) []family {
	g := gaussian(r, n, n)
	of := func(entry func(i, j int) float64) *mat.Dense { return build(n, n, entry) }
	jordan := of(func(i, j int) float64 { return when(i == j+1, 1) })
	return []family{
		{"gaussian", g},
		{"zero", of(func(i, j int) float64 { return 0 })},
		{"ones", of(func(i, j int) float64 { return 1 })},
		{"cycle", of(func(i, j int) float64 { return when(i == (j+1)%n, 1) })},
		{"jordan", jordan},
		{"hidden jordan", rotated(r, jordan)},
		{"orthogonal", orthogonal(r, n)},
		{"skew", of(func(i, j int) float64 { return g.At(i, j) - g.At(j, i) })},
		{"symmetric", of(func(i, j int) float64 { return g.At(i, j) + g.At(j, i) })},
		{"near identity", of(func(i, j int) float64 { return when(i == j, 1) + 1e-13*g.At(i, j) })},
		{"two values", rotated(r, of(func(i, j int) float64 { return when(i == j, float64(i%2)) }))},
		{"one pair", rotated(r, of(func(i, j int) float64 { return when(i^1 == j, float64(i-j)) }))},
		{"graded", of(func(i, j int) float64 { return g.At(i, j) * math.Pow(0.2, float64(i+j)) })},
		{"sparse", of(func(i, j int) float64 { return when(r.IntN(n) < 2, float64(r.IntN(3)-1)) })},
		{"grcar", of(func(i, j int) float64 { return when(i <= j && j <= i+3, 1) - when(i == j+1, 1) })},
		{"path", of(func(i, j int) float64 { return when(i == j+1 || j == i+1, 1) })},
		{"weak swaps", of(func(i, j int) float64 { return when(i^1 == j, 1) + when(i%2 == 0 && i == (j+1)%n, 1e-9) })},
		{"weak turns", of(func(i, j int) float64 {
			return when(i == j+1 || j == i+1, float64(i-j)) * (1e-10 + when(i^1 == j, 1))
		})},
	}
}

var orders = []int{1, 2, 3, 4, 5, 6, 8, 13, 33, 70, 128, 211}

func eachFamily(t *testing.T, test func(t *testing.T, a *mat.Dense, n int)) {
	r := newRandom()
	for _, n := range orders {
		for _, f := range families(r, n) {
			t.Run(fmt.Sprint(f.name, n), func(t *testing.T) { test(t, f.a, n) })
		}
	}
}

func must[T any](x T, err error) T {
	if err != nil {
		panic(err)
	}
	return x
}

func distance(a, b mat.Matrix) float64 {
	var d mat.Dense
	d.Sub(a, b)
	return d.Norm(2)
}

func asDense(a matrix) *mat.Dense { return mat.NewDense(a.Rows, a.Cols, a.Clone().Data) }

func checkPairs(t *testing.T, values []complex128) {
	t.Helper()
	for i := 0; i < len(values); i++ {
		if z := values[i]; imag(z) != 0 {
			if i++; !(imag(z) > 0) || values[i] != cmplx.Conj(z) {
				t.Fatalf("%v is not followed by its conjugate", z)
			}
		}
	}
}

func TestSortedSchur(t *testing.T) {
	eachFamily(t, func(t *testing.T, a *mat.Dense, n int) {
		s := must(SortedSchur(background, kernel.Of(a.RawMatrix())))
		form, zt, tolerance := asDense(s.T), asDense(s.Zt), 20*epsilon*float64(n)
		if d := distance(product(zt.T(), form, zt), a); !(d <= tolerance*a.Norm(2)) {
			t.Errorf("|Z T Z' - A| = %g", d)
		}
		if d := distance(product(zt, zt.T()), build(n, n, func(i, j int) float64 { return when(i == j, 1) })); !(d <= 2*tolerance) {
			t.Errorf("|Z'Z - I| = %g", d)
		}
		checkPairs(t, s.Values)
		shift := shiftsUnder(s.T, s.Values, tolerance*a.Norm(2))
		for i := range n {
			for j := range i {
				if (form.At(i, j) != 0) != (i == j+1 && imag(s.Values[j]) > 0) {
					t.Fatalf("T[%d,%d] = %g", i, j, form.At(i, j))
				}
			}
			if i == 0 || cmplx.Abs(s.Values[i]) <= cmplx.Abs(s.Values[i-1]) {
				continue
			}
			if cmplx.Abs(s.Values[i])-shift(i) > cmplx.Abs(s.Values[i-1])+shift(i-1) {
				t.Fatalf("%v follows %v", s.Values[i], s.Values[i-1])
			}
		}
	})
}

// eigenResidual returns |A X - X D| for real packed eigenvectors.
func eigenResidual(a, x *mat.Dense, values []complex128) float64 {
	d := build(len(values), len(values), func(i, j int) float64 {
		return when(i == j, real(values[i])) + when(imag(values[i])*float64(j-i) > 0 && (i-j)*(i-j) == 1, imag(values[i]))
	})
	return distance(product(a, x), product(x, d))
}

func TestVectors(t *testing.T) {
	eachFamily(t, func(t *testing.T, a *mat.Dense, n int) {
		values, x, err := Vectors(background, a)
		if err != nil {
			t.Fatal(err)
		}
		checkPairs(t, values)
		if d := eigenResidual(a, x, values); !(d <= 20*epsilon*float64(n)*a.Norm(2)) {
			t.Errorf("|A X - X D| = %g", d)
		}
		vectors := n - len(slices.DeleteFunc(values, func(z complex128) bool { return imag(z) >= 0 }))
		if got := x.Norm(2); !(math.Abs(got*got-float64(vectors)) < 1e-9) {
			t.Errorf("|X|² = %g for %d vectors", got*got, vectors)
		}
	})
}

// inGivenBasis is Eigen without its random reflection.
func inGivenBasis(a *mat.Dense) *Eigenvalues {
	q, b, err := prepare(a)
	return must(q.eigenvalues(background, must(b, err)))
}

// TestEigen matches gonum's eigenvalues one to one, within what the condition numbers allow.
func TestEigen(t *testing.T) {
	eachFamily(t, func(t *testing.T, a *mat.Dense, n int) {
		e := inGivenBasis(mat.DenseCopyOf(a))
		if checkPairs(t, e.Values); !slices.Equal(e.Values, must(Values(background, mat.DenseCopyOf(a)))) {
			t.Fatal("Values differs")
		}
		var reference mat.Eigen
		if !reference.Factorize(a, mat.EigenNone) {
			t.Skip("gonum does not converge")
		}
		left := reference.Values(nil)
		for i, z := range e.Values {
			nearest := slices.MinFunc(left, func(x, y complex128) int { return int(math.Copysign(1, size(x-z)-size(y-z))) })
			j := slices.Index(left, nearest)
			left = slices.Delete(left, j, j+1)
			if d, unit := cmplx.Abs(z-nearest), 50*epsilon*e.Norm; !(d <= unit) && !(d <= unit*e.Condition(i)) {
				t.Fatalf("%v is %g from gonum's, with condition %g", z, d, e.Condition(i))
			}
		}
	})
}

func TestSmallIntegerMatricesConverge(t *testing.T) {
	r := newRandom()
	for range 30000 {
		n := 2 + r.IntN(6)
		a := build(n, n, func(_, _ int) float64 { return when(r.IntN(2) == 0, float64(r.IntN(3)-1)) })
		values, x, err := Vectors(background, a)
		if err != nil || !(eigenResidual(a, x, values) < 1e-13) {
			t.Fatalf("%v for\n%v", err, mat.Formatted(a))
		}
	}
}

func TestCondition(t *testing.T) {
	const n = 40
	a := gaussian(newRandom(), n, n)
	var reference mat.Eigen
	var left, right mat.CDense
	reference.Factorize(a, mat.EigenBoth)
	reference.LeftVectorsTo(&left)
	reference.VectorsTo(&right)
	e := inGivenBasis(a)
	for j, z := range reference.Values(nil) {
		var dot complex128
		for k := range n {
			dot += cmplx.Conj(left.At(k, j)) * right.At(k, j)
		}
		i := slices.IndexFunc(e.Values, func(w complex128) bool { return cmplx.Abs(w-z) < 1e-10 })
		if got := e.Condition(i); !(math.Abs(got*cmplx.Abs(dot)-1) < 1e-6) {
			t.Errorf("condition of %v = %g, want %g", z, got, 1/cmplx.Abs(dot))
		}
	}
}

func TestConditionOfRepeatedValues(t *testing.T) {
	const n = 60
	for _, f := range families(newRandom(), n) {
		e := inGivenBasis(f.a)
		for i := range n {
			switch c := e.Condition(i); f.name {
			case "zero", "ones", "two values", "one pair":
				if !(c < 2) {
					t.Fatalf("%s: condition %g for a normal matrix", f.name, c)
				}
			case "jordan", "hidden jordan":
				if !(c > 1e10) {
					t.Fatalf("%s: condition %g for a defective matrix", f.name, c)
				}
			}
		}
	}
}

func shiftsUnder(h matrix, values []complex128, change float64) func(i int) float64 {
	e := Known(h, values, change)
	return func(i int) float64 { return e.Shift(i, e.Gap(i), e.Condition(i), change) }
}

func TestSampleFollowsTheConditions(t *testing.T) {
	e := must(Eigen(background, gaussian(newRandom(), 300, 300)))
	_, sample, err := e.Sample(background)
	for i := range sample {
		sample[i] /= e.Condition(i)
	}
	// The median size of a normal deviate is 0.67 if it is real, and 0.83 if complex. Few are below 1/8.
	if slices.Sort(sample); err != nil || !(sample[15] > 1.0/8 && sample[150] > 0.6 && sample[150] < 1 && sample[299] < 5) {
		t.Errorf("ratios from %g through %g to %g, %v", sample[15], sample[150], sample[299], err)
	}
}

func TestShift(t *testing.T) {
	for _, c := range []struct {
		coupling, gap, want float64
	}{{0, 1, 1e-10}, {100, 1, 1e-8}, {1e-11, 0, 1e-10}, {1, 0, 1e-5}} {
		h := kernel.Shape([]float64{1, c.coupling, 0, 1 + c.gap}, 2, 2)
		if got := shiftsUnder(h, []complex128{1, complex(1+c.gap, 0)}, 1e-10)(0); !(c.want/2 < got && got < 4*c.want) {
			t.Errorf("%+v: got %g", c, got)
		}
	}
}

func checkSymmetric(t *testing.T, a *mat.Dense, n int) {
	s := mat.NewSymDense(n, mat.DenseCopyOf(a).RawMatrix().Data)
	var reference mat.EigenSym
	reference.Factorize(s, false)
	got, tolerance := must(Symmetric(background, a)), 50*epsilon*mat.Norm(s, 2)
	for i, want := range reference.Values(nil) {
		if !(math.Abs(got[i]-want) <= tolerance) {
			t.Fatalf("value %d = %g, want %g", i, got[i], want)
		}
	}
}

func TestSymmetric(t *testing.T) { eachFamily(t, checkSymmetric) }

func TestSymmetricWithSweepsOnTwoCores(t *testing.T) {
	const n = 10*bandWidth + 5
	for _, f := range families(newRandom(), n) {
		t.Run(f.name, func(t *testing.T) { checkSymmetric(t, f.a, n) })
	}
}

func TestSymmetricValuesOfHardTridiagonalMatrices(t *testing.T) {
	const n = 420
	for name, entry := range map[string]func(i float64) (diagonal, beside float64){
		"glued Wilkinson": func(i float64) (float64, float64) {
			return math.Abs(math.Mod(i, 21) - 10), 1e-12 + when(math.Mod(i, 21) != 20, 1)
		},
		"Clement":     func(i float64) (float64, float64) { return 0, math.Sqrt((i + 1) * (n - 1 - i)) },
		"graded down": func(i float64) (float64, float64) { return math.Pow(0.8, i), math.Pow(0.8, i) / 3 },
		"graded up":   func(i float64) (float64, float64) { return math.Pow(0.8, n-i), math.Pow(0.8, n-i) / 3 },
		"cluster":     func(i float64) (float64, float64) { return 1, 1e-15 * math.Sin(i) },
	} {
		diagonal, beside := make([]float64, n), make([]float64, n)
		for i := range diagonal {
			diagonal[i], beside[i] = entry(float64(i))
		}
		got, err := symmetricValues(background, diagonal, beside[:n-1])
		if err != nil || !lapack64.Dsterf(n, diagonal, beside) {
			t.Fatal(name, "did not converge")
		}
		for i, want := range diagonal {
			size := diagonal[n-1]
			if strings.HasPrefix(name, "graded") {
				size = want
			}
			if !(math.Abs(got[i]-want) <= iterationError*size) {
				t.Errorf("%s: value %d = %g, want %g", name, i, got[i], want)
			}
		}
	}
}

func checkSingular(t *testing.T, a *mat.Dense, want []float64) {
	t.Helper()
	before := mat.DenseCopyOf(a)
	values, errs, err := Singular(background, a)
	if err != nil || len(values) != len(want) || !mat.Equal(a, before) {
		t.Fatalf("%d values, error %v, or a changed", len(values), err)
	}
	for i, s := range values {
		if !(math.Abs(s-want[i]) <= errs[i] && errs[i] <= max(1e-9*s, 1e-13*want[0])) || i > 0 && s > values[i-1] {
			t.Fatalf("value %d = %g ± %g, want %g", i, s, errs[i], want[i])
		}
	}
}

// TestSingularAgainstGonum uses the eigenvalues ±σ of [0 A; A' 0], which are more accurate than gonum's SVD.
func TestSingularAgainstGonum(t *testing.T) {
	eachFamily(t, func(t *testing.T, a *mat.Dense, n int) {
		for _, part := range []mat.Matrix{a, a.Slice(0, n, n/3, n), a.Slice(n/3, n, 0, n)} {
			rows, cols := part.Dims()
			doubled := mat.NewDense(rows+cols, rows+cols, nil)
			doubled.Slice(0, rows, rows, rows+cols).(*mat.Dense).Copy(part)
			var reference mat.EigenSym
			reference.Factorize(mat.NewSymDense(rows+cols, doubled.RawMatrix().Data), false)
			want := reference.Values(nil)[max(rows, cols):]
			slices.Reverse(want)
			checkSingular(t, part.(*mat.Dense), want)
		}
	})
}

func TestPlantedSingularValues(t *testing.T) {
	const n = 200
	r := newRandom()
	u, v := orthogonal(r, n), orthogonal(r, n)
	for _, c := range []struct {
		smallest []float64
		gram     bool // whether A'A suffices
	}{
		{nil, true},
		{[]float64{1e-3, 1e-4, 1e-5}, true},
		{[]float64{1e-4, 1e-4, 1e-4, 1e-4, 1e-4, 1e-4}, true},
		{[]float64{1e-6, 1e-14, 0}, true},
		{make([]float64, 50), true},
		{make([]float64, 150), false},
	} {
		want := make([]float64, n-len(c.smallest))
		for i := range want {
			want[i] = 1 - 0.9*float64(i)/n
		}
		want = append(want, c.smallest...)
		a := product(u, mat.NewDiagDense(n, want), v)
		checkSingular(t, a, want)
		if values, _ := throughGram(background, kernel.Of(a.RawMatrix()), make([]float64, n*n)); (values != nil) != c.gram {
			t.Errorf("smallest %v: through A'A is %v", c.smallest, values != nil)
		}
	}
}

func TestExtremeScales(t *testing.T) {
	for _, s := range []float64{5e-324 * 0x1p20, 1e-300, 1e-160, 1e-20, 1e20, 1e160, 1e307} {
		scaled := func(data ...float64) *mat.Dense {
			return build(2, 2, func(i, j int) float64 { return s * data[2*i+j] })
		}
		near := func(got, want float64) bool { return math.Abs(got/s-want) < 1e-14 }
		z := must(Eigen(background, scaled(3, -4, 4, 3))).Values[0]
		w, _, _ := Vectors(background, scaled(3, -4, 4, 3))
		symmetric := must(Symmetric(background, scaled(3, 4, 4, 3)))
		singular, _, _ := Singular(background, scaled(3, 4, 4, 3))
		if !near(real(z), 3) || !near(imag(z), 4) || w[0] != z || !near(symmetric[0], -1) || !near(singular[0], 7) {
			t.Errorf("scale %g: %v, %v, %v, %v", s, z, w, symmetric, singular)
		}
	}
	if z := must(Eigen(background, mat.NewDense(2, 2, []float64{0, 1e300, -1e-300, 0}))).Values[0]; cmplx.Abs(z-1i) > 1e-15 {
		t.Errorf("unbalanced rotation: %v", z)
	}
}

func TestWildEntries(t *testing.T) {
	r := newRandom()
	for range 5000 {
		n, spread := 2+r.IntN(7), 1+r.IntN(1000)
		a := build(n, n, func(_, _ int) float64 {
			return when(r.IntN(3) > 0, math.Ldexp(r.NormFloat64(), r.IntN(2*spread)-spread))
		})
		_, x, err := Vectors(background, a)
		_, _, singularErr := Singular(background, a)
		e, eigenErr := Eigen(background, mat.DenseCopyOf(a))
		if err := errors.Join(err, singularErr, eigenErr); err != nil || math.IsNaN(mat.Sum(x)) || math.IsNaN(e.Condition(0)) {
			t.Fatalf("%v for\n%v", err, mat.Formatted(a))
		}
	}
}

func TestBadInput(t *testing.T) {
	for x, want := range map[float64]error{math.NaN(): errNotFinite, math.Inf(-1): errNotFinite, 1e308: errOverflow} {
		a := func() *mat.Dense { return build(3, 3, func(_, _ int) float64 { return x }) }
		_, eigenErr := Eigen(background, a())
		_, _, vectorsErr := Vectors(background, a())
		_, symmetricErr := Symmetric(background, a())
		_, _, singularErr := Singular(background, a())
		for i, err := range []error{eigenErr, vectorsErr, symmetricErr, singularErr} {
			if err != want {
				t.Errorf("entry %g, function %d: %v", x, i, err)
			}
		}
	}
	if _, err := Eigen(background, mat.NewDense(2, 3, nil)); err != errNotSquare {
		t.Errorf("2×3: %v", err)
	}
}

func benchmark(b *testing.B, orders []int, run func(a *mat.Dense)) {
	for _, n := range orders {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			original, a := gaussian(newRandom(), n, n), mat.NewDense(n, n, nil)
			for b.Loop() {
				a.Copy(original)
				run(a)
			}
		})
	}
}

func BenchmarkEigen(b *testing.B) {
	benchmark(b, []int{2, 8, 200, 500, 1000, 2000}, func(a *mat.Dense) { Eigen(background, a) })
}

func BenchmarkVectors(b *testing.B) {
	benchmark(b, []int{2, 4, 8, 100, 200, 1000}, func(a *mat.Dense) { Vectors(background, a) })
}

func BenchmarkSingular(b *testing.B) {
	benchmark(b, []int{2, 8, 200, 2000}, func(a *mat.Dense) { Singular(background, a) })
}

func BenchmarkCondition(b *testing.B) {
	e := must(Eigen(background, gaussian(newRandom(), 2000, 2000)))
	for b.Loop() {
		e.form.condition(e.normalized[0], 0)
	}
}

// Equal entries make rounding errors add up, which is the worst case for the estimate.
func TestZeroSingularValuesOfAConstantMatrixLieWithinTheirErrors(t *testing.T) {
	const n = 900
	values, errs, err := Singular(background, mat.NewDense(n, n, slices.Repeat([]float64{1.0 / 500}, n*n)))
	if err != nil || math.Abs(values[0]-1.8) > errs[0] || values[1] > errs[1] {
		t.Errorf("%v: %v within %v, want 1.8 and 0", err, values[:2], errs[:2])
	}
}

var background = context.Background()
