package ball

import (
	"math"
	"math/big"
	"math/bits"
	"sync"
)

// constant is a number that is computed on demand, at 256·2^i bits for each
// level i, so that no result depends on what was asked for earlier.
type constant struct {
	compute func(p Prec) Real
	levels  [32]struct {
		once  sync.Once
		value Real
	}

	once   sync.Once
	plain  Real
	pieces [3]Real // their sum holds the constant; the first two are points of pieceBits bits
}

const (
	pieceBits = 33
	// maxMultiple is the largest k for which k times a piece is sure to be exact.
	maxMultiple = 1 << (53 - pieceBits)
)

var (
	halfPi = constant{compute: machin}
	ln2    = constant{compute: func(p Prec) Real {
		x := Rat(big.NewRat(1, 3), p)
		return arcSeries.odd(x, x.Sqr()).Mul(two)
	}}
)

// machin returns π/2 = 8 atan(1/5) − 2 atan(1/239).
func machin(p Prec) Real {
	a, b := atanSmall(Rat(big.NewRat(1, 5), p)), atanSmall(Rat(big.NewRat(1, 239), p))
	return a.Mul(Int(8)).Sub(b.Mul(two))
}

// Pi encloses π.
func Pi(p Prec) Real { return halfPi.at(p).Mul(two) }

func (c *constant) at(p Prec) Real {
	if p <= Double {
		c.once.Do(c.split)
		return c.plain.tagged(p)
	}
	i := bits.Len(uint(p+guardBits-1) / 256)
	level := &c.levels[i]
	level.once.Do(func() { level.value = c.compute(256 << i) })
	return level.value.At(p)
}

func (c *constant) split() {
	rest := c.at(192)
	c.plain = rest.plain()
	for i := range 2 {
		c.pieces[i] = Float(math.Float64frombits(math.Float64bits(rest.lo) &^ (maxMultiple - 1)))
		rest = rest.Sub(c.pieces[i])
	}
	c.pieces[2] = rest.plain()
}

// subtract returns x − k·c for an integer k, without losing digits to the size of k.
func (c *constant) subtract(x, k Real) Real {
	if k.IsZero() {
		return x
	}
	if p := x.Prec(); p != Plain {
		return x.Sub(k.Mul(c.at(p + Prec(k.exponent())))).At(p)
	}
	c.once.Do(c.split)
	x = x.Sub(k.Mul(c.pieces[0]))
	middle, last := k.Mul(c.pieces[1]), k.Mul(c.pieces[2])
	if x.magnitude() > 0x1p-8 { // little more can cancel, so round x only once
		return x.Sub(middle.Add(last))
	}
	return x.Sub(middle).Sub(last)
}
