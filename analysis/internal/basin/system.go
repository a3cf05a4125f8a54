package basin

import (
	"context"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"lacheck/analysis/internal/schedule"
	"lacheck/analysis/internal/source"
	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/game"
	"lacheck/internal/slice"
	"lacheck/report"
	"lacheck/theorems"
)

// Work is counted, never timed, so that a result is the same on any machine. A unit is about a nanosecond.
const (
	proofWork  = 11e9 // for the cells of one box
	sampleWork = 3e9  // for its samples
	coreWork   = 6e10 // for the ball; a large game needs it for its first few trials
	searchWork = 3e8  // for further trials, which only make the ball larger
)

// leastRound is the fewest base steps between two looks at where a run is.
const leastRound = 16

// A system is a setting near a stationary point. A round is one or more whole cycles of it.
type system struct {
	ctx    context.Context
	game   *source.Game
	method *dynamics.Method
	plan   schedule.Schedule
	x      []ball.Real // holds the point
	point  []float64

	cycles, steps           int     // of a round
	plainWork, enclosedWork float64 // of a round

	core    *ellipsoid // from which it is proved to converge, or nil
	workers sync.Pool
}

// A worker has what one goroutine needs.
type worker struct {
	*system
	field         game.StrictField
	enclosure     *dynamics.Enclosure // made on first use
	centre, reach []float64

	taken int         // steps of the enclosure
	tight func() bool // if set, says whether the enclosure is worth another step
}

func (q *question) system(p *report.Point, c setting) *system {
	g, method, x, plan := q.game, q.job.Method, p.X, schedule.Schedule{State: q.job.State}
	if c.plan != nil {
		plan.Stages = c.plan.Exact()
	}
	s := &system{ctx: q.ctx, game: g, method: method, plan: plan, cycles: slice.Chunks(leastRound, theorems.Steps(plan.Stages)),
		x: slice.Map(x, func(n report.Number) ball.Real { return n.Enclosure().At(ball.Plain) }), point: slice.Map(x, report.Number.Float64)}
	s.steps = s.cycles * theorems.Steps(plan.Stages)
	plain, enclosed := g.Costs()
	n, size, evaluations := float64(len(x)), float64(s.size()), float64(s.steps*method.Evaluations())
	s.plainWork = evaluations * (40 + 2*size + 2*plain)
	s.enclosedWork = evaluations * (500 + 15*enclosed + 60*n*size + size*size*size/2)
	if method.Implicit() {
		s.plainWork, s.enclosedWork = 10*s.plainWork, 3*s.enclosedWork
	}
	s.workers.New = func() any {
		return &worker{system: s, field: g.NewStrictField(), centre: make([]float64, s.size()), reach: make([]float64, s.size())}
	}
	return s
}

// size is the number of coordinates of a point with its state.
func (s *system) size() int { return len(s.x) * (1 + s.method.States()) }

// scale is the length that counts as large around the point.
func (s *system) scale() float64 { return max(1, slice.MaxAbs(s.point)) }

// restarts reports that each round begins as a run does, so that where it ends is a start like any other.
func (s *system) restarts() bool {
	return s.method.States() == 0 || s.plan.Stages != nil && s.plan.State == dynamics.Reset
}

// borrow returns a worker, and the function that gives it back.
func (s *system) borrow() (*worker, func()) {
	w := s.workers.Get().(*worker)
	return w, func() { s.workers.Put(w) }
}

func (w *worker) machine() *dynamics.Enclosure {
	if w.enclosure == nil {
		w.enclosure = w.method.NewEnclosure(w.game.NewBoxField())
	}
	return w.enclosure
}

// bounds returns a box that holds the enclosure.
func (w *worker) bounds() []ball.Real {
	w.enclosure.Bounds(w.centre, w.reach)
	return slice.Map(slice.Count(0, w.size()), func(i int) ball.Real { return ball.Around(w.centre[i], w.reach[i]) })
}

// round takes the enclosure through one round.
func (w *worker) round() (err error) {
	for i := 0; i < w.cycles && err == nil; i++ {
		err = w.plan.Enclose(w.enclosure, w.step)
	}
	return err
}

func (w *worker) step() error {
	const every = 4
	if w.taken++; w.taken%every == 0 && (w.ctx.Err() != nil || w.tight != nil && !w.tight()) {
		return dynamics.ErrTooWide
	}
	return w.enclosure.Step()
}

// follow takes the enclosure through at most that many rounds, and reports whether it came to lie in the target.
// Unless it is nil, visit sees the bounds after each round, and says whether to go on.
func (w *worker) follow(target *ellipsoid, most int, visit func() bool) bool {
	n, first := len(w.x), 0.0
	for rounds := 0; ; rounds++ {
		if w.enclosure.Bounds(w.centre, w.reach); target.holds(w) {
			return true
		}
		width, distance := slices.Max(w.reach[:n]), floats.Distance(w.centre[:n], target.mid[:n], math.Inf(1))
		if rounds == 0 {
			first = max(width, distance)
		}
		if width > 2*max(first, distance) || rounds > 0 && visit != nil && !visit() || rounds >= most || w.round() != nil {
			return false
		}
	}
}
