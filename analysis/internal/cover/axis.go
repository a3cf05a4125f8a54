package cover

import (
	"context"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"lacheck/analysis/internal/assess"
	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/expr"
	"lacheck/internal/option"
	"lacheck/internal/output/decimal"
)

// MaxAxes limits the ranges of one question.
const MaxAxes = 6

// An axis is one range, read and checked.
type axis struct {
	name     string // as given
	target   string // the constant or option
	ofMethod bool
	player   int       // −1 for all
	from, to ball.Real // exact where they are rational
}

func readAxes(ctx context.Context, texts []string, job assess.Job, lrGiven bool) (axes []axis, _ error) {
	if len(texts) > MaxAxes {
		return nil, option.Errorf(ctx, "{Options.For} has %d ranges, past the limit of %d", len(texts), MaxAxes)
	}
	for _, text := range texts {
		a, err := readAxis(ctx, text, job.Source.Info().Constants)
		if err == nil && a.ofMethod {
			err = a.checkOption(ctx, job, lrGiven)
		}
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(axes, a.overlaps) {
			return nil, option.Errorf(ctx, "{Options.For} gives %s two ranges", a.target)
		}
		axes = append(axes, a)
	}
	return axes, nil
}

func readAxis(ctx context.Context, text string, constants []string) (axis, error) {
	parts := regexp.MustCompile(`^\s*((method\.)?([^\s=\[]+)(?:\[(\d{1,9})\])?)\s*=([^:]+):([^:]+)$`).FindStringSubmatch(text)
	if parts == nil {
		return axis{}, option.Errorf(ctx, "{Options.For} takes a name and a range, as in lr=0.01:0.1, not %q", text)
	}
	a := axis{name: parts[1], target: parts[3], player: -1}
	if parts[4] != "" {
		a.player, _ = strconv.Atoi(parts[4])
	}
	a.ofMethod = parts[2] != "" || a.player >= 0 || !slices.Contains(constants, a.target)
	ends, err := expr.Constants(a.name, parts[5]+","+parts[6], ball.Double)
	if err != nil || len(ends) != 2 {
		return a, option.Errorf(ctx, "{Options.For} needs a number at each end, as in 0.01:0.1 or 0:pi, not %q", parts[5]+":"+parts[6])
	}
	a.from, a.to = ends[0], ends[1]
	switch size := a.whole().Abs().Hi(); {
	case !a.from.Less(a.to):
		return a, option.Errorf(ctx, "{Options.For} needs a range that rises, as in 0.01:0.1, not %q", parts[5]+":"+parts[6])
	case !(size < 1e300 && a.to.Sub(a.from).Lo() > max(1e-12*size, 1e-280)):
		return a, option.Errorf(ctx, "{Options.For}: the range of %s is past the limits of float64; it must be wider than 1e-12 of its ends, and those below 1e300", a.name)
	}
	return a, nil
}

func (a axis) checkOption(ctx context.Context, job assess.Job, lrGiven bool) error {
	info := job.Source.Info()
	names := info.Constants
	if !info.IsMap {
		names = slices.Concat(names, job.Method.OptionNames())
	}
	switch {
	case len(names) == 0:
		return option.Errorf(ctx, "{Options.For} cannot apply: the input is the base map itself, and has no constants")
	case info.IsMap || !slices.Contains(dynamics.OptionNames(), a.target):
		return option.Errorf(ctx, "{Options.For}: %s cannot have a range; these can: %s", a.name, strings.Join(names, ", "))
	case a.target == "lr" && a.player < 0 && lrGiven:
		return option.Errorf(ctx, "{Options.LR} would be lost, as lr has a range: leave it out, or give one player's a range, as in lr[1]")
	case a.player >= len(info.Sizes):
		return option.Errorf(ctx, "{Options.For}: %s names no player; they count from 0 to %d", a.name, len(info.Sizes)-1)
	}
	return nil
}

func (a axis) overlaps(b axis) bool {
	return a.target == b.target && a.ofMethod == b.ofMethod && (a.player == b.player || min(a.player, b.player) < 0)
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

// set gives a method's option an exact value, or an interval.
func (a axis) set(method *dynamics.Method, value ball.Real) (*dynamics.Method, error) {
	lo, _ := value.Lower().Exact()
	hi, _ := value.Upper().Exact()
	o := dynamics.Option{Name: a.target, Values: []*big.Rat{lo}, Upper: []*big.Rat{hi}}
	if a.player >= 0 {
		if o.Values, o.Upper = method.Option(a.target), method.Upper(a.target); o.Values == nil {
			return nil, fmt.Errorf("%s has no value of %s for the other players", method.Name(), a.target)
		}
		o.Values[a.player], o.Upper[a.player] = lo, hi
	}
	return method.With(o)
}
