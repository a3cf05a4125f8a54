package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"lacheck/dynamics"
)

// MaxValues limits the values of a sweep.
const MaxValues = 100_000

const defaultValues = 21

// SweepOptions say what [Sweep] varies.
type SweepOptions struct {
	// Vary is NAME=FROM:TO or NAME=A,B,C. The name is a constant of the game or else an option
	// of the method. method.NAME always means the option, and NAME[1] the second player's value of it.
	Vary   string
	Values int  // how many from FROM to TO; 21 by default
	Log    bool // space them by a constant factor
}

// An axis is SweepOptions, read and checked.
type axis struct {
	name     string // as given
	target   string // the constant or option
	ofMethod bool
	player   int        // −1 for all
	values   []*big.Rat // ascending, and exact
}

func (so SweepOptions) axis() (axis, error) {
	parts := regexp.MustCompile(`^\s*((method\.)?([^\s=\[]+)(?:\[(\d{1,9})\])?)\s*=(.+)$`).FindStringSubmatch(so.Vary)
	if parts == nil {
		return axis{}, errors.New("say what varies, as in --vary lr=0.01:1 or --vary gamma=0.1,0.5,2")
	}
	a := axis{name: parts[1], target: parts[3], ofMethod: parts[2] != "", player: -1}
	if parts[4] != "" {
		a.player, _ = strconv.Atoi(parts[4])
	}
	var err error
	if from, to, isRange := strings.Cut(parts[5], ":"); isRange {
		a.values, err = so.spaced(from, to)
	} else if so.Values != 0 || so.Log {
		err = errors.New("--values and --log go with a range, as in --vary lr=0.01:1, not with a list")
	} else if strings.Count(parts[5], ",") >= MaxValues {
		err = fmt.Errorf("the list is past the limit of %d values", MaxValues)
	} else {
		a.values, err = parseNumbers("--vary", parts[5])
	}
	slices.SortFunc(a.values, (*big.Rat).Cmp)
	a.values = slices.CompactFunc(a.values, func(x, y *big.Rat) bool { return x.Cmp(y) == 0 })
	if err == nil && math.IsInf(nearestFloat(a.values[len(a.values)-1])-nearestFloat(a.values[0]), 0) {
		err = errors.New("--vary is past the limit of float64's range")
	}
	return a, err
}

// spaced returns the two ends as they are, and short decimals between them.
func (so SweepOptions) spaced(from, to string) ([]*big.Rat, error) {
	n := cmp.Or(so.Values, defaultValues)
	if n < 2 || n > MaxValues {
		return nil, fmt.Errorf("--values is %d, but must lie between 2 and the limit of %d", n, MaxValues)
	}
	values, err := parseNumbers("--vary", from+","+to)
	if err != nil || len(values) != 2 || values[0].Cmp(values[1]) == 0 {
		return nil, fmt.Errorf("a range is two different numbers, as in 0.01:1, not %q; --values says how many lie in it", from+":"+to)
	}
	lo, hi := nearestFloat(values[0]), nearestFloat(values[1])
	if math.IsInf(hi-lo, 0) || math.IsNaN(hi-lo) {
		return nil, errors.New("--vary is past the limit of float64's range")
	}
	if so.Log && min(lo, hi) <= 0 {
		return nil, errors.New("--log needs a range of positive numbers")
	}
	for i := 1; i < n-1; i++ {
		share := float64(i) / float64(n-1)
		x, gap := lo+(hi-lo)*share, (hi-lo)/float64(n-1)
		if so.Log {
			span := math.Log(hi) - math.Log(lo)
			x = math.Exp(math.Log(lo) + span*share)
			gap = x * min(1, math.Abs(span)/float64(n-1))
		}
		values = append(values, shortDecimal(x, math.Abs(gap)/1000))
	}
	return values, nil
}

// shortDecimal returns the decimal of fewest digits within slack of x.
func shortDecimal(x, slack float64) *big.Rat {
	text := "0"
	for digits, rounded := 0, 0.0; math.Abs(rounded-x) > slack; digits++ {
		text = strconv.FormatFloat(x, 'e', digits, 64)
		rounded, _ = strconv.ParseFloat(text, 64)
	}
	r, _ := new(big.Rat).SetString(text)
	return r
}

// checkOption refuses an axis that the method cannot take at some value.
func (s *sweeper) checkOption() error {
	var names []string
	if s.game != nil {
		names = s.game.Program.Constants
	}
	if !s.isMap {
		names = slices.Concat(names, s.method.OptionNames())
	}
	switch {
	case len(names) == 0:
		return errors.New("nothing can vary: the input is the base map itself, and has no constants")
	case s.isMap || !slices.Contains(dynamics.OptionNames(), s.target):
		return fmt.Errorf("%s cannot vary; these can: %s", s.name, strings.Join(names, ", "))
	case s.target == "lr" && s.player < 0 && s.LR != "":
		return errors.New("--lr would be lost, as lr varies: leave it out, or vary one player's, as in lr[1]")
	case s.player >= len(s.sizes):
		return fmt.Errorf("%s names no player; they count from 0 to %d", s.name, len(s.sizes)-1)
	}
	for _, value := range s.values {
		if _, err := s.methodAt(value); err != nil {
			return fmt.Errorf("--vary: %w", err)
		}
	}
	return nil
}

func (s *sweeper) methodAt(value *big.Rat) (*dynamics.Method, error) {
	values := []*big.Rat{value}
	if all := s.method.Option(s.target); s.player >= 0 && all != nil {
		values, all[s.player] = all, value
	} else if s.player >= 0 {
		return nil, fmt.Errorf("%s has no value of %s for the other players", s.method.Name(), s.target)
	}
	method, err := s.method.With(dynamics.Option{Name: s.target, Values: values})
	if err == nil && s.imported != nil {
		err = s.imported.accepts(method)
	}
	return method, err
}
