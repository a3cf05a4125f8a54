package game

import (
	"math"
	"math/big"
	"slices"

	"lacheck/ball"
	"lacheck/internal/slice"
)

// A box holds one interval for each variable.
type box []ball.Real

func pointBox(x []float64) box { return slice.Map(x, ball.Float) }

// scale is the size against which a coordinate's error is measured.
func scale(x float64) float64 { return max(1, math.Abs(x)) }

// boxAround holds the points within a relative radius of x.
func boxAround(x []float64, radius float64) box {
	return slice.Map(x, func(c float64) ball.Real { return ball.Around(c, radius*scale(c)) })
}

// boxWithin holds the points within |d| of x in each coordinate.
func boxWithin(x, d []float64) box {
	b := make(box, len(x))
	for i := range x {
		b[i] = ball.Around(x[i], math.Abs(d[i]))
	}
	return b
}

func (b box) floats() []float64 { return slice.Map(b, ball.Real.Float64) }

func (b box) mid() box { return slice.Map(b, ball.Real.Mid) }

func (b box) at(p ball.Prec) box { return b.column().WithPrec(p).Data }

func (b box) all(holds func(ball.Real) bool) bool {
	return !slices.ContainsFunc(b, func(x ball.Real) bool { return !holds(x) })
}

func (b box) finite() bool { return b.all(ball.Real.Finite) }

func (b box) isZero() bool { return b.all(ball.Real.IsZero) }

// avoidsZero reports whether some entry is certainly not 0.
func (b box) avoidsZero() bool {
	return slices.ContainsFunc(b, func(x ball.Real) bool { return x.Positive() || x.Negative() })
}

func (b box) contains(c box) bool { return slices.EqualFunc(b, c, ball.Real.Contains) }

func (b box) overlaps(c box) bool { return slices.EqualFunc(b, c, ball.Real.Overlaps) }

func (b box) hull(c box) box {
	out := make(box, len(b))
	for i := range b {
		out[i] = ball.Hull(b[i], c[i])
	}
	return out
}

// radius is the largest relative radius of an entry.
func (b box) radius() float64 {
	r := 0.0
	for _, x := range b {
		r = max(r, x.Radius()/scale(x.Float64()))
	}
	return r
}

// norm encloses the largest entry of |b|.
func (b box) norm() ball.Real {
	var norm ball.Real
	for _, x := range b {
		norm = ball.Max(norm, x.Abs())
	}
	return norm
}

// share is the volume of b as a fraction of whole's, flat sides left out.
func (b box) share(whole box) float64 {
	s := 1.0
	for i, w := range whole {
		if w.Hi() > w.Lo() {
			s *= halfWidth(b[i]) / halfWidth(w)
		}
	}
	return s
}

func halfWidth(x ball.Real) float64 { return x.Hi()/2 - x.Lo()/2 }

func (b box) column() ball.Matrix { return ball.Matrix{Rows: len(b), Cols: 1, Data: b} }

// separation is the largest relative difference between two points' coordinates.
func separation(x, y []float64) float64 {
	d := 0.0
	for i := range x {
		d = max(d, math.Abs(x[i]-y[i])/scale(x[i]))
	}
	return d
}

// clamp moves x to the nearest point of b.
func (b box) clamp(x []float64) {
	for i := range x {
		x[i] = min(max(x[i], b[i].Lo()), b[i].Hi())
	}
}

// inflate widens x by a multiple of its own width, and by a relative amount.
func inflate(x box, relative float64) box {
	return slice.Map(x, func(c ball.Real) ball.Real {
		width := c.Upper().Sub(c.Lower()).Hi()
		return c.Widen(ball.Float(2*width + relative*scale(c.Float64())))
	})
}

// accuracy is about the number of correct bits in the worst entry of a finite box.
func (b box) accuracy() int {
	bits := math.MaxInt32
	for _, x := range b {
		if !x.IsExact() {
			lo, hi := x.Bounds()
			width := new(big.Float).SetPrec(8).Sub(hi, lo)
			bits = min(bits, math.Ilogb(scale(x.Float64()))-width.MantExp(nil))
		}
	}
	return bits
}
