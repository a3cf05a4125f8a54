package stateful

import (
	"math"
	"math/bits"

	"lacheck/ball"
)

// A polynomial lists its coefficients from the constant term up.
type polynomial []ball.Real

// addScaled returns p + c·q, in p's memory if that is long enough.
func (p polynomial) addScaled(c ball.Real, q polynomial) polynomial {
	if len(p) < len(q) {
		p = append(p, make(polynomial, len(q)-len(p))...)
	}
	for i, x := range q {
		p[i] = p[i].Add(c.Mul(x))
	}
	return p
}

func (p polynomial) mul(q polynomial) polynomial {
	if len(p) == 0 || len(q) == 0 {
		return nil
	}
	product := make(polynomial, len(p)+len(q)-1)
	for i, x := range p {
		for j, y := range q {
			product[i+j] = product[i+j].Add(x.Mul(y))
		}
	}
	return product
}

func (p polynomial) derivative() polynomial {
	d := make(polynomial, max(len(p)-1, 0))
	for i := range d {
		d[i] = p[i+1].Mul(ball.Int(i + 1))
	}
	return d
}

func (p polynomial) at(t ball.Real) ball.Real {
	var sum ball.Real
	for i := len(p) - 1; i >= 0; i-- {
		sum = sum.Mul(t).Add(p[i])
	}
	return sum
}

// A span is the open interval of t between two numbers.
type span struct{ from, to ball.Real }

// A piece is a span on which a polynomial's sign is known, or is not.
type piece struct {
	span
	sign int // +1: positive; −1: negative or zero; 0: in doubt
}

func signOf(x ball.Real) int {
	switch {
	case x.Positive():
		return 1
	case x.NonPositive():
		return -1
	}
	return 0
}

// signs cuts s into pieces by the sign of p. The signs of p′ come first: where
// p is monotone, its values at two points settle everything between them.
func (p polynomial) signs(s span) []piece {
	if sign := signOf(p.at(ball.Hull(s.from, s.to))); sign != 0 || len(p) <= 1 {
		return []piece{{s, sign}}
	}
	var pieces []piece
	slope := p.derivative()
	for _, stretch := range slope.signs(s) {
		if stretch.sign == 0 {
			pieces = p.extend(pieces, piece{stretch.span, signOf(p.at(ball.Hull(stretch.from, stretch.to)))})
		} else {
			pieces = p.extend(pieces, p.monotoneSigns(slope, stretch)...)
		}
	}
	return pieces
}

// extend appends pieces, joining neighbours whose common end shares their sign.
func (p polynomial) extend(pieces []piece, more ...piece) []piece {
	for _, next := range more {
		last := len(pieces) - 1
		switch {
		case !next.from.Less(next.to):
		case last >= 0 && pieces[last].sign == next.sign && (next.sign <= 0 || p.at(next.from).Positive()):
			pieces[last].to = next.to
		default:
			pieces = append(pieces, next)
		}
	}
	return pieces
}

// monotoneSigns handles a stretch on which p rises strictly (+1) or does not rise (−1).
func (p polynomial) monotoneSigns(slope polynomial, stretch piece) []piece {
	low, high := stretch.from, stretch.to // where p is lowest and highest
	if stretch.sign < 0 {
		low, high = high, low
	}
	switch least := p.at(low); {
	case least.Positive(), stretch.sign > 0 && least.NonNegative():
		return []piece{{stretch.span, 1}}
	case p.at(high).NonPositive():
		return []piece{{stretch.span, -1}}
	}
	root := p.approximateRoot(slope, stretch)
	left, right := p.stepAway(slope, root, stretch.from, -stretch.sign), p.stepAway(slope, root, stretch.to, stretch.sign)
	return []piece{{span{stretch.from, left}, -stretch.sign}, {span{left, right}, 0}, {span{right, stretch.to}, stretch.sign}}
}

// approximateRoot bisects the float64 bit patterns, which finds roots of any
// magnitude, and polishes the result at higher precision. Nothing rests on it.
func (p polynomial) approximateRoot(slope polynomial, stretch piece) ball.Real {
	mid := make([]float64, len(p))
	for i, c := range p {
		mid[i] = c.Float64()
	}
	low, high := math.Float64bits(math.Abs(stretch.from.Float64())), math.Float64bits(stretch.to.Float64())
	for low+1 < high {
		t, value := math.Float64frombits(low+(high-low)/2), 0.0
		for i := len(mid) - 1; i >= 0; i-- {
			value = value*t + mid[i]
		}
		if (value > 0) == (stretch.sign > 0) {
			high = math.Float64bits(t)
		} else {
			low = math.Float64bits(t)
		}
	}
	root := ball.Float(math.Float64frombits(low))
	for range bits.Len(uint(p.at(root).Prec()>>6)) * 2 {
		if next := root.Sub(p.at(root).Div(slope.at(root))); next.Finite() {
			root = next.Mid()
		}
	}
	return ball.Max(stretch.from, ball.Min(root, stretch.to))
}

// stepAway walks from root towards end until p certainly has the sign. It returns end if it never does.
func (p polynomial) stepAway(slope polynomial, root, end ball.Real, sign int) ball.Real {
	step := p.at(root).Abs().Upper().Div(slope.at(root).Abs().Upper())
	if step.IsZero() {
		return root
	}
	for range 40 {
		if !step.Less(end.Sub(root).Abs()) {
			break
		}
		t := root.Add(step).Upper()
		if end.Less(root) {
			t = root.Sub(step).Lower()
		}
		if signOf(p.at(t)) == sign && ball.Hull(root, end).Contains(t) {
			return t
		}
		step = step.Mul(ball.Int(4))
	}
	return end
}
