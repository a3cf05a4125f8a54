package ball

import (
	"math"
	"math/big"
)

// fixedRow is a row of intervals (mid ± radius)·2^exponent.
type fixedRow struct {
	mid, radius []big.Int
	size, reach []big.Int // |mid| and |mid| + radius
	exponent    int
}

// newFixedRow keeps p bits of each entry that is within 2^p of the largest.
func newFixedRow(row []Real, p Prec) fixedRow {
	top, bottom := math.MinInt32, math.MaxInt32
	for _, x := range row {
		if !x.IsZero() {
			e := x.exponent()
			top, bottom = max(top, e), min(bottom, e)
		}
	}
	n := len(row)
	f := fixedRow{mid: make([]big.Int, n), radius: make([]big.Int, n), size: make([]big.Int, n), reach: make([]big.Int, n)}
	if top < bottom {
		return f
	}
	f.exponent = max(bottom, top-int(p)) - int(p) - 8
	for k, x := range row {
		e := x.ends(p + 8)
		lo, hi := roundToInt(e.lo, -f.exponent, down), roundToInt(e.hi, -f.exponent, up)
		f.mid[k].Rsh(f.mid[k].Add(lo, hi), 1)
		f.radius[k].Sub(hi, &f.mid[k])
		f.reach[k].Add(f.size[k].Abs(&f.mid[k]), &f.radius[k])
	}
	return f
}

func (a Matrix) fixedRows(p Prec) []fixedRow {
	rows := make([]fixedRow, a.Rows)
	for i := range rows {
		rows[i] = newFixedRow(a.row(i), p)
	}
	return rows
}

// addDot adds x·y to sum.
func addDot(sum *big.Int, x, y []big.Int) *big.Int {
	var term big.Int
	for k := range x {
		if x[k].Sign() != 0 && y[k].Sign() != 0 {
			sum.Add(sum, term.Mul(&x[k], &y[k]))
		}
	}
	return sum
}

// mulFixed encloses the product of finite A ± R and B ± S as AB ± (|A|S + R(|B| + S)), in integers.
func mulFixed(a, b Matrix, p Prec) Matrix {
	c := NewMatrix(a.Rows, b.Cols)
	cols := b.T().fixedRows(p)
	var mid, radius big.Int
	for i, x := range a.fixedRows(p) {
		for j, y := range cols {
			addDot(mid.SetInt64(0), x.mid, y.mid)
			addDot(addDot(radius.SetInt64(0), x.size, y.radius), x.radius, y.reach)
			c.Set(i, j, scaledInteger(&mid, &radius, x.exponent+y.exponent, p))
		}
	}
	return c
}
