package cover

import (
	"context"
	"math"
	"slices"
	"sync"

	"lacheck/analysis/internal/assess"
	"lacheck/analysis/internal/linearize"
	"lacheck/analysis/internal/source"
	"lacheck/ball"
	"lacheck/eigen"
	"lacheck/internal/output/decimal"
	"lacheck/internal/parallel"
	"lacheck/internal/progress"
	"lacheck/internal/slice"
)

// A site is the job and its points at one value.
type site struct {
	assess.Job
	located
}

func (f *family) siteAt(ctx context.Context, values box) (s site, err error) {
	if s.Job, err = f.jobOn(ctx, values); err == nil {
		s.located, err = f.locate(ctx, s.Job)
	}
	return s, err
}

// linearized returns J at a point, and whether all its spectrum is known.
func linearized(ctx context.Context, job assess.Job, at *linearize.Point) (l linearize.Linearization, ok bool) {
	job.Prove = true
	route, err := job.Route(ctx)
	if err == nil {
		l, err = at.Linearize(ctx, route, source.Accuracy{Prove: true, Noise: job.Source.Info().Rounding})
	}
	return l, err == nil && l.NotSmooth == "" && l.Unseen == 0
}

// grid returns the values on which a setting is searched, and the pairs of them that are neighbours.
func (f *family) grid() (values []box, neighbours [][2]int) {
	n := []int{9, 5, 3, 2}[min(len(f.axes), 4)-1]
	values = product(slice.Map(f.axes, func(a axis) []ball.Real { return a.spaced(n) }))
	for i := range values {
		for stride := 1; stride < len(values); stride *= n {
			if i/stride%n > 0 {
				neighbours = append(neighbours, [2]int{i - stride, i})
			}
		}
	}
	return values, neighbours
}

// spaced returns n values across the range, geometrically if it is positive. They lie just off
// the round numbers, at which a method may lose its state or a game a term.
func (a axis) spaced(n int) []ball.Real {
	const inset = 1e-6
	lo, hi := a.from.Hi(), a.to.Lo()
	return slice.Map(slice.Count(0, n), func(i int) ball.Real {
		share := inset + (1-3*inset)*float64(i)/float64(n-1)
		x := lo + (hi-lo)*share
		if lo > 0 {
			x = lo * math.Pow(hi/lo, share)
		}
		return ball.Rat(decimal.Shortest(x, inset/10*min(hi-lo, math.Abs(x))), ball.Double)
	})
}

// spreader returns [assess.Family.Spread]. A point is told by its place in the sorted list, so neither their number nor their order may change.
func (f *family) spreader(ctx context.Context) func(point, points int) *assess.Spread {
	ctx = progress.With(ctx, nil)
	values, neighbours := f.grid()
	sites := sync.OnceValue(func() []site {
		sites, _ := parallel.Map(ctx, "value", len(values), func(ctx context.Context, i int) (site, error) { return f.siteAt(ctx, values[i]) })
		return sites
	})
	return func(point, points int) *assess.Spread {
		spread, size := &assess.Spread{Neighbours: neighbours}, 0
		for i, s := range sites() {
			if len(s.points) != points {
				return nil
			}
			l, ok := linearized(ctx, s.Job, s.points[point])
			spectrum := linearize.Spectrum(l.Blocks, true)
			if spread.Samples = append(spread.Samples, l); i == 0 {
				size = len(spectrum)
			}
			if !ok || size == 0 || len(spectrum) != size || l.Null != spread.Samples[0].Null || slices.ContainsFunc(spectrum, eigen.Value.HasZero) {
				return nil
			}
		}
		swaps := func(pair [2]int) bool {
			from, to := sites()[pair[0]].points[point], sites()[pair[1]].points
			return source.Nearest(slice.Map(to, func(p *linearize.Point) source.Point { return p }), from.X()) != source.Point(to[point])
		}
		if spread.Samples == nil || points > 1 && slices.ContainsFunc(neighbours, swaps) {
			return nil
		}
		spread.Bound = branch{f, ctx, point, points, spread.Samples[0].Null}.bound
		return spread
	}
}
