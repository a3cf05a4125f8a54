package schedule

import (
	"slices"

	"lacheck/dynamics"
	"lacheck/internal/slice"
)

// A Run is a run of a base method under a schedule. It is not safe for concurrent use.
type Run struct {
	base   *dynamics.Run
	stages []Stage
	alphas []float64
	sync   Sync
	slow   []float64

	stage, taken int // the current stage, and its base steps so far
}

// Start puts a run on that many parameters under the schedule.
func (s Schedule) Start(base *dynamics.Run, params int) *Run {
	return &Run{base: base, stages: s.Stages, alphas: slice.Map(s.Stages, func(s Stage) float64 { return s.Alpha.Float64() }),
		sync: NewSync(s.State, params, len(base.Point())), slow: slices.Clone(base.Point())}
}

// Step takes one base step, and the sync if that ends a stage. It allocates nothing.
func (r *Run) Step() error {
	err := r.base.Step()
	if r.taken++; err != nil || r.stages == nil || r.taken < r.stages[r.stage].K {
		return err
	}
	fast, alpha := r.base.Point(), r.alphas[r.stage]
	for i, slow := range r.slow[:r.sync.Averaged] {
		fast[i] = slow + alpha*(fast[i]-slow)
	}
	if r.sync.Carried < len(fast) {
		r.base.Restart()
	}
	copy(r.slow, fast)
	if r.stage, r.taken = (r.stage+1)%len(r.stages), 0; !slice.Finite(fast) {
		return dynamics.ErrOverflow
	}
	return nil
}

// Cycle sets dst to where all the stages, or without any one base step, take u.
// On a run of the linear view, that is a product with the cycle's Jacobian.
func (r *Run) Cycle(dst, u []float64) error {
	copy(r.base.Point(), u)
	copy(r.slow, u)
	err := r.Step()
	for err == nil && r.stages != nil && r.stage+r.taken > 0 {
		err = r.Step()
	}
	copy(dst, r.base.Point())
	return err
}
