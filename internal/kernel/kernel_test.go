package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"lacheck/internal/slice"

	"gonum.org/v1/gonum/blas"
)

var transposes = []blas.Transpose{blas.NoTrans, blas.Trans}

// onEachUnit runs a test with AVX-512, with AVX2 or NEON, and without assembly.
func onEachUnit(t *testing.T, test func(t *testing.T, r source)) {
	defer func(widest int) { lanes = widest }(lanes)
	for _, lanes = range []int{8, 4, 0} {
		t.Run(fmt.Sprint(lanes, " lanes"), func(t *testing.T) {
			if lanes > widestLanes() {
				t.Skip("the processor lacks these instructions")
			}
			test(t, newSource())
		})
	}
}

type source struct{ *rand.Rand }

func newSource() source { return source{rand.New(rand.NewPCG(1, 2))} }

func pick[T any](r source, from ...T) T { return from[r.IntN(len(from))] }

// size is often tiny, and sometimes up to limit.
func (r source) size(limit int) int { return 1 + r.IntN(pick(r, 2, 9, 40, limit)) }

// integers makes every sum exact, so that results must agree to the bit in any order.
func (r source) integers(n int) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = float64(r.IntN(19) - 9)
	}
	return x
}

// matrix returns a view with gaps between its rows, and the stride.
func (r source) matrix(t blas.Transpose, rows, cols int) (Matrix, int) {
	if t == blas.Trans {
		a, stride := r.matrix(blas.NoTrans, cols, rows)
		return a.T(), stride
	}
	stride := cols + pick(r, 0, 0, 1, 5, 300)
	return Matrix{r.integers((rows-1)*stride + cols), rows, cols, stride, 1}, stride
}

func fill(a Matrix, x float64) {
	for i := range a.Rows {
		for j := range a.Cols {
			a.Set(i, j, x)
		}
	}
}

func mustEqual(t *testing.T, got, want []float64, call ...any) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatal("wrong result for", call)
	}
}

func checkDgemm(t *testing.T, r source, m, n, k int) {
	ta, tb := pick(r, transposes...), pick(r, transposes...)
	alpha, beta := pick(r, 1, 1, -0.5, 0), pick(r, 0, 1, 2.0)
	a, lda := r.matrix(ta, m, k)
	b, ldb := r.matrix(tb, k, n)
	c, ldc := r.matrix(blas.NoTrans, m, n)
	want := slices.Clone(c.Data)
	if beta == 0 {
		fill(c, math.NaN())
	}
	stock.Dgemm(ta, tb, m, n, k, alpha, a.Data, lda, b.Data, ldb, beta, want, ldc)
	if r.IntN(2) == 0 {
		tuned{}.Dgemm(ta, tb, m, n, k, alpha, a.Data, lda, b.Data, ldb, beta, c.Data, ldc)
	} else {
		Mul(c.T(), alpha, b.T(), a.T(), beta)
	}
	if !slices.Equal(c.Data, want) {
		t.Errorf("wrong product: %c%c %d×%d×%d, alpha %v, beta %v", ta, tb, m, n, k, alpha, beta)
	}
}

func TestDgemm(t *testing.T) {
	onEachUnit(t, func(t *testing.T, r source) {
		for range 1000 {
			checkDgemm(t, r, r.size(150), r.size(600), r.size(600))
		}
		checkDgemm(t, r, 13, 2500, 9)
	})
}

func TestConcurrentProducts(t *testing.T) {
	var group sync.WaitGroup
	for range 6 {
		group.Go(func() {
			r := newSource()
			for range 20 {
				checkDgemm(t, r, 90, 100, 70)
			}
		})
	}
	group.Wait()
}

func TestMulUpper(t *testing.T) {
	onEachUnit(t, func(t *testing.T, r source) {
		for range 60 {
			n, k := r.size(400), r.size(400)
			a, _ := r.matrix(pick(r, transposes...), n, k)
			b, _ := r.matrix(pick(r, transposes...), k, n)
			got, _ := r.matrix(blas.NoTrans, n, n)
			want := got.Clone()
			Mul(want, -1, a, b, 2)
			MulUpper(got, -1, a, b, 2)
			for i := range n {
				mustEqual(t, got.Row(i)[i:], want.Row(i)[i:], n, k)
			}
		}
	})
}

func TestDgemv(t *testing.T) {
	onEachUnit(t, func(t *testing.T, r source) {
		for range 1000 {
			m, n, trans := r.size(500), r.size(500), pick(r, transposes...)
			a, lda := r.matrix(blas.NoTrans, m, n)
			view := a
			if trans == blas.Trans {
				view = a.T()
			}
			incX, incY, beta := pick(r, 1, 1, 3, -1), pick(r, 1, 1, 2), pick(r, 0, 1, 2.0)
			x, y := r.integers(3*view.Cols), r.integers((view.Rows-1)*incY+1)
			want := slices.Clone(y)
			stock.Dgemv(trans, m, n, 0.5, a.Data, lda, x, incX, beta, want, incY)
			if incX == 1 && incY == 1 {
				pick(r, Upward, Downward).MulVec(y, 0.5, view, x[:view.Cols], beta)
			} else {
				tuned{}.Dgemv(trans, m, n, 0.5, a.Data, lda, x, incX, beta, y, incY)
			}
			mustEqual(t, y, want, trans, m, n, incX, incY)
		}
	})
}

