package krylov

import (
	"math"
	"math/cmplx"

	"lacheck/eigen/internal/dense"
	"lacheck/internal/kernel"
)

const tolerance = 1e-8

// ritz is the sorted Schur form of the rows and columns of H from first on.
type ritz struct {
	dense.Schur
	first int
	spike []float64 // b'Z: the residual of each Schur vector
}

func (a *arnoldi) ritz(first int) (*ritz, error) {
	schur, err := dense.SortedSchur(a.ctx, a.h.Slice(first, a.k, first, a.k))
	if err != nil {
		return nil, err
	}
	r := &ritz{schur, first, make([]float64, a.k-first)}
	kernel.MulVec(r.spike, 1, r.Zt, a.h.Row(a.k)[first:a.k], 0)
	return r, nil
}

// radius is the distance of the farthest value from their mean. For I - lr·H it is of the
// size of lr·H, so accuracy is measured against the part that matters.
func (r *ritz) radius() (radius float64) {
	var mean complex128
	for _, z := range r.Values {
		mean += z / complex(float64(len(r.Values)), 0)
	}
	for _, z := range r.Values {
		radius = max(radius, cmplx.Abs(z-mean))
	}
	return radius
}

// converged returns how many leading Schur vectors have residuals within tolerance times
// the smaller of spread and their value, or within noise.
func (r *ritz) converged(spread, noise float64) int {
	for i, z := range r.Values {
		if math.Abs(r.spike[i]) > max(noise, tolerance*min(spread, cmplx.Abs(z))) {
			if imag(z) < 0 {
				return i - 1
			}
			return i
		}
	}
	return len(r.Values)
}
