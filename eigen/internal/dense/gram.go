package dense

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"lacheck/internal/kernel"
)

// throughGram returns the singular values of the tall matrix a as roots of the eigenvalues of
// A'A, which it forms in space. It returns nil if that would not be accurate enough.
func throughGram(ctx context.Context, a matrix, space []float64) (values, errs []float64) {
	n := a.Cols
	if n < gramOrder {
		return nil, nil
	}
	gram := kernel.Shape(space, n, n)
	const band = 1024 // rows between two looks at ctx
	for i := 0; i < a.Rows && ctx.Err() == nil; i += band {
		rows := a.RowRange(i, min(a.Rows, i+band))
		kernel.MulUpper(gram, 1, rows.T(), rows, float64(min(i, 1)))
	}
	t := tridiagonalize(ctx, gram)
	var squares []float64
	var noise float64
	var err error
	kernel.Parallel(2, func(part int) {
		if part == 0 {
			squares, err = t.values(ctx)
		} else {
			noise = gramError(ctx, a, t)
		}
	})
	if err != nil {
		return nil, nil
	}
	noise += epsilon * (8 + math.Sqrt(float64(n))) * squares[n-1]
	floor := roundoff(a) * math.Sqrt(squares[n-1])
	values, errs = make([]float64, n), make([]float64, n)
	for i, s := range squares {
		values[i] = math.Sqrt(max(0, s))
		errs[i] = rootError(values[i], noise)
	}
	if poor, _ := slices.BinarySearch(squares, 0.51*noise/gramAccuracy); poor > 0 {
		// A margin keeps the values that need it well away from those left out.
		count, _ := slices.BinarySearch(squares, 0.55*noise/gramAccuracy)
		if count += 4; count > n/3 || !refine(ctx, a, t, squares, noise, values[:count], errs[:count]) {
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
func refine(ctx context.Context, a matrix, t *tridiagonal, squares []float64, noise float64, values, errs []float64) bool {
	count := len(values)
	vt, residual := t.vectors(ctx, squares[:count], noise/2)
	if !(residual <= 4*noise) {
		return false
	}
	t.transform(ctx, vt, false)
	av := kernel.New(a.Rows, count)
	kernel.Mul(av, 1, a, vt.T(), 0)
	ritz, err := bidiagonalValues(ctx, av)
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

// gramError estimates the norm of Q T Q' - A'A, which moves the eigenvalues of T, by the power
// method. A bound that held for every matrix would be a hundred times too large for most.
func gramError(ctx context.Context, a matrix, t *tridiagonal) (estimate float64) {
	const steps, safety = 3, 3
	x, y, image := kernel.New(1, a.Cols), kernel.New(1, a.Cols), make([]float64, a.Rows)
	FillRandom(x.Data, rand.New(rand.NewPCG(1, 1)))
	for range steps {
		floats.Scale(1/norm(x.Data), x.Data)
		kernel.MulVec(image, 1, a, x.Data, 0)
		t.transform(ctx, x, true)
		t.mulShifted(y.Data, x.Data, 0)
		t.transform(ctx, y, false)
		kernel.MulVec(y.Data, -1, a.T(), image, 1)
		if x, y = y, x; norm(x.Data) == 0 {
			break
		}
		estimate = max(estimate, safety*norm(x.Data))
	}
	return estimate
}

// FillRandom fills x with normal deviates.
func FillRandom(x []float64, random *rand.Rand) {
	for i := range x {
		x[i] = random.NormFloat64()
	}
}
