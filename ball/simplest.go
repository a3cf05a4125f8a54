package ball

import "math/big"

// Simplest returns the rational of smallest denominator in x, the one nearest
// 0 if there are several. It is nil unless x is finite.
func Simplest(x Real) *big.Rat {
	switch {
	case !x.Finite():
		return nil
	case x.HasZero():
		return new(big.Rat)
	case x.Negative():
		r := Simplest(x.Neg())
		return r.Neg(r)
	case x.IsExact():
		r, _ := x.Exact()
		return r
	}
	lo, _ := x.Lower().Exact()
	hi, _ := x.Upper().Exact()
	return simplestBetween(lo, hi)
}

// simplestBetween follows the continued fractions of 0 < lo < hi until they part. It consumes both.
func simplestBetween(lo, hi *big.Rat) *big.Rat {
	a, b := lo.Num(), new(big.Int).Set(lo.Denom())
	c, d := hi.Num(), new(big.Int).Set(hi.Denom())
	num, lastNum := big.NewInt(1), big.NewInt(0)
	den, lastDen := big.NewInt(0), big.NewInt(1)
	var q, t big.Int
	for {
		q.QuoRem(a, b, a)
		c.Sub(c, t.Mul(&q, d))
		done := a.Sign() == 0 || c.Cmp(d) >= 0 // an integer lies between a/b and c/d
		if done && a.Sign() != 0 {
			q.Add(&q, big.NewInt(1))
		}
		num, lastNum = lastNum.Add(lastNum, t.Mul(&q, num)), num
		den, lastDen = lastDen.Add(lastDen, t.Mul(&q, den)), den
		if done {
			return new(big.Rat).SetFrac(num, den)
		}
		a, b, c, d = d, c, b, a
	}
}
