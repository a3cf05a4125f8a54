package dense

import (
	"math"

	"lacheck/internal/kernel"
)

func (q *qr) block(i int) (a, b, c, d float64) {
	return q.h.At(i, i), q.h.At(i, i+1), q.h.At(i+1, i), q.h.At(i+1, i+1)
}

// sizeAt returns the order of the diagonal block that starts at row i.
func (q *qr) sizeAt(i int) int {
	if i+1 < q.h.Rows && q.h.At(i+1, i) != 0 {
		return 2
	}
	return 1
}

// sizeBefore returns the order of the diagonal block that ends before row i.
func (q *qr) sizeBefore(i int) int {
	if i < 2 {
		return 1
	}
	return q.sizeAt(i - 2)
}

// discriminant returns ((λ₁-λ₂)/2)² for the 2×2 block at i.
func (q *qr) discriminant(i int) float64 {
	a, b, c, d := q.block(i)
	return math.FMA(b, c, (a-d)*(a-d)/4)
}

// value returns the eigenvalue of the block at i; of a pair, the upper one.
func (q *qr) value(i int) complex128 {
	if q.sizeAt(i) == 1 {
		return complex(q.h.At(i, i), 0)
	}
	return complex((q.h.At(i, i)+q.h.At(i+1, i+1))/2, math.Sqrt(-q.discriminant(i)))
}

func (q *qr) values() []complex128 {
	values := make([]complex128, 0, q.h.Rows)
	for i := 0; i < q.h.Rows; i += q.sizeAt(i) {
		z := q.value(i)
		if values = append(values, z); q.sizeAt(i) == 2 {
			values = append(values, complex(real(z), -imag(z)))
		}
	}
	return values
}

// splitIfReal makes the block at i triangular if its eigenvalues are real.
func (q *qr) splitIfReal(i int) {
	if q.sizeAt(i) == 1 || q.discriminant(i) < 0 {
		return
	}
	a, b, c, d := q.block(i)
	a, b, c, d, _, _, _, _, cos, sin := lapack64.Dlanv2(a, b, c, d)
	q.similarity(&kernel.Mixer{Order: 2, Q: [4][4]float64{{cos, -sin}, {sin, cos}}}, i)
	q.h.Set(i, i, a)
	q.h.Set(i, i+1, b)
	q.h.Set(i+1, i, c)
	q.h.Set(i+1, i+1, d)
	if c != 0 && q.discriminant(i) >= 0 { // b c underflows
		q.splitUnderflowed(i)
	}
}

// splitUnderflowed drops the smaller off-diagonal entry of the block at i.
func (q *qr) splitUnderflowed(i int) {
	if _, b, c, _ := q.block(i); math.Abs(c) > math.Abs(b) {
		q.similarity(&kernel.Mixer{Order: 2, Q: [4][4]float64{{0, 1}, {1, 0}}}, i)
	}
	q.h.Set(i+1, i, 0)
}
