package dynamics

import (
	"fmt"
	"slices"

	"lacheck/internal/slice"
)

// Lookahead is the map x ← (1 − α) x + α F^K(x) around a base method F.
type Lookahead struct {
	K     int
	Alpha float64
	State Policy
}

// Validate checks that K is positive, that α lies in (0, 1] and that the policy is known.
func (la Lookahead) Validate() error {
	switch {
	case la.K < 1:
		return fmt.Errorf("k must be at least 1, not %d", la.K)
	case !(la.Alpha > 0 && la.Alpha <= 1):
		return fmt.Errorf("alpha must be above 0 and at most 1, not %g", la.Alpha)
	case la.State == "":
		return nil
	}
	_, err := ParsePolicy(string(la.State))
	return err
}

// sync ends a cycle that began at slow, which holds the parameters, then the state.
func (la Lookahead) sync(r *Run, slow []float64) error {
	fast, n := r.Point(), r.method.dim()
	if la.State == Pullback {
		n = len(fast)
	}
	for i := range n {
		fast[i] = slow[i] + la.Alpha*(fast[i]-slow[i])
	}
	if la.State == Reset {
		r.Restart()
	}
	if !slice.Finite(fast) {
		return ErrOverflow
	}
	return nil
}

// A StepError tells why a run stopped, and at which base step, counting from 1.
type StepError struct {
	Step int
	Err  error
}

func (e *StepError) Error() string { return fmt.Sprintf("at step %d: %v", e.Step, e.Err) }

// Unwrap returns the cause, such as [ErrOverflow] or [ErrSingular].
func (e *StepError) Unwrap() error { return e.Err }

// cycles is what a run from [Method.Start] adds to a run of the base method.
type cycles struct {
	base      *Run
	lookahead *Lookahead
	slow      []float64 // the parameters and state at the last sync
	x         []float64 // the parameters after the last step that succeeded
	steps     int
	err       error
}

// Start begins a run at x, under Lookahead unless la is nil. Its Step syncs after each K-th base step.
// A step that fails returns a [*StepError] and ends the run; X and Steps stay as they were.
// If the arguments do not fit, the first step says so.
func (m *Method) Start(f Field, x []float64, la *Lookahead) *Run {
	base, err := m.NewRun(f, x)
	if err != nil {
		base, _ = m.NewRun(nil, make([]float64, m.dim()))
	} else if la != nil {
		err, la = la.Validate(), new(*la)
	}
	r := *base
	r.cycles = &cycles{base: base, lookahead: la, slow: slices.Clone(base.Point()), x: slices.Clone(x), err: err}
	return &r
}

func (c *cycles) step() error {
	if c.err != nil {
		return c.err
	}
	if c.steps == 0 {
		copy(c.slow, c.base.Point()) // Restore may have changed the state
	}
	err := c.base.Step()
	if la := c.lookahead; err == nil && la != nil && (c.steps+1)%la.K == 0 {
		err = la.sync(c.base, c.slow)
		copy(c.slow, c.base.Point())
	}
	if err != nil {
		c.err = &StepError{c.steps + 1, err}
		return c.err
	}
	c.steps++
	copy(c.x, c.base.Point())
	return nil
}

// X returns the parameters of a run from [Method.Start]. The next step overwrites the slice.
func (r *Run) X() []float64 { return r.cycles.x }

// Steps returns the number of base steps that a run from [Method.Start] has taken.
func (r *Run) Steps() int { return r.cycles.steps }

// Operator returns the map u ↦ J u at x or, unless la is nil, the Jacobian of Lookahead's cycle, on vectors
// of the given size. It forms no matrix. apply is not safe for concurrent use, and dst must not overlap u.
func (m *Method) Operator(f Field, x []float64, la *Lookahead) (apply func(dst, u []float64) error, size int) {
	r, invalid := m.LinearRun(f, x)
	steps := 1
	if la != nil && invalid == nil {
		steps, invalid, la = la.K, la.Validate(), new(*la)
	}
	return func(dst, u []float64) (err error) {
		if invalid != nil {
			return invalid
		}
		copy(r.Point(), u)
		for i := 0; i < steps && err == nil; i++ {
			err = r.Step()
		}
		if la != nil && err == nil {
			err = la.sync(r, u)
		}
		if err != nil {
			return m.failed(err)
		}
		copy(dst, r.Point())
		return nil
	}, m.dim() * (1 + m.States())
}
