package cover

import (
	"cmp"
	"slices"

	"lacheck/ball"
	"lacheck/internal/output/decimal"
	"lacheck/internal/slice"
)

// A box has an interval for each axis. That of a sample has exact numbers.
type box []ball.Real

// finest is the share of its own size, and of the whole range, below which a side is not cut.
const finest = 1e-9

// middle returns a short decimal in the middle half of each side.
func (b box) middle() box {
	return slice.Map(b, func(x ball.Real) ball.Real {
		return ball.Rat(decimal.Shortest(x.Float64(), x.Radius()/2), ball.Double)
	})
}

// generic returns a value inside that no game is likely to single out.
func (b box) generic() box {
	const share = 0.2360679774997897
	values := make(box, len(b))
	for i, x := range b {
		values[i] = ball.Float(x.Float64() + x.Radius()*share/float64(1+i))
	}
	return values
}

func (b box) simplest() box {
	return slice.Map(b, func(x ball.Real) ball.Real { return ball.Rat(ball.Simplest(x), ball.Double) })
}

// split cuts the side that is the largest share of the whole. It returns nil if none is worth cutting.
func (b box) split(whole box) []box {
	side, widest := -1, 0.0
	for i, x := range b {
		share := x.Radius() / whole[i].Radius()
		if size := x.Abs(); share > widest && x.Radius() > 1e-14*size.Hi() && (share > finest || size.Lo() > 0 && x.Radius() > finest*size.Lo()) {
			side, widest = i, share
		}
	}
	if side < 0 {
		return nil
	}
	x := b[side]
	at := ball.Rat(decimal.Shortest(x.Float64(), x.Radius()/8), ball.Plain)
	left, right := slices.Clone(b), slices.Clone(b)
	left[side], right[side] = ball.Interval(x.Lo(), at.Hi()), ball.Interval(at.Lo(), x.Hi())
	return []box{left, right}
}

// product lists every choice of one value for each axis. The last axis runs fastest.
func product(choices [][]ball.Real) []box {
	if len(choices) == 0 {
		return []box{nil}
	}
	var all []box
	for _, first := range choices[0] {
		for _, rest := range product(choices[1:]) {
			all = append(all, append(box{first}, rest...))
		}
	}
	return all
}

// joined replaces boxes that touch by their hull.
func joined(boxes []box) (hulls []box) {
	for _, b := range boxes {
		b = slices.Clone(b)
		for before := -1; before != len(hulls); {
			before = len(hulls)
			hulls = slices.DeleteFunc(hulls, func(other box) bool {
				touches := slices.EqualFunc(b, other, ball.Real.Overlaps)
				for i := 0; touches && i < len(b); i++ {
					b[i] = ball.Hull(b[i], other[i])
				}
				return touches
			})
		}
		hulls = append(hulls, b)
	}
	slices.SortFunc(hulls, func(a, b box) int { return cmp.Compare(a[0].Lo(), b[0].Lo()) })
	return hulls
}
