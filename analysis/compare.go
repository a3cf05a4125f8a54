package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/expr"
	"lacheck/internal/slice"
	"lacheck/theorems"
)

// CompareOptions direct [Compare]. The zero value is ready to use.
type CompareOptions struct {
	Also     []string // more methods, such as "gd_alt(momentum = -0.5)"
	NoTuning bool     // do not search for step sizes
}

// A Comparison ranks the base methods at one stationary point.
type Comparison struct {
	Heading
	Point    []float64  `json:"point"`    // nil for imported data
	Evidence Evidence   `json:"evidence"` // the weakest among the rates
	Given    []Standing `json:"given"`    // at the given step size, the fastest first
	Tuned    []Standing `json:"tuned"`    // at the best step sizes found
	Skipped  []Skipped  `json:"skipped"`
}

// A Standing is how fast one method is, alone and with its best Lookahead.
type Standing struct {
	Method    string  `json:"method"`    // without its step size
	Gradients float64 `json:"gradients"` // evaluations of the field in a base step
	Implicit  bool    `json:"implicit"`  // a step also solves a system, whose cost is not counted
	Alone     Score   `json:"alone"`
	Lookahead *Score  `json:"lookahead"` // nil if no setting is known to help
}

// A Score is the rate of one choice of step size and setting.
type Score struct {
	LR          []float64        `json:"lr"` // one, or one for each player
	K           int              `json:"k,omitempty"`
	Alpha       *Number          `json:"alpha,omitempty"`
	Rate        Number           `json:"rate"` // per base step
	PerGradient Number           `json:"rate_per_gradient"`
	Converges   theorems.Verdict `json:"converges"` // at a rate below 1
	AtEdge      bool             `json:"at_edge"`   // the step size is the smallest or the largest tried

	evidence Evidence
	neutral  int
}

// Skipped is a method that cannot be analyzed, with the reason.
type Skipped struct {
	Method string `json:"method"`
	Reason string `json:"reason"`
}

// Compare ranks all base methods by their rate per evaluation of the field, alone and
// with their best Lookahead, at the given step size and at the best one it finds.
// H is decomposed once for all methods that allow it. An error means bad input.
func Compare(in Input, o Options, co CompareOptions) (*Comparison, error) {
	if o.K != nil || o.Alpha != "" {
		return nil, errors.New("a comparison finds each method's own k and α, so --k and --alpha do not apply")
	}
	m, err := load(in, o)
	if err != nil {
		return nil, err
	}
	if m.isMap {
		return nil, errors.New("the input is the base map itself, so there are no methods to compare")
	}
	if err := m.limitSize(); err != nil {
		return nil, err
	}
	c := &Comparison{Heading: m.heading(), Evidence: Proved, Given: []Standing{}, Tuned: []Standing{}, Skipped: []Skipped{}}
	c.State = new(m.policy())
	methods, err := m.contenders(co.Also)
	if err != nil {
		return nil, err
	}
	s, err := m.oneSite(&c.Notes)
	if err != nil {
		return nil, err
	}
	if s.point != nil {
		c.Point = s.point.X
	}
	if m.Top > 0 && !co.NoTuning {
		co.NoTuning, c.Notes = true, append(c.Notes, "Step sizes are not searched where only part of the spectrum is computed.")
	}
	for _, e := range s.contest(methods, co) {
		c.add(e)
	}
	if len(c.Given) == 0 {
		return nil, fmt.Errorf("no method can be analyzed; %s: %s", c.Skipped[0].Method, c.Skipped[0].Reason)
	}
	if neutral := c.Given[0].Alone.neutral; neutral > 0 {
		c.Notes = append(c.Notes, neutralNote(neutral))
	}
	rank(c.Given)
	rank(c.Tuned)
	return c, nil
}

// contenders returns every method at the given step size and its default options, then the given method, then the others asked for.
func (m *model) contenders(also []string) ([]*dynamics.Method, error) {
	var methods []*dynamics.Method
	lr := m.method.Options()[0]
	for _, name := range dynamics.Names() {
		method, err := dynamics.New(name, []dynamics.Option{lr}, m.sizes)
		if err != nil {
			return nil, err
		}
		if name != m.method.Name() || !method.Adaptive() {
			methods = append(methods, method)
		}
	}
	methods = append(methods, m.method)
	for _, text := range also {
		call, err := m.parseCall("--also", text)
		if err != nil {
			return nil, err
		}
		options := slice.Map(call.Options, func(o expr.Option) dynamics.Option { return dynamics.Option(o) })
		if !slices.ContainsFunc(options, func(o dynamics.Option) bool { return o.Name == lr.Name }) {
			options = append(options, lr)
		}
		method, err := dynamics.New(call.Name, options, m.sizes)
		if err != nil {
			return nil, call.Errorf("%v", err)
		}
		methods = append(methods, method)
	}
	var distinct []*dynamics.Method
	for _, method := range methods {
		if !slices.ContainsFunc(distinct, func(d *dynamics.Method) bool { return d.String() == method.String() }) {
			distinct = append(distinct, method)
		}
	}
	return distinct, nil
}

// An entry is one method's part in a comparison.
type entry struct {
	name         string
	adaptive     bool
	given, tuned *Standing
	err          error
}

