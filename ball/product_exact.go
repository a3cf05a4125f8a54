package ball

import "math/big"

// budget is the work still allowed, in units of about a nanosecond. It is
// counted, not timed, so that results do not depend on the machine.
type budget struct{ left int64 }

// Costs of the steps of exact algorithms.
const (
	termCost  = 16  // a multiply-add of short big.Ints
	entryCost = 200 // turning an entry into an integer, or back
)

// spend reports whether the budget covers the work.
func (b *budget) spend(work int64) bool {
	b.left -= work
	return b.left >= 0
}

func words(bitLen int) int64 { return int64(bitLen)/64 + 1 }

// gcdCost is the cost of reducing a fraction of that many bits.
func gcdCost(bitLen int) int64 { return entryCost * words(bitLen) * (1 + words(bitLen)/64) }

// integerRow is a row of rationals num/den over their least common denominator.
type integerRow struct {
	num    []big.Int
	den    *big.Int
	bitLen int // of the longest numerator
}

func newIntegerRow(row []Real, work *budget) (integerRow, bool) {
	r := integerRow{num: make([]big.Int, len(row)), den: big.NewInt(1)}
	values := make([]*big.Rat, len(row))
	var factor, remainder big.Int
	for k, x := range row {
		if x.IsZero() {
			continue
		}
		if !work.spend(entryCost + int64(max(x.exponent(), -x.exponent()))) {
			return r, false
		}
		values[k] = x.rat()
		den := values[k].Denom()
		if !work.spend(4 * words(r.den.BitLen()) * words(ratBits(values[k]))) {
			return r, false
		}
		if factor.QuoRem(r.den, den, &remainder); remainder.Sign() != 0 {
			r.den.Mul(r.den, factor.Quo(den, factor.GCD(nil, nil, den, &remainder)))
		}
	}
	// Bytes of memory are charged as work too.
	if !work.spend(int64(len(row)) * 8 * words(r.den.BitLen())) {
		return r, false
	}
	for k, v := range values {
		if v != nil {
			factor.QuoRem(r.den, v.Denom(), &remainder)
			r.bitLen = max(r.bitLen, r.num[k].Mul(v.Num(), &factor).BitLen())
		}
	}
	return r, true
}

// normBits returns a b with |num| ≤ 2^b in the Euclidean norm.
func (r integerRow) normBits() int { return (dot(new(big.Int), r.num, r.num).BitLen() + 1) / 2 }

// integerRows clears the denominators of an exact matrix, row by row.
func (a Matrix) integerRows(work *budget) ([]integerRow, bool) {
	rows := make([]integerRow, a.Rows)
	for i := range rows {
		var ok bool
		if rows[i], ok = newIntegerRow(a.row(i), work); !ok {
			return nil, false
		}
	}
	return rows, true
}

// longest returns the bit length of the longest numerator or denominator.
func longest(rows []integerRow) int {
	n := 0
	for _, r := range rows {
		n = max(n, r.bitLen, r.den.BitLen())
	}
	return n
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

// mulExact returns the product of exact matrices, however long its entries.
func mulExact(a, b Matrix, p Prec, work *budget) (Matrix, bool) {
	rows, ok := a.integerRows(work)
	if !ok {
		return Matrix{}, false
	}
	cols, ok := b.T().integerRows(work)
	if !ok {
		return Matrix{}, false
	}
	left, right := longest(rows), longest(cols)
	entries := int64(len(rows)) * int64(len(cols))
	if !work.spend(countTerms(a, b)*(termCost+words(left)*words(right)) + entries*gcdCost(left+right)) {
		return Matrix{}, false
	}
	c := NewMatrix(len(rows), len(cols))
	var num, den big.Int
	for i, x := range rows {
		for j, y := range cols {
			c.Set(i, j, ownRat(new(big.Rat).SetFrac(dot(&num, x.num, y.num), den.Mul(x.den, y.den)), p))
		}
	}
	return c, true
}
