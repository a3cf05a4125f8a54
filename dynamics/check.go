package dynamics

import (
	"slices"

	"lacheck/expr"
)

// checkTyped refuses a typed method that breaks what a [definition] promises, or that never moves.
func (m *Method) checkTyped() error {
	const movesIt = "so the method would move a stationary point"
	w, written := m.newWeights(), make([]*expr.Line, len(m.registers))
	for _, op := range m.program {
		switch {
		case op.kind == fieldKind && !w.is(op.u, ofPoint):
			return op.line.Refuse(m.pointHint(op), "where z is a stationary point this takes v somewhere else, so the method would move it")
		case (op.kind == productKind || op.kind == transposedKind) && !w.is(op.u, ofStep):
			return op.line.Refuse("apply it to a gradient or a step, such as v(z)", "where z is a stationary point this multiplies the Jacobian by a vector other than 0, so the method would move it")
		case (op.kind == productKind || op.kind == transposedKind) && !w.is(0, ofPoint):
			return op.line.Refuse("move z after this line", "at a stationary point z is somewhere else when this takes the Jacobian")
		}
		w.run(op)
		written[op.dst] = op.line
	}
	for _, r := range slices.Backward(m.kept) {
		switch name := m.registers[r]; {
		case w.is(r, m.startWeight(name)):
		case weightOf(w, r) == "":
			return written[r].Refuse("write the factors so that plain algebra adds them up, as in c*z + (1 - c)*u", "this is not seen to leave a stationary point where it is")
		case r == 0:
			return written[r].Refuse("the factors of z and of other points must add up to 1; put weight decay into the losses",
				"where the field is 0 this takes z to %s, "+movesIt, weightOf(w, r))
		default:
			return written[r].Refuse("start a point with `state "+name+" = z`, and a gradient or a step with `state "+name+"`",
				"where the field is 0 this takes `%s` from its start to %s, "+movesIt, name, weightOf(w, r))
		}
	}
	if _, usesField := m.readFirst(); !usesField {
		return m.typed.Refuse("end it with a line such as z = z - lr*v(z)", "%v never moves: no value of v reaches z", m)
	}
	if m.redundant() {
		return m.typed.Refuse("check that a line assigns each state; then write the method with fewer, as when two of them always hold the same vector",
			"the states of %v are redundant: some mix of them never leaves its start, or never reaches z, and its rate would be taken for the method's", m)
	}
	return nil
}

// pointHint names what may have been forgotten where v is not taken at a point.
func (m *Method) pointHint(op operation) string {
	switch name := m.registers[op.u]; {
	case m.alternates() && op.u != 0 && name[0] != '#':
		return "within each player a line writes only that player's rows, so set `" + name + " = z` before the loop"
	case m.States() > 0:
		return "take it at a point, such as z - lr*v(z); a state that holds a point must start at one, as in `state p = z`"
	}
	return "take it at a point, such as z - lr*v(z)"
}

// weightOf words the first weight of a register that is not that of its start, unless that is no rational.
func weightOf(w *weights, r int) string {
	weight := w.of[r][slices.IndexFunc(w.of[r], func(f *fraction) bool { return f != w.startWeight(w.registers[r]) })]
	switch factor := weight.multiple(); {
	case factor == nil:
		return ""
	case factor.Sign() == 0:
		return "0"
	case weight == ofPoint:
		return z
	default:
		return FormatNumber(factor) + "*z"
	}
}
