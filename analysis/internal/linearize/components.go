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
	noise.Relative += sparse.CopyError
	return eachComponent(h, 1, math.Inf(1), func(int, int) bool { return true }, func(c sparse.Component) ([]Block, error) {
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
	return eachComponent(s.entries.Matrix, 1+s.Method.States(), entries, s.Method.TreatsAlike, func(c sparse.Component) (blocks []Block, err error) {
		own := s
		own.byProducts, own.within = false, &c
		if own.Route, err = own.onFace(c.Rows); err != nil {
			return nil, err
		}
		blocks, err = own.wholeBlock()
		blocks[0].own = &own
		return blocks, err
	})
}

// eachComponent returns the blocks of each component, once for each copy. It returns nil if that is more work than an
// outline, or if the matrices to decompose, which have so many rows for each variable, have too many entries.
func eachComponent(h *sparse.Matrix, perVariable int, mostEntries float64, alike func(i, j int) bool, blocksOf func(sparse.Component) ([]Block, error)) (blocks []Block, _ error) {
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
		own, err := blocksOf(c)
		if err != nil {
			return nil, err
		}
		blocks = append(blocks, slices.Repeat(own, c.Copies)...)
	}
	return blocks, nil
}
