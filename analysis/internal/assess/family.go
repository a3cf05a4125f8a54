package assess

import (
	"context"
	"math/big"
	"slices"

	"lacheck/analysis/internal/linearize"
	"lacheck/analysis/internal/recommend"
	"lacheck/analysis/internal/source"
	"lacheck/ball"
	"lacheck/report"
	"lacheck/theorems"
)

// A Family is all the values of some constants or options, of which a job has one.
type Family struct {
	Cover *report.Cover
	// Spread returns one of that many points at all the values, or nil if it cannot be followed. Without it nothing is recommended.
	Spread func(point, points int) *Spread
}

// A Spread is one stationary point at all the values of a family.
type Spread struct {
	Samples    []linearize.Linearization // all with the same rows and null directions
	Neighbours [][2]int                  // places in Samples
	// Bound is [recommend.Problem.Bound] over all the values.
	Bound func(_ *recommend.Problem, _ recommend.Choice, margin ball.Real) (ball.Real, theorems.Verdict)
}

// Over returns the job with some constants of its game replaced. The method is read again, as its options may use them.
func (j Job) Over(ctx context.Context, constants map[string]ball.Real) (_ Job, err error) {
	if len(constants) == 0 {
		return j, nil
	}
	if j.Source, err = j.Source.(*source.Game).Over(constants); err == nil {
		j.Method, err = source.Method(ctx, j.Source, j.MethodText, j.LRText)
	}
	return j, err
}

// guideFamily is [Job.Guide] for all the values together.
func (j Job) guideFamily(ctx context.Context, a *Answer, point, points int) error {
	if j.Family.Spread == nil || a.Radius == nil {
		return nil
	}
	if a.spread = j.Family.Spread(point, points); a.spread == nil || a.spread.Samples[0].Null != a.focus.Null {
		a.Lacking = report.NotFollowed
		return ctx.Err()
	}
	err := j.Guide(ctx, a)
	if a.Recommended == nil && !slices.Contains([]report.Lack{report.TooLarge, report.Uncertain}, a.Lacking) {
		a.Lacking = report.NoneForAll
	}
	return err
}

// problem poses the search for a recommendation.
func (j Job) problem(ctx context.Context, a *Answer, margin *big.Rat) (*recommend.Problem, error) {
	spread := Spread{Samples: []linearize.Linearization{a.focus.Linearization}}
	if a.spread != nil {
		spread = *a.spread
	}
	var all []linearize.Piece
	for _, l := range spread.Samples {
		pieces, err := l.Pieces(ball.Rat(margin, ball.Plain))
		if err != nil {
			return nil, err
		}
		all = append(all, pieces...)
	}
	p, err := recommend.New(ctx, spread.Samples[0].Route(), j.State, all, ball.NearestFloat(margin), j.KMax)
	for _, pair := range spread.Neighbours {
		if err == nil {
			p.Join(spread.Samples[pair[0]], spread.Samples[pair[1]])
		}
	}
	return p, err
}
