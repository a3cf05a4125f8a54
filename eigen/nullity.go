package eigen

import (
	"math/big"
	"slices"

	"lacheck/ball"
)

// pinRationals proves eigenvalues of a large exact matrix to be simple
// rationals. It tries the points where the real axis meets the circles, and
// the simplest rational in each of a few clusters on the axis.
func (s Spectrum) pinRationals(a ball.Matrix, p ball.Prec) {
	const maxCandidates = 8
	candidates := []ball.Real{ball.Int(0), ball.Int(-1), ball.Int(-2)}
	for _, v := range s {
		if len(candidates) == maxCandidates {
			break
		}
		if !v.Im.HasZero() || !v.Re.Finite() || slices.ContainsFunc(candidates, v.Re.Contains) || len(s.meeting(v.Complex)) == 1 {
			continue
		}
		if r := ball.Simplest(v.Re); isNoAccident(r, v.Re) {
			candidates = append(candidates, ball.Rat(r, p))
		}
	}
	for _, r := range candidates {
		members := s.meeting(ball.Complex{Re: r})
		if len(members) > 0 && hasMultiplicity(a, r.At(p), len(members)) {
			for _, i := range members {
				s[i] = realValue(r.At(p))
			}
		}
	}
}

// isNoAccident reports whether r is much simpler than the simplest rational in
// most intervals as wide as x.
func isNoAccident(r *big.Rat, x ball.Real) bool {
	return 2*r.Denom().BitLen()+exponent(width(x)) < -4
}

// hasMultiplicity reports whether r is proved to be an eigenvalue of a at least
// m times, by the nullity of (a − rI), or of its square or fourth power.
func hasMultiplicity(a ball.Matrix, r ball.Real, m int) bool {
	const maxSquarings = 2
	power, last := a.Sub(ball.Identity(a.Rows).Scale(r)), 0
	for squarings := 0; ; squarings++ {
		rank, ok := ball.Rank(power)
		nullity := a.Rows - rank
		if !ok || nullity >= m || nullity == last || squarings == maxSquarings {
			return ok && nullity >= m
		}
		power, last = power.Mul(power), nullity
	}
}
