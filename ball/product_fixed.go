package ball

import (
	"context"
	"math/big"
)

// fixedRows is a matrix whose row i is (mid[i] ± radius[i])·2^exponents[i], in integers.
type fixedRows struct {
	mid, radius [][]big.Int
	exponents   []int
}

// fixedExponent returns a unit that keeps p bits of each entry within 2^p of the largest.
func fixedExponent(row []Real, p Prec) int {
	top, bottom := -maxExponent, maxExponent
	for _, x := range row {
		if !x.IsZero() {
			e := x.exponent()
			top, bottom = max(top, e), min(bottom, e)
		}
	}
	return min(top, max(bottom, top-int(p))) - int(p)
}

func (a Matrix) fixedRows(p Prec) fixedRows {
	var f fixedRows
	for i := range a.Rows {
		mid, radius, unit := make([]big.Int, a.Cols), make([]big.Int, a.Cols), fixedExponent(a.row(i), p)
		for k, x := range a.row(i) {
			e := x.ends(p)
			lo, hi := roundToInt(e.lo, -unit, down), roundToInt(e.hi, -unit, up)
			radius[k].Sub(hi, mid[k].Rsh(lo.Add(lo, hi), 1))
		}
		f.mid, f.radius, f.exponents = append(f.mid, mid), append(f.radius, radius), append(f.exponents, unit)
	}
	return f
}

// sizes bounds the sizes of integers in float64: row i by that of the matrix times 2^shifts[i].
func sizes(rows [][]big.Int) (bounds Matrix, shifts []int) {
	bounds, shifts = NewMatrix(len(rows), len(rows[0])), make([]int, len(rows))
	for i, row := range rows {
		for k := range row {
			shifts[i] = max(shifts[i], row[k].BitLen())
		}
		for k := range row {
			f := new(big.Float).SetInt(&row[k])
			bounds.Set(i, k, Float(toFloat(f.SetMantExp(f.Abs(f), -shifts[i]), up)))
		}
	}
	return bounds, shifts
}

// addSizeProduct adds a bound on |x|·|y|ᵀ to sums, which is row-major. A radius needs few digits, so float64 serves.
func addSizeProduct(sums []big.Int, x, y [][]big.Int) {
	left, rowShifts := sizes(x)
	right, colShifts := sizes(y)
	for at, bound := range left.Mul(right.T()).Data {
		sums[at].Add(&sums[at], roundToInt(big.NewFloat(bound.hi), rowShifts[at/len(y)]+colShifts[at%len(y)], up))
	}
}

// dot stores x·y in sum.
func dot(sum *big.Int, x, y []big.Int) *big.Int {
	var term big.Int
	sum.SetInt64(0)
	for k := range x {
		if x[k].Sign() != 0 && y[k].Sign() != 0 {
			sum.Add(sum, term.Mul(&x[k], &y[k]))
		}
	}
	return sum
}

// mulFixed encloses the product of finite A ± R and B ± S as AB ± (|A|S + R|B| + RS), with AB exact.
func mulFixed(ctx context.Context, a, b Matrix, p Prec) Matrix {
	c := NewMatrix(a.Rows, b.Cols)
	rows, cols := a.fixedRows(p+8), b.T().fixedRows(p+8)
	radii := make([]big.Int, len(c.Data))
	addSizeProduct(radii, rows.mid, cols.radius)
	addSizeProduct(radii, rows.radius, cols.mid)
	addSizeProduct(radii, rows.radius, cols.radius)
	var mid big.Int
	for at := range c.Data {
		i, j := at/c.Cols, at%c.Cols
		if c.Data[at] = wholeLine(); ctx.Err() == nil {
			c.Data[at] = scaledInteger(dot(&mid, rows.mid[i], cols.mid[j]), &radii[at], rows.exponents[i]+cols.exponents[j], p)
		}
	}
	return c
}
