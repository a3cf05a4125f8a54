package ball

import (
	"context"
	"math"
	"math/big"
	"slices"

	"lacheck/internal/slice"
)

// Solve encloses a⁻¹b for every choice of members. It fails unless a and b are
// finite and every member of a is proved regular. Small exact input gives an
// exact result, rounded only if it is Plain, and entries that the zeros of a
// and b force to be 0 are exactly 0.
func Solve(a, b Matrix) (Matrix, bool) { return SolveContext(context.Background(), a, b) }

// SolveContext is Solve, but also fails when ctx ends.
func SolveContext(ctx context.Context, a, b Matrix) (Matrix, bool) {
	mustFit(a.Rows == a.Cols && a.Rows == b.Rows, "solve with", a, b)
	if ctx.Err() != nil || !a.Finite() || !b.Finite() {
		return Matrix{}, false
	}
	if a.Rows == 0 {
		return b, true
	}
	p := max(a.Prec(), b.Prec())
	if s, ok := smallSystem(a, b, p); ok {
		return s.solve(p)
	}
	if p > Double {
		return solveVerified(ctx, a.WithPrec(p+guardBits), b.WithPrec(p+guardBits), p)
	}
	return solveVerified(ctx, a.WithPrec(Plain), b.WithPrec(Plain), p)
}

// smallSystem returns the integer form of a·x = b if solving that is cheap.
func smallSystem(a, b Matrix, p Prec) (system, bool) {
	work := &budget{30_000_000}
	if p == Plain {
		work.left = 100_000
	}
	if entryCost*int64(len(a.Data)+len(b.Data)) > work.left || !all(a.Data, Real.rational) || !all(b.Data, Real.rational) {
		return system{}, false
	}
	s, ok := newSystem(a, b, work)
	return s, ok && s.boundBits <= ratLimit(p) && work.spend(s.cost())
}

// fewRows is the size up to which a system is cheap to solve entry by entry, which is tighter.
const fewRows = 16

// solveVerified works at the precision of a and b, which it overwrites, and rounds to p.
func solveVerified(ctx context.Context, a, b Matrix, p Prec) (x Matrix, ok bool) {
	scales := equilibrate(a, b)
	switch {
	case a.Rows <= fewRows || b.Cols == 0:
		x, ok = solveByInverse(ctx, a, b)
	case p <= Double:
		x, ok = solveFloat(ctx, a, b)
	default:
		if x, ok = solveByResiduals(ctx, a, b, p+guardBits); !ok {
			x, ok = solveByInverse(ctx, a, b)
		}
	}
	if !ok || ctx.Err() != nil {
		return Matrix{}, false
	}
	for at, entry := range x.Data {
		x.Data[at] = entry.scale(scales[at/x.Cols]).At(p)
	}
	// The rows that row i reaches in the graph of A form a system of their own.
	reach, _ := a.nonzeros()
	reach.closeOver()
	_, sides := b.nonzeros()
	x.zeroUnlessMet(reach, sides, p)
	return x, true
}

// solveFloat encloses A⁻¹B as X + A⁻¹(B − AX), for an estimate X.
func solveFloat(ctx context.Context, a, b Matrix) (Matrix, bool) {
	v, ok := newInverse(ctx, a.midRadius())
	if !ok {
		return Matrix{}, false
	}
	x := v.estimate(b)
	return x.Add(v.times(b.Sub(a.MulContext(ctx, x)).midRadius())), x.Finite()
}

// solveByResiduals is solveFloat with an X that steps in float64 bring to p bits in each column,
// from an exact residual. It fails if A is too near a singular matrix for such steps.
func solveByResiduals(ctx context.Context, a, b Matrix, p Prec) (Matrix, bool) {
	const stepBits, leastGain = 50, 8
	v, ok := newInverse(ctx, a.midRadius())
	if !ok {
		return Matrix{}, false
	}
	unit, scales := -int(p), slice.Map(columnMaxima(b), Real.exponent)
	scaled := NewMatrix(b.Rows, b.Cols)
	for at, entry := range b.Data {
		scaled.Data[at] = entry.scale(-scales[at%b.Cols])
	}
	middle, aRest := a.Split(unit)
	residual, bRest := scaled.Split(unit)
	x := NewFixed(b.Rows, b.Cols)
	for previous := math.MaxInt; ; {
		size, nonzero := residual.Exponent()
		if !nonzero || size <= unit {
			break
		}
		step := v.estimate(residual.Enclose(-size))
		if size > previous-leastGain || !step.Finite() {
			return Matrix{}, false
		}
		d, _ := step.Map(func(x Real) Real { return x.At(p).scale(size) }).Split(size - stepBits)
		if x.Add(d); residual.SubProduct(ctx, middle, d) != nil {
			return Matrix{}, false
		}
		previous = size
	}
	solution := v.times(residual.Enclose(-unit).Add(bRest).Sub(aRest.MulContext(ctx, x.Enclose(0))).midRadius())
	for at, correction := range solution.Data {
		solution.Data[at] = x.At(at/b.Cols, at%b.Cols, p).Add(correction.At(p).scale(unit)).scale(scales[at%b.Cols])
	}
	return solution, solution.Finite()
}

