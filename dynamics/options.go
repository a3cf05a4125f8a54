package dynamics

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"lacheck/ball"
)

// MaxSteps limits the option steps.
const MaxSteps = 1000

// An option's value is 0 or lies within these magnitudes, so that a float64 run can use it.
const minMagnitude, maxMagnitude = 1e-300, 1e300

// An Option is a setting of a method, with one value or one for each player. True is 1 and false is 0.
type Option struct {
	Name   string
	Values []*big.Rat
}

type optionSpec struct {
	name     string
	standard [2]int64 // the default, as a fraction
	domain   string
	allows   func(*big.Rat) bool // nil allows any number
}

var optionSpecs = coefficients[optionSpec]{
	lr:            {"lr", [2]int64{1, 10}, "positive", isPositive},
	momentum:      {"momentum", [2]int64{0, 1}, "", nil},
	nesterov:      {"nesterov", [2]int64{0, 1}, "true or false", isBoolean},
	extrapolation: {"extrapolation", [2]int64{0, 1}, "at least 0", isNonNegative},
	weight:        {"weight", [2]int64{1, 1}, "", nil},
	beta1:         {"beta1", [2]int64{9, 10}, "above -1 and below 1", isFraction},
	beta2:         {"beta2", [2]int64{999, 1000}, "at least 0 and below 1", isNonNegativeFraction},
	eps:           {"eps", [2]int64{1, 1e8}, "positive", isPositive},
	secondMoment:  {"second_moment", [2]int64{0, 1}, "at least 0", isNonNegative},
	steps:         {"steps", [2]int64{1, 1}, "a positive integer", isCount},
}

func isPositive(r *big.Rat) bool            { return r.Sign() > 0 }
func isNonNegative(r *big.Rat) bool         { return r.Sign() >= 0 }
func isFraction(r *big.Rat) bool            { return r.Num().CmpAbs(r.Denom()) < 0 }
func isNonNegativeFraction(r *big.Rat) bool { return isNonNegative(r) && isFraction(r) }
func isCount(r *big.Rat) bool               { return r.IsInt() && isPositive(r) }
func isBoolean(r *big.Rat) bool             { return r.Sign() == 0 || r.Cmp(big.NewRat(1, 1)) == 0 }

// OptionNames lists the options of all methods.
func OptionNames() []string {
	var names []string
	for _, spec := range optionSpecs[lr : steps+1] {
		names = append(names, spec.name)
	}
	return names
}

// OptionNames lists the options that this method takes.
func (m *Method) OptionNames() []string {
	var names []string
	for _, c := range m.allOptions() {
		names = append(names, optionSpecs[c].name)
	}
	return names
}

func (r *rule) allOptions() []coefficient { return append([]coefficient{lr}, r.options...) }

func (r *rule) findOption(name string) (coefficient, bool) {
	for _, c := range r.allOptions() {
		if optionSpecs[c].name == name {
			return c, true
		}
	}
	return zero, false
}

// accept checks one option and records it.
func (m *Method) accept(o Option) error {
	c, ok := m.findOption(o.Name)
	switch {
	case !ok:
		return fmt.Errorf("%s has no option %s; it takes %s%s", m.name, o.Name, strings.Join(m.OptionNames(), ", "), takenBy(o.Name))
	case m.given[c] != nil:
		return fmt.Errorf("option %s is given twice", o.Name)
	case len(o.Values) != 1 && len(o.Values) != len(m.sizes):
		return fmt.Errorf("option %s has %d values; give one, or one for each player (players: %d)", o.Name, len(o.Values), len(m.sizes))
	}
	for _, value := range o.Values {
		if err := checkValue(c, value); err != nil {
			return err
		}
	}
	m.given[c] = cloneValues(o.Values)
	return nil
}

// takenBy is a hint that names the methods which have an option.
func takenBy(option string) string {
	var names []string
	for i := range rules {
		if _, ok := rules[i].findOption(option); ok {
			names = append(names, rules[i].name)
		}
	}
	if names == nil {
		return ""
	}
	return fmt.Sprintf(" (%s belongs to %s)", option, strings.Join(names, ", "))
}

func checkValue(c coefficient, value *big.Rat) error {
	spec := optionSpecs[c]
	if value == nil {
		return fmt.Errorf("option %s has no value", spec.name)
	}
	switch size := math.Abs(ball.NearestFloat(value)); {
	case value.Sign() != 0 && (size < minMagnitude || size > maxMagnitude):
		return fmt.Errorf("option %s is past the limit on magnitudes, %g to %g", spec.name, minMagnitude, maxMagnitude)
	case spec.allows != nil && !spec.allows(value):
		return fmt.Errorf("option %s must be %s, not %s", spec.name, spec.domain, formatNumber(value))
	case c == steps && size > MaxSteps:
		return fmt.Errorf("option steps is %s, past the limit of %d", formatNumber(value), MaxSteps)
	}
	return nil
}

func cloneValues(values []*big.Rat) []*big.Rat {
	out := slices.Clone(values)
	for i, r := range values {
		out[i] = new(big.Rat).Set(r)
	}
	return out
}

// String gives the option as the game language reads it, such as "lr = [0.05, 0.4]".
func (o Option) String() string {
	texts := make([]string, len(o.Values))
	for i, r := range o.Values {
		texts[i] = formatNumber(r)
		if o.Name == optionSpecs[nesterov].name {
			texts[i] = strconv.FormatBool(r.Sign() != 0)
		}
	}
	if len(texts) == 1 {
		return o.Name + " = " + texts[0]
	}
	return o.Name + " = [" + strings.Join(texts, ", ") + "]"
}

// formatNumber writes r exactly: as a decimal if it is one, and else as a fraction.
func formatNumber(r *big.Rat) string {
	short := strconv.FormatFloat(ball.NearestFloat(r), 'g', -1, 64)
	if parsed, ok := new(big.Rat).SetString(short); ok && parsed.Cmp(r) == 0 {
		return short
	}
	if digits, exact := r.FloatPrec(); exact {
		return r.FloatString(digits)
	}
	return r.RatString()
}
