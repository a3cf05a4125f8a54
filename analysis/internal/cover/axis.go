package cover

import (
	"context"
	"slices"
	"strings"

	"lacheck/analysis/internal/assess"
	"lacheck/analysis/internal/source"
	"lacheck/ball"
	"lacheck/expr"
	"lacheck/internal/option"
	"lacheck/internal/output/decimal"
)

// MaxAxes limits the ranges of one question.
const MaxAxes = 6

// An axis is one range, read and checked.
type axis struct {
	source.Parameter
	from, to ball.Real // exact where they are rational
}

func readAxes(ctx context.Context, texts []string, job assess.Job) (axes []axis, _ error) {
	if len(texts) > MaxAxes {
		return nil, option.Errorf(ctx, "{Options.For} has %d ranges, past the limit of %d", len(texts), MaxAxes)
	}
	for _, text := range texts {
		a, err := readAxis(ctx, text, job.Source)
		if err == nil && a.OfMethod {
			err = a.Check(ctx, "{Options.For}", job.Source, job.Method, job.LRText != "")
		}
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(axes, func(b axis) bool { return a.Overlaps(b.Parameter) }) {
			return nil, option.Errorf(ctx, "{Options.For} gives %s two ranges", a.Target)
		}
		axes = append(axes, a)
	}
	return axes, nil
}

func readAxis(ctx context.Context, text string, s source.Source) (axis, error) {
	parameter, values, _ := source.CutParameter(s, text)
	a := axis{Parameter: parameter}
	if strings.Count(values, ":") != 1 {
		return a, option.Errorf(ctx, "{Options.For} takes a name and a range, as in lr=0.01:0.1, not %q", text)
	}
	ends, err := expr.Constants(a.Name, strings.Replace(values, ":", ",", 1), ball.Double)
	if err != nil || len(ends) != 2 {
		return a, option.Errorf(ctx, "{Options.For} needs a number at each end, as in 0.01:0.1 or 0:pi, not %q", values)
	}
	a.from, a.to = ends[0], ends[1]
	switch size := a.whole().Abs().Hi(); {
	case !a.from.Less(a.to):
		return a, option.Errorf(ctx, "{Options.For} needs a range that rises, as in 0.01:0.1, not %q", values)
	case !(size < 1e300 && a.to.Sub(a.from).Lo() > max(1e-12*size, 1e-280)):
		return a, option.Errorf(ctx, "{Options.For}: the range of %s is past the limits of float64; it must be wider than 1e-12 of its ends, and those below 1e300", a.Name)
	}
	return a, nil
}

// whole is the range, rounded outward.
func (a axis) whole() ball.Real { return ball.Hull(a.from, a.to).At(ball.Plain) }

// ends returns the two ends or, for one that is irrational, a short decimal just inside.
func (a axis) ends() []ball.Real {
	ends, inset := []ball.Real{a.from, a.to}, a.whole().Radius()/100
	for i, end := range ends {
		if !end.IsExact() {
			ends[i] = ball.Rat(decimal.Shortest(end.Float64()+inset*float64(1-2*i), inset/2), ball.Double)
		}
	}
	return ends
}
