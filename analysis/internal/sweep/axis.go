package sweep

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"

	"lacheck/analysis/internal/assess"
	"lacheck/analysis/internal/source"
	"lacheck/ball"
	"lacheck/internal/option"
	"lacheck/internal/output/decimal"
)

// MaxValues limits the values of a sweep, and the cells of a grid.
const MaxValues = 100_000

// The default number of values in a range.
const (
	lineValues        = 21
	gridValues        = 11
	mapValues         = 41
	searchedMapValues = 21 // where each cell searches the periods of a method with state
)

// Options are analysis.SweepOptions.
type Options struct {
	Vary, Vary2 string
	Values      int
	Log, Map    bool
}

// An axis is one thing that varies, read and checked.
type axis struct {
	option string // that gives it, as messages write that
	source.Parameter
	values  []*big.Rat // ascending, and exact
	isRange bool
	log     bool
	rounded bool // some value stands for a number that is not rational
}

// axes reads the one or two axes. A range has n values, unless the options say.
func (so Options) axes(ctx context.Context, s source.Source, n int) ([]axis, error) {
	axes, cells := []axis{{option: "{SweepOptions.Vary}"}}, 1
	if so.Vary2 != "" {
		axes = append(axes, axis{option: "{SweepOptions.Vary2}"})
	} else if so.Map {
		return nil, option.Errorf(ctx, "a map needs two things that vary, as in {SweepOptions.Vary} lr=0.01:1 {SweepOptions.Vary2} momentum=-0.9:0.9")
	}
	for i := range axes {
		a := &axes[i]
		if err := a.read(ctx, s, []string{so.Vary, so.Vary2}[i], cmp.Or(so.Values, n), so.Log); err != nil {
			return nil, err
		}
		cells *= len(a.values)
	}
	switch a, b := axes[0], axes[len(axes)-1]; {
	case (so.Values != 0 || so.Log) && !a.isRange && !b.isRange:
		return nil, option.Errorf(ctx, "{SweepOptions.Values} and {SweepOptions.Log} go with a range, as in {SweepOptions.Vary} lr=0.01:1, not with a list")
	case so.Log && !a.log && !b.log:
		return nil, option.Errorf(ctx, "{SweepOptions.Log} needs a range of positive numbers")
	case len(axes) == 2 && a.Overlaps(b.Parameter):
		return nil, option.Errorf(ctx, "{SweepOptions.Vary2}: %s already varies; a grid needs two different things", b.Name)
	case cells > MaxValues:
		return nil, fmt.Errorf("a grid of %d × %d is past the limit of %d values", len(a.values), len(b.values), MaxValues)
	}
	return axes, nil
}

// read takes NAME=FROM:TO, of n values, or NAME=A,B,C.
func (a *axis) read(ctx context.Context, s source.Source, text string, n int, log bool) (err error) {
	parameter, values, ok := source.CutParameter(s, text)
	if a.Parameter = parameter; !ok {
		return option.Errorf(ctx, "say what varies, as in "+a.option+" lr=0.01:1 or "+a.option+" gamma=0.1,0.5,2")
	}
	if from, to, isRange := strings.Cut(values, ":"); isRange {
		err = a.space(ctx, from, to, n, log)
	} else if strings.Count(values, ",") >= MaxValues {
		err = fmt.Errorf("the list is past the limit of %d values", MaxValues)
	} else {
		a.values, a.rounded, err = numbers(ctx, a.option, values)
	}
	slices.SortFunc(a.values, (*big.Rat).Cmp)
	a.values = slices.CompactFunc(a.values, func(x, y *big.Rat) bool { return x.Cmp(y) == 0 })
	if err == nil && math.IsInf(ball.NearestFloat(a.values[len(a.values)-1])-ball.NearestFloat(a.values[0]), 0) {
		err = option.Errorf(ctx, a.option+" is past the limit of float64's range")
	}
	return err
}

// space takes the two ends as they are, and short decimals between them.
func (a *axis) space(ctx context.Context, from, to string, n int, log bool) (err error) {
	if n < 2 || n > MaxValues {
		return option.Errorf(ctx, "{SweepOptions.Values} is %d, but must lie between 2 and the limit of %d", n, MaxValues)
	}
	a.values, a.rounded, err = numbers(ctx, a.option, from+","+to)
	if err != nil || len(a.values) != 2 || a.values[0].Cmp(a.values[1]) == 0 {
		return option.Errorf(ctx, "a range is two different numbers, as in 0.01:1, not %q; {SweepOptions.Values} says how many lie in it", from+":"+to)
	}
	lo, hi := ball.NearestFloat(a.values[0]), ball.NearestFloat(a.values[1])
	if math.IsInf(hi-lo, 0) || math.IsNaN(hi-lo) {
		return option.Errorf(ctx, a.option+" is past the limit of float64's range")
	}
	a.isRange, a.log = true, log && min(lo, hi) > 0
	for i := 1; i < n-1; i++ {
		share := float64(i) / float64(n-1)
		x, gap := lo+(hi-lo)*share, (hi-lo)/float64(n-1)
		if a.log {
			span := math.Log(hi) - math.Log(lo)
			x = math.Exp(math.Log(lo) + span*share)
			gap = x * min(1, math.Abs(span)/float64(n-1))
		}
		a.values = append(a.values, decimal.Shortest(x, math.Abs(gap)/1000))
	}
	return nil
}

// checkOption refuses an axis that the job's method cannot take at some value. It reports whether some value gives the method state.
func (a axis) checkOption(ctx context.Context, job assess.Job) (hasState bool, _ error) {
	if err := a.Check(ctx, a.option, job.Source, job.Method, job.LRText != ""); err != nil {
		return false, err
	}
	for _, value := range a.values {
		method, err := source.SetOptions(ctx, job.Source, job.Method, a.at(value))
		if err != nil {
			return false, option.Errorf(ctx, a.option+": %w", err)
		}
		hasState = hasState || method.States() > 0
	}
	return hasState, nil
}

func (a axis) at(x *big.Rat) source.Value { return source.Value{Parameter: a.Parameter, Lo: x, Hi: x} }
