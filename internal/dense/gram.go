package dense

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"lacheck/internal/kernel"
)

// throughGram returns the singular values of the tall matrix a as roots of the eigenvalues of
// A'A, which it forms in space. It returns nil if that would not be accurate enough.
func throughGram(a matrix, space []float64) (values, errs []float64) {
	n := a.Cols
	if n < gramOrder {
		return nil, nil
	}
	gram := kernel.Shape(space, n, n)
	kernel.MulUpper(gram, 1, a.T(), a, 0)
	t := tridiagonalize(gram)
	squares, err := t.values()
	if err != nil {
		return nil, nil
	}
	noise, floor := roundoff(a)*squares[n-1], roundoff(a)*math.Sqrt(squares[n-1])
	values, errs = make([]float64, n), make([]float64, n)
	for i, s := range squares {
		values[i] = math.Sqrt(max(0, s))
		errs[i] = rootError(values[i], noise)
	}
	if poor, _ := slices.BinarySearch(squares, 0.51*noise/gramAccuracy); poor > 0 {
		// A margin keeps the values that need it well away from those left out.
		count, _ := slices.BinarySearch(squares, 0.55*noise/gramAccuracy)
		if count += 4; count > n/3 || !refine(a, t, squares, noise, values[:count], errs[:count]) {
			return nil, nil
		}
		floats.AddConst(floor, errs[:count])
	}
	for i := range values {
		if !(errs[i] <= max(gramAccuracy*values[i], 4*floor)) {
			return nil, nil
		}
		if i > 0 { // refined and unrefined neighbours may cross, within their errors
			values[i] = max(values[i], values[i-1])
		}
	}
	slices.Reverse(values)
	slices.Reverse(errs)
	return values, errs
}

// rootError bounds the error of root when its square is off by e.
func rootError(root, e float64) float64 {
	return min(math.Sqrt(e), e/(root+math.Sqrt(max(0, root*root-e))))
}

// refine replaces the smallest singular values by those of A V, where V holds the matching
// eigenvectors of A'A. These Ritz values are upper bounds, and their squares are off by only noise²/gap.
func refine(a matrix, t *tridiagonal, squares []float64, noise float64, values, errs []float64) bool {
	count := len(values)
	vt, residual := t.vectors(squares[:count], epsilon*squares[len(squares)-1]/3)
	if !(residual <= 4*noise) {
		return false
	}
	t.backTransform(vt)
	av := kernel.New(a.Rows, count)
	kernel.Mul(av, 1, a, vt.T(), 0)
	ritz, err := bidiagonalValues(av)
	if err != nil {
		return false
	}
	noise += residual
	for i := range values {
		gap := squares[count] - squares[i] - 2*noise
		values[i] = ritz[count-1-i]
		errs[i] = min(values[i], rootError(values[i], noise*noise/max(gap, noise)))
	}
	return true
}

// vectors returns orthonormal eigenvectors for the given eigenvalues, as rows, by inverse
// iteration from an offset below each. It also returns their largest residual, which may be NaN.
func (t *tridiagonal) vectors(values []float64, offset float64) (vt matrix, residual float64) {
	n := len(t.diagonal)
	vt = kernel.New(len(values), n)
	random, bands, weights := rand.New(rand.NewPCG(1, 1)), kernel.New(3, n), make([]float64, len(values))
	lower, diagonal, upper := bands.Row(0), bands.Row(1), bands.Row(2)
	for i, value := range values {
		v, earlier := vt.Row(i), vt.RowRange(0, i)
		for j := range v {
			v[j] = random.NormFloat64()
		}
		for range 2 {
			copy(lower, t.beside)
			copy(upper, t.beside)
			copy(diagonal, t.diagonal)
			floats.AddConst(offset-value, diagonal)
			if !lapack64.Dgtsv(n, 1, lower, diagonal, upper, v, 1) {
				return vt, math.NaN()
			}
			for range 2 {
				kernel.MulVec(weights[:i], 1, earlier, v, 0)
				kernel.MulVec(v, -1, earlier.T(), weights[:i], 1)
			}
			floats.Scale(1/norm(v), v)
		}
		residual = max(residual, t.residual(v, value))
	}
	return vt, residual
}

// residual returns |T v - value v|.
func (t *tridiagonal) residual(v []float64, value float64) float64 {
	sum := 0.0
	for j, x := range v {
		r := (t.diagonal[j] - value) * x
		if j > 0 {
			r += t.beside[j-1] * v[j-1]
		}
		if j+1 < len(v) {
			r += t.beside[j] * v[j+1]
		}
		sum += r * r
	}
	return math.Sqrt(sum)
}
