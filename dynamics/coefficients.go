package dynamics

import (
	"math/big"
	"slices"

	"lacheck/ball"
	"lacheck/expr"
)

// A coefficient is an expression of the options: a constant, an *option, arithmetic on two others, or a *formula.
type coefficient interface {
	// value returns one player's value, which must not be changed, or nil if it is undefined.
	// If that is not one rational, it returns one near it.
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

// A formula is any other number of a typed method, such as cos(phi) or a constant of the game.
type formula struct {
	expr.Coefficient
	options []*option // those of the method, in its order
}

func (f *formula) enclose(m *Method, player int, p ball.Prec) ball.Real {
	return f.Enclose(p, func(i int) ball.Real { return m.enclose(f.options[i], player, p) })
}

func (f *formula) value(m *Method, player int) *big.Rat {
	x := f.enclose(m, player, 128)
	if !x.Finite() {
		return nil
	}
	if !x.IsExact() {
		x = x.Mid()
	}
	r, _ := x.Exact()
	return r
}

// evaluate returns a player's value of c, given what a rational is as a T, and what an option or a formula that is none.
func evaluate[T number[T]](m *Method, c coefficient, player int, exact func(*big.Rat) T, inexact func(c coefficient, player int) T) T {
	switch c := c.(type) {
	case arithmetic:
		operation := map[rune]func(T, T) T{'+': T.Add, '-': T.Sub, '*': T.Mul, '/': T.Div}[c.operator]
		return operation(evaluate(m, c.x, player, exact, inexact), evaluate(m, c.y, player, exact, inexact))
	case *formula:
		if !c.enclose(m, player, 128).IsExact() {
			return inexact(c, player)
		}
	case *option:
		if m.given[c] == nil {
			return evaluate(m, c.standard, player, exact, inexact)
		} else if m.spanOf(c, player) >= 0 {
			return inexact(c, player)
		}
	}
	return exact(c.value(m, player))
}

func (m *Method) enclose(c coefficient, player int, p ball.Prec) ball.Real {
	return evaluate(m, c, player, func(r *big.Rat) ball.Real { return ball.Rat(r, p) }, func(c coefficient, player int) ball.Real {
		if f, is := c.(*formula); is {
			return f.enclose(m, player, p)
		}
		return m.spans[m.spanOf(c, player)].enclose(p)
	})
}

// numbers returns each coefficient for each player, given how to make a T of a rational, and of a coefficient that is none.
func numbers[T any](m *Method, exact func(*big.Rat) T, inexact func(c coefficient, player int) T) [][]T {
	rows := convert(m.exact, exact)
	for row, c := range m.coefficients {
		for player := 0; player < len(m.sizes) && !m.fixed(row); player++ {
			if rows[row][player] = rows[row][0]; player == 0 || !m.uniform {
				rows[row][player] = inexact(c, player)
			}
		}
	}
	return rows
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
		enclosed = numbers(m, func(r *big.Rat) ball.Real { return ball.Rat(r, p) }, func(c coefficient, player int) ball.Real { return m.enclose(c, player, p) })
		m.enclosed.Store(p, enclosed)
	}
	return enclosed.([][]ball.Real)
}

// shared reports whether all players have the same value of each of the options.
func (m *Method) shared(options ...*option) bool {
	return !slices.ContainsFunc(options, func(o *option) bool {
		return len(m.given[o]) > 1 && (!allEqual(m.given[o], m.given[o][0]) || slices.ContainsFunc(m.spans, func(s span) bool { return s.option == o }))
	})
}

func allEqual(values []*big.Rat, to *big.Rat) bool {
	return !slices.ContainsFunc(values, func(r *big.Rat) bool { return !equal(r, to) })
}

// equal is Cmp without its allocations.
func equal(x, y *big.Rat) bool {
	return x == y || x.Num().Cmp(y.Num()) == 0 && x.IsInt() == y.IsInt() && (x.IsInt() || x.Denom().Cmp(y.Denom()) == 0)
}

// optionsOf lists the options on which a coefficient may depend.
func optionsOf(m *Method, c coefficient) []*option {
	switch c := c.(type) {
	case arithmetic:
		return append(optionsOf(m, c.x), optionsOf(m, c.y)...)
	case *formula:
		var all []*option
		for _, i := range c.Options() {
			all = append(all, optionsOf(m, c.options[i])...)
		}
		return all
	case *option:
		if m.given[c] == nil {
			return append(optionsOf(m, c.standard), c)
		}
		return []*option{c}
	}
	return nil
}
