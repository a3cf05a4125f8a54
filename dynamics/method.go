package dynamics

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"sort"
	"strings"
	"sync"

	"lacheck/expr"
	"lacheck/internal/slice"
)

// A Method is a base method with its options, for players of given sizes.
// It is immutable, and safe for concurrent use.
type Method struct {
	*definition
	sizes   []int
	starts  []int                  // each player's first variable, then the number of variables
	given   map[*option][]*big.Rat // the options as given
	spans   []span                 // those of them that range, or are irrational
	uniform bool                   // all players have the same options

	registers    []string      // the names of the vectors
	kept         []int         // z, then the states that matter
	coefficients []coefficient // those in use
	exact        [][]*big.Rat  // their values, for each player
	varies       []bool        // for each coefficient, that exact is only near its value or has only one of them
	program      []operation   // a base step
	restart      []operation   // starts the kept states that do not start at zero
	fromStart    []operation   // after FromStart, a step on states that are measured from their start
	adaptive     bool
	projected    bool
	scalable     bool // J is a function of a row-scaled H alone
	derived      derivedFacts

	frozen   []float64 // Adam's second moment for each variable, from Freeze
	enclosed *sync.Map // ball.Prec to the coefficients as balls
}

// Names lists the methods.
func Names() []string { return slice.Map(builtIn, func(d definition) string { return d.name }) }

// New returns the named method for players who own sizes[i] variables each, in order.
func New(name string, options []Option, sizes []int) (*Method, error) {
	d, err := find(name)
	if err != nil {
		return nil, err
	}
	return d.newMethod(options, sizes)
}

func find(name string) (*definition, error) {
	if i := slices.IndexFunc(builtIn, func(d definition) bool { return d.name == name }); i >= 0 {
		return &builtIn[i], nil
	}
	return nil, fmt.Errorf("unknown method %s; the methods are %s", name, strings.Join(Names(), ", "))
}

func (d *definition) newMethod(options []Option, sizes []int) (*Method, error) {
	if len(sizes) == 0 || slices.Min(sizes) < 1 {
		return nil, fmt.Errorf("a method needs players with at least one variable each, not sizes %v", sizes)
	}
	m := &Method{definition: d, sizes: slices.Clone(sizes), starts: []int{0}, given: map[*option][]*big.Rat{},
		registers: []string{z}, enclosed: new(sync.Map)}
	for player, size := range sizes {
		m.starts = append(m.starts, m.starts[player]+size)
	}
	for _, s := range d.states {
		m.register(s.name)
	}
	if err := m.acceptAll(options); err != nil {
		return nil, err
	}
	var err error
	m.program, _, err = m.bind(d.body, allPlayers)
	if m.adaptive = m.has(normalizeKind); m.adaptive {
		err = m.use(beta1, beta2, oneLessBeta1, oneLessBeta2, eps, secondMoment)
	}
	if _, placed := errors.AsType[*expr.Error](err); placed {
		return nil, err
	} else if err != nil {
		return nil, m.failed(err)
	}
	if m.bindStates(); m.typed != nil {
		if err := m.checkTyped(); err != nil {
			return nil, err
		}
	}
	m.scalable = m.isScalable()
	m.derived = derivedFacts{sync.OnceValue(m.imaginaryCircles), sync.OnceValue(m.singularCircles), sync.OnceValue(m.constantDeterminant)}
	return m, nil
}

// Name returns the method's name: one of [Names], or that of a typed method.
func (m *Method) Name() string { return m.name }

// BuiltIn is false for a method from [Define].
func (m *Method) BuiltIn() bool { return m.typed == nil }

// Summary describes the method in a few words.
func (m *Method) Summary() string { return m.summary }

// String gives the method as the game language reads it, such as "gd(lr = 0.1, momentum = 0.5)".
func (m *Method) String() string {
	options := m.Options()
	if !m.Uses(lr.name) {
		options = options[1:]
	}
	return m.name + "(" + strings.Join(slice.Map(options, Option.String), ", ") + ")"
}

// OptionNames lists the options that this method takes.
func (m *Method) OptionNames() []string {
	return slice.Map(m.allOptions(), func(o *option) string { return o.name })
}

// Options returns lr, then the other options that were given.
func (m *Method) Options() []Option {
	var options []Option
	for _, c := range m.allOptions() {
		values := m.given[c]
		if c == lr && values == nil {
			values = []*big.Rat{lr.value(m, 0)}
		}
		if values != nil {
			options = append(options, Option{c.name, cloneValues(values), m.upper(c), m.irrational(c)})
		}
	}
	return options
}

// Option returns each player's value of an option, defaults included.
// Of a range it gives the lower end.
// It returns nil if the method has no such option, and for a second_moment that was not given.
func (m *Method) Option(name string) []*big.Rat {
	o := m.findOption(name)
	if o == nil || o == secondMoment && m.given[o] == nil {
		return nil
	}
	return cloneValues(m.exact[m.index(o)])
}

// With returns the method with one option set or replaced.
func (m *Method) With(o Option) (*Method, error) {
	others := slices.DeleteFunc(m.Options(), func(old Option) bool { return old.Name == o.Name })
	frozen := m.frozen
	if o.Name == secondMoment.name {
		frozen = nil
	}
	return m.rebuilt(append(others, o), m.sizes, frozen, m.projected)
}

func (m *Method) rebuilt(options []Option, sizes []int, frozen []float64, projected bool) (*Method, error) {
	changed, err := m.newMethod(options, sizes)
	if err != nil {
		return nil, err
	}
	if changed.frozen = frozen; projected {
		changed.project()
	}
	if m.fromStart != nil {
		return changed.FromStart(), nil
	}
	return changed, nil
}

// States returns the number of state vectors that enter J. Momentum 0 for all players has none.
func (m *Method) States() int { return len(m.kept) - 1 }

// Sizes returns each player's number of variables.
func (m *Method) Sizes() []int { return slices.Clone(m.sizes) }

// TreatsAlike reports that two variables have one player, and one gain under Adam.
func (m *Method) TreatsAlike(i, j int) bool {
	return m.owner(i) == m.owner(j) && (m.frozen == nil || m.frozen[i] == m.frozen[j])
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

func (m *Method) owner(variable int) int { return sort.SearchInts(m.starts, variable+1) - 1 }
