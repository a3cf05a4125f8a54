package analysis

import (
	"cmp"
	"context"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"lacheck/analysis/internal/assess"
	"lacheck/analysis/internal/noise"
	"lacheck/analysis/internal/schedule"
	"lacheck/analysis/internal/source"
	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/internal/option"
	"lacheck/theorems"
)

// question reads and checks what is asked at a point.
func (o Options) question(ctx context.Context) (q assess.Question, err error) {
	errs := []error{within(ctx, "{Options.Digits}", o.Digits, MaxDigits), within(ctx, "{Options.KMax}", o.KMax, MaxKMax), within(ctx, "{Options.Memory}", o.Memory, MaxMemory),
		within(ctx, "{Options.Top}", o.Top, MaxTop), within(ctx, "{Options.Stages}", o.Stages, MaxStages), within(ctx, "the length of {Options.K}", len(o.K), MaxRows)}
	for _, k := range o.K {
		if k < 1 || k > theorems.MaxK {
			errs = append(errs, option.Errorf(ctx, "{Options.K}"+outOfRange, k, theorems.MaxK))
		}
	}
	q = assess.Question{K: slices.Clone(o.K), KMax: o.KMax, Digits: o.Digits, Prove: o.Prove, Top: o.Top, NoRefine: o.NoRefine,
		Converge: o.Goal == theorems.Converge, Transverse: o.Transverse, Stages: o.Stages, WholeSample: o.Batch == WholeSample}
	q.Noise, err = o.level(ctx)
	errs = append(errs, err)
	if margin, err := source.Numbers(ctx, "{Options.Margin}", o.Margin); len(margin) == 1 && margin[0].Sign() >= 0 && margin[0].Cmp(big.NewRat(9, 10)) <= 0 {
		q.Margin = margin[0]
	} else if o.Margin != "" {
		errs = append(errs, err, option.Errorf(ctx, "{Options.Margin} must be one number from 0 to 0.9, as in 0.2 for 20%%, not %s", strings.TrimSpace(o.Margin)))
	}
	if o.Goal != "" && !q.Converge {
		errs = append(errs, option.Errorf(ctx, "{Options.Goal} can only be converge, not %q; without it the goal follows from the base method's radius", o.Goal))
	}
	if q.State, err = dynamics.ParsePolicy(string(cmp.Or(o.State, dynamics.Keep))); err != nil {
		errs = append(errs, &OptionError{Option: "Options.State", Err: err})
	}
	alpha, err := source.Numbers(ctx, "{Options.Alpha}", o.Alpha)
	switch err = cmp.Or(append(errs, err, source.ValidatePoint(ctx, "{Options.At}", o.At))...); {
	case err != nil:
	case o.Top > 0 && (o.Prove || o.Digits > 0):
		err = option.Errorf(ctx, "{Options.Top} computes part of the spectrum, so it cannot go with {Options.Prove} or {Options.Digits}")
	case o.Schedule != "" && alpha != nil:
		err = option.Errorf(ctx, "{Options.Schedule} takes the place of {Options.K} and {Options.Alpha}; give one or the other")
	case o.Schedule != "":
		if q.Given, err = schedule.Parse(o.Schedule); err != nil {
			err = option.Errorf(ctx, "{Options.Schedule}: %w", err)
		}
	case alpha == nil:
	case len(o.K) != 1:
		err = option.Errorf(ctx, "{Options.Alpha} needs one period beside it, as in {Options.K} 5 {Options.Alpha} 0.5")
	case len(alpha) > 1 || alpha[0].Sign() <= 0 || alpha[0].Cmp(big.NewRat(1, 1)) >= 0:
		err = option.Errorf(ctx, "{Options.Alpha} must be one number above 0 and below 1, not %s", strings.TrimSpace(o.Alpha))
	default:
		q.Given = []schedule.Stage{{K: o.K[0], Alpha: schedule.Rate(alpha[0])}}
	}
	q.VerdictOnly = o.VerdictOnly && q.Given != nil && o.KMax == 0 && o.Margin == "" && o.Stages == 0
	return q, err
}

// level reads Options.Noise and Options.Batch.
func (o Options) level(ctx context.Context) (level noise.Level, err error) {
	added, err := source.Numbers(ctx, "{Options.Noise}", o.Noise)
	if err != nil {
		return level, err
	}
	if slices.ContainsFunc(added, func(r *big.Rat) bool {
		size := ball.NearestFloat(r)
		return r.Sign() != 0 && !(1e-100 <= size && size <= 1e100)
	}) {
		return level, option.Errorf(ctx, "{Options.Noise} is a deviation, so it must be 0 or lie between 1e-100 and 1e100, not %s", strings.TrimSpace(o.Noise))
	}
	if o.Batch == "" || o.Batch == WholeSample {
		return noise.NewLevel(added, 0), nil
	}
	batch, err := strconv.Atoi(strings.TrimSpace(o.Batch))
	if err != nil || batch < 1 || batch > MaxBatch {
		return level, option.Errorf(ctx, "{Options.Batch} must be a whole number from 1 to the limit of %d, or %s for exact gradients, not %q", MaxBatch, WholeSample, o.Batch)
	}
	return noise.NewLevel(added, batch), nil
}

const outOfRange = " is %d, but must lie between 1 and the limit of %d"

// within checks a count that is 0 where it is not given.
func within(ctx context.Context, name string, value, limit int) error {
	if value < 0 || value > limit {
		return option.Errorf(ctx, name+outOfRange, value, limit)
	}
	return nil
}
