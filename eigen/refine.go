package eigen

import (
	"context"
	"math/bits"

	"lacheck/ball"
	"lacheck/internal/memory"
)

// guardBits is the working precision beyond the precision asked for.
const guardBits = 64

// maxStalls is the number of corrections in a row that may gain nothing.
const maxStalls = 3

// fewRows is the size up to which it costs little to work entry by entry, in long numbers throughout.
const fewRows = 12

// refine encloses the spectrum of a balanced matrix to p bits, or as narrowly as its entries allow.
func refine(ctx context.Context, a ball.Matrix, p ball.Prec) Spectrum {
	if a.Rows <= fewRows {
		return refineBasis(ctx, a, p)
	}
	best, done := refineByResiduals(ctx, a, p)
	if ctx.Err() == nil && (best == nil || exponent(best.totalWidth()) > -stepBits) { // near a defective matrix, other bases do better
		best = narrower(best, searchBases(ctx, a.WithPrec(ball.Plain)))
	}
	if !done && ctx.Err() == nil && longSteps(ctx, a.Rows, p) > maxStalls {
		best = narrower(best, refineBasis(ctx, a, p))
	}
	return best.at(p + guardBits)
}

// longSteps is how many steps of refineBasis take about five minutes, or 0 if they do not fit the
// memory. The work is counted, not timed, so that results do not depend on the machine.
func longSteps(ctx context.Context, rows int, p ball.Prec) int {
	n, length := float64(rows), float64(p)/1200
	if !memory.Fits(ctx, n*n*(9000+13*float64(p))) {
		return 0
	}
	return int(300 / (n * n * (250e-9*n*(1+length*length) + 50e-6*(1+length))))
}

// refineBasis is refine for any matrix, even a defective one. From the standard
// basis on, it verifies and corrects in turn, until the boxes are as narrow as
// the entries allow or have stopped shrinking.
func refineBasis(ctx context.Context, a ball.Matrix, p ball.Prec) Spectrum {
	working := p + guardBits
	// Exact entries would keep every step in ever longer rationals.
	inexact := ball.Int(1).At(working).Widen(timesPow2(ball.Int(1).At(working), -int(working)))
	a = a.Scale(inexact)
	x := ball.Identity(a.Rows).WithPrec(working)
	m := untransformed(a)
	best, _ := m.spectrum()
	for stalls, steps := 0, longSteps(ctx, a.Rows, p); stalls < maxStalls && steps > 0 && !m.explains(best, p); steps-- {
		within, mate, across := newCorrection(m, working).factors(ctx)
		x = x.MulContext(ctx, across).Map(point).MulContext(ctx, within).Map(point)
		var ok bool
		if m, ok = transform(ctx, a, x, mate); !ok {
			break
		}
		s, _ := m.spectrum()
		stalls++
		if timesPow2(s.totalWidth(), 1).Less(best.totalWidth()) {
			stalls = 0
		}
		best = narrower(best, s)
	}
	return best
}

// point returns a binary number near the middle of x, even if x is a rational.
func point(x ball.Real) ball.Real {
	if x.Prec() == ball.Plain {
		return ball.Float(x.Float64())
	}
	lo, _ := x.Mid().Bounds()
	return ball.Big(lo, x.Prec())
}

// explains reports whether p bits, or the uncertainty of m's entries, account
// for the width of s, so that no better basis would help.
func (m transformed) explains(s Spectrum, p ball.Prec) bool {
	noise := largestExponent(m.t.Map(width)) + 2*bits.Len(uint(len(s))) + 2
	return exponent(s.totalWidth()) <= max(noise, -int(p))
}
