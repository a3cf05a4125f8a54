package source

import (
	"context"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"lacheck/dynamics"
	"lacheck/internal/option"
	"lacheck/internal/output/wording"
)

// A Parameter is a constant of a game, or an option of the method, that varies.
type Parameter struct {
	Name     string // as given
	Target   string // the constant or option
	OfMethod bool
	Player   int // −1 for all
}

// CutParameter reads [method.]NAME[[PLAYER]]=VALUES. A plain name is a constant, if the source has that one.
func CutParameter(s Source, text string) (_ Parameter, values string, ok bool) {
	parts := regexp.MustCompile(`^\s*((method\.)?([^\s=\[]+)(?:\[(\d{1,9})\])?)\s*=(.+)$`).FindStringSubmatch(text)
	if parts == nil {
		return Parameter{}, "", false
	}
	p := Parameter{Name: parts[1], Target: parts[3], Player: -1}
	if parts[4] != "" {
		p.Player, _ = strconv.Atoi(parts[4])
	}
	p.OfMethod = parts[2] != "" || p.Player >= 0 || !slices.Contains(s.Info().Constants, p.Target)
	return p, parts[5], true
}

// Notes says which of the two varies, where a constant has the name of an option of the method.
func (p Parameter) Notes(s Source, method *dynamics.Method) []string {
	if p.OfMethod || s.Info().IsMap || !slices.Contains(method.OptionNames(), p.Target) {
		return nil
	}
	return []string{fmt.Sprintf(wording.ConstantVaries, p.Target, method.Name())}
}

// Overlaps reports that both would set one value.
func (p Parameter) Overlaps(q Parameter) bool {
	return p.Target == q.Target && p.OfMethod == q.OfMethod && (p.Player == q.Player || min(p.Player, q.Player) < 0)
}

// Check refuses an option that cannot vary. given is the option of the library that names it, in braces.
func (p Parameter) Check(ctx context.Context, given string, s Source, method *dynamics.Method, lrGiven bool) error {
	info := s.Info()
	names := info.Constants
	if !info.IsMap {
		names = slices.Concat(names, method.OptionNames())
	}
	switch {
	case len(names) == 0:
		return option.Errorf(ctx, given+": nothing can vary: the input is the base map itself, and has no constants")
	case info.IsMap || !slices.Contains(dynamics.OptionNames(), p.Target) && !slices.Contains(names, p.Target):
		return option.Errorf(ctx, given+": %s cannot vary; these can: %s", p.Name, strings.Join(names, ", "))
	case slices.Contains(names, p.Target) && !method.Uses(p.Target):
		return option.Errorf(ctx, given+": no line of %s uses %s", method.Name(), p.Target)
	case p.Target == "second_moment" && info.Moment != nil:
		return option.Errorf(ctx, "{Options.SecondMoment} would be lost, as second_moment varies: leave it out")
	case p.Target == "lr" && p.Player < 0 && lrGiven:
		return option.Errorf(ctx, "{Options.LR} would be lost, as lr varies: leave it out, or vary one player's, as in lr[1]")
	case p.Player >= len(info.Sizes):
		return option.Errorf(ctx, given+": %s names no player; they count from 0 to %d", p.Name, len(info.Sizes)-1)
	}
	return nil
}

// A Value gives an option of the method any number from Lo to Hi.
type Value struct {
	Parameter
	Lo, Hi *big.Rat
}

// SetOptions returns the method with some options replaced, fitted to the source. It sets them in the order
// of their declaration: a value for one player fixes the others at their defaults, which may use earlier options.
func SetOptions(ctx context.Context, s Source, method *dynamics.Method, values ...Value) (_ *dynamics.Method, err error) {
	names := method.OptionNames()
	for _, v := range slices.SortedStableFunc(slices.Values(values), func(a, b Value) int { return slices.Index(names, a.Target) - slices.Index(names, b.Target) }) {
		if method, err = v.set(method); err != nil {
			return nil, err
		}
	}
	return Fit(ctx, s, method)
}

func (v Value) set(method *dynamics.Method) (*dynamics.Method, error) {
	o := dynamics.Option{Name: v.Target, Values: []*big.Rat{v.Lo}, Upper: []*big.Rat{v.Hi}}
	if v.Player >= 0 {
		if o = method.PerPlayer(v.Target); o.Values == nil {
			return nil, fmt.Errorf("%s has no value of %s for the other players", method.Name(), v.Target)
		}
		if o.Values[v.Player], o.Upper[v.Player] = v.Lo, v.Hi; o.Irrational != nil {
			o.Irrational[v.Player] = nil
		}
	}
	return method.With(o)
}
