package ball

import (
	"math/big"
	"testing"
)

func TestComplexOperationsHoldTheirValues(t *testing.T) {
	s := newSource(t)
	for range cases(3) {
		p := pick(s, precisions...)
		z, w := Complex{s.real(p), s.real(p)}, Complex{s.real(p), s.real(p)}
		a, b, c, d := s.member(z.Re), s.member(z.Im), s.member(w.Re), s.member(w.Im)
		mul := func(x, y *big.Rat) *big.Rat { return new(big.Rat).Mul(x, y) }
		re, im := new(big.Rat).Sub(mul(a, c), mul(b, d)), new(big.Rat).Add(mul(a, d), mul(b, c))
		product := z.Mul(w)
		if !holds(product.Re, re) || !holds(product.Im, im) {
			t.Fatalf("%v · %v = %v", z, w, product)
		}
		if q := (Complex{Rat(re, p), Rat(im, p)}).Div(w); q.Re.Defined() && !(holds(q.Re, a) && holds(q.Im, b)) || q.Re.Defined() && w.HasZero() {
			t.Fatalf("dividing by %v gives %v, not %v", w, q, z)
		}
		o := oracleFor(p)
		size := o.sqrt(o.new().SetRat(new(big.Rat).Add(mul(a, a), mul(b, b))))
		if !agrees(z.Abs(), size) {
			t.Fatalf("|%v| = %v", z, z.Abs())
		}
		if size.Sign() == 0 {
			continue
		}
		large := o.sqrt(o.shift(o.add(size, o.new().Abs(o.new().SetRat(a))), -1))
		rootRe, rootIm := large, o.quo(o.new().SetRat(b), o.shift(large, 1))
		if a.Sign() < 0 {
			rootRe, rootIm = rootIm, rootRe
		}
		if rootRe.Sign() < 0 && !(z.Re.Negative() && z.Im.HasZero()) {
			rootRe, rootIm = o.neg(rootRe), o.neg(rootIm)
		}
		if root := z.Sqrt(); !agrees(root.Re, rootRe) || !agrees(root.Im, rootIm) {
			t.Fatalf("√%v = %v misses (%.20g, %.20g)", z, root, rootRe, rootIm)
		}
	}
}

func TestComplexIsTightAtAnyScale(t *testing.T) {
	for _, scale := range []float64{1e-300, 1, 1e300} {
		z := Complex{Float(-0.3 * scale), Float(0.7 * scale)}
		quotient, root := z.Div(z.Conj()), z.Sqrt()
		for i, x := range []Real{z.Abs(), quotient.Re, quotient.Im, root.Re, root.Im} {
			if !x.Defined() || places(x) > 12 {
				t.Errorf("result %d at scale %g is %v", i, scale, x)
			}
		}
	}
	if root := (Complex{Int(-4), Around(0, 1e-20)}).Sqrt(); !Around(2, 1e-15).Contains(root.Im) {
		t.Errorf("across the cut: %v", root)
	}
	for z, want := range map[Complex]Complex{{Int(-4), Int(0)}: {Int(0), two}, {Int(-3), Int(-4)}: {one, Int(-2)}} {
		if root := z.Sqrt(); !root.Re.Equal(want.Re) || !root.Im.Equal(want.Im) {
			t.Errorf("√%v = %v", z, root)
		}
	}
}