// solveByInverse is solveFloat, with the bound of an [inverse], at the precision of a throughout.
func solveByInverse(ctx context.Context, a, b Matrix) (Matrix, bool) {
	r, ok := approximateInverse(ctx, a)
	if !ok {
		return Matrix{}, false
	}
	sums, worst := rowSums(Identity(a.Rows).Sub(r.MulContext(ctx, a)))
	if !worst.Less(one) {
		return Matrix{}, false
	}
	x := r.MulContext(ctx, b.Map(Real.Mid)).Map(Real.Mid)
	z := r.MulContext(ctx, b.Sub(a.MulContext(ctx, x)))
	spread := columnMaxima(z)
	for i := range x.Rows {
		factor := sums[i].Div(one.Sub(worst))
		for j, correction := range z.row(i) {
			x.Set(i, j, x.At(i, j).Add(correction.Widen(factor.Mul(spread[j]))))
		}
	}
	return x, true
}

// equilibrate scales the rows of a and b, and then the columns of a, by powers
// of 2 that bring their largest entries near 1. It returns those of the columns.
func equilibrate(a, b Matrix) []int {
	for i := range a.Rows {
		var largest Real
		for _, x := range a.row(i) {
			largest = Max(largest, x.Abs())
		}
		e := largest.exponent()
		for _, row := range [][]Real{a.row(i), b.row(i)} {
			for j, x := range row {
				row[j] = x.scale(-e)
			}
		}
	}
	scales := slice.Map(columnMaxima(a), func(largest Real) int { return -largest.exponent() })
	for i, x := range a.Data {
		a.Data[i] = x.scale(scales[i%a.Cols])
	}
	return scales
}

// rowSums encloses the row sums of |a|, and the largest of them.
func rowSums(a Matrix) (sums []Real, largest Real) {
	sums = make([]Real, a.Rows)
	for i := range sums {
		for _, x := range a.row(i) {
			sums[i] = sums[i].Add(x.Abs())
		}
		largest = Max(largest, sums[i])
	}
	return sums, largest
}

// columnMaxima encloses the largest entry in each column of |a|.
func columnMaxima(a Matrix) []Real {
	maxima := make([]Real, a.Cols)
	for i := range a.Rows {
		for j, x := range a.row(i) {
			maxima[j] = Max(maxima[j], x.Abs())
		}
	}
	return maxima
}

// approximateInverse returns points near the inverse of the middle of a.
func approximateInverse(ctx context.Context, a Matrix) (Matrix, bool) {
	if p := a.Prec(); p > Double {
		return invertBig(ctx, a, p)
	}
	r, ok := invertFloat(a.Mid().RawMatrix())
	return Matrix{a.Rows, a.Cols, slice.Map(r.Data, Float)}, ok
}

// invertBig is Gauss–Jordan elimination in place, with partial pivoting. It fails if that would take over about two minutes.
func invertBig(ctx context.Context, a Matrix, p Prec) (Matrix, bool) {
	n := a.Rows
	if length := float64(p) / 1200; math.Pow(float64(n), 3)*(1+length*length) > 4e8 {
		return Matrix{}, false
	}
	middles := slice.Map(a.Data, func(x Real) *big.Float { return x.ends(p).mid(p) })
	rows, order := slices.Collect(slices.Chunk(middles, n)), slice.Count(0, n)
	for k := range n {
		best := largestInColumn(rows, k)
		if pivot := rows[best][k]; ctx.Err() != nil || pivot.Sign() == 0 || exponent(pivot) < -maxExponent/n {
			return Matrix{}, false
		}
		rows[k], rows[best], order[k], order[best] = rows[best], rows[k], order[best], order[k]
		eliminate(rows, k, p)
	}
	r := NewMatrix(n, n)
	for i, row := range rows {
		for j, x := range row {
			r.Set(i, order[j], Big(x, p))
		}
	}
	return r, r.Finite()
}

// largestInColumn returns the row, from k on, whose entry k has the largest exponent.
func largestInColumn(rows [][]*big.Float, k int) int {
	best, top := k, math.MinInt
	for i := k; i < len(rows); i++ {
		if x := rows[i][k]; x.Sign() != 0 && exponent(x) > top {
			best, top = i, exponent(x)
		}
	}
	return best
}

// eliminate clears column k with row k, and stores in it a column of the inverse.
func eliminate(rows [][]*big.Float, k int, p Prec) {
	const nearest = big.ToNearestEven
	pivot := rows[k][k]
	rows[k][k] = big.NewFloat(1)
	for j, x := range rows[k] {
		rows[k][j] = newEnd(p, nearest).Quo(x, pivot)
	}
	term := newEnd(p, nearest)
	for i, row := range rows {
		if i == k || row[k].Sign() == 0 {
			continue
		}
		factor := new(big.Float).Neg(row[k])
		row[k] = new(big.Float)
		for j, x := range rows[k] {
			row[j] = addEnd(row[j], term.Mul(factor, x), p, nearest)
		}
	}
}
