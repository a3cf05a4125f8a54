package ball

import (
	"context"
	"math"
	"math/big"
)

// fixedRows is a matrix whose row i lies in (mid + rest·limbBase^lows[i])·2^tops[i], with mid at most 1.
type fixedRows struct {
	mid        *Fixed
	rest       Matrix
	tops, lows []int
}

// restReach is the most bits by which an entry may be wider than the unit of its row, so that sums of rests are finite.
const restReach = 900

// fixedScale returns the exponent of a row, and a unit below it that keeps p bits of each entry within 2^p of the largest.
func fixedScale(row []Real, p Prec) (top, unit int) {
	top, bottom := -maxExponent, maxExponent
	for _, x := range row {
		if !x.IsZero() {
			e := x.exponent()
			top, bottom = max(top, e), min(bottom, e)
		}
	}
	unit = min(0, max(bottom-top, -int(p))) - int(p)
	for i := 0; i < len(row) && unit < -restReach; i++ {
		if x := row[i]; !x.IsExact() {
			unit = max(unit, x.Upper().Sub(x.Lower()).exponent()-top-restReach)
		}
	}
	return top, unit
}

func (a Matrix) fixedRows(ctx context.Context, p Prec) fixedRows {
	s := newSplitter(a)
	f := fixedRows{s.mid, s.rest, make([]int, a.Rows), make([]int, a.Rows)}
	for i := 0; i < a.Rows && ctx.Err() == nil; i++ {
		top, unit := fixedScale(a.row(i), p)
		f.tops[i], f.lows[i] = top, floorLimbs(unit)
		s.splitRow(i, -top, f.lows[i])
	}
	return f
}

// near encloses the rows, without their factors 2^tops, in float64.
func (f fixedRows) near() Matrix {
	a := f.mid.Enclose(0)
	for at, x := range f.rest.Data {
		if !x.IsZero() {
			a.Data[at] = a.Data[at].Add(x.scale(max(-2000, limbBits*f.lows[at/a.Cols])))
		}
	}
	return a
}

func (x *Fixed) transposed() *Fixed {
	t := NewFixed(x.cols, x.rows)
	for k, digits := range x.limbs {
		if digits != nil {
			into := t.limb(x.low + k)
			for i := range x.rows {
				for j, d := range digits[i*x.cols:][:x.cols] {
					into[j*x.rows+i] = d
				}
			}
		}
	}
	return t
}

// mulFixed encloses the product of finite A = M + R and B = N + S as MN + MS + RB.
// MN is exact, and the rest needs few digits, so float64 serves.
func mulFixed(ctx context.Context, a, b Matrix, p Prec) Matrix {
	rows, cols := a.fixedRows(ctx, p+8), b.T().fixedRows(ctx, p+8)
	product := NewFixed(a.Rows, b.Cols)
	if ctx.Err() != nil || product.AddProduct(ctx, rows.mid, cols.mid.transposed()) != nil {
		return unbounded(a.Rows, b.Cols)
	}
	ms, rb := rows.mid.Enclose(0).Mul(cols.rest.T()), rows.rest.Mul(cols.near().T())
	c := NewMatrix(a.Rows, b.Cols)
	var mid, radius, term big.Int
	for at := range c.Data {
		i, j := at/c.Cols, at%c.Cols
		first, second := ms.Data[at].magnitude(), rb.Data[at].magnitude()
		if c.Data[at] = wholeLine(); ctx.Err() != nil || math.IsInf(first+second, 0) {
			continue
		}
		low := min(product.low, rows.lows[i]+cols.lows[j])
		radius.Add(floorScaled(&radius, -first, limbBits*(cols.lows[j]-low)), floorScaled(&term, -second, limbBits*(rows.lows[i]-low)))
		c.Data[at] = scaledInteger(product.integer(&mid, at, low), radius.Neg(&radius), limbBits*low+rows.tops[i]+cols.tops[j], p)
	}
	return c
}
