package eigen

import (
	"context"
	"math/big"
	"slices"

	"lacheck/ball"
)

// pinRationals proves eigenvalues of a large exact matrix to be simple
// rationals. It tries the points where the real axis meets the circles, and
// the simplest rational in each of a few clusters on the axis.
func (s Spectrum) pinRationals(ctx context.Context, a ball.Matrix, p ball.Prec) {
	const maxCandidates = 8
	candidates := []ball.Real{ball.Int(0), ball.Int(-1), ball.Int(-2)}
	for _, v := range s {
		if len(candidates) == maxCandidates {
			break
		}
		if !v.Im.HasZero() || !v.Re.Finite() || slices.ContainsFunc(candidates, v.Re.Contains) || len(s.meeting(v.Complex)) == 1 {
			continue
		}
		if r := ball.Simplest(v.Re); isUnusuallySimple(r, v.Re) {
			candidates = append(candidates, ball.Rat(r, p))
		}
	}
	for _, r := range candidates {
		if ctx.Err() == nil {
			s.pinNullity(a, r.At(p))
		}
	}
}

// pinNullity makes as many entries exactly r as a − rI has null vectors. The
// entries that may be r must be interchangeable, or all be needed.
func (s Spectrum) pinNullity(a ball.Matrix, r ball.Real) {
	members := s.meeting(ball.Complex{Re: r})
	if len(members) == 0 {
		return
	}
	rank, ok := ball.Rank(a.Sub(ball.Identity(a.Rows).Scale(r)))
	nullity, first := a.Rows-rank, s[members[0]]
	differs := func(i int) bool { return !s[i].Re.Same(first.Re) || !s[i].Im.Same(first.Im) }
	if !ok || nullity < len(members) && slices.ContainsFunc(members, differs) {
		return
	}
	for _, i := range members[:nullity] {
		s[i] = realValue(r)
	}
}

// isUnusuallySimple reports whether r is much simpler than the simplest rational in
// most intervals as wide as x.
func isUnusuallySimple(r *big.Rat, x ball.Real) bool {
	return 2*r.Denom().BitLen()+exponent(width(x)) < -4
}
