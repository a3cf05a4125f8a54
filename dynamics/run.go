package dynamics

import (
	"fmt"
	"slices"

	"lacheck/internal/slice"
)

// A Run is a method at work on the real field. It is not safe for concurrent use.
type Run struct {
	method    *Method
	machine   *vectors
	lookahead *Lookahead
	slow      []float64 // the parameters and state at the last sync
	x         []float64 // the parameters after the last step that succeeded
	steps     int
	err       error
}

// A StepError tells why a run stopped, and at which base step, counting from 1.
type StepError struct {
	Step int
	Err  error
}

func (e *StepError) Error() string { return fmt.Sprintf("at step %d: %v", e.Step, e.Err) }

// Unwrap returns the cause, such as [ErrOverflow] or [ErrSingular].
func (e *StepError) Unwrap() error { return e.Err }

// Start begins a run at x with zero state, under Lookahead unless la is nil.
// If the arguments do not fit, the first [Run.Step] says so.
func (m *Method) Start(f Field, x []float64, la *Lookahead) *Run {
	r := &Run{method: m, machine: m.newVectors(f), x: slices.Clone(x), err: m.checkStart(x, la)}
	copy(r.machine.x, x)
	r.slow = slices.Clone(r.machine.point)
	if la != nil {
		r.lookahead = new(*la)
	}
	if m.Adaptive() {
		r.machine.moments = newMoments(r.machine)
	}
	return r
}

func (m *Method) checkStart(x []float64, la *Lookahead) error {
	if len(x) != m.dim() {
		return fmt.Errorf("the point has %d values for %d variables", len(x), m.dim())
	}
	if la != nil {
		return la.Validate()
	}
	return nil
}

// Step takes one base step, with the sync after each K-th, and allocates nothing.
// A step that fails returns a [*StepError] and ends the run; X and Steps stay as they were.
func (r *Run) Step() error {
	if r.err != nil {
		return r.err
	}
	v := r.machine
	err := r.method.step(v)
	if la := r.lookahead; la != nil && (r.steps+1)%la.K == 0 {
		la.sync(v.point, r.slow, len(v.x))
		copy(r.slow, v.point)
	}
	if err == nil && (!slice.Finite(v.point) || v.moments != nil && !slice.Finite(v.moments.second)) {
		err = ErrOverflow
	}
	if err != nil {
		r.err = &StepError{r.steps + 1, err}
		return r.err
	}
	r.steps++
	copy(r.x, v.x)
	return nil
}

// X returns the parameters. The next step overwrites the slice, and callers must not change it.
func (r *Run) X() []float64 { return r.x }

// Steps returns the number of base steps taken.
func (r *Run) Steps() int { return r.steps }

// State is what an optimizer remembers. The parts that a method does not have are nil.
type State struct {
	Buffer       []float64 // the momentum buffer, ogd's last gradient or Adam's first moment
	SecondMoment []float64 // Adam's, before bias correction
	Updates      []int     // Adam's count of updates for each player
}

// State returns a copy of the optimizer's state.
func (r *Run) State() State {
	var s State
	if r.method.stateful {
		s.Buffer = slices.Clone(r.machine.registers[state])
	}
	if m := r.machine.moments; m != nil {
		s.SecondMoment = slices.Clone(m.second)
		for _, count := range m.counts {
			s.Updates = append(s.Updates, count.t)
		}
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
	copy(r.machine.registers[state], s.Buffer)
	copy(r.slow[len(r.machine.x):], s.Buffer)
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
