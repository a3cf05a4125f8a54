package eigen

import (
	"context"
	"math"
	"runtime"
	"slices"

	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
	"lacheck/internal/kernel"
	"lacheck/internal/slice"
)

// Estimated is a spectrum computed in float64, whose errors are estimated on
// demand. It is not safe for concurrent use.
type Estimated struct {
	values     []complex128
	structured []structuredBlock // their values come first
	general    []*generalBlock
}

// Estimate computes the eigenvalues of a, which it may overwrite. It works on
// the diagonal blocks of a block-triangular form, and takes a cheaper route for
// one that is symmetric, cI + skew, or [[aI, A], [−Aᵀ, bI]].
func Estimate(a *mat.Dense) (*Estimated, error) { return EstimateContext(context.Background(), a) }

// EstimateContext is Estimate, but stops with ctx's error when ctx ends.
func EstimateContext(ctx context.Context, a *mat.Dense) (*Estimated, error) {
	return estimate(ctx, a, true)
}

func estimate(ctx context.Context, a *mat.Dense, withErrors bool) (*Estimated, error) {
	n, cols := a.Dims()
	if n != cols {
		return nil, errNotSquare
	}
	if !isFinite(a) {
		return nil, errNotFinite
	}
	e := new(Estimated)
	for _, members := range denseDiagonalBlocks(a) {
		if err := e.addBlock(ctx, denseSubmatrix(a, rectangle{members, members}), withErrors); err != nil {
			return nil, err
		}
	}
	collectAfter(n * n)
	for _, block := range e.structured {
		for _, v := range block(Noise{}) {
			e.values = append(e.values, v.Complex128())
		}
	}
	for _, block := range e.general {
		block.offset = len(e.values)
		e.values = append(e.values, block.Values...)
	}
	return e, nil
}

func (e *Estimated) addBlock(ctx context.Context, a *mat.Dense, withErrors bool) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	structured, err := estimateStructured(ctx, a)
	if structured != nil || err != nil {
		e.structured = append(e.structured, structured)
		return err
	}
	general, err := estimateGeneral(ctx, a, withErrors)
	e.general = append(e.general, general)
	return err
}

// Clone returns a copy for another goroutine. It shares the decomposition, and
// measures errors on its own from here on.
func (e *Estimated) Clone() *Estimated {
	c := &Estimated{values: e.values, structured: e.structured}
	for _, block := range e.general {
		own := *block
		own.conditions, own.measured = slices.Clone(block.conditions), slices.Clone(block.measured)
		c.general = append(c.general, &own)
	}
	return c
}

// Values returns the eigenvalues, with conjugates adjacent. The caller must not modify them.
func (e *Estimated) Values() []complex128 { return e.values }

// Spectrum is Within for a relative noise, such as 2^−24, or 0.
func (e *Estimated) Spectrum(deciding []int, noise float64) Spectrum {
	spectrum, _ := e.Within(context.Background(), deciding, Noise{Relative: noise})
	return spectrum
}

// Within returns the Values, in order, in boxes of their estimated errors under
// a noise. It fails only when ctx ends.
//
// Every box rests on its own condition number. That is measured, once and in O(n²), for the
// indices in deciding, in small blocks, and in ill-conditioned clusters. The others
// have it from one random sample, with a margin, and are marked Unchecked.
// Im is exactly 0 by structure, or for a real value whose box meets no other.
// An absolute noise leaves only the second reason, and no exact Re.
func (e *Estimated) Within(ctx context.Context, deciding []int, noise Noise) (Spectrum, error) {
	spectrum := make(Spectrum, 0, len(e.values))
	for _, block := range e.structured {
		spectrum = append(spectrum, block(noise)...)
	}
	for _, block := range e.general {
		var own []int
		for _, i := range deciding {
			if i -= block.offset; 0 <= i && i < len(block.Values) {
				own = append(own, i)
			}
		}
		block.measure(ctx, own)
		change := (backwardError(len(block.Values)) + noise.Relative) * block.Norm
		if noise.Absolute != 0 {
			change += noise.Absolute * block.Gain
		}
		spectrum = append(spectrum, block.spectrum(ctx, change)...)
		if noise.Absolute == 0 {
			spectrum[block.offset:].keepReal(block.Values)
		}
	}
	if noise.Absolute != 0 {
		spectrum.keepReal(e.values)
	}
	return spectrum, ctx.Err()
}

// EstimateSingularContext is EncloseSingularContext with estimated errors. It keeps a.
func EstimateSingularContext(ctx context.Context, a *mat.Dense) ([]ball.Real, error) {
	if !isFinite(a) {
		return nil, errNotFinite
	}
	rows, cols := a.Dims()
	var values []ball.Real
	for _, part := range independentBlocks(rows, cols, densePattern(a)) {
		block, err := singularEstimates(ctx, denseSubmatrix(a, part))
		if err != nil {
			return nil, err
		}
		values = append(values, block...)
	}
	collectAfter(rows * cols)
	return descending(values, min(rows, cols)), ctx.Err()
}

// collectAfter frees what the decomposition of a large matrix has left. The collector would
// wait until the heap has doubled, and all that follows would need new pages.
func collectAfter(entries int) {
	if entries >= 800*800 {
		runtime.GC()
	}
}

// denseDiagonalBlocks is diagonalBlocks, but needs only n looks at a matrix whose entries (i, i+1) form a ring.
func denseDiagonalBlocks(a *mat.Dense) [][]int {
	n, nonzero := a.RawMatrix().Rows, densePattern(a)
	for i := range n {
		if !nonzero(i, (i+1)%n) {
			return diagonalBlocks(n, nonzero)
		}
	}
	return slices.Collect(slices.Chunk(slice.Count(0, n), max(1, n)))
}

// backwardError estimates the change, relative to its Frobenius norm, of an n×n
// matrix for which computed eigenvalues are exact.
func backwardError(n int) float64 {
	return (8 + math.Sqrt(float64(n))) * 0x1p-52
}

func densePattern(a *mat.Dense) relation {
	raw := a.RawMatrix()
	return func(i, j int) bool { return raw.Data[i*raw.Stride+j] != 0 }
}

// denseSubmatrix returns a part of a, or a itself when the part is all of it.
func denseSubmatrix(a *mat.Dense, part rectangle) *mat.Dense {
	if rows, cols := a.Dims(); len(part.rows) == rows && len(part.cols) == cols {
		return a
	}
	data := make([]float64, 0, len(part.rows)*len(part.cols))
	for _, i := range part.rows {
		row := a.RawRowView(i)
		for _, j := range part.cols {
			data = append(data, row[j])
		}
	}
	return mat.NewDense(len(part.rows), len(part.cols), data)
}

func isFinite(a *mat.Dense) bool {
	for i := range a.RawMatrix().Rows {
		if row := a.RawRowView(i); !(kernel.Dot(row, row) <= math.MaxFloat64) && !slice.Finite(row) { // the first is quicker
			return false
		}
	}
	return true
}

func isSymmetricDense(a *mat.Dense) bool {
	return everyPair(a.RawMatrix().Rows, func(i, j int) bool { return a.At(i, j) == a.At(j, i) })
}

// asSymmetric views a symmetric matrix with no padding between its rows.
func asSymmetric(a *mat.Dense) *mat.SymDense {
	return mat.NewSymDense(a.RawMatrix().Rows, a.RawMatrix().Data)
}
