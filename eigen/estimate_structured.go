package eigen

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
	"lacheck/eigen/internal/dense"
	"lacheck/internal/slice"
)

// A structuredBlock gives the spectrum of a block whose errors need no
// condition numbers, for a noise in its entries.
type structuredBlock func(noise Noise) Spectrum

// estimateStructured solves a strongly connected block that has a structure. It
// returns nil, and keeps a, if it has none.
func estimateStructured(ctx context.Context, a *mat.Dense) (structuredBlock, error) {
	n, _ := a.Dims()
	switch {
	case n <= 2:
		return estimateTiny(a), nil
	case isSymmetricDense(a):
		return estimateSymmetric(ctx, a)
	case !everyPair(n, func(i, j int) bool { return a.At(i, j) == -a.At(j, i) }):
		return nil, nil
	}
	if sides, ok := bipartition(n, densePattern(a)); ok && hasOneDiagonal(a, sides.rows) && hasOneDiagonal(a, sides.cols) {
		return estimateCoupled(ctx, a, sides)
	}
	if hasOneDiagonal(a, slice.Count(0, n)) {
		return estimateSkew(ctx, a)
	}
	return nil, nil
}

func hasOneDiagonal(a *mat.Dense, rows []int) bool {
	return !slices.ContainsFunc(rows, func(i int) bool { return a.At(i, i) != a.At(rows[0], rows[0]) })
}

func estimateTiny(a *mat.Dense) structuredBlock {
	entries, structure := ball.FromDense(a), General
	if isSymmetricDense(a) {
		structure = Symmetric
	}
	return func(noise Noise) Spectrum {
		if entries.Rows > 1 { // the entries were rounded, and may cancel
			noise.Relative += backwardError(entries.Rows)
		}
		block := entries.Map(noise.entry)
		spectrum := encloseBlock(context.Background(), block, structure, ball.Plain)
		if block.Rows == 1 {
			return noise.ofNormal(spectrum)
		}
		return noise.ofTwoByTwo(block, spectrum)
	}
}

func estimateSymmetric(ctx context.Context, a *mat.Dense) (structuredBlock, error) {
	computed, err := dense.Symmetric(ctx, a)
	if err != nil {
		return nil, err
	}
	values := slice.Map(computed, ball.Float)
	return func(noise Noise) Spectrum {
		noise.Relative += backwardError(len(values))
		return noise.ofNormal(slice.Map(noise.relative().widenAll(values), realValue))
	}, nil
}

// estimateCoupled solves [[aI, A], [−Aᵀ, bI]] as a block [[a, σ], [−σ, b]] for
// each singular value of A. The variables left over keep their a or b.
func estimateCoupled(ctx context.Context, m *mat.Dense, sides rectangle) (structuredBlock, error) {
	if len(sides.rows) < len(sides.cols) {
		sides.rows, sides.cols = sides.cols, sides.rows
	}
	a, b := ball.Float(m.At(sides.rows[0], sides.rows[0])), ball.Float(m.At(sides.cols[0], sides.cols[0]))
	sigmas, err := singularEstimates(ctx, denseSubmatrix(m, sides))
	return func(noise Noise) Spectrum {
		var spectrum Spectrum
		for _, sigma := range noise.relative().WidenSingular(sigmas) {
			block := ball.Matrix{Rows: 2, Cols: 2, Data: []ball.Real{noise.entry(a), sigma, sigma.Neg(), noise.entry(b)}}
			spectrum = append(spectrum, noise.ofTwoByTwo(block, encloseTwoByTwo(block, General, ball.Plain))...)
		}
		for range len(sides.rows) - len(sides.cols) {
			spectrum = append(spectrum, noise.ofNormal(Spectrum{realValue(noise.entry(a))})...)
		}
		return spectrum
	}, err
}

// estimateSkew solves cI + S. The singular values of S come in pairs, one for
// each c ± iσ, and an odd size leaves c itself.
func estimateSkew(ctx context.Context, a *mat.Dense) (structuredBlock, error) {
	n, _ := a.Dims()
	c := ball.Float(a.At(0, 0))
	for i := range n {
		a.Set(i, i, 0)
	}
	sigmas, err := singularEstimates(ctx, a)
	return func(noise Noise) Spectrum {
		var spectrum Spectrum
		for pair := range slices.Chunk(noise.relative().WidenSingular(sigmas), 2) {
			if len(pair) == 1 {
				spectrum = append(spectrum, realValue(noise.entry(c)))
				break
			}
			v := NewValue(ball.Complex{Re: noise.entry(c), Im: ball.Hull(pair[0], pair[1])})
			spectrum = append(spectrum, v, v.Conjugate())
		}
		return noise.ofNormal(spectrum)
	}, err
}

func singularEstimates(ctx context.Context, a *mat.Dense) ([]ball.Real, error) {
	if rows, cols := a.Dims(); rows == 1 && cols == 1 {
		return []ball.Real{ball.Float(math.Abs(a.At(0, 0)))}, nil
	}
	computed, errs, err := dense.Singular(ctx, a)
	values := make([]ball.Real, len(computed))
	for i, sigma := range computed {
		values[i] = positivePart(ball.Around(sigma, errs[i]))
	}
	return values, err
}
