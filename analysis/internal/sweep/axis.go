package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"lacheck/analysis/internal/source"
	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/internal/option"
	"lacheck/internal/output/decimal"
)

// MaxValues limits the values of a sweep.
const MaxValues = 100_000

const defaultValues = 21

// Options are analysis.SweepOptions.
type Options struct {
	Vary   string
	Values int
	Log    bool
}

// An axis is Options, read and checked.
type axis struct {
	name     string // as given
	target   string // the constant or option
	ofMethod bool
	player   int        // −1 for all
	values   []*big.Rat // ascending, and exact
}

func (so Options) axis(ctx context.Context) (axis, error) {
	parts := regexp.MustCompile(`^\s*((method\.)?([^\s=\[]+)(?:\[(\d{1,9})\])?)\s*=(.+)$`).FindStringSubmatch(so.Vary)
	if parts == nil {
		return axis{}, option.Errorf(ctx, "say what varies, as in {SweepOptions.Vary} lr=0.01:1 or {SweepOptions.Vary} gamma=0.1,0.5,2")
	}
	a := axis{name: parts[1], target: parts[3], ofMethod: parts[2] != "", player: -1}
	if parts[4] != "" {
		a.player, _ = strconv.Atoi(parts[4])
	}
	var err error
	if from, to, isRange := strings.Cut(parts[5], ":"); isRange {
		a.values, err = so.spaced(ctx, from, to)
	} else if so.Values != 0 || so.Log {
		err = option.Errorf(ctx, "{SweepOptions.Values} and {SweepOptions.Log} go with a range, as in {SweepOptions.Vary} lr=0.01:1, not with a list")
	} else if strings.Count(parts[5], ",") >= MaxValues {
		err = fmt.Errorf("the list is past the limit of %d values", MaxValues)
	} else {
		a.values, err = source.Numbers(ctx, "{SweepOptions.Vary}", parts[5])
	}
	slices.SortFunc(a.values, (*big.Rat).Cmp)
	a.values = slices.CompactFunc(a.values, func(x, y *big.Rat) bool { return x.Cmp(y) == 0 })
	if err == nil && math.IsInf(ball.NearestFloat(a.values[len(a.values)-1])-ball.NearestFloat(a.values[0]), 0) {
		err = option.Errorf(ctx, "{SweepOptions.Vary} is past the limit of float64's range")
	}
	return a, err
}

// spaced returns the two ends as they are, and short decimals between them.
func (so Options) spaced(ctx context.Context, from, to string) ([]*big.Rat, error) {
	n := cmp.Or(so.Values, defaultValues)
	if n < 2 || n > MaxValues {
		return nil, option.Errorf(ctx, "{SweepOptions.Values} is %d, but must lie between 2 and the limit of %d", n, MaxValues)
	}
	values, err := source.Numbers(ctx, "{SweepOptions.Vary}", from+","+to)
	if err != nil || len(values) != 2 || values[0].Cmp(values[1]) == 0 {
		return nil, option.Errorf(ctx, "a range is two different numbers, as in 0.01:1, not %q; {SweepOptions.Values} says how many lie in it", from+":"+to)
	}
	lo, hi := ball.NearestFloat(values[0]), ball.NearestFloat(values[1])
	if math.IsInf(hi-lo, 0) || math.IsNaN(hi-lo) {
		return nil, option.Errorf(ctx, "{SweepOptions.Vary} is past the limit of float64's range")
	}
	if so.Log && min(lo, hi) <= 0 {
		return nil, option.Errorf(ctx, "{SweepOptions.Log} needs a range of positive numbers")
	}
	for i := 1; i < n-1; i++ {
		share := float64(i) / float64(n-1)
		x, gap := lo+(hi-lo)*share, (hi-lo)/float64(n-1)
		if so.Log {
			span := math.Log(hi) - math.Log(lo)
			x = math.Exp(math.Log(lo) + span*share)
			gap = x * min(1, math.Abs(span)/float64(n-1))
		}
		values = append(values, decimal.Shortest(x, math.Abs(gap)/1000))
	}
	return values, nil
}

// checkOption refuses an axis that the method cannot take at some value.
func (s *sweeper) checkOption(ctx context.Context, lrGiven bool) error {
	info := s.job.Source.Info()
	names := info.Constants
	if !info.IsMap {
		names = slices.Concat(names, s.job.Method.OptionNames())
	}
	switch {
	case len(names) == 0:
		return errors.New("nothing can vary: the input is the base map itself, and has no constants")
	case info.IsMap || !slices.Contains(dynamics.OptionNames(), s.target):
		return fmt.Errorf("%s cannot vary; these can: %s", s.name, strings.Join(names, ", "))
	case s.target == "lr" && s.player < 0 && lrGiven:
		return option.Errorf(ctx, "{Options.LR} would be lost, as lr varies: leave it out, or vary one player's, as in lr[1]")
	case s.player >= len(info.Sizes):
		return fmt.Errorf("%s names no player; they count from 0 to %d", s.name, len(info.Sizes)-1)
	}
	for _, value := range s.values {
		if _, err := s.methodAt(ctx, value); err != nil {
			return option.Errorf(ctx, "{SweepOptions.Vary}: %w", err)
		}
	}
	return nil
}

func (s *sweeper) methodAt(ctx context.Context, value *big.Rat) (*dynamics.Method, error) {
	values := []*big.Rat{value}
	if all := s.job.Method.Option(s.target); s.player >= 0 && all != nil {
		values, all[s.player] = all, value
	} else if s.player >= 0 {
		return nil, fmt.Errorf("%s has no value of %s for the other players", s.job.Method.Name(), s.target)
	}
	method, err := s.job.Method.With(dynamics.Option{Name: s.target, Values: values})
	if err != nil {
		return nil, err
	}
	return s.job.Source.Fit(ctx, method)
}
