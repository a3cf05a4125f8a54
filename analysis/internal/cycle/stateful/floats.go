package stateful

import (
	"math"
	"runtime"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"lacheck/analysis/internal/schedule"
	"lacheck/internal/kernel"
	"lacheck/internal/memory"
)

// composeFloats is [compose] in plain float64.
func composeFloats(a, b *mat.Dense) *mat.Dense {
	left, right := kernel.Of(a.RawMatrix()), kernel.Of(b.RawMatrix())
	sum := mat.NewDense(left.Rows, left.Rows, floats.AddTo(memory.Zeros[float64](len(left.Data)), left.Data, right.Data))
	kernel.Mul(kernel.Of(sum.RawMatrix()), 1, left, right, 1)
	return sum
}

// Past mostKeptRows, the powers of a block would take too much memory to keep.
const mostKeptRows = 1000

// floatPower estimates E, on all rows. The caller must not change it.
func (b *block) floatPower(k int) *mat.Dense {
	if b.Rows() <= mostKeptRows {
		return b.estimated().at(k)
	}
	base, compose := b.estimated().at(1), func(x, y *mat.Dense) *mat.Dense {
		runtime.GC() // so that this power takes the memory of an earlier one
		return composeFloats(x, y)
	}
	for ; k%3 == 0 && 2+schedule.Products(k/3) < schedule.Products(k); k /= 3 {
		base = schedule.Repeat(base, 3, compose)
	}
	return schedule.Repeat(base, k, compose)
}

// syncFloats sets m, which has the rows that the sync carries, to the cycle over its target less I, given E.
func (b *block) syncFloats(m, e *mat.Dense, alpha, gamma float64) {
	m.Copy(e)
	schedule.OnBlock(b.sync, m.RawMatrix().Data, func(row []float64, diagonal int) {
		for j := range row {
			row[j] *= alpha
		}
		row[diagonal] = float64(row[diagonal]) + gamma
	})
}

// newCycle returns room for the cycle of a block.
func (b *block) newCycle() *mat.Dense {
	return mat.NewDense(b.sync.Carried, b.sync.Carried, memory.Zeros[float64](b.sync.Carried*b.sync.Carried))
}

// contracts says whether I + m has a radius below 1, if a few squarings show that: by a norm below 1, or a trace above the rows.
// It overwrites m.
func contracts(m *mat.Dense) (below, known bool) {
	const squarings = 16
	n := m.RawMatrix().Rows
	for i := range n {
		m.Set(i, i, m.At(i, i)+1)
	}
	next := mat.NewDense(n, n, nil)
	for range squarings {
		next.Mul(m, m)
		m, next = next, m
		if data := m.RawMatrix().Data; floats.Dot(data, data) < 0.99 {
			return true, true
		} else if math.Abs(m.Trace()) > float64(n) {
			return false, true
		}
	}
	return false, false
}
