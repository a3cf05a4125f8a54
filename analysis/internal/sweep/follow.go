package sweep

import (
	"context"
	"errors"
	"sync"

	"lacheck/analysis/internal/assess"
	"lacheck/analysis/internal/linearize"
	"lacheck/ball"
	"lacheck/internal/output/wording"
	"lacheck/internal/parallel"
	"lacheck/internal/slice"
)

// A stop is the job and the point at some values of the constants, or the reason why there are none.
type stop struct {
	job   assess.Job
	point *linearize.Point
	notes []string
	err   error
}

// rows analyzes each place, line by line. The point is followed in order, so each place waits for the one before.
// Lines run along the last axis, or along an option beside a constant: then each line shares one point.
func (s *sweeper) rows(ctx context.Context) ([]row, error) {
	along, lines := len(s.axes)-1, 1
	if s.axes[0].OfMethod {
		along = 0
	}
	if len(s.axes) == 2 {
		lines = len(s.axes[1-along].values)
	}
	length := len(s.axes[along].values)
	trail := trail{beside: make([][]float64, length)}
	located := slice.Map(slice.Count(0, lines*length), func(int) chan struct{} { return make(chan struct{}) })
	rows := make([]row, len(located))
	_, err := parallel.Map(ctx, "value", len(rows), func(ctx context.Context, i int) (struct{}, error) {
		release := sync.OnceFunc(func() { close(located[i]) })
		defer release()
		values, index := make(place, len(s.axes)), 0
		for j, a := range s.axes {
			step := i / length
			if j == along {
				step = i % length
			}
			values[j], index = a.values[step], index*len(a.values)+step
		}
		step, next := i%length, stop{}
		moves := step == 0 || !s.axes[along].OfMethod
		if moves {
			next = s.stopAt(ctx, values)
		}
		if i > 0 {
			<-located[i-1]
		}
		if moves {
			trail.record(step, next.located(ctx, trail.start(step)))
		}
		at := trail.latest
		release()
		rows[index] = s.row(ctx, at, values)
		return struct{}{}, nil
	})
	return rows, err
}

// A trail remembers where the point has been.
type trail struct {
	latest stop
	last   []float64   // the latest point of this line
	beside [][]float64 // at each step of a line, the latest point of any line
}

// start returns the point of the step before. At the start of a line, and after a loss, that of an earlier line comes first.
func (t *trail) start(step int) []float64 {
	if step == 0 || t.latest.err != nil && t.beside[step] != nil {
		return t.beside[step]
	}
	return t.last
}

func (t *trail) record(step int, at stop) {
	if t.latest = at; at.err == nil {
		t.last = at.point.X()
		t.beside[step] = t.last
	} else if step == 0 {
		t.last = t.beside[0]
	}
}

// jobAt sets the constants that vary.
func (s *sweeper) jobAt(ctx context.Context, values place) (assess.Job, error) {
	constants := map[string]ball.Real{}
	for i, a := range s.axes {
		if !a.OfMethod {
			constants[a.Target] = ball.Rat(values[i], ball.Double)
		}
	}
	return s.job.Over(ctx, constants)
}

// stopAt moves to a place. Where a constant varies, it leaves the point to be located.
func (s *sweeper) stopAt(ctx context.Context, values place) stop {
	if s.point != nil {
		return stop{job: s.job, point: s.point}
	}
	job, err := s.jobAt(ctx, values)
	return stop{job: job, err: err}
}

// located adds the point that Newton's method reaches from last or, without last, that the game's own search finds.
func (at stop) located(ctx context.Context, last []float64) stop {
	if at.point != nil || at.err != nil {
		return at
	}
	if len(last) != at.job.Source.Info().Dim || at.job.NoRefine {
		last = nil
	}
	found, err := at.job.Find(ctx, last)
	if last != nil && len(found.Points) == 0 {
		err = errors.New(wording.PointLost)
	}
	if err != nil {
		return stop{err: err}
	}
	point, err := found.One(ctx)
	return stop{at.job, point, found.Notes, err}
}
