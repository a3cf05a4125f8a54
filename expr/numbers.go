package expr

import (
	"math/big"

	"lacheck/ball"
	"lacheck/expr/graph"
)

// Numbers reads exact numbers, such as "0.1", "1/3", "0.05,0.4" or "[0.05, 0.4]". source is shown in errors.
func Numbers(source, text string) (values []*big.Rat, err error) {
	defer catch(&err)
	c, t := newCompiler(graph.New(), &scope{}), numberList(source, text)
	values, ok := c.exact(t, c.numberOrList(t, source))
	if !ok {
		t.start().refuse("write it as a decimal or a fraction", "%s must be a rational number", source)
	}
	return values, nil
}

// Constants reads what [Numbers] does, and formulas that are not rational, such as "2*pi/3,sqrt(2)". It returns enclosures.
func Constants(source, text string, prec ball.Prec) (_ []ball.Real, err error) {
	defer catch(&err)
	c, t := newCompiler(graph.New(), &scope{}), numberList(source, text)
	v := c.numberOrList(t, source)
	c.exact(t, v) // for its limit on the work
	return graph.Evaluate(graph.Balls(prec), v.Node), nil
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

// numberOrList evaluates a constant number or a list of them.
func (c *compiler) numberOrList(t term, what string) value {
	v := c.constant(t, what)
	if v.form == matrix {
		t.start().fail("%s takes a number or a list of them, not %s", what, v)
	}
	return v
}
