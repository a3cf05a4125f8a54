package dynamics

import (
	"math/big"
	"slices"

	"lacheck/ball"
	"lacheck/internal/slice"
)

// A span is a given value of an option that is any number from lo to hi.
type span struct {
	*option
	index  int // among the values given
	lo, hi *big.Rat
}

func (s span) enclose(p ball.Prec) ball.Real { return ball.Hull(ball.Rat(s.lo, p), ball.Rat(s.hi, p)) }

// Ranged reports that some option is not one number: see [Option].
func (m *Method) Ranged() bool { return m.spans != nil }

// Upper is [Method.Option] with the upper end of a range.
func (m *Method) Upper(name string) []*big.Rat {
	if m.Option(name) == nil {
		return nil
	}
	return slice.Map(m.balls(ball.Double)[m.index(m.findOption(name))], func(x ball.Real) *big.Rat {
		end, _ := x.Upper().Exact()
		return end
	})
}

// upper returns the upper ends of an option's values, or nil if none of them ranges.
func (m *Method) upper(o *option) (ends []*big.Rat) {
	for _, s := range m.spans {
		if s.option == o {
			if ends == nil {
				ends = cloneValues(m.given[o])
			}
			ends[s.index].Set(s.hi)
		}
	}
	return ends
}

// spansAreVariables reports that the spans can take the places of the gains in a polynomial.
func (m *Method) spansAreVariables() bool {
	return !m.adaptive && len(m.spans) <= 2 && !slices.ContainsFunc(m.spans, func(s span) bool { return s.lo.Sign() < 0 })
}

// fixed reports that a row of m.exact holds throughout the ranges.
func (m *Method) fixed(row int) bool { return m.varies == nil || !m.varies[row] }

// always reports that a row of m.exact is c for all players, throughout the ranges.
func (m *Method) always(row int, c constant) bool {
	return m.fixed(row) && allEqual(m.exact[row], c.Rat)
}

func (m *Method) vanishes(row, player int) bool {
	return m.fixed(row) && m.exact[row][player].Sign() == 0
}

func (m *Method) mayVary(c coefficient) bool {
	values := evaluate(m, c, func(r *big.Rat) ball.Real { return ball.Rat(r, ball.Double) }, func(i int) ball.Real { return m.spans[i].enclose(ball.Double) })
	return slices.ContainsFunc(values, func(x ball.Real) bool { return !x.IsExact() })
}

// numbers returns each coefficient for each player, given what a rational and m.spans[i] are as a T.
func numbers[T number[T]](m *Method, exact func(*big.Rat) T, ranging func(i int) T) [][]T {
	rows := convert(m.exact, exact)
	for row, c := range m.coefficients {
		if !m.fixed(row) {
			rows[row] = evaluate(m, c, exact, ranging)
		}
	}
	return rows
}

// evaluate is one row of [numbers].
func evaluate[T number[T]](m *Method, c coefficient, exact func(*big.Rat) T, ranging func(i int) T) []T {
	row := make([]T, len(m.sizes))
	switch c := c.(type) {
	case arithmetic:
		x, y := evaluate(m, c.x, exact, ranging), evaluate(m, c.y, exact, ranging)
		for player := range row {
			row[player] = map[rune]func(T, T) T{'+': T.Add, '-': T.Sub, '*': T.Mul, '/': T.Div}[c.operator](x[player], y[player])
		}
		return row
	case *option:
		if m.given[c] == nil {
			return evaluate(m, c.standard, exact, ranging)
		}
	}
	for player := range row {
		if i := slices.IndexFunc(m.spans, func(s span) bool { return c == s.option && s.index == min(player, len(m.given[s.option])-1) }); i >= 0 {
			row[player] = ranging(i)
		} else {
			row[player] = exact(c.value(m, player))
		}
	}
	return row
}
