package dynamics

import (
	"slices"

	"lacheck/internal/slice"
)

// Degree bounds that of J as a polynomial in the entries of H. It returns false for an implicit method, whose J is none.
func (m *Method) Degree() (degree int, ok bool) {
	for _, op := range m.linearProgram() {
		if op.kind.needsField() {
			degree++
		}
	}
	return degree, !m.Implicit()
}

// Gradients returns the cost of a base step in evaluations of the whole field. A product with ∇v counts
// as one, a player's own part as an equal share of one, and a solve (see [Method.Implicit]) as only
// the field that it starts from.
func (m *Method) Gradients() float64 {
	total := 0
	for _, op := range m.program {
		if lo, hi := m.writers(op); op.kind.needsField() && op.kind != coupledKind {
			total += hi - lo
		}
	}
	return float64(total) / float64(len(m.sizes))
}

// Evaluations counts those of the whole field, or of its products, in one step of a run. A player's turn takes a whole one.
func (m *Method) Evaluations() (count int) {
	for _, op := range m.program {
		if op.kind.needsField() && op.kind != coupledKind {
			count++
		}
	}
	return count
}

// LargestStep estimates the most by which one evaluation of the field is multiplied on its way into z: the largest lr,
// unless the coefficients of a typed method say more.
func (m *Method) LargestStep() float64 {
	numbers := slice.Map(m.floats(), slice.MaxAbs)
	factors := make([]float64, len(m.registers)) // with which an evaluation has reached each register
	for i := 0; m.typed != nil && i < len(m.program); i++ {
		if op := m.program[i]; op.kind == combineKind {
			factors[op.dst] = max(numbers[op.a]*factors[op.u], numbers[op.b]*factors[op.w])
		} else if op.kind != projectKind {
			factors[op.dst] = 1
		}
	}
	return max(numbers[m.index(lr)], factors[0])
}

// StepSizes is [Method.LargestStep] for each variable, times its gain.
func (m *Method) StepSizes() []float64 {
	rates, steps := m.floats()[m.index(lr)], m.floatGains()
	factor := m.LargestStep() / slice.MaxAbs(rates)
	for variable, player := range m.owners() {
		steps[variable] *= factor * rates[player]
	}
	return steps
}

// Implicit reports whether a step solves a system, so that [Method.Gradients] is only a lower bound.
func (m *Method) Implicit() bool { return m.has(coupledKind) || m.has(implicitKind) }

// NeedsPlayers reports whether a step depends on who owns which variable.
func (m *Method) NeedsPlayers() bool {
	return m.alternates() || m.has(coupledKind) || !m.uniform
}

// OneStepSize reports that all players are known to have the same lr.
func (m *Method) OneStepSize() bool { return m.shared(lr) }

// Uses is false for an option of a typed method on which no line depends.
func (m *Method) Uses(name string) bool {
	return m.typed == nil || slices.ContainsFunc(m.factors, func(c coefficient) bool { return slices.Contains(optionsOf(m, c), m.findOption(name)) })
}

// Plain returns the name by which the corollaries know a method without state: that of a built-in one, "gd" for
// a typed one whose step on an affine field is proved to be z − lr v(z), and otherwise "".
func (m *Method) Plain() string {
	if m.States() > 0 {
		return ""
	} else if m.typed == nil {
		return m.name
	}
	if d := m.symbolicEigenBlock(); m.scalable && d != nil && d[0].Add(m.symbolic(lr, 0).Mul(variableFraction(0))).isZero() {
		return gd.name
	}
	return ""
}

// TakesPlainTurns reports that a step is one plain gradient step of each player in turn. A player's part
// of the field is then parallel to its part of an eigenvector of J.
func (m *Method) TakesPlainTurns() bool {
	return m.BuiltIn() && m.alternates() && m.States() == 0 && !slices.ContainsFunc(m.floats()[m.index(steps)], func(n float64) bool { return n != 1 })
}
