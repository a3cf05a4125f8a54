package linearize

import (
	"math"
	"slices"

	"lacheck/eigen"
	"lacheck/eigen/sparse"
	"lacheck/internal/memory"
)

// spectralComponents gives a block to each eigenvalue of a row-scaled H.
func (s step) spectralComponents(h *sparse.Matrix, noise eigen.Noise) ([]Block, error) {
	return s.eachComponent(h, noise, 1, math.Inf(1), func(int, int) bool { return true }, func(c sparse.Component, noise eigen.Noise) ([]Block, error) {
		estimated, err := eigen.EstimateContext(s.ctx, c.Dense())
		if err != nil {
			return nil, err
		}
		spectrum, err := s.withErrors(estimated, noise)
		if err != nil {
			return nil, err
		}
		return eigenBlocks(s.Method, spectrum)
	})
}

// wholeComponents gives one block to each component of H. No step of a method links two, so J is the sum of those.
func (s step) wholeComponents() ([]Block, error) {
	entries := memory.Budget(s.ctx) / (bytesInStep + bytesInJ + bytesInCycle)
	return s.eachComponent(s.entries.Matrix, s.noise(), 1+s.Method.States(), entries, s.Method.TreatsAlike, func(c sparse.Component, _ eigen.Noise) (blocks []Block, err error) {
		own := s
		own.dim, own.byProducts, own.within = len(c.Rows), false, &c
		blocks, err = own.wholeBlock()
		blocks[0].own, blocks[0].Part = &own, c.Rows[0]
		return blocks, err
	})
}

// eachComponent returns the blocks of each component, once for each copy. It returns nil if that is more work than an
// outline, or if the matrices to decompose, which have so many rows for each variable, have too many entries.
func (s step) eachComponent(h *sparse.Matrix, noise eigen.Noise, perVariable int, mostEntries float64, alike func(i, j int) bool,
	blocksOf func(sparse.Component, eigen.Noise) ([]Block, error)) (blocks []Block, _ error) {
	const mostRows, mostDistinct = 100_000, 4000 // each eigenvalue is listed, and each distinct one is searched
	if perVariable*h.Rows > mostRows {
		return nil, nil
	}
	var rows, entries, work float64
	components := h.Components(alike)
	for _, c := range components {
		n := float64(perVariable * len(c.Rows))
		rows, entries, work = rows+n, entries+n*n, work+n*n*n
	}
	if rows > mostDistinct || entries > mostEntries || work > math.Pow(quickRows, 3) {
		return nil, nil
	}
	for _, c := range components {
		noise := eigen.Noise{Relative: noise.Relative, Absolute: noise.Absolute + c.Error}
		own, err := blocksOf(c, noise)
		if err == nil && slices.ContainsFunc(Spectrum(own, false), eigen.Value.HasZero) {
			var nullity int
			nullity, err = estimateNullity(s.ctx, c.Dense(), noise)
			for i := range own {
				own[i].mostNull = min(own[i].mostNull, nullity)
				nullity -= own[i].mostNull
			}
		}
		if err != nil {
			return nil, err
		}
		blocks = append(blocks, slices.Repeat(own, c.Copies)...)
	}
	return blocks, nil
}
