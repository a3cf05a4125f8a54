package dynamics

// A rule is everything that is particular to one method.
type rule struct {
	name, summary string
	update        func(machine) error
	options       []coefficient // besides lr
	memory        coefficient   // the weight of the state: where it is 0 for all players, there is no state
	gradients     float64       // field evaluations and products in one update, outside any solve
	alternating   bool          // the players update in turn
	solves        bool          // an update solves a system
	coupled       bool          // an update looks at the blocks of ∇v
	spectral      bool          // with the same options for all players, J is a function of H alone
}

var (
	momentumOptions = []coefficient{momentum, nesterov}
	adamOptions     = []coefficient{beta1, beta2, eps, secondMoment}

	alternatingMomentumOptions = []coefficient{momentum, nesterov, steps}
	alternatingAdamOptions     = []coefficient{beta1, beta2, eps, secondMoment, steps}
)

var rules = []rule{
	{name: "gd", summary: "simultaneous", update: descend, options: momentumOptions,
		memory: momentum, gradients: 1, spectral: true},
	{name: "gd_alt", summary: "alternating", update: descend, options: alternatingMomentumOptions,
		memory: momentum, gradients: 1, alternating: true},
	{name: "eg", summary: "extragradient", update: extragradient, options: []coefficient{extrapolation},
		gradients: 2, spectral: true},
	{name: "pp", summary: "proximal point", update: proximal,
		gradients: 1, solves: true, spectral: true},
	{name: "ogd", summary: "optimistic", update: optimistic,
		memory: one, gradients: 1, spectral: true},
	{name: "sga", summary: "symplectic gradient adjustment", update: symplectic, options: []coefficient{weight},
		gradients: 3},
	{name: "consensus", summary: "consensus optimization", update: consensus, options: []coefficient{weight},
		gradients: 2},
	{name: "cgd", summary: "competitive gradient descent", update: competitive,
		gradients: 1, solves: true, coupled: true},
	{name: "adam", summary: "simultaneous Adam", update: adam, options: adamOptions,
		memory: beta1, gradients: 1, spectral: true},
	{name: "adam_alt", summary: "alternating Adam", update: adam, options: alternatingAdamOptions,
		memory: beta1, gradients: 1, alternating: true},
}

// descend is b ← m b + v, then x ← x − Λ b or, with Nesterov, x ← x − Λ(v + m b).
func descend(m machine) error {
	m.field(gradient)
	m.combine(state, momentum, state, one, gradient)
	m.combine(gradient, nesterov, gradient, carried, state)
	m.move(descent, gradient)
	return nil
}

// extragradient is x ← x − Λ v(x − Γ v(x)).
func extragradient(m machine) error {
	m.field(gradient)
	m.fieldAhead(gradient, probe, gradient)
	m.move(descent, gradient)
	return nil
}

// proximal is x⁺ = x − Λ v(x⁺).
func proximal(m machine) error {
	err := m.implicit(first)
	m.move(one, first)
	return err
}

// optimistic is x ← x − Λ(2v − g), g ← v.
func optimistic(m machine) error {
	m.field(gradient)
	m.combine(state, two, gradient, minusOne, state)
	m.move(descent, state)
	m.combine(state, one, gradient, zero, gradient)
	return nil
}

// symplectic is x ← x − Λ(v + w Sᵀv), with Sᵀ = (∇vᵀ − ∇v)/2.
func symplectic(m machine) error {
	m.field(gradient)
	m.transposedProduct(first, gradient)
	m.product(second, gradient)
	m.combine(first, one, first, minusOne, second)
	m.combine(gradient, one, gradient, halfWeight, first)
	m.move(descent, gradient)
	return nil
}

// consensus is x ← x − Λ(v + w ∇vᵀv).
func consensus(m machine) error {
	m.field(gradient)
	m.transposedProduct(first, gradient)
	m.combine(gradient, one, gradient, weight, first)
	m.move(descent, gradient)
	return nil
}

// competitive is x ← x − (I + Λ B)⁻¹ Λ v.
func competitive(m machine) error {
	m.field(gradient)
	m.combine(gradient, descent, gradient, zero, gradient)
	err := m.solveCoupled(gradient)
	m.move(one, gradient)
	return err
}

// adam is b ← β1 b + (1 − β1) v, then x ← x − Λ b/(√s + ε), with s the second moment of v.
func adam(m machine) error {
	m.field(gradient)
	m.combine(state, beta1, state, oneLessBeta1, gradient)
	m.combine(first, one, state, zero, state)
	m.normalize(first, gradient)
	m.move(descent, first)
	return nil
}
