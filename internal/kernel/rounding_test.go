package kernel

import (
	"math"
	"math/big"
	"slices"
	"testing"
)

// An operation is a linear function of a row-major matrix a, which the named kernel is the first
// to read. It takes its other operands from more, reaches the ends of each, and may overwrite a.
type operation struct {
	name, kernel string
	apply        func(a Matrix, more func(count int) []float64) []float64
}

var operations = []operation{
	{"a b", "tile", func(a Matrix, more func(int) []float64) []float64 {
		return productOf(a, Shape(more(a.Cols*5), a.Cols, 5), more)
	}},
	{"a' b", "tile", func(a Matrix, more func(int) []float64) []float64 {
		return productOf(a.T(), Shape(more(a.Rows*3), a.Rows, 3), more)
	}},
	{"b a", "tile", func(a Matrix, more func(int) []float64) []float64 {
		return productOf(Shape(more(7*a.Rows), 7, a.Rows), a, more)
	}},
	{"a x", "dotRows", func(a Matrix, more func(int) []float64) []float64 { return vectorProductOf(a, more) }},
	{"a' x", "addRows", func(a Matrix, more func(int) []float64) []float64 { return vectorProductOf(a.T(), more) }},
	{"q' a", "mixRows", func(a Matrix, _ func(int) []float64) []float64 {
		if m := mixerWithin(a.Rows); m.Order > 1 {
			m.Rows(&a, a.Rows-m.Order, 0, a.Cols)
		}
		return a.Data
	}},
	{"a q", "mixColumns", func(a Matrix, _ func(int) []float64) []float64 {
		if m := mixerWithin(a.Cols); m.Order > 1 {
			m.Columns(&a, a.Cols-m.Order, 0, a.Rows)
		}
		return a.Data
	}},
	{"a ⊙ b", "multiplyElements", func(a Matrix, more func(int) []float64) []float64 {
		b, c := more(len(a.Data)), more(len(a.Data))
		MulElements(c, a.Data, b, false)
		MulElements(c, a.Data, b, true)
		return c
	}},
	{"a", "copyRows", copyOf},
	{"a'", "transposeRows", func(a Matrix, more func(int) []float64) []float64 { return copyOf(a.T(), more) }},
}

// productOf returns 3 a b, through a product that ignores c and one that reads it.
func productOf(a, b Matrix, more func(int) []float64) []float64 {
	c := Shape(more(a.Rows*b.Cols), a.Rows, b.Cols)
	Mul(c, 1, a, b, 0)
	Mul(c, 1, a, b, 2)
	return c.Data
}

func vectorProductOf(a Matrix, more func(int) []float64) []float64 {
	y := more(a.Rows)
	MulVec(y, 1, a, more(a.Cols), 0)
	return y
}

func copyOf(a Matrix, more func(int) []float64) []float64 {
	c := Shape(more(len(a.Data)), a.Rows, a.Cols)
	Copy(c, a)
	return c.Data
}

func mixerWithin(order int) Mixer {
	return Mixer{[4][4]float64{{1, 2, 3, 4}, {-5, 6, 7, 8}, {9, -1, 2, 3}, {4, 5, -6, 7}}, min(order, 4)}
}

// Error bounds allow a term to lose one least subnormal. A unit that flushes to zero loses 2⁵² of them.
func TestUnderflowIsGradual(t *testing.T) {
	onEachUnit(t, func(t *testing.T, r source) {
		subnormal := func(integers []float64) []float64 { // by bits, which no mode of the processor changes
			x := make([]float64, len(integers))
			for i, n := range integers {
				x[i] = math.Copysign(math.Float64frombits(uint64(math.Abs(n))), n)
			}
			return x
		}
		same := func(x, y float64) bool {
			return math.Float64bits(x) == math.Float64bits(y) || (math.Float64bits(x)|math.Float64bits(y))<<1 == 0
		}
		for _, op := range operations {
			for n := 1; n < 24; n++ {
				a := r.integers(9 * n)
				got := op.apply(Shape(subnormal(a), 9, n), newSource().integers)
				if want := op.apply(Shape(a, 9, n), newSource().integers); !slices.EqualFunc(got, subnormal(want), same) {
					t.Fatalf("%s, 9×%d: subnormal numbers are not kept", op.name, n)
				}
			}
		}
	})
}

// An infinity must reach the entries that depend on it, which is how overflow is seen, and no others.
func TestInfinityReachesOnlyItsEntries(t *testing.T) {
	onEachUnit(t, func(t *testing.T, r source) {
		ones := func(count int) []float64 { return slices.Repeat([]float64{1}, count) }
		for _, op := range operations {
			for n := 1; n < 24; n++ {
				for _, place := range []int{0, n - 1, r.IntN(9 * n), 9*n - 1} {
					with := func(x float64) []float64 {
						a := New(9, n)
						a.Data[place] = x
						return op.apply(a, ones)
					}
					want := with(1)
					for i, x := range want {
						if x != 0 {
							want[i] = x * math.Inf(1)
						}
					}
					mustEqual(t, with(math.Inf(1)), want, op.name, n, place)
				}
			}
		}
	})
}

func TestProductsKeepTheClassicalBound(t *testing.T) {
	onEachUnit(t, func(t *testing.T, r source) {
		graded := func(rows, cols int) Matrix {
			a := pick(r, New(rows, cols), New(cols, rows).T())
			for i := range a.Data {
				a.Data[i] = math.Ldexp(r.NormFloat64(), r.IntN(40))
			}
			return a
		}
		for range 30 {
			m, n, k := r.size(9), r.size(9), r.size(600)
			a, b, c := graded(m, k), graded(k, n), New(m, n)
			Mul(c, 1, a, b, 0)
			for entry, got := range c.Data {
				var size float64
				miss, term := new(big.Float).SetPrec(400).SetFloat64(got), new(big.Float).SetPrec(106)
				for l := range k {
					x, y := a.At(entry/n, l), b.At(l, entry%n)
					miss.Sub(miss, term.Mul(big.NewFloat(x), big.NewFloat(y)))
					size += math.Abs(x * y)
				}
				if off, _ := miss.Float64(); !(math.Abs(off) <= float64(k)*0x1p-53*size) {
					t.Fatalf("%d×%d×%d: entry %d is off by %g, for terms of total size %g", m, n, k, entry, off, size)
				}
			}
		}
	})
}
