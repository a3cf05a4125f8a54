package dynamics

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"sync"
)

// A Method is a base method with its options, for players of given sizes.
// It is immutable, and safe for concurrent use.
type Method struct {
	*rule
	sizes    []int
	starts   []int                    // each player's first variable, then the number of variables
	given    coefficients[[]*big.Rat] // the options as given; nil where left out
	exact    []coefficients[*big.Rat] // for each player
	updates  []int                    // each player's updates in a base step
	stateful bool
	scalable bool      // J is a function of a row-scaled H alone
	frozen   []float64 // Adam's second moment for each variable, from Freeze
	enclosed *sync.Map // ball.Prec to the coefficients as balls
	derived  derivedFacts
}

// Names lists the methods.
func Names() []string {
	names := make([]string, len(rules))
	for i := range rules {
		names[i] = rules[i].name
	}
	return names
}

// New returns the named method for players who own sizes[i] variables each, in order.
func New(name string, options []Option, sizes []int) (*Method, error) {
	index := slices.Index(Names(), name)
	if index < 0 {
		return nil, fmt.Errorf("unknown method %s; the methods are %s", name, strings.Join(Names(), ", "))
	}
	if len(sizes) == 0 || slices.Min(sizes) < 1 {
		return nil, fmt.Errorf("a method needs players with at least one variable each, not sizes %v", sizes)
	}
	m := &Method{rule: &rules[index], sizes: slices.Clone(sizes), starts: []int{0}, enclosed: new(sync.Map)}
	for _, o := range options {
		if err := m.accept(o); err != nil {
			return nil, err
		}
	}
	for player, size := range sizes {
		c := exactCoefficients(m.given, player)
		m.exact = append(m.exact, c)
		m.starts = append(m.starts, m.starts[player]+size)
		m.updates = append(m.updates, int(c[steps].Num().Int64()))
	}
	if m.anyPlayerUses(nesterov) && !m.anyPlayerUses(nesterov, momentum) {
		return nil, errors.New("option nesterov needs a momentum other than 0")
	}
	m.stateful = m.anyPlayerUses(m.memory)
	m.scalable = m.spectral && m.shared(momentum, nesterov, beta1) && m.extrapolationFollowsRate()
	m.derived = derivedFacts{sync.OnceValue(m.imaginaryCircles), sync.OnceValue(m.singularCircles), sync.OnceValue(m.constantDeterminant)}
	return m, nil
}

// anyPlayerUses reports whether some player has all of cs other than 0.
func (m *Method) anyPlayerUses(cs ...coefficient) bool {
	return m.anyPlayer(func(own *coefficients[*big.Rat]) bool {
		return !slices.ContainsFunc(cs, func(c coefficient) bool { return own[c].Sign() == 0 })
	})
}

func (m *Method) extrapolationFollowsRate() bool {
	ratio := func(c *coefficients[*big.Rat]) *big.Rat { return new(big.Rat).Quo(c[extrapolation], c[lr]) }
	want := ratio(&m.exact[0])
	return !m.anyPlayer(func(c *coefficients[*big.Rat]) bool { return ratio(c).Cmp(want) != 0 })
}

// Name returns the method's name, one of [Names].
func (m *Method) Name() string { return m.name }

// Summary describes the method in a few words.
func (m *Method) Summary() string { return m.summary }

// String gives the method as the game language reads it, such as "gd(lr = 0.1, momentum = 0.5)".
func (m *Method) String() string {
	var texts []string
	for _, o := range m.Options() {
		texts = append(texts, o.String())
	}
	return m.name + "(" + strings.Join(texts, ", ") + ")"
}

// Options returns lr, then the other options that were given.
func (m *Method) Options() []Option {
	var options []Option
	for _, c := range m.allOptions() {
		values := m.given[c]
		if c == lr && values == nil {
			values = []*big.Rat{m.exact[0][lr]}
		}
		if values != nil {
			options = append(options, Option{optionSpecs[c].name, cloneValues(values)})
		}
	}
	return options
}

// Option returns each player's value of an option, defaults included.
// It returns nil if the method has no such option, and for a second_moment that was not given.
func (m *Method) Option(name string) []*big.Rat {
	c, ok := m.findOption(name)
	if !ok || c == secondMoment && m.given[c] == nil {
		return nil
	}
	values := make([]*big.Rat, len(m.exact))
	for player := range values {
		values[player] = m.exact[player][c]
	}
	return cloneValues(values)
}

// With returns the method with one option set or replaced.
func (m *Method) With(o Option) (*Method, error) {
	others := slices.DeleteFunc(m.Options(), func(old Option) bool { return old.Name == o.Name })
	changed, err := New(m.name, append(others, o), m.sizes)
	if err == nil && o.Name != optionSpecs[secondMoment].name {
		changed.frozen = m.frozen
	}
	return changed, err
}

// States returns the number of state vectors that enter J, 0 or 1. Momentum 0 for all players has none.
func (m *Method) States() int {
	if m.stateful {
		return 1
	}
	return 0
}

// Gradients returns the cost of a base step in evaluations of the whole field. A product with ∇v counts
// as one, a player's own part as an equal share of one, and a solve (see [Method.Implicit]) as nothing.
func (m *Method) Gradients() float64 {
	total := 0
	for _, updates := range m.updates {
		total += updates
	}
	return m.gradients * float64(total) / float64(len(m.updates))
}

// Implicit reports whether a step solves a system, so that [Method.Gradients] is only a lower bound.
func (m *Method) Implicit() bool { return m.solves }

// NeedsPlayers reports whether a step depends on who owns which variable.
func (m *Method) NeedsPlayers() bool {
	return m.alternating || m.coupled || !m.shared(m.allOptions()...)
}

func (m *Method) dim() int { return m.starts[len(m.sizes)] }

// owners returns the player of each variable.
func (m *Method) owners() []int {
	owner := make([]int, 0, m.dim())
	for player, size := range m.sizes {
		for range size {
			owner = append(owner, player)
		}
	}
	return owner
}
