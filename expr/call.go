package expr

import (
	"math/big"
	"strconv"
	"sync"

	"lacheck/ball"
	"lacheck/expr/graph"
)

// Call is a method with its options, as in "gd(lr = [0.05, 0.4])".
// Whether they exist is for the caller to say.
type Call struct {
	Name    string
	Options []Option

	Place
}

// Option holds one value, or one for each player. true is 1 and false is 0.
type Option struct {
	Name   string
	Values []*big.Rat
	Upper  []*big.Rat // unless nil, each value is only known to lie between Values and this: see [Program.Over]

	// Irrational, unless it is nil, encloses each value that is only near its entry in Values. It is nil for the others.
	Irrational []func(ball.Prec) ball.Real
}

// Errorf returns an *Error at the place of the call.
func (c *Call) Errorf(format string, args ...any) error { return c.Refuse("", format, args...) }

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
	call, given := &Call{Name: t.name, Place: Place{t.place}}, map[string]bool{}
	for _, k := range t.keywords {
		if given[k.name] {
			k.fail("`%s` is given twice", k.name)
		}
		given[k.name] = true
		call.Options = append(call.Options, c.option(k))
	}
	return call
}

// optionPrec is the least precision at which an option that is not rational is enclosed.
const optionPrec = 256

func (c *compiler) option(k binding) Option {
	o, what := Option{Name: k.name}, "`"+k.name+"`"
	v := c.numberOrList(k.value, what)
	isRange, rational := ranges(v.Node), false
	if !isRange {
		if o.Values, rational = c.exact(k.value, v); rational {
			return o
		}
	}
	for i, x := range graph.Evaluate(graph.Balls(optionPrec), v.Node) {
		lo, _ := x.Lower().Exact()
		hi, _ := x.Upper().Exact()
		var enclose func(ball.Prec) ball.Real
		switch {
		case !x.Finite():
			k.fail("%s has no bound%s", what, map[bool]string{true: " on this range"}[isRange])
		case isRange:
			o.Values, o.Upper = append(o.Values, lo), append(o.Upper, hi)
			continue
		case x.IsExact():
		case x.Radius() > 1e-15*x.Abs().Lo():
			k.value.start().refuse("write it as a decimal or a fraction", "%s cannot be told from 0", what)
		default:
			lo, _ = new(big.Rat).SetString(strconv.FormatFloat(x.Float64(), 'g', -1, 64))
			var known sync.Map // by precision
			enclose = func(p ball.Prec) ball.Real {
				x, ok := known.Load(p)
				if !ok {
					x, _ = known.LoadOrStore(p, graph.Evaluate(graph.Balls(max(p, optionPrec)), v.Node)[i].At(p))
				}
				return x.(ball.Real)
			}
		}
		o.Values, o.Irrational = append(o.Values, lo), append(o.Irrational, enclose)
	}
	return o
}

// ParseOption reads the values of one option, such as "0.05,0.4" or "1/sqrt(8)". source is shown in errors.
func ParseOption(name, source, text string) (_ *Option, err error) {
	defer catch(&err)
	t := numberList(source, text)
	return new(newCompiler(graph.New(), &scope{}).option(binding{nameTerm{place: t.start(), name: name}, t})), nil
}
