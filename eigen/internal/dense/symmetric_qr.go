package dense

import (
	"context"
	"math"
	"slices"
)

// symmetricValues returns the eigenvalues, ascending, of a normalized tridiagonal matrix.
//
// It is the QR algorithm without square roots (Pal, Walker and Kahan). A step of that waits for
// two divisions, so several shifts follow each other down the matrix. What is small or
// slow to converge goes to LAPACK.
func symmetricValues(ctx context.Context, diagonal, beside []float64) ([]float64, error) {
	const smallBlock, patience = 64, 8
	d, squares := slices.Clone(diagonal), make([]float64, len(diagonal))
	for i, x := range beside {
		squares[i] = x * x
	}
	if n := len(d); n > 0 && math.Abs(d[0]) < math.Abs(d[n-1]) { // the small end has to converge first
		slices.Reverse(d)
		slices.Reverse(squares[:n-1])
	}
	for hi, stalls := len(d), 0; hi > 0; stalls++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		lo := hi - 1
		for lo > 0 && squares[lo-1] > negligible*negligible+epsilon*epsilon/4*math.Abs(d[lo-1]*d[lo]) {
			lo--
		}
		if lo > 0 {
			squares[lo-1] = 0
		}
		if hi-lo < smallBlock || stalls > patience {
			if !smallValues(d[lo:hi], squares[lo:hi]) {
				return nil, errNoConvergence
			}
			hi, stalls = lo, 0
			continue
		}
		shifts, corner := [shiftCount]float64(d[hi-shiftCount:hi]), [shiftCount]float64(squares[hi-shiftCount:hi])
		if !smallValues(shifts[:], corner[:]) {
			return nil, errNoConvergence
		}
		sweepTogether(d[lo:hi], squares[lo:hi], shifts)
	}
	slices.Sort(d)
	return d, nil
}

// smallValues overwrites d with the eigenvalues, and spoils the squares of the entries beside it.
func smallValues(d, squares []float64) bool {
	for i, x := range squares {
		squares[i] = math.Sqrt(x)
	}
	return lapack64.Dsterf(len(d), d, squares)
}

const shiftCount = 4

// sweepTogether does a QR step for each shift on an unreduced block, each two rows behind the last.
func sweepTogether(d, squares []float64, shifts [shiftCount]float64) {
	type state struct{ cos2, sin2, gamma, p float64 }
	var states [shiftCount]state
	last := len(d) - 1
	for lead := range last + 2*shiftCount {
		for k := range states {
			s, shift, i := &states[k], shifts[k], lead-2*k
			if i < 0 || i > last {
				continue
			}
			if i == 0 {
				*s = state{1, 0, d[0] - shift, (d[0] - shift) * (d[0] - shift)}
			}
			if i == last {
				squares[i-1], d[i] = s.sin2*s.p, shift+s.gamma
				continue
			}
			square, next := squares[i], d[i+1]
			r := s.p + square
			if i > 0 {
				squares[i-1] = s.sin2 * r
			}
			cos2, sin2 := 1.0, 0.0
			if r > 0 {
				cos2, sin2 = s.p/r, square/r
			}
			gamma := cos2*(next-shift) - sin2*s.gamma
			d[i] = s.gamma + (next - gamma)
			p := s.cos2 * square
			if cos2 > 0x1p-200 {
				p = gamma * gamma / cos2
			}
			*s = state{cos2, sin2, gamma, p}
		}
	}
}
