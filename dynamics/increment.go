package dynamics

import (
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
	"lacheck/internal/slice"
)

// ErrSingular means that the system of an implicit step is singular, or not proved regular at this precision.
var ErrSingular = errors.New("the implicit step is singular, or too near it to solve; try another lr")

// ErrOverflow means that a step produced an infinite or undefined number.
var ErrOverflow = errors.New("the numbers overflow, or leave the domain of the game")

// FromStart returns the same method, whose matrices and blocks measure each state from its start: g − H x for
// ogd. [Reset] then drops their state rows and columns. They do not serve for [Keep], which leaves g alone and
// so changes g − H x. The eigenvalues, their facts and the runs are those of m.
// It returns m itself if all states start at zero.
func (m *Method) FromStart() *Method {
	if m.restart == nil || m.fromStart != nil {
		return m
	}
	const scratch = "" // no definition has this name
	changed := *m
	changed.registers = append(slices.Clip(m.registers), scratch)
	addStarts := func(sign coefficient) (program []operation) {
		for _, start := range m.restart {
			name := m.registers[start.dst]
			start.dst = changed.register(scratch)
			program = append(program, start, changed.bindOne(combine(name, one, name, sign, scratch), allPlayers))
		}
		return program
	}
	changed.fromStart = slices.Concat(addStarts(one), m.program, addStarts(minusOne))
	return &changed
}

// linearProgram is a step in the coordinates of the matrices that m returns.
func (m *Method) linearProgram() []operation {
	if m.fromStart != nil {
		return m.fromStart
	}
	return m.program
}

// Increment encloses D = J − I for every Jacobian of the field in h, at h's precision.
func (m *Method) Increment(h ball.Matrix) (ball.Matrix, error) {
	if err := m.checkJacobian(h.Rows, h.Cols); err != nil {
		return ball.Matrix{}, err
	}
	p := h.Prec()
	return m.encloseColumns(&tangents[ball.Real]{h: h.Data, owner: m.owners(), gain: m.gains(p), seeds: h.Rows}, m.linearProgram(), p)
}

// encloseColumns completes a machine on balls and runs it.
func (m *Method) encloseColumns(t *tangents[ball.Real], program []operation, p ball.Prec) (ball.Matrix, error) {
	if m.NeedsFreeze() {
		return ball.Matrix{}, m.failed(ErrNotFrozen)
	}
	t.algebra, t.numbers = closedForms[ball.Real]{}, m.balls(p)
	if len(t.owner) > closedFormSize {
		t.algebra = ballAlgebra{}
	}
	data, err := t.increment(m, program)
	if err != nil {
		return ball.Matrix{}, m.failed(err)
	}
	d := ballMatrix(data, len(data)/t.columns)
	if !d.Finite() {
		return ball.Matrix{}, m.failed(ErrOverflow)
	}
	return d, nil
}

// EstimateIncrement computes D = J − I in float64 from the Jacobian h of the field, which it leaves alone.
func (m *Method) EstimateIncrement(h *mat.Dense) (*mat.Dense, error) {
	if err := m.checkJacobian(h.Dims()); err != nil {
		return nil, err
	}
	return m.EstimatePart(h, slice.Count(0, m.dim()))
}

// EstimatePart is [Method.EstimateIncrement] for some ascending variables that H links to no others. h has only their rows and columns.
func (m *Method) EstimatePart(h *mat.Dense, variables []int) (*mat.Dense, error) {
	if m.NeedsFreeze() {
		return nil, m.failed(ErrNotFrozen)
	}
	n := len(variables)
	if h.RawMatrix().Stride != n {
		h = mat.DenseCopyOf(h)
	}
	t := &tangents[float64]{algebra: floatAlgebra{}, h: h.RawMatrix().Data[:n*n], numbers: m.floats(), owner: slice.Map(variables, m.owner), seeds: n}
	for i := 0; i < n && m.Adaptive(); i++ {
		t.gain = append(t.gain, m.gain(t.owner[i], variables[i], ball.Plain).Float64())
	}
	data, err := t.increment(m, m.linearProgram())
	if err != nil {
		return nil, m.failed(err)
	}
	if !slice.Finite(data) {
		return nil, m.failed(ErrOverflow)
	}
	return mat.NewDense(t.columns, t.columns, data), nil
}

func (m *Method) checkJacobian(rows, columns int) error {
	if rows != m.dim() || columns != m.dim() {
		return fmt.Errorf("the Jacobian is %d×%d, but the players have %d variables", rows, columns, m.dim())
	}
	return nil
}

// failed names the method in an error of the linear view.
func (m *Method) failed(err error) error { return fmt.Errorf("%v: %w", m, err) }
