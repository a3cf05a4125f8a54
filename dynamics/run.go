package dynamics

import (
	"fmt"
	"slices"

	"lacheck/internal/slice"
)

// A Run is a base method at work on a field. It is not safe for concurrent use.
type Run struct {
	method  *Method
	machine *vectors
}

// NewRun begins a run at x, with the state at its start. With a nil field it serves only to try [Run.Restore].
func (m *Method) NewRun(f Field, x []float64) (*Run, error) {
	if len(x) != m.dim() {
		return nil, fmt.Errorf("the point has %d values for %d variables", len(x), m.dim())
	}
	_, isLinear := f.(linearized)
	if _, projects := f.(Projector); m.projected && f != nil && !isLinear && !projects {
		return nil, fmt.Errorf("%v is projected, but the field has no set", m)
	}
	r := &Run{method: m, machine: m.newVectors(f)}
	copy(r.machine.x, x)
	if f != nil {
		r.Restart()
	}
	if m.Adaptive() {
		r.machine.moments = m.newMoments()
	}
	return r, nil
}

// LinearRun returns a run on the field u ↦ ∇v(x) u, with Adam's second moment frozen, so that a step
// multiplies [Run.Point] by J. That point is zero until the caller writes to it.
func (m *Method) LinearRun(f Field, x []float64) (*Run, error) {
	if m.NeedsFreeze() {
		return nil, m.failed(ErrNotFrozen)
	}
	r, err := m.NewRun(linearized{f, slices.Clone(x)}, x)
	if err != nil {
		return nil, err
	}
	clear(r.Point())
	r.machine.rows, _ = f.(RowField)
	r.machine.moments, r.machine.gain = nil, m.floatGains()
	return r, nil
}

// linearized is the field u ↦ ∇v(at) u.
type linearized struct {
	Field
	at []float64
}

func (l linearized) Eval(dst, u []float64)       { l.Field.Product(dst, l.at, u) }
func (l linearized) Product(dst, _, u []float64) { l.Field.Product(dst, l.at, u) }
func (l linearized) TransposedProduct(dst, _, u []float64) {
	l.Field.TransposedProduct(dst, l.at, u)
}

// Point returns the live parameters, then the state vectors that enter J. It is the same slice for the
// whole run, and the caller may write to it between steps.
func (r *Run) Point() []float64 { return r.machine.point }

// Step takes one base step, and allocates nothing. If it fails, with an error such as [ErrOverflow] or
// [ErrSingular], it leaves no meaningful Point.
func (r *Run) Step() error {
	v := r.machine
	err := v.run(v.step)
	if err == nil && (!slice.Finite(v.point) || v.moments != nil && !slice.Finite(v.moments.second)) {
		return ErrOverflow
	}
	return err
}

// Restart sets the state to its start at the current parameters: zero, or v(x) for ogd. Adam's second moment stays.
func (r *Run) Restart() {
	clear(r.states())
	_ = r.machine.run(r.machine.restart) // only a solve can fail
}

func (r *Run) states() []float64 { return r.machine.point[len(r.machine.x):] }

// State is what an optimizer remembers. The parts that a method does not have are nil.
type State struct {
	Buffer       []float64 // the states in order: the momentum buffer, ogd's last gradient or Adam's first moment
	SecondMoment []float64 // Adam's, before bias correction
	Updates      []int     // Adam's count of updates for each player
}

// State returns a copy of the optimizer's state.
func (r *Run) State() State {
	var s State
	if r.method.States() > 0 {
		s.Buffer = slices.Clone(r.states())
	}
	if m := r.machine.moments; m != nil {
		s.SecondMoment = slices.Clone(m.second)
		s.Updates = slice.Map(m.counts, func(c updateCount) int { return c.t })
	}
	return s
}

// Restore sets the optimizer's state before the first step, to resume from a checkpoint.
func (r *Run) Restore(s State) error {
	have := r.State()
	if len(s.Buffer) != len(have.Buffer) || len(s.SecondMoment) != len(have.SecondMoment) || len(s.Updates) != len(have.Updates) {
		return fmt.Errorf("the saved state does not fit %v on %d variables", r.method, r.method.dim())
	}
	if m := r.machine.moments; m != nil {
		if err := r.method.checkMoment(s.SecondMoment); err != nil {
			return err
		}
		if slices.Min(s.Updates) < 0 {
			return fmt.Errorf("the saved counts of updates, %v, must be at least 0", s.Updates)
		}
		copy(m.second, s.SecondMoment)
		for player, t := range s.Updates {
			m.setCount(player, t)
		}
	}
	copy(r.states(), s.Buffer)
	return nil
}

// SecondMoment returns Adam's second moment with bias correction, as [Method.Freeze] takes it,
// and nil for other methods.
func (r *Run) SecondMoment() []float64 {
	if r.machine.moments == nil {
		return nil
	}
	return r.machine.moments.corrected()
}