func TestDotAndDaxpy(t *testing.T) {
	onEachUnit(t, func(t *testing.T, r source) {
		for n := range 130 {
			x, y := r.integers(n+1), r.integers(n+1)
			dot := stock.Ddot(n, x, 1, y, 1)
			mustEqual(t, []float64{tuned{}.Ddot(n, x, 1, y, 1), Dot(x[:n], y[:n])}, []float64{dot, dot}, n)
			want := slices.Clone(y)
			stock.Daxpy(n, 5, x, 1, want, 1)
			tuned{}.Daxpy(n, 3, x, 1, y, 1)
			AddScaled(y[:n], 2, x[:n])
			mustEqual(t, y, want, n)
		}
	})
}

func TestMulSymmetric(t *testing.T) {
	onEachUnit(t, func(t *testing.T, r source) {
		for range 30 {
			n, width := r.size(900), r.size(33)
			a, lda := r.matrix(blas.NoTrans, n, n)
			b, ldb := r.matrix(blas.NoTrans, n, width)
			c, ldc := r.matrix(blas.NoTrans, n, width)
			want := slices.Clone(c.Data)
			stock.Dsymm(blas.Left, blas.Upper, n, width, 1, a.Data, lda, b.Data, ldb, 0, want, ldc)
			MulSymmetric(c, a, b)
			mustEqual(t, c.Data, want, n, width)
		}
	})
}

func TestMulElementsRoundsAsScalarsDo(t *testing.T) {
	onEachUnit(t, func(t *testing.T, r source) {
		for n := range 80 {
			numbers := func() []float64 {
				return slice.Map(make([]float64, n), func(float64) float64 { return pick(r, 0, 1, -1.0) * r.NormFloat64() })
			}
			a, b, sums := numbers(), numbers(), numbers()
			oldA, oldSums := slices.Clone(a), slices.Clone(sums)
			MulElements(sums, a, b, true)
			MulElements(a, a, b, false)
			for i := range n {
				if product := float64(oldA[i] * b[i]); math.Float64bits(a[i]) != math.Float64bits(product) || sums[i] != oldSums[i]+product {
					t.Fatalf("element %d of %d is %v and %v, want %v and %v", i, n, a[i], sums[i], product, oldSums[i]+product)
				}
			}
		}
	})
}

func TestMirror(t *testing.T) {
	onEachUnit(t, func(t *testing.T, r source) {
		for n := range 40 {
			a := Shape(r.integers(n*n), n, n)
			want := a.Clone()
			for i := range n * n {
				want.Data[i] = a.At(min(i/n, i%n), max(i/n, i%n))
			}
			Mirror(a)
			mustEqual(t, a.Data, want.Data, n)
		}
	})
}

func TestMulByRows(t *testing.T) {
	onEachUnit(t, func(t *testing.T, r source) {
		for range 40 {
			m, n, k := r.size(33), r.size(200), r.size(1000)
			a, lda := r.matrix(blas.NoTrans, m, k)
			b, ldb := r.matrix(blas.NoTrans, k, n)
			c, ldc := r.matrix(blas.NoTrans, m, n)
			want := slices.Clone(c.Data)
			stock.Dgemm(blas.NoTrans, blas.NoTrans, m, n, k, 1, a.Data, lda, b.Data, ldb, 0, want, ldc)
			MulByRows(c, a, b)
			mustEqual(t, c.Data, want, m, n, k)
		}
	})
}

func TestTriangular(t *testing.T) {
	onEachUnit(t, func(t *testing.T, r source) {
		for range 300 {
			side, uplo := pick(r, blas.Left, blas.Right), pick(r, blas.Upper, blas.Lower)
			trans, diag := pick(r, transposes...), pick(r, blas.Unit, blas.NonUnit)
			m, n := r.size(120), r.size(120)
			a, lda := r.matrix(blas.NoTrans, max(m, n), max(m, n))
			for i := range a.Rows {
				a.Set(i, i, pick(r, 2, -4.0))
			}
			b, ldb := r.matrix(blas.NoTrans, m, n)
			original, want := slices.Clone(b.Data), slices.Clone(b.Data)
			stock.Dtrmm(side, uplo, trans, diag, m, n, 2, a.Data, lda, want, ldb)
			tuned{}.Dtrmm(side, uplo, trans, diag, m, n, 2, a.Data, lda, b.Data, ldb)
			mustEqual(t, b.Data, want, "Dtrmm", side, uplo, trans, m, n)
			tuned{}.Dtrsm(side, uplo, trans, diag, m, n, 0.5, a.Data, lda, b.Data, ldb)
			mustEqual(t, b.Data, original, "Dtrsm", side, uplo, trans, m, n)
		}
	})
}

