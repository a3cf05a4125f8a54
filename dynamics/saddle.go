package dynamics

import (
	"slices"

	"lacheck/ball"
)

// SaddleBlock is the block of H = [[p, σ], [−σ, q]], with one variable of each of two players. If [Method.SplitsBilinear],
// J for H = [[pI, A], [−Aᵀ, qI]] splits into one for each singular value of A, and one [Method.OwnBlock] for each variable left over.
func (m *Method) SaddleBlock(p, q, sigma ball.Real) (Block, error) {
	return m.realBlock([]ball.Real{p, sigma, sigma.Neg(), q}, []int{0, 1}, sigma.Prec())
}

// OwnBlock is the block of one variable of a player, which H only multiplies by p.
func (m *Method) OwnBlock(player int, p ball.Real) (Block, error) {
	return m.realBlock([]ball.Real{p}, []int{player}, p.Prec())
}

// TakesPlainTurns reports that a step is one plain gradient step of each player in turn. A player's part
// of the field is then parallel to its part of an eigenvector of J.
func (m *Method) TakesPlainTurns() bool {
	return m.BuiltIn() && m.alternates() && m.States() == 0 && !slices.ContainsFunc(m.floats()[m.index(steps)], func(n float64) bool { return n != 1 })
}
