package dynamics

import (
	"math/big"
	"slices"

	"lacheck/ball"
)

// A coefficient names a number that each player has: a constant, an option, or one derived from options.
type coefficient int

const (
	zero coefficient = iota
	one
	minusOne
	two

	lr
	momentum
	nesterov
	extrapolation
	weight
	beta1
	beta2
	eps
	secondMoment
	steps

	descent // −lr
	probe   // −extrapolation
	carried // the weight of the buffer in the step: momentum with Nesterov, else 1
	halfWeight
	oneLessBeta1
	oneLessBeta2
	coefficientCount
)

// coefficients holds one player's numbers.
type coefficients[T any] [coefficientCount]T

// exactCoefficients fills in one player's defaults, constants and derived numbers.
func exactCoefficients(given coefficients[[]*big.Rat], player int) (c coefficients[*big.Rat]) {
	c[zero], c[one], c[minusOne], c[two] = new(big.Rat), big.NewRat(1, 1), big.NewRat(-1, 1), big.NewRat(2, 1)
	for o := lr; o <= steps; o++ {
		if values := given[o]; values != nil {
			c[o] = values[min(player, len(values)-1)]
		} else {
			c[o] = big.NewRat(optionSpecs[o].standard[0], optionSpecs[o].standard[1])
		}
	}
	if given[extrapolation] == nil {
		c[extrapolation] = c[lr]
	}
	c[descent] = new(big.Rat).Neg(c[lr])
	c[probe] = new(big.Rat).Neg(c[extrapolation])
	c[carried] = c[one]
	if c[nesterov].Sign() != 0 {
		c[carried] = c[momentum]
	}
	c[halfWeight] = new(big.Rat).Quo(c[weight], c[two])
	c[oneLessBeta1] = new(big.Rat).Sub(c[one], c[beta1])
	c[oneLessBeta2] = new(big.Rat).Sub(c[one], c[beta2])
	return c
}

func convert[T any](exact []coefficients[*big.Rat], to func(*big.Rat) T) []coefficients[T] {
	out := make([]coefficients[T], len(exact))
	for player := range exact {
		for c, r := range exact[player] {
			out[player][c] = to(r)
		}
	}
	return out
}

func (m *Method) floats() []coefficients[float64] { return convert(m.exact, ball.NearestFloat) }

// balls encloses the coefficients. Thousands of blocks may ask, so each precision is converted once.
func (m *Method) balls(p ball.Prec) []coefficients[ball.Real] {
	enclosed, ok := m.enclosed.Load(p)
	if !ok {
		enclosed = convert(m.exact, func(r *big.Rat) ball.Real { return ball.Rat(r, p) })
		m.enclosed.Store(p, enclosed)
	}
	return enclosed.([]coefficients[ball.Real])
}

// shared reports whether all players have the same value of each of cs.
func (m *Method) shared(cs ...coefficient) bool {
	return !slices.ContainsFunc(cs, func(c coefficient) bool {
		return m.anyPlayer(func(own *coefficients[*big.Rat]) bool { return own[c].Cmp(m.exact[0][c]) != 0 })
	})
}

func (m *Method) anyPlayer(has func(*coefficients[*big.Rat]) bool) bool {
	for player := range m.exact {
		if has(&m.exact[player]) {
			return true
		}
	}
	return false
}