func TestMixer(t *testing.T) {
	onEachUnit(t, func(t *testing.T, r source) {
		for range 300 {
			m := Mixer{Order: 2 + r.IntN(3)}
			q := Shape(r.integers(16), 4, 4)
			for i := range m.Q {
				copy(m.Q[i][:], q.Row(i))
			}
			q = q.Slice(0, m.Order, 0, m.Order)
			n, end := r.size(70)+5, 1+m.Order
			got := Shape(r.integers(n*n), n, n)
			want := got.Clone()
			m.Rows(&got, 1, 2, n-1)
			rows := want.Slice(1, end, 2, n-1)
			Mul(rows, 1, q.T(), rows.Clone(), 0)
			m.Columns(&got, 1, 2, n-1)
			cols := want.Slice(2, n-1, 1, end)
			Mul(cols, 1, cols.Clone(), q, 0)
			mustEqual(t, got.Data, want.Data, m.Order, n)
		}
	})
}

func TestCopy(t *testing.T) {
	onEachUnit(t, func(t *testing.T, r source) {
		for range 300 {
			m, n := r.size(80), r.size(80)
			src, _ := r.matrix(pick(r, transposes...), m, n)
			got, _ := r.matrix(pick(r, transposes...), m, n)
			want := got
			want.Data = slices.Clone(got.Data)
			copyElements(want, src)
			Copy(got, src)
			mustEqual(t, got.Data, want.Data, m, n)
		}
	})
}

func TestTransform(t *testing.T) {
	onEachUnit(t, func(t *testing.T, r source) {
		for range 100 {
			v, _ := r.matrix(pick(r, transposes...), r.size(70), r.size(700))
			q, _ := r.matrix(pick(r, transposes...), 1+r.IntN(v.Rows), v.Rows)
			want := v.Clone()
			Mul(want.RowRange(0, q.Rows), 1, q, v, 0)
			Transform(v, q)
			mustEqual(t, v.Clone().Data, want.Data, v.Rows, v.Cols, q.Rows)
		}
	})
}

func TestResultsIgnoreThreadCount(t *testing.T) {
	const n = 700
	r, a := newSource(), New(n, n)
	for i := range a.Data {
		a.Data[i] = r.NormFloat64()
	}
	results := func(threads int) []float64 {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
		c := New(53, n)
		Mul(c.RowRange(3, 53), 1, a.RowRange(0, 50), a, 0)
		MulVec(c.Row(0), 1, a, a.Row(0), 0)
		MulVec(c.Row(1), 1, a.T(), a.Row(0), 0)
		MulSymmetric(Shape(c.Row(2), n, 1), a, a.ColRange(0, 1))
		return c.Data
	}
	for _, threads := range []int{2, 7, 80} {
		mustEqual(t, results(threads), results(1), threads)
	}
}

func TestSmallCallsDoNotAllocate(t *testing.T) {
	x, y := make([]float64, 900), make([]float64, 900)
	allocations := testing.AllocsPerRun(100, func() {
		for _, n := range []int{2, 8, 30} {
			tuned{}.Dgemm(blas.Trans, blas.NoTrans, n, n, n, 1, x, n, x, n, 0, y, n)
			tuned{}.Dgemv(blas.NoTrans, n, n, 1, x, n, x, 1, 0, y, 1)
			tuned{}.Daxpy(n*n, tuned{}.Ddot(n*n, x, 1, y, 1)+1, x, 1, y, 1)
		}
	})
	if allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestPanicReachesTheCaller(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	for failing := range 2 {
		cause := panicOf(func() {
			Parallel(2, func(part int) {
				time.Sleep(10 * spinTime) // leaves the other part to a worker
				if part == failing {
					panic(part)
				}
			})
		})
		if cause != failing || threads() != 2 {
			t.Errorf("part %d: the caller saw %v, and has %d threads", failing, cause, threads())
		}
	}
}

func BenchmarkDgemm(b *testing.B) {
	shapes := [][3]int{{4, 4, 4}, {6, 6, 6}, {16, 16, 16}, {256, 128, 128}, {128, 128, 256}, {512, 160, 160}, {160, 160, 512},
		{512, 1, 160}, {512, 2, 160}, {512, 160, 1}, {512, 160, 2}, {2, 160, 512}, {160, 2, 512}, {1000, 1000, 1000}}
	for _, s := range shapes {
		m, n, k := s[0], s[1], s[2]
		r := newSource()
		x, y, c := r.integers(m*k), r.integers(k*n), make([]float64, m*n)
		for _, t := range []string{"NN", "NT", "TN"} {
			lda, ldb := map[byte]int{'N': k, 'T': m}[t[0]], map[byte]int{'N': n, 'T': k}[t[1]]
			b.Run(fmt.Sprintf("%dx%dx%d/%s", m, n, k, t), func(b *testing.B) {
				for b.Loop() {
					tuned{}.Dgemm(blas.Transpose(t[0]), blas.Transpose(t[1]), m, n, k, 1, x, lda, y, ldb, 0, c, n)
				}
				b.ReportMetric(2*float64(m*n*k)*float64(b.N)/float64(b.Elapsed()), "GFLOP/s")
			})
		}
	}
}
