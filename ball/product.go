package ball

import (
	"context"
	"slices"
)

// Work limits for a product, in terms without a zero factor.
const (
	fewTerms         = 1 << 12 // are always added one by one
	fewRationalTerms = 1 << 6  // are no slower as rationals than over a common denominator
	exactTerms       = 1 << 18 // of short numbers are cheap to add exactly
)

// Mul returns a·b. An entry is exactly 0 if each of its terms has a factor
// that is, and Undefined if one has an Undefined factor. Above Plain, a
// product of exact matrices is exact while that is cheap: up to about
// 64 × 64 × 64, and at any size with at most two terms an entry.
func (a Matrix) Mul(b Matrix) Matrix { return a.MulContext(context.Background(), b) }

// MulContext is Mul, but gives up when ctx ends: the entries that it has not reached are then the whole line.
func (a Matrix) MulContext(ctx context.Context, b Matrix) Matrix {
	mustFit(a.Cols == b.Rows, "multiply", a, b)
	p := max(a.Prec(), b.Prec())
	c := a.definedProduct(ctx, b, p)
	c.markUndefined(a, b)
	return c
}

// definedProduct picks a method. Entries with an Undefined factor are left to markUndefined.
func (a Matrix) definedProduct(ctx context.Context, b Matrix, p Prec) Matrix {
	if ctx.Err() != nil {
		return unbounded(a.Rows, b.Cols)
	}
	terms, entries := countTerms(a, b), int64(a.Rows)*int64(b.Cols)
	if p == Plain { // a term costs no more than preparing an entry for the BLAS
		entries += int64(len(a.Data) + len(b.Data))
	}
	if terms <= max(2*entries, fewRationalTerms) {
		return mulTerms(a, b, p)
	}
	if p != Plain && terms <= exactTerms && all(a.Data, Real.rational) && all(b.Data, Real.rational) {
		if c, ok := mulExact(a, b, p, &budget{exactTerms * 2 * termCost}); ok {
			return c.Map(Real.limited)
		}
	}
	switch {
	case terms <= fewTerms:
		return mulTerms(a, b, p)
	case p <= Double:
		return mulFloat(a, b, p)
	case a.Finite() && b.Finite():
		return mulFixed(ctx, a, b, p)
	}
	return mulTerms(a, b, p)
}

// unbounded returns the matrix that holds every other of its shape.
func unbounded(r, c int) Matrix { return Matrix{r, c, slices.Repeat([]Real{wholeLine()}, r*c)} }

func countTerms(a, b Matrix) int64 {
	inRow := make([]int64, b.Rows)
	for k := range inRow {
		for _, y := range b.row(k) {
			inRow[k] += bit(!y.IsZero())
		}
	}
	var terms int64
	for i := range a.Rows {
		for k, x := range a.row(i) {
			terms += inRow[k] * bit(!x.IsZero())
		}
	}
	return terms
}

// mulTerms adds up the terms without a zero factor one by one.
func mulTerms(a, b Matrix, p Prec) Matrix {
	c := NewMatrix(a.Rows, b.Cols)
	zero := Real{}.At(p)
	for i := range c.Data {
		c.Data[i] = zero
	}
	columns := make([]int, 0, b.Cols)
	for k := range b.Rows {
		factors := b.row(k)
		columns = columns[:0]
		for j, y := range factors {
			if !y.IsZero() {
				columns = append(columns, j)
			}
		}
		for i := 0; i < a.Rows && len(columns) > 0; i++ {
			x := a.At(i, k)
			if x.IsZero() {
				continue
			}
			x, sums := x.At(p), c.row(i)
			for _, j := range columns {
				sums[j] = sums[j].Add(x.Mul(factors[j]))
			}
		}
	}
	return c
}

// markUndefined makes Undefined each entry of c = a·b that has an Undefined factor.
func (c Matrix) markUndefined(a, b Matrix) {
	var undefined []bool
	for at, y := range b.Data {
		if !y.Defined() {
			if undefined == nil {
				undefined = make([]bool, b.Cols)
			}
			undefined[at%b.Cols] = true
		}
	}
	for i := range c.Rows {
		wholeRow := !all(a.row(i), Real.Defined)
		for j := 0; j < c.Cols && (wholeRow || undefined != nil); j++ {
			if wholeRow || undefined[j] {
				c.Set(i, j, Undefined())
			}
		}
	}
}
