package dense

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/lapack"
)

// A balancing records how a matrix was permuted and scaled, in the terms of LAPACK's
// Dgebal, and then divided by 2^exponent.
type balancing struct {
	lo, hi   int
	scale    []float64 // nil if the matrix was balanced already
	exponent int
}

// balance makes each row of a about as large as its column, by an exact similarity, and normalizes it.
func balance(a matrix) (b balancing, err error) {
	e, err := excess(a)
	if err != nil {
		return b, err
	}
	// Normalizing first could flush the small entries that balancing brings up, so a large
	// matrix shrinks only until its norms are finite.
	if b.exponent = max(0, e-1000); e < -40 {
		b.exponent = e
	}
	for i := range a.Rows {
		rescale(a.Row(i), -b.exponent)
	}
	if e <= 0 && balanced(a) {
		return b, nil
	}
	b.scale = make([]float64, a.Rows)
	b.lo, b.hi = lapack64.Dgebal(lapack.PermuteScale, a.Rows, a.Data, a.RowStep, b.scale)
	e, err = normalize(a)
	b.exponent += e
	return b, err
}

// balanced reports, in one pass along the rows, whether balancing has nothing to gain.
func balanced(a matrix) bool {
	rows, cols := make([]float64, a.Rows), make([]float64, a.Rows)
	for i := range rows {
		row := a.Row(i)
		diagonal := row[i]
		row[i] = 0
		for j, x := range row {
			cols[j] += x * x
		}
		rows[i], row[i] = norm(row), diagonal
	}
	for i, r := range rows {
		if c := math.Sqrt(cols[i]); !(r < 2*c && c < 2*r) {
			return false
		}
	}
	return true
}

// gain is the most by which the similarity can enlarge a change in the matrix.
func (b balancing) gain() float64 {
	if b.scale == nil || b.hi < b.lo {
		return 1
	}
	scales := b.scale[b.lo : b.hi+1]
	return slices.Max(scales) / slices.Min(scales)
}

// undo turns the columns of x from eigenvectors of the balanced matrix into those of the original.
func (b balancing) undo(x matrix) {
	if b.scale != nil {
		lapack64.Dgebak(lapack.PermuteScale, lapack.EVRight, x.Rows, b.lo, b.hi, b.scale, x.Cols, x.Data, x.RowStep)
	}
}
