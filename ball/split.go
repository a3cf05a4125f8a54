package ball

import (
	"math"
	"math/big"
)

// Split returns a fixed matrix near the middle of a finite a, and a Plain rest such that
// a lies in mid + rest·2^unit. The rest overflows for an entry that is over 2^1023 units wide.
func (a Matrix) Split(unit int) (mid *Fixed, rest Matrix) {
	s, low := newSplitter(a), floorLimbs(unit)
	for i := range a.Rows {
		s.splitRow(i, 0, low)
	}
	if finer := limbBits*low - unit; finer != 0 {
		for at, x := range s.rest.Data {
			s.rest.Data[at] = x.scale(finer)
		}
	}
	return s.mid, s.rest
}

// floorLimbs returns the place of the limb that holds 2^e.
func floorLimbs(e int) int { return int(math.Floor(float64(e) / limbBits)) }

// A splitter turns a matrix into a Fixed one, with scratch space that all entries share.
type splitter struct {
	a, rest     Matrix
	mid         *Fixed
	lo, hi, sum big.Int
	rounder
}

func newSplitter(a Matrix) *splitter {
	return &splitter{a: a, rest: NewMatrix(a.Rows, a.Cols), mid: NewFixed(a.Rows, a.Cols)}
}

// splitRow encloses row i times 2^e in mid + rest·limbBase^low.
func (s *splitter) splitRow(i, e, low int) {
	for j, x := range s.a.row(i) {
		if x.IsZero() {
			continue
		}
		s.bracket(x, e-limbBits*low)
		mid := s.sum.Rsh(s.sum.Add(&s.lo, &s.hi), 1) // rounded down, so nearer to lo
		s.mid.setInteger(i*s.a.Cols+j, mid, low)
		radius := s.hi.Sub(&s.hi, mid)
		if shift := radius.BitLen() - 53; shift > 0 {
			s.rest.Set(i, j, symmetric(math.Ldexp(float64(radius.Rsh(radius, uint(shift)).Int64()+1), shift)))
		} else {
			s.rest.Set(i, j, symmetric(float64(radius.Int64())))
		}
	}
}

func symmetric(radius float64) Real { return Real{lo: -radius, hi: radius} }

// bracket finds integers with lo ≤ x·2^e ≤ hi.
func (s *splitter) bracket(x Real, e int) {
	switch {
	case x.floatEnds():
		floorScaled(&s.lo, x.lo, e)
		s.hi.Neg(floorScaled(&s.hi, -x.hi, e))
	case x.hasRat() && e >= 0:
		s.lo.DivMod(s.hi.Lsh(x.ext.rat.Num(), uint(e)), x.ext.rat.Denom(), &s.sum)
		s.hi.Add(&s.lo, s.sum.SetInt64(int64(s.sum.Sign())))
	default:
		ends := x.ends(x.Prec())
		s.round(&s.lo, ends.lo, e, down)
		s.round(&s.hi, ends.hi, e, up)
	}
}

// floorScaled stores ⌊x·2^e⌋ in z, for a finite x.
func floorScaled(z *big.Int, x float64, e int) *big.Int {
	fraction, top := math.Frexp(x)
	if z.SetInt64(int64(fraction * (1 << 53))); e+top >= 53 {
		return z.Lsh(z, uint(e+top-53))
	}
	return z.Rsh(z, uint(53-e-top))
}
