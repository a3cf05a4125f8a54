package kernel

import "gonum.org/v1/gonum/blas"

// smallTriangle is the order up to which halving a triangle gains nothing.
const smallTriangle = 8

func (tuned) Dtrsm(side blas.Side, uplo blas.Uplo, t blas.Transpose, diag blas.Diag, m, n int, alpha float64, a []float64, lda int, b []float64, ldb int) {
	triangle{side, uplo, t, diag, true}.apply(m, n, alpha, a, lda, b, ldb)
}

func (tuned) Dtrmm(side blas.Side, uplo blas.Uplo, t blas.Transpose, diag blas.Diag, m, n int, alpha float64, a []float64, lda int, b []float64, ldb int) {
	triangle{side, uplo, t, diag, false}.apply(m, n, alpha, a, lda, b, ldb)
}

// A triangle says how a triangular matrix, or its inverse, multiplies another matrix in place.
type triangle struct {
	side    blas.Side
	uplo    blas.Uplo
	t       blas.Transpose
	diag    blas.Diag
	inverse bool
}

func (tr triangle) legal() bool {
	return (tr.side == blas.Left || tr.side == blas.Right) && (tr.uplo == blas.Upper || tr.uplo == blas.Lower) &&
		(tr.diag == blas.Unit || tr.diag == blas.NonUnit)
}

// apply halves the triangle into two smaller ones and a rectangle, which goes to Mul.
func (tr triangle) apply(m, n int, alpha float64, a []float64, lda int, b []float64, ldb int) {
	left, order := tr.side == blas.Left, n
	if left {
		order = m
	}
	factor, okA := operand(tr.t, order, order, a, lda)
	rows, okB := operand(blas.NoTrans, m, n, b, ldb)
	if order <= smallTriangle || min(m, n) < 4 || alpha == 0 || !okA || !okB || !tr.legal() {
		if tr.inverse {
			stock.Dtrsm(tr.side, tr.uplo, tr.t, tr.diag, m, n, alpha, a, lda, b, ldb)
		} else {
			stock.Dtrmm(tr.side, tr.uplo, tr.t, tr.diag, m, n, alpha, a, lda, b, ldb)
		}
		return
	}
	// Seen from the left, the rows target of the product also depend on the rows source.
	if !left {
		factor, rows = factor.T(), rows.T()
	}
	source, target := [2]int{0, order / 2}, [2]int{order / 2, order}
	if upper := (tr.uplo == blas.Upper) == (tr.t == blas.NoTrans); upper == left {
		source, target = target, source
	}
	half := func(r [2]int, alpha float64) {
		part := rows.RowRange(r[0], r[1])
		if !left {
			part = part.T()
		}
		tr.apply(part.Rows, part.Cols, alpha, a[r[0]*(lda+1):], lda, part.Data, ldb)
	}
	from, to := rows.RowRange(source[0], source[1]), rows.RowRange(target[0], target[1])
	coupling := factor.Slice(target[0], target[1], source[0], source[1])
	if tr.inverse {
		half(source, alpha)
		Mul(to, -1, coupling, from, alpha)
		half(target, 1)
	} else {
		half(target, alpha)
		Mul(to, alpha, coupling, from, 1)
		half(source, alpha)
	}
}
