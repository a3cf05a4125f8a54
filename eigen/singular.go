package eigen

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
	"lacheck/internal/slice"
)

// EncloseSingularContext returns intervals that are proved to hold the min(rows,
// columns) singular values of every matrix in a, in descending order. For an
// exact matrix at Double or above, zeros are exact, and so are the rational
// values of a small one. It fails only on a matrix that is not finite.
func EncloseSingularContext(ctx context.Context, a ball.Matrix) ([]ball.Real, error) {
	if !a.Finite() {
		return nil, errNotFinite
	}
	p := a.Prec()
	var values []ball.Real
	for _, block := range independentBlocks(a.Rows, a.Cols, pattern(a)) {
		values = append(values, singularOfBlock(ctx, submatrix(a, block), p)...)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	values = descending(values, min(a.Rows, a.Cols))
	return slice.Map(values, func(sigma ball.Real) ball.Real { return sigma.At(p) }), nil
}

func singularOfBlock(ctx context.Context, a ball.Matrix, p ball.Prec) []ball.Real {
	if len(a.Data) == 1 {
		return []ball.Real{a.At(0, 0).Abs()}
	}
	if a.Rows < a.Cols {
		a = a.T()
	}
	exact := p >= ball.Double && a.IsExact()
	if exact {
		if values, ok := singularOfRational(ctx, a, p); ok {
			return values
		}
	}
	values := descending(singularByMidpoint(ctx, a, p), a.Cols)
	if exact && ctx.Err() == nil && values[a.Cols-1].HasZero() {
		if rank, ok := ball.Rank(a); ok {
			clear(values[rank:])
		}
	}
	return values
}

// singularOfRational takes the square roots of the exact eigenvalues of AᵀA.
func singularOfRational(ctx context.Context, a ball.Matrix, p ball.Prec) ([]ball.Real, bool) {
	if !affordable(a.Cols, 0) {
		return nil, false
	}
	a = a.WithPrec(p + guardBits)
	squares, ok := encloseRational(ctx, a.T().Mul(a), p)
	return squareRoots(squares), ok
}

// singularByMidpoint solves the midpoint of a tall matrix. No singular value
// is further from the midpoint's than the norm of the difference (Weyl).
func singularByMidpoint(ctx context.Context, a ball.Matrix, p ball.Prec) []ball.Real {
	e := largestExponent(a)
	a = a.Map(func(x ball.Real) ball.Real { return timesPow2(x.At(p), -e) })
	solve := singularByRotation
	if p <= ball.Double {
		a = a.WithPrec(ball.Plain)
	} else {
		solve = singularByGram
	}
	mid := a.Map(ball.Real.Mid)
	values, distance := solve(ctx, mid), normBound(a.Sub(mid))
	for i, sigma := range values {
		values[i] = timesPow2(positivePart(sigma.Widen(distance)), e)
	}
	return values
}

// singularByGram pays for squaring with more bits: an error ε in σ² is one of ε/2σ in σ, and of √ε at most.
func singularByGram(ctx context.Context, a ball.Matrix) []ball.Real {
	const spare = 24
	at := func(p ball.Prec) []ball.Real {
		long := a.WithPrec(p)
		return squareRoots(refine(ctx, long.T().MulContext(ctx, long), p))
	}
	if a.Cols > fewRows {
		if values := at(a.Prec() + spare); !slices.ContainsFunc(values, func(sigma ball.Real) bool { return sigma.Lo() < 1.0/(1<<spare) }) {
			return values
		}
	}
	return at(2 * a.Prec())
}

// singularByRotation verifies in approximate right singular vectors V.
func singularByRotation(ctx context.Context, a ball.Matrix) []ball.Real {
	var svd mat.SVD
	if !svd.Factorize(a.Mid(), mat.SVDThinV) {
		return verifySingular(a, ball.Identity(a.Cols))
	}
	if ctx.Err() != nil {
		return nil
	}
	var v mat.Dense
	svd.VTo(&v)
	return verifySingular(a, ball.FromDense(&v))
}

// verifySingular encloses the singular values of a, given any square v. Those
// of B = AV come from the discs of BᵀB, whose small entries have small errors.
// They are a's times factors between the extreme singular values of V, whose
// squares lie within ‖VᵀV − I‖ of 1.
func verifySingular(a, v ball.Matrix) []ball.Real {
	stretch := ball.Int(1).Widen(normBound(v.T().Mul(v).Sub(ball.Identity(v.Cols))))
	if !stretch.Positive() {
		return verifySingular(a, ball.Identity(a.Cols))
	}
	b := a.Mul(v)
	gram := b.T().Mul(b)
	squares, _ := untransformed(gram).spectrum()
	values := descending(squareRoots(squares), a.Cols)
	// The k-th smallest is at most the norm of any k columns, which is sharper near 0.
	var tail ball.Real
	for i := a.Cols - 1; i >= 0; i-- {
		tail = tail.Add(positivePart(gram.At(i, i)))
		values[i] = ball.Min(values[i], tail.Upper().Sqrt()).Div(stretch.Sqrt())
	}
	return values
}

func squareRoots(squares Spectrum) []ball.Real {
	return slice.Map(squares, func(v Value) ball.Real { return positivePart(v.Re).Sqrt() })
}

// normBound returns √(‖a‖₁‖a‖∞), rounded up, which is at least ‖a‖₂.
func normBound(a ball.Matrix) ball.Real {
	rows, cols := make([]ball.Real, a.Rows), make([]ball.Real, a.Cols)
	var largestRow, largestCol ball.Real
	for k, x := range a.Data {
		i, j := k/a.Cols, k%a.Cols
		rows[i], cols[j] = rows[i].Add(x.Abs()), cols[j].Add(x.Abs())
	}
	for _, sum := range rows {
		largestRow = ball.Max(largestRow, sum)
	}
	for _, sum := range cols {
		largestCol = ball.Max(largestCol, sum)
	}
	return largestRow.Mul(largestCol).Sqrt().Upper()
}

// descending turns enclosures of some numbers into enclosures of the same
// numbers in descending order, and pads them to n with zeros. Where the order
// of two is in doubt, they become their maximum and their minimum.
func descending(values []ball.Real, n int) []ball.Real {
	slices.SortStableFunc(values, func(x, y ball.Real) int { return cmp.Compare(y.Float64(), x.Float64()) })
	for i := range values {
		for j := i; j > 0 && !values[j].LessEq(values[j-1]); j-- {
			values[j-1], values[j] = ball.Max(values[j-1], values[j]), ball.Min(values[j-1], values[j])
		}
	}
	return append(values, make([]ball.Real, n-len(values))...)
}
