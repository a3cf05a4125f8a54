package stateful

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"lacheck/analysis/internal/schedule"
)

// composeFloats is [compose] in plain float64.
func composeFloats(a, b *mat.Dense) *mat.Dense {
	var product mat.Dense
	product.Mul(a, b)
	floats.Add(product.RawMatrix().Data, a.RawMatrix().Data)
	floats.Add(product.RawMatrix().Data, b.RawMatrix().Data)
	return &product
}

// Past mostKeptRows, the powers of a block would take too much memory to keep.
const mostKeptRows = 1000

// floatPower estimates E, on all rows. The caller must not change it.
func (b *block) floatPower(k int) *mat.Dense {
	if b.D.Rows > mostKeptRows {
		return schedule.Repeat(b.estimated().at(1), k, composeFloats)
	}
	return b.estimated().at(k)
}

// syncFloats sets m, which has the rows that the sync carries, to the cycle over its target less I, given E.
func (b *block) syncFloats(m, e *mat.Dense, alpha, gamma float64) {
	m.Copy(e)
	schedule.OnBlock(b.sync, m.RawMatrix().Data, func(x float64, diagonal bool) float64 {
		if diagonal {
			return float64(alpha*x) + gamma
		}
		return alpha * x
	})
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
