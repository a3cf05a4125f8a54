package dynamics

import (
	"errors"
	"fmt"
	"slices"

	"lacheck/ball"
	"lacheck/internal/slice"
)

// ErrNeedsJacobian is the answer under noise for a method that does more with the field than evaluate it.
var ErrNeedsJacobian = errors.New("multiplies by the Jacobian of the field or solves a system, so under noise " +
	"it depends on more than each sample's gradient and Jacobian at the point")

// A Draw is one evaluation of the field, with the combinations around it. With s the vectors that hold something
// before it, it takes the field at u = At s and leaves s′ = Carry s + Gain v(u). Where the noise of v(u) has mean 0
// and is drawn afresh, that gives the second moments of s′ from those of s.
//
// Combinations never mix variables, so a draw has one small matrix for each variable:
//
//	⎡ At     0    ⎤
//	⎣ Carry  Gain ⎦
type Draw []ball.Matrix

// AllowsNoise returns nil if the method only evaluates the field and combines vectors, as [Method.Draws] needs.
func (m *Method) AllowsNoise() error {
	for _, op := range slices.Concat(m.program, m.restart) {
		if op.kind.needsField() && op.kind != fieldKind {
			return fmt.Errorf("%s %w", m.name, ErrNeedsJacobian)
		}
	}
	return nil
}

// Draws returns the linear view of some variables, cut at the evaluations of the field. A step leads from the parameters
// and the states to the same, and a restart from the parameters alone. Projections are left out, as in the interior of the set.
func (m *Method) Draws(variables []int, p ball.Prec) (step, restart []Draw, err error) {
	if err = m.AllowsNoise(); err != nil {
		return nil, nil, err
	} else if m.NeedsFreeze() {
		return nil, nil, m.failed(ErrNotFrozen)
	}
	return m.draws(m.program, m.kept, variables, p), m.draws(m.restart, m.kept[:1], variables, p), nil
}

// draws cuts a program that starts from some registers, with 0 in the others, and ends in the kept ones.
func (m *Method) draws(program []operation, start, variables []int, p ball.Prec) []Draw {
	parts, evaluated := [][]operation{nil}, false
	for _, op := range program {
		if op.kind == fieldKind && evaluated {
			parts = append(parts, nil)
		}
		parts[len(parts)-1], evaluated = append(parts[len(parts)-1], op), evaluated || op.kind == fieldKind
	}
	draws, live, drawn := make([]Draw, len(parts)), m.kept, len(m.registers)
	for i, part := range slices.Backward(parts) {
		whole := slice.Map(variables, func(variable int) ball.Matrix { return m.follow(part, variable, p) })
		rows := append([]int{drawn}, live...)
		if live = start; i > 0 {
			live = slices.DeleteFunc(slice.Count(0, drawn), func(r int) bool { return !reads(whole, rows, r) })
		}
		draws[i] = slice.Map(whole, func(a ball.Matrix) ball.Matrix { return a.Pick(rows, append(slices.Clip(live), drawn)) })
	}
	return draws
}

// reads reports that some of the rows are not 0 in a column. z always counts, so that no draw is empty.
func reads(matrices []ball.Matrix, rows []int, column int) bool {
	return column == 0 || slices.ContainsFunc(matrices, func(a ball.Matrix) bool {
		return slices.ContainsFunc(rows, func(row int) bool { return !a.At(row, column).IsZero() })
	})
}

// follow runs operations with at most one evaluation on one variable. Row r of the result is register r as
// a combination of the registers before and, in the last column, of the field's value. The last row is where that is taken.
func (m *Method) follow(part []operation, variable int, p ball.Prec) ball.Matrix {
	drawn, numbers, player := len(m.registers), m.balls(p), m.owner(variable)
	a := ball.Identity(drawn + 1)
	a.Set(drawn, drawn, ball.Real{})
	row := func(r int) []ball.Real { return a.Data[r*a.Cols:][:a.Cols] }
	for _, op := range part {
		if op.kind == fieldKind {
			copy(row(drawn), row(op.u))
		}
		switch {
		case op.player != allPlayers && op.player != player, op.kind == projectKind:
		case op.kind == fieldKind:
			clear(row(op.dst))
			a.Set(op.dst, drawn, ball.Int(1))
		case op.kind == normalizeKind:
			closedForms[ball.Real]{}.combine(row(op.dst), m.gain(player, variable, p), row(op.u), ball.Real{}, row(op.u))
		default:
			closedForms[ball.Real]{}.combine(row(op.dst), numbers[op.a][player], row(op.u), numbers[op.b][player], row(op.w))
		}
	}
	return a
}
