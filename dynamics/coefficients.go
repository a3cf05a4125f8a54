package dynamics

import (
	"math/big"
	"slices"

	"lacheck/ball"
)

// A coefficient is an exact expression of the options: a constant, an *option or arithmetic on two others.
type coefficient interface {
	// value returns one player's value, which must not be changed, or nil after a division by 0.
	value(m *Method, player int) *big.Rat
}

type constant struct{ *big.Rat }

func ratio(a, b int64) constant { return constant{big.NewRat(a, b)} }

var zero, one, minusOne = ratio(0, 1), ratio(1, 1), ratio(-1, 1)

func (c constant) value(*Method, int) *big.Rat { return c.Rat }

func (o *option) value(m *Method, player int) *big.Rat {
	if values := m.given[o]; values != nil {
		return values[min(player, len(values)-1)]
	}
	return o.standard.value(m, player)
}

type arithmetic struct {
	x        coefficient
	operator rune // one of + - * /
	y        coefficient
}

func (c arithmetic) value(m *Method, player int) *big.Rat {
	switch x, y := c.x.value(m, player), c.y.value(m, player); {
	case x == nil || y == nil:
	case c.operator == '+':
		return new(big.Rat).Add(x, y)
	case c.operator == '-':
		return new(big.Rat).Sub(x, y)
	case c.operator == '*':
		return new(big.Rat).Mul(x, y)
	case y.Sign() != 0:
		return new(big.Rat).Quo(x, y)
	}
	return nil
}

// index returns the row of m.exact that holds a coefficient, or −1 if the method does not use it.
func (m *Method) index(c coefficient) int { return slices.Index(m.coefficients, c) }

// convert maps the values of each coefficient for each player.
func convert[T any](exact [][]*big.Rat, to func(*big.Rat) T) [][]T {
	players := len(exact[0])
	out, all := make([][]T, len(exact)), make([]T, len(exact)*players)
	for c, values := range exact {
		out[c] = all[c*players:][:players]
		for player, r := range values {
			if player > 0 && r == values[0] {
				out[c][player] = out[c][0]
			} else {
				out[c][player] = to(r)
			}
		}
	}
	return out
}

func (m *Method) floats() [][]float64 { return convert(m.exact, ball.NearestFloat) }

// balls encloses the coefficients. Thousands of blocks may ask, so each precision is converted once.
func (m *Method) balls(p ball.Prec) [][]ball.Real {
	enclosed, ok := m.enclosed.Load(p)
	if !ok {
		enclosed = numbers(m, func(r *big.Rat) ball.Real { return ball.Rat(r, p) }, func(i int) ball.Real { return m.spans[i].enclose(p) })
		m.enclosed.Store(p, enclosed)
	}
	return enclosed.([][]ball.Real)
}

// shared reports whether all players have the same value of each of the options.
func (m *Method) shared(options ...*option) bool {
	return !slices.ContainsFunc(options, func(o *option) bool {
		return len(m.given[o]) > 1 && (!allEqual(m.given[o], m.given[o][0]) || m.upper(o) != nil)
	})
}

func allEqual(values []*big.Rat, to *big.Rat) bool {
	return !slices.ContainsFunc(values, func(r *big.Rat) bool { return !equal(r, to) })
}

// equal is Cmp without its allocations.
func equal(x, y *big.Rat) bool {
	return x == y || x.Num().Cmp(y.Num()) == 0 && x.IsInt() == y.IsInt() && (x.IsInt() || x.Denom().Cmp(y.Denom()) == 0)
}
