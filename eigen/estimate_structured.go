package eigen

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
	"lacheck/eigen/internal/dense"
	"lacheck/internal/slice"
)

// A structuredBlock gives the spectrum of a block whose errors need no
// condition numbers, for a relative noise in its entries.
type structuredBlock func(noise float64) Spectrum

// estimateStructured solves a strongly connected block that has a structure. It
// returns nil, and keeps a, if it has none.
func estimateStructured(a *mat.Dense) (structuredBlock, error) {
	n, _ := a.Dims()
	switch {
	case n <= 2:
		return estimateTiny(a), nil
	case isSymmetricDense(a):
		return estimateSymmetric(a)
	case !everyPair(n, func(i, j int) bool { return a.At(i, j) == -a.At(j, i) }):
		return nil, nil
	}
	if sides, ok := bipartition(n, densePattern(a)); ok && hasOneDiagonal(a, sides.rows) && hasOneDiagonal(a, sides.cols) {
		return estimateCoupled(a, sides)
	}
	if hasOneDiagonal(a, slice.Count(0, n)) {
		return estimateSkew(a)
	}
	return nil, nil
}

func hasOneDiagonal(a *mat.Dense, rows []int) bool {
	return !slices.ContainsFunc(rows, func(i int) bool { return a.At(i, i) != a.At(rows[0], rows[0]) })
}

// blur widens x by a relative noise.
func blur(x ball.Real, noise float64) ball.Real {
	return x.Mul(ball.Around(1, noise))
}

// shaken widens each of a normal matrix's eigenvalues or singular values by
// what a relative noise in the entries can do: noise times the Frobenius norm.
func shaken(values []ball.Real, noise float64) []ball.Real {
	if noise == 0 {
		return values
	}
	sizes := make([]float64, len(values))
	for i, x := range values {
		sizes[i] = x.Float64() * noise
	}
	radius, wide := ball.Float(floats.Norm(sizes, 2)), make([]ball.Real, len(values))
	for i, x := range values {
		wide[i] = x.Widen(radius)
	}
	return wide
}

func estimateTiny(a *mat.Dense) structuredBlock {
	entries, structure := ball.FromDense(a), General
	if isSymmetricDense(a) {
		structure = Symmetric
	}
	return func(noise float64) Spectrum {
		return encloseBlock(entries.Map(func(x ball.Real) ball.Real { return blur(x, noise) }), structure, ball.Plain)
	}
}

func estimateSymmetric(a *mat.Dense) (structuredBlock, error) {
	computed, err := dense.Symmetric(a)
	if err != nil {
		return nil, err
	}
	values := make([]ball.Real, len(computed))
	for i, x := range computed {
		values[i] = ball.Float(x)
	}
	return func(noise float64) Spectrum {
		spectrum := make(Spectrum, len(values))
		for i, x := range shaken(values, noise+backwardError(len(values))) {
			spectrum[i] = realValue(x)
		}
		return spectrum
	}, nil
}

// estimateCoupled solves [[aI, A], [−Aᵀ, bI]] as a block [[a, σ], [−σ, b]] for
// each singular value of A. The variables left over keep their a or b.
func estimateCoupled(m *mat.Dense, sides rectangle) (structuredBlock, error) {
	if len(sides.rows) < len(sides.cols) {
		sides.rows, sides.cols = sides.cols, sides.rows
	}
	a, b := ball.Float(m.At(sides.rows[0], sides.rows[0])), ball.Float(m.At(sides.cols[0], sides.cols[0]))
	sigmas, err := singularEstimates(denseSubmatrix(m, sides))
	return func(noise float64) Spectrum {
		var spectrum Spectrum
		for _, sigma := range shaken(sigmas, noise) {
			sigma = positivePart(sigma)
			block := ball.Matrix{Rows: 2, Cols: 2, Data: []ball.Real{blur(a, noise), sigma, sigma.Neg(), blur(b, noise)}}
			spectrum = append(spectrum, encloseTwoByTwo(block, General, ball.Plain)...)
		}
		for range len(sides.rows) - len(sides.cols) {
			spectrum = append(spectrum, realValue(blur(a, noise)))
		}
		return spectrum
	}, err
}

// estimateSkew solves cI + S. The singular values of S come in pairs, one for
// each c ± iσ, and an odd size leaves c itself.
func estimateSkew(a *mat.Dense) (structuredBlock, error) {
	n, _ := a.Dims()
	c := ball.Float(a.At(0, 0))
	for i := range n {
		a.Set(i, i, 0)
	}
	sigmas, err := singularEstimates(a)
	return func(noise float64) Spectrum {
		var spectrum Spectrum
		for pair := range slices.Chunk(shaken(sigmas, noise), 2) {
			if len(pair) == 1 {
				return append(spectrum, realValue(blur(c, noise)))
			}
			v := NewValue(ball.Complex{Re: blur(c, noise), Im: positivePart(ball.Hull(pair[0], pair[1]))})
			spectrum = append(spectrum, v, v.Conjugate())
		}
		return spectrum
	}, err
}

func singularEstimates(a *mat.Dense) ([]ball.Real, error) {
	if rows, cols := a.Dims(); rows == 1 && cols == 1 {
		return []ball.Real{ball.Float(math.Abs(a.At(0, 0)))}, nil
	}
	computed, errs, err := dense.Singular(a)
	values := make([]ball.Real, len(computed))
	for i, sigma := range computed {
		values[i] = positivePart(ball.Around(sigma, errs[i]))
	}
	return values, err
}
