package eigen

import (
	"math"
	"math/big"
	"math/cmplx"
	"slices"
)

// A bigComplex is an approximate complex number, with no error bound.
type bigComplex struct{ re, im big.Float }

// scaled returns w and e with z ≈ w·2^e and |w| near 1, or 0 for z = 0.
func (z *bigComplex) scaled() (w complex128, e int) {
	re, reExponent := frexp(&z.re)
	im, imExponent := frexp(&z.im)
	e = max(reExponent, imExponent)
	return complex(math.Ldexp(re, reExponent-e), math.Ldexp(im, imExponent-e)), e
}

func frexp(x *big.Float) (float64, int) {
	if x.Sign() == 0 {
		return 0, zeroExponent
	}
	var mantissa big.Float
	e := x.MantExp(&mantissa)
	f, _ := mantissa.Float64()
	return f, e
}

func (z *bigComplex) log2() float64 {
	w, e := z.scaled()
	return math.Log2(cmplx.Abs(w)) + float64(e)
}

func newBigComplex(w complex128, e int) *bigComplex {
	z := new(bigComplex)
	z.re.SetMantExp(big.NewFloat(real(w)), e)
	z.im.SetMantExp(big.NewFloat(imag(w)), e)
	return z
}

func (z *bigComplex) setPrec(p uint) *bigComplex {
	z.re.SetPrec(p)
	z.im.SetPrec(p)
	return z
}

// A rootFinder approximates all the roots of a polynomial by Aberth's iteration.
type rootFinder struct {
	f            polynomial
	logs         []float64 // log2 of the size of each coefficient
	roots        []*bigComplex
	work         int // in Horner steps at a low precision
	coefficients []bigComplex
	products     [4]big.Float
}

// newRootFinder starts the roots on the circles that the upper convex hull of
// the points (i, log|f_i|) gives for their moduli.
func newRootFinder(f polynomial) *rootFinder {
	r := &rootFinder{f: f, logs: make([]float64, len(f))}
	for i, c := range f {
		mantissa, e := frexp(new(big.Float).SetInt(c))
		r.logs[i] = math.Log2(math.Abs(mantissa)) + float64(e)
	}
	for from := 0; from < f.degree(); {
		to, slope := from, math.Inf(-1)
		for i := from + 1; i < len(f); i++ {
			if s := (r.logs[i] - r.logs[from]) / float64(i-from); s >= slope {
				to, slope = i, s
			}
		}
		whole, fraction := math.Modf(-slope)
		for i := range to - from {
			angle := 2*math.Pi*float64(i)/float64(to-from) + float64(from) + 0.7 // never symmetric about the real axis
			r.roots = append(r.roots, newBigComplex(cmplx.Rect(math.Exp2(fraction), angle), int(whole)))
		}
		from = to
	}
	return r
}

// polish iterates until f vanishes at each root to p bits. It reports false
// once the work budget is spent.
func (r *rootFinder) polish(p uint) bool {
	const budget = 400_000
	r.coefficients = make([]bigComplex, len(r.f))
	for i, c := range r.f {
		r.coefficients[i].setPrec(p).re.SetInt(c)
	}
	for i := range r.products {
		r.products[i].SetPrec(p)
	}
	for _, z := range r.roots {
		z.setPrec(p)
	}
	for moving := slices.Clone(r.roots); len(moving) > 0; {
		if r.work += len(moving) * len(r.f) * int(1+p*p>>20); r.work > budget {
			return false
		}
		moving = slices.DeleteFunc(moving, func(z *bigComplex) bool { return !r.step(z, p) })
	}
	return true
}

// step moves z by N/(1 − N·Σ 1/(z − z_j)), with N = f(z)/f′(z). It reports
// false, and leaves z alone, when f(z) is lost in rounding.
func (r *rootFinder) step(z *bigComplex, p uint) bool {
	value, slope := new(bigComplex).setPrec(p), new(bigComplex).setPrec(p)
	largestTerm, logZ := r.logs[0], z.log2()
	for i := r.f.degree(); i >= 0; i-- {
		r.mulAdd(slope, z, value)
		r.mulAdd(value, z, &r.coefficients[i])
		if i > 0 {
			largestTerm = max(largestTerm, r.logs[i]+float64(i)*logZ)
		}
	}
	if value.log2() < largestTerm-float64(p)+math.Log2(float64(16*len(r.f))) || !r.divide(value, slope) {
		return false
	}
	r.mulAdd(value, newBigComplex(-r.repulsion(z, value), 0), z)
	z.re.Set(&value.re)
	z.im.Set(&value.im)
	return true
}

// repulsion returns 1/(1 − N·Σ 1/(z − z_j)). It tends to 1, so float64 serves.
func (r *rootFinder) repulsion(z, newton *bigComplex) complex128 {
	n, nExponent := newton.scaled()
	sum, difference := complex128(0), new(bigComplex).setPrec(53)
	for _, other := range r.roots {
		difference.re.Sub(&z.re, &other.re)
		difference.im.Sub(&z.im, &other.im)
		if d, e := difference.scaled(); d != 0 {
			sum += n / d * complex(math.Ldexp(1, nExponent-e), 0)
		}
	}
	if factor := 1 / (1 - sum); !cmplx.IsInf(factor) && !cmplx.IsNaN(factor) {
		return factor
	}
	return 1
}

// mulAdd sets a to a·b + c.
func (r *rootFinder) mulAdd(a, b, c *bigComplex) {
	t := &r.products
	t[0].Mul(&a.re, &b.re)
	t[1].Mul(&a.im, &b.im)
	t[2].Sub(&t[0], &t[1])
	t[0].Mul(&a.re, &b.im)
	t[1].Mul(&a.im, &b.re)
	t[3].Add(&t[0], &t[1])
	a.re.Add(&t[2], &c.re)
	a.im.Add(&t[3], &c.im)
}

// divide sets a to a/b and overwrites b. It reports false for b = 0.
func (r *rootFinder) divide(a, b *bigComplex) bool {
	t := &r.products
	norm := new(big.Float).Add(t[0].Mul(&b.re, &b.re), t[1].Mul(&b.im, &b.im))
	if norm.Sign() == 0 {
		return false
	}
	b.re.Quo(&b.re, norm)
	b.im.Quo(&b.im, norm.Neg(norm))
	r.mulAdd(a, b, new(bigComplex))
	return true
}
