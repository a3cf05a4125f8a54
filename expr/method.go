package expr

import (
	"math/big"

	"lacheck/ball"
	"lacheck/expr/graph"
)

// Call is a method with its options, as in "gd(lr = [0.05, 0.4])".
// Whether they exist is for the caller to say, with Errorf.
type Call struct {
	Name    string
	Options []Option

	at place
}

// Option holds one value, or one for each player. true is 1 and false is 0.
type Option struct {
	Name   string
	Values []*big.Rat
	Upper  []*big.Rat // unless nil, each value is only known to lie between Values and this: see [Program.Over]
}

// Errorf returns an *Error at the place of the call.
func (c *Call) Errorf(format string, args ...any) error { return c.at.errorf(format, args...) }

// ParseCall reads a method where there is no game. source is shown in errors.
func ParseCall(source, text string) (*Call, error) {
	return (&Program{Graph: graph.New(), names: &scope{}}).Call(source, text)
}

// Call reads a method whose options may use the game's constants.
func (p *Program) Call(source, text string) (_ *Call, err error) {
	defer catch(&err)
	return p.compiler().method(only(source, text, (*parser).method)), nil
}

func (c *compiler) method(t *callTerm) *Call {
	if len(t.args) > 0 {
		t.args[0].start().refuse("write "+t.name+"(lr = 0.1)", "an option needs its name")
	}
	call, given := &Call{Name: t.name, at: t.place}, map[string]bool{}
	for _, k := range t.keywords {
		if given[k.name] {
			k.fail("`%s` is given twice", k.name)
		}
		given[k.name] = true
		call.Options = append(call.Options, c.option(k))
	}
	return call
}

func (c *compiler) option(k binding) Option {
	o, what := Option{Name: k.name}, "`"+k.name+"`"
	v := c.constant(k.value, what)
	if v.form == matrix || !ranges(v.Node) {
		o.Values = c.rationals(k.value, what)
		return o
	}
	for _, x := range graph.Evaluate(graph.Balls(ball.Double), v.Node) {
		if !x.Finite() {
			k.fail("%s has no bound on this range", what)
		}
		lo, _ := x.Lower().Exact()
		hi, _ := x.Upper().Exact()
		o.Values, o.Upper = append(o.Values, lo), append(o.Upper, hi)
	}
	return o
}

// Numbers reads exact numbers, such as "0.1", "1/3", "0.05,0.4" or "[0.05, 0.4]". source is shown in errors.
func Numbers(source, text string) (values []*big.Rat, err error) {
	defer catch(&err)
	return newCompiler(graph.New(), &scope{}).rationals(numberList(source, text), source), nil
}

func numberList(source, text string) term {
	return only(source, text, func(p *parser) term {
		items := commaList(p, p.expression)
		if len(items) == 1 {
			return items[0]
		}
		return &listTerm{items[0].start(), items}
	})
}

// rationals evaluates a number or a list of them, exactly.
func (c *compiler) rationals(t term, what string) []*big.Rat {
	v := c.constant(t, what)
	if v.form == matrix {
		t.start().fail("%s takes a number or a list of them, not %s", what, v)
	}
	values, ok := c.exact(t, v)
	if !ok {
		t.start().refuse("write it as a decimal or a fraction", "%s must be a rational number", what)
	}
	return values
}