func (c *Comparison) add(e entry) {
	if e.err != nil {
		c.Skipped = append(c.Skipped, Skipped{e.name, e.err.Error()})
		return
	}
	if e.adaptive && !slices.Contains(c.Notes, frozenNote) {
		c.Notes = append(c.Notes, frozenNote)
	}
	c.Given = append(c.Given, *e.given)
	c.weaken(e.given)
	if e.tuned != nil {
		c.Tuned = append(c.Tuned, *e.tuned)
		c.weaken(e.tuned)
	}
}

func (c *Comparison) weaken(s *Standing) {
	c.Evidence = weaker(c.Evidence, weaker(s.Alone.evidence, s.fastest().evidence))
}

func (s *Standing) fastest() *Score {
	if s.Lookahead != nil && s.Lookahead.cost() < s.Alone.cost() {
		return s.Lookahead
	}
	return &s.Alone
}

// cost orders scores. It is the rate per gradient less 1, which keeps the digits of a rate near 1.
func (s *Score) cost() float64 {
	if s == nil {
		return math.Inf(1)
	}
	return s.PerGradient.value.Sub(ball.Int(1)).Float64()
}

// rank puts the fastest first, and implicit methods last, as their cost is not known.
func rank(standings []Standing) {
	group := map[bool]int{true: 1}
	slices.SortStableFunc(standings, func(a, b Standing) int {
		return cmp.Or(cmp.Compare(group[a.Implicit], group[b.Implicit]),
			cmp.Compare(float32(a.fastest().cost()), float32(b.fastest().cost()))) // rounding must not break a tie
	})
}

// contest analyzes each method, on all cores.
func (s *site) contest(methods []*dynamics.Method, co CompareOptions) []entry {
	var size float64
	if s.Top == 0 {
		size = s.fieldSize()
	}
	entries, workers := make([]entry, len(methods)), newWorkers()
	for i, method := range methods {
		s.progress(fmt.Sprintf("method %d of %d", i+1, len(methods)))
		workers.do(func() { entries[i] = s.fork().enter(method, co, size) })
	}
	workers.wait()
	return entries
}

func (s *site) enter(method *dynamics.Method, co CompareOptions, size float64) entry {
	e := entry{name: nameWithout(method, "lr"), adaptive: method.Adaptive()}
	s.method = method
	if e.err = s.prepare(); e.err != nil {
		return e
	}
	if e.given, e.err = s.standing(s.method, 0); e.err == nil && !co.NoTuning {
		e.tuned = s.tune(e.given, size)
	}
	return e
}

// prepare makes the site's method ready for analysis, or says why it cannot be.
func (s *site) prepare() error {
	if s.imported != nil {
		if err := s.imported.accepts(s.method); err != nil {
			return err
		}
	}
	if err := s.freezeFromCheckpoint(); err != nil {
		return err
	}
	if s.method.NeedsFreeze() {
		return fmt.Errorf("it needs a second moment: --also '%s(second_moment=0.01)', or --at a checkpoint of Adam", s.method.Name())
	}
	top := s.Top
	if err := s.limitSize(); err != nil || s.Top == top {
		return err
	}
	return fmt.Errorf("its Jacobian is past the limit of %d rows", MaxDense)
}

// standing analyzes one method at its own step size, with windows up to kMax as for survey.
func (s *site) standing(method *dynamics.Method, kMax int) (*Standing, error) {
	p, err := s.survey(method, kMax)
	if err != nil {
		return nil, err
	}
	r, neutral := s.focus(&p)
	if r.Radius == nil {
		return nil, errors.New(p.Theorem4.Reason)
	}
	score := func(rate *Number) Score {
		perGradient := rate.value
		if g := method.Gradients(); g != 1 {
			root := func(x ball.Real) ball.Real {
				if !x.Positive() {
					return ball.Int(0)
				}
				return x.Pow(ball.Int(1).Div(ball.Float(g)))
			}
			perGradient = ball.Hull(root(rate.value.Lower()), root(rate.value.Upper()))
		}
		return Score{LR: slice.Map(method.Options()[0].Values, nearestFloat), Rate: *rate, PerGradient: notation{s.Digits}.value(perGradient),
			Converges: converges(rate, p.Evidence), evidence: p.Evidence, neutral: neutral}
	}
	standing := &Standing{Method: nameWithout(method, "lr"), Gradients: method.Gradients(), Implicit: method.Implicit(), Alone: score(r.Radius)}
	if b := r.Best; b != nil && b.Rate != nil {
		standing.Lookahead = new(score(b.Rate))
		standing.Lookahead.K, standing.Lookahead.Alpha = b.K, &b.Alpha
	}
	return standing, nil
}

// converges says whether a rate lies below 1. Part of a spectrum can only refute that.
func converges(rate *Number, evidence Evidence) theorems.Verdict {
	verdict := theorems.Below(rate.value, ball.Int(1))
	if evidence == Partial {
		return verdict.And(theorems.Undecided)
	}
	return verdict
}

// nameWithout writes a method less one option, as in "gd" or "gd(momentum = 0.5)".
func nameWithout(method *dynamics.Method, option string) string {
	others := slice.Map(slices.DeleteFunc(method.Options(), func(o dynamics.Option) bool { return o.Name == option }), dynamics.Option.String)
	if len(others) == 0 {
		return method.Name()
	}
	return method.Name() + "(" + strings.Join(others, ", ") + ")"
}
