package schedule

import (
	"slices"

	"lacheck/dynamics"
	"lacheck/internal/slice"
)

// A Run is a run of a base method under a schedule. It is not safe for concurrent use.
type Run struct {
	base *dynamics.Run
	sync Sync
	top  *level // nil without stages
}

// A level is a list of stages under way, with its own slow copy.
type level struct {
	stages []Stage
	alphas []float64
	inner  []*level // of each stage, or nil
	slow   []float64

	stage, taken int // the current stage, and its steps or passes so far
}

// Start puts a run on that many parameters under the schedule.
func (s Schedule) Start(base *dynamics.Run, params int) *Run {
	return &Run{base, NewSync(s.State, params, len(base.Point())), newLevel(s.Stages, base.Point())}
}

func newLevel(stages []Stage, start []float64) *level {
	if stages == nil {
		return nil
	}
	return &level{stages: stages, slow: slices.Clone(start), alphas: slice.Map(stages, func(s Stage) float64 { return s.Alpha.Float64() }),
		inner: slice.Map(stages, func(s Stage) *level { return newLevel(s.Inner, start) })}
}

// begin makes x the slow copy of the level, and of those within its current stage.
func (l *level) begin(x []float64) {
	for ; l != nil; l = l.inner[l.stage] {
		copy(l.slow, x)
	}
}

// Step takes one base step, and each sync that it leads to. It allocates nothing.
func (r *Run) Step() error {
	_, err := r.step(r.top)
	return err
}

// step also reports whether a pass through the level has ended.
func (r *Run) step(l *level) (passed bool, err error) {
	if l == nil {
		return true, r.base.Step()
	}
	if passed, err = r.step(l.inner[l.stage]); err != nil || !passed {
		return false, err
	}
	if l.taken++; l.taken < l.stages[l.stage].K {
		return false, nil
	}
	fast, alpha := r.base.Point(), l.alphas[l.stage]
	for i, slow := range l.slow[:r.sync.Averaged] {
		fast[i] = slow + alpha*(fast[i]-slow)
	}
	if r.sync.Carried < len(fast) {
		r.base.Restart()
	}
	l.stage, l.taken = (l.stage+1)%len(l.stages), 0
	if l.begin(fast); !slice.Finite(fast) {
		return false, dynamics.ErrOverflow
	}
	return l.stage == 0, nil
}

// Cycle sets dst to where all the stages, or without any one base step, take u.
// On a run of the linear view, that is a product with the cycle's Jacobian.
func (r *Run) Cycle(dst, u []float64) (err error) {
	copy(r.base.Point(), u)
	r.top.begin(u)
	for passed := false; !passed && err == nil; {
		passed, err = r.step(r.top)
	}
	copy(dst, r.base.Point())
	return err
}
