package eigen

import (
	"context"
	"math/big"
	"slices"

	"lacheck/ball"
	"lacheck/internal/slice"
)

// isolateRoots encloses the roots of a square-free f with f(0) ≠ 0 in disjoint
// boxes, each with the given relative accuracy in bits. It raises the precision
// until the proof succeeds or the root finder has spent its budget.
func isolateRoots(ctx context.Context, f polynomial, accuracy ball.Prec) (Spectrum, bool) {
	finder := newRootFinder(f)
	enough := accuracy + guardBits + ball.Prec(f.degree())
	for p := min(enough, 192); ctx.Err() == nil && finder.polish(uint(p)); {
		if p < enough {
			p = min(2*p, enough)
			continue
		}
		guesses := make([]ball.Complex, f.degree())
		for i, z := range finder.roots {
			guesses[i] = ball.Complex{Re: ball.Big(&z.re, p), Im: ball.Big(&z.im, p)}
		}
		if roots, ok := verifyRoots(f, guesses, p); ok && roots.accurateTo(accuracy) {
			return roots, true
		}
		p *= 2
	}
	return nil, false
}

// verifyRoots proves one root of f near each guess z_i, or fails. With
// w_i = f(z_i)/(lead·∏(z_i − z_j)), the roots are the eigenvalues of
// diag(z) − w·1ᵀ, whose Gershgorin discs lie within n|w_i| of z_i.
func verifyRoots(f polynomial, guesses []ball.Complex, p ball.Prec) (Spectrum, bool) {
	coefficients := slice.Map(f, func(c *big.Int) ball.Real { return ball.Big(new(big.Float).SetInt(c), p) })
	boxes := make(Spectrum, len(guesses))
	for i, z := range guesses {
		var value ball.Complex
		for _, c := range slices.Backward(coefficients) {
			value = value.Mul(z)
			value.Re = value.Re.Add(c)
		}
		denominator := coefficients[f.degree()].Sqr()
		for j, other := range guesses {
			if j != i {
				denominator = denominator.Mul(z.Sub(other).Norm())
			}
		}
		radius := value.Norm().Div(denominator).Sqrt().Mul(ball.Int(f.degree()))
		if !radius.Finite() {
			return nil, false
		}
		boxes[i].Complex = widen(z, radius)
	}
	return pairConjugates(boxes)
}

// pairConjugates turns disjoint boxes around the roots of a real polynomial
// into real values and exact mirror pairs. It fails if any box is neither.
func pairConjugates(boxes Spectrum) (Spectrum, bool) {
	var roots Spectrum
	for i, box := range boxes {
		switch {
		case !boxes.meetsOnly(box.Complex, i):
			return nil, false
		case box.Im.Positive():
			v := NewValue(box.Complex)
			roots = append(roots, v, v.Conjugate())
		case box.Im.Negative():
		case boxes.meetsOnly(box.Conj(), i):
			roots = append(roots, realValue(box.Re))
		default:
			return nil, false
		}
	}
	return roots, true
}

func (s Spectrum) accurateTo(bits ball.Prec) bool {
	return !slices.ContainsFunc(s, func(v Value) bool {
		return exponent(width(v.Re)) > complexExponent(v.Complex)-int(bits)
	})
}
