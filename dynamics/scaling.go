package dynamics

import (
	"math/big"
	"slices"

	"lacheck/ball"
)

// RowScale reports whether J is a function of diag(scale) H alone, so that [Method.EigenBlock] applies.
// The scale is positive, has an entry for each variable, and is nil when all are 1.
func (m *Method) RowScale(p ball.Prec) (scale []ball.Real, ok bool) {
	if !m.scalable || m.shared(lr, eps, secondMoment) && m.SameGain(0, m.dim()) {
		return nil, m.scalable
	}
	scale = make([]ball.Real, m.dim())
	for variable, player := range m.owners() {
		scale[variable] = m.relativeRate(player, variable, p)
	}
	return scale, true
}

// relativeRate is a variable's lr times its gain, over that of the first variable, whose options EigenBlock uses.
func (m *Method) relativeRate(player, variable int, p ball.Prec) ball.Real {
	if m.uniform && m.spans != nil && m.frozen == nil { // an interval over itself is not 1
		return ball.Int(1)
	}
	rates := m.balls(p)[m.index(lr)]
	return rates[player].Mul(m.gain(player, variable, p)).Div(rates[0].Mul(m.gain(0, 0, p)))
}

// isScalable proves that a run on H is, up to a scaling of each state's rows, a run with the first variable's
// options on diag(scale) H. The factors are products of a player's ratios of coefficients and a power of a
// variable's gain. The powers are checked on their own, with a gain of 2 standing for any.
func (m *Method) isScalable() bool {
	if m.Ranged() && !m.uniform || m.alternates() || m.has(transposedKind) || m.has(coupledKind) || m.adaptive && !m.scalesFor(0, ball.Int(2)) {
		return false
	}
	for player := 1; player < len(m.sizes) && !m.uniform; player++ {
		if !m.scalesFor(player, ball.Int(1)) {
			return false
		}
	}
	return true
}

// scalesFor follows, for each register, the factor by which a player's rows differ between the two runs.
// It is 0 while any factor would do, and undefined if none does.
func (m *Method) scalesFor(player int, gain ball.Real) bool {
	relative, unit := make([]ball.Real, len(m.exact)), ball.Int(1).At(ball.Double)
	for c, values := range m.exact {
		switch own, first := values[player], values[0]; {
		case m.vanishes(c, player) && m.vanishes(c, 0):
		case m.fixed(c) && equal(own, first), player == 0, m.shared(optionsOf(m, m.coefficients[c])...):
			relative[c] = unit
		case !m.fixed(c) || own.Sign() == 0 || first.Sign() == 0:
			relative[c] = ball.Undefined()
		default:
			relative[c] = ball.Rat(new(big.Rat).Quo(own, first), ball.Double)
		}
	}
	factors, ofField := make([]ball.Real, len(m.registers)), unit.Div(relative[m.index(lr)].Mul(gain))
	follow := func(program []operation) {
		for _, op := range program {
			switch u := factors[op.u]; op.kind {
			case combineKind:
				factors[op.dst] = agree(relative[op.a].Mul(u), relative[op.b].Mul(factors[op.w]))
			case normalizeKind:
				factors[op.dst] = gain.Mul(u)
			case implicitKind:
				factors[op.dst] = agree(agree(u, unit), gain)
			default: // H commutes with no other scaling
				factors[op.dst] = agree(u, unit).Mul(ofField)
			}
		}
	}
	factors[0] = unit
	follow(m.restart)
	// Each step but the last may fix the factor of another state.
	for range m.kept {
		before := slices.Clone(factors)
		follow(m.program)
		for _, r := range m.kept {
			factors[r] = agree(before[r], factors[r])
		}
	}
	return !slices.ContainsFunc(m.kept, func(r int) bool { return !factors[r].Defined() || factors[r].IsZero() })
}

func agree(x, y ball.Real) ball.Real {
	switch {
	case x.IsZero():
		return y
	case y.IsZero() || x.Equal(y):
		return x
	}
	return ball.Undefined()
}
