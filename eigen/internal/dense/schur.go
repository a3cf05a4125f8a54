package dense

import (
	"context"
	"math/cmplx"

	"lacheck/internal/kernel"
)

// Schur is a real Schur form T = Z'AZ: Z is orthogonal, and T is upper triangular but for
// a 2×2 block for each conjugate pair.
type Schur struct {
	T, Zt  kernel.Matrix // Zt is Z'
	Values []complex128  // in the order of T; of a pair, the upper one first
}

// SortedSchur returns the Schur form of the square matrix a with its eigenvalues by
// descending modulus, as far as rounding can tell them apart. It keeps a.
func SortedSchur(ctx context.Context, a kernel.Matrix) (Schur, error) {
	q, t, zt := withBasis(a)
	e, err := normalize(t)
	if err != nil {
		return Schur{}, err
	}
	if err := q.decompose(ctx, func() {}); err != nil {
		return Schur{}, err
	}
	q.sortByModulus()
	s := Schur{t, zt, q.values()}
	for i := range t.Rows {
		rescale(t.Row(i), e)
	}
	return s, restoreComplex(s.Values, e)
}

// withBasis lays out [A, I], which the QR algorithm turns into [T, Z'].
func withBasis(a matrix) (q qr, t, zt matrix) {
	n := a.Rows
	q.h = kernel.Padded(n, 2*n)
	t, zt = q.h.ColRange(0, n), q.h.ColRange(n, 2*n)
	kernel.Copy(t, a)
	zt.SetIdentity()
	return q, t, zt
}

func (q *qr) sortByModulus() {
	for next := 0; next < q.h.Rows; {
		i, modulus := next, cmplx.Abs(q.value(next))
		next += q.sizeAt(next)
		for i > 0 && modulus > (1+4*epsilon)*cmplx.Abs(q.value(i-q.sizeBefore(i))) {
			i = q.moveUp(i)
		}
	}
}
