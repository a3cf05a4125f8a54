package ball

import (
	"math"
	"math/big"
	"sync"
)

// series is a power series G(t) = Σ g_k t^k, for |t| ≤ reach. The error bounds
// use two facts: 0 < g_(k+1) < g_k ≤ 1/2, and each term is at most a quarter of
// the one before. So |G′| ≤ g_1·Σ (k + 1)/4^k < 2·g_1 < 1.
type series struct {
	first int64                          // g_0 = 1/first
	ratio func(k int64) (num, den int64) // g_(k+1)/g_k
	reach float64

	once   sync.Once
	floats []float64 // the g_k that matter in float64, correctly rounded
}

var (
	// exp x = 1 + x + x²G(x)
	expSeries = series{first: 2, reach: 0.375, ratio: func(k int64) (int64, int64) { return 1, k + 3 }}
	// sinh x = x + x·t·G(t) with t = x², and sin x with t = −x²
	sineSeries = series{first: 6, reach: 0.75, ratio: func(k int64) (int64, int64) { return 1, (2*k + 4) * (2*k + 5) }}
	// cosh x = 1 + t·G(t) with t = x², and cos x with t = −x²
	cosineSeries = series{first: 2, reach: 0.75, ratio: func(k int64) (int64, int64) { return 1, (2*k + 3) * (2*k + 4) }}
	// atanh x = x + x·t·G(t) with t = x², and atan x with t = −x²
	arcSeries = series{first: 3, reach: 0.25, ratio: arcRatio}
	// The same, with fewer terms for the small arguments of the logarithm.
	shortArcSeries = series{first: 3, reach: 1.0 / 32, ratio: arcRatio}
)

func arcRatio(k int64) (num, den int64) { return 2*k + 3, 2*k + 5 }

// tail encloses t·G(t) for a narrow t.
func (s *series) tail(t Real) Real {
	switch {
	case !(t.magnitude() <= s.reach):
		return Undefined()
	case t.ext == nil:
		return t.Mul(s.sumFloat(t))
	}
	return t.Mul(s.sumFixed(t))
}

// odd encloses x + x·t·G(t).
func (s *series) odd(x, t Real) Real { return x.Add(x.Mul(s.tail(t))) }

// tabulate keeps the terms that can exceed g_0·u/16, so that the rest add up to less than g_0·u/12.
func (s *series) tabulate() {
	g := big.NewRat(1, s.first)
	for k, size := int64(0), 1.0; size > unitRoundoff/16; k++ {
		s.floats = append(s.floats, NearestFloat(g))
		num, den := s.ratio(k)
		g.Mul(g, big.NewRat(num, den))
		size = mulUp(size, divUp(mulUp(s.reach, float64(num)), float64(den)))
	}
}

// sumFloat encloses G(t) by Horner's rule at one end of t. Term k meets at most
// 2k + 2 roundings, so they cost at most g_0·u·Σ (2k + 2)/4^k < 3.6·g_0·u;
// with the terms left out, and any underflow, the error is below 4·g_0·u.
func (s *series) sumFloat(t Real) Real {
	s.once.Do(s.tabulate)
	sum := 0.0
	for k := len(s.floats) - 1; k >= 0; k-- {
		sum = sum*t.lo + s.floats[k]
	}
	radius := addUp(float64(4*unitRoundoff*s.floats[0]), mulUp(2*s.floats[1], addUp(t.hi, -t.lo)))
	return Real{lo: addDown(sum, -radius), hi: addUp(sum, radius)}
}

// sumFixed encloses G(t) in fixed point at one end of t. A term inherits a
// quarter of the error of the one before and adds two truncations, so it is off
// by under 3 units. Once one is 0 the rest add up to under 4 units, and
// truncating t costs 1 more.
func (s *series) sumFixed(t Real) Real {
	p := t.Prec()
	bits := int(p)
	e := t.ends(p)
	point := truncated(e.lo, bits)
	term := new(big.Int).Lsh(big.NewInt(1), uint(bits))
	term.Quo(term, big.NewInt(s.first))
	var sum, product, small, remainder big.Int
	var k int64
	for ; term.Sign() != 0; k++ {
		sum.Add(&sum, term)
		num, den := s.ratio(k)
		term.Rsh(product.Mul(term, point), uint(bits))
		term.QuoRem(product.Mul(term, small.SetInt64(num)), small.SetInt64(den), &remainder)
	}
	width := truncated(addEnd(e.hi, new(big.Float).Neg(e.lo), Double, up), bits)
	return scaledInteger(&sum, width.Add(width, big.NewInt(3*k+6)), -bits, p)
}

// nearestInt rounds a modest x to an integer.
func nearestInt(x float64) int { return int(math.Floor(x + 0.5)) }
