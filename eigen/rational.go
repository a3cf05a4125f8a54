package eigen

import (
	"context"
	"math/big"
	"math/bits"

	"lacheck/ball"
)

// A rationalMatrix is an integer matrix over one denominator d. For each
// eigenvalue z, d·z is an algebraic integer.
type rationalMatrix struct {
	n           int
	numerators  []*big.Int
	denominator *big.Int
	bitLen      int // of the largest of them all
}

// encloseRational solves an exact matrix through its characteristic polynomial,
// which settles every multiplicity and every exact fact. It fails if an entry is
// not exact, or if that would take more than about a second.
func encloseRational(ctx context.Context, a ball.Matrix, p ball.Prec) (Spectrum, bool) {
	m, ok := newRationalMatrix(a)
	if !ok {
		return nil, false
	}
	var spectrum Spectrum
	polynomial := m.characteristic()
	for ; polynomial[0].Sign() == 0; polynomial = polynomial[1:] {
		spectrum = append(spectrum, realValue(ball.Real{}))
	}
	// This many bits pin d²|z|² to an integer.
	accuracy := max(p, ball.Prec(2*(m.bitLen+bits.Len(uint(m.n))))) + 16
	for repeats, factor := range polynomial.squareFree() {
		for _, piece := range splitByCircles(factor) {
			roots, ok := m.solve(ctx, piece, accuracy)
			if !ok {
				return nil, false
			}
			for range repeats + 1 {
				spectrum = append(spectrum, roots...)
			}
		}
	}
	return spectrum, true
}

func newRationalMatrix(a ball.Matrix) (rationalMatrix, bool) {
	m := rationalMatrix{n: a.Rows, denominator: big.NewInt(1)}
	entries, factor := make([]*big.Rat, 0, len(a.Data)), new(big.Int)
	for _, x := range a.Data {
		r, ok := x.Exact()
		if !ok || !affordable(m.n, m.denominator.BitLen()) {
			return m, false
		}
		entries = append(entries, r)
		factor.GCD(nil, nil, m.denominator, r.Denom())
		m.denominator.Mul(m.denominator, factor.Quo(r.Denom(), factor))
	}
	for _, r := range entries {
		numerator := new(big.Int).Quo(m.denominator, r.Denom())
		m.numerators = append(m.numerators, numerator.Mul(numerator, r.Num()))
	}
	m.bitLen = max(m.denominator.BitLen(), polynomial(m.numerators).bitLen())
	return m, affordable(m.n, m.bitLen)
}

// affordable compares the word operations of the polynomial and its gcds with the budget.
func affordable(rows, bitLen int) bool {
	const budget = 6e8
	n, words := float64(rows), float64(bitLen/64+1)
	return n*n*n*n*(words*words*(n/8+12)+10) <= budget
}

// characteristic returns the primitive polynomial whose roots are the eigenvalues.
func (m rationalMatrix) characteristic() polynomial {
	p, power := characteristic(m.n, m.numerators), big.NewInt(1)
	for _, c := range p[1:] {
		c.Mul(c, power.Mul(power, m.denominator))
	}
	return p.primitive()
}

// solve encloses the roots of a factor of the characteristic polynomial, with their facts.
func (m rationalMatrix) solve(ctx context.Context, f piece, accuracy ball.Prec) (Spectrum, bool) {
	var roots Spectrum
	if f.degree() <= 2 {
		roots = closedFormRoots(f.polynomial, accuracy)
	} else {
		var ok bool
		if roots, ok = isolateRoots(ctx, f.polynomial, accuracy); !ok {
			return nil, false
		}
		m.recognizeFactors(f.polynomial, roots, accuracy)
	}
	for _, c := range f.mirrors {
		roots.markCircle(c)
	}
	return roots, true
}

// closedFormRoots solves a polynomial of degree 1 or 2.
func closedFormRoots(f polynomial, p ball.Prec) Spectrum {
	lead := f[f.degree()]
	constant := new(big.Rat).SetFrac(f[0], lead)
	if f.degree() == 1 {
		return Spectrum{realValue(ball.Rat(constant, p).Neg())}
	}
	mean := new(big.Rat).SetFrac(f[1], new(big.Int).Mul(lead, big.NewInt(-2)))
	discriminant := new(big.Rat).Mul(mean, mean)
	discriminant.Sub(discriminant, constant)
	return quadratic{ball.Rat(mean, p), ball.Rat(constant, p), ball.Rat(discriminant, p)}.roots()
}

// recognizeFactors replaces each root of f by its closed form, where the
// linear or quadratic factor that its box suggests does divide f.
func (m rationalMatrix) recognizeFactors(f polynomial, roots Spectrum, p ball.Prec) {
	for i, v := range roots {
		factor := m.suggestFactor(v, p)
		if factor == nil {
			continue
		}
		if _, divides := f.divide(factor); !divides {
			continue
		}
		for _, exact := range closedFormRoots(factor, p) {
			if roots.meetsOnly(exact.Complex, i) {
				roots[i] = exact
			}
		}
	}
}

// suggestFactor returns the rational factor that would make v's Re or Norm rational, or nil.
func (m rationalMatrix) suggestFactor(v Value, p ball.Prec) polynomial {
	d := m.denominator
	scale := ball.Rat(new(big.Rat).SetInt(d), p)
	re := v.Re.Mul(scale).Neg()
	norm, square := integerIn(v.Norm.Mul(scale.Sqr())), new(big.Int).Mul(d, d)
	switch root, sum := integerIn(re), integerIn(re.Add(re)); {
	case v.Im.IsZero() && root != nil:
		return polynomial{root, d}.primitive()
	case v.Im.IsZero() && norm != nil:
		return polynomial{norm.Neg(norm), new(big.Int), square}.primitive()
	case sum != nil && norm != nil:
		return polynomial{norm, sum.Mul(sum, d), square}.primitive()
	}
	return nil
}

// integerIn returns an integer in x, or nil if there is none.
func integerIn(x ball.Real) *big.Int {
	lo, hi := x.Bounds()
	n, accuracy := lo.Int(nil)
	if accuracy == big.Below {
		n.Add(n, big.NewInt(1))
	}
	if new(big.Float).SetInt(n).Cmp(hi) > 0 {
		return nil
	}
	return n
}
