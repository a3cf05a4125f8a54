package expr

import (
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// Binding strength of the binary operators.
const (
	additive = 1 + iota
	multiplicative
	exponential
)

// precedence is 0 for anything but a binary operator.
func precedence(symbol string) int {
	switch symbol {
	case "+", "-":
		return additive
	case "*", "/", "@", ".*", "./", "·":
		return multiplicative
	case "^", ".^":
		return exponential
	}
	return 0
}

type parser struct {
	scanner
	last, tok, ahead token
	depth            int
	inList           bool // directly inside [ ], where MATLAB separates elements by spaces
	parameters       []string
	used             map[string]bool
	transcript       *strings.Builder // if set, receives the tokens that are passed
}

func newParser(name, text string) *parser { return parserAt(place{src: newSource(name, text)}) }

func parserAt(at place) *parser {
	p := &parser{scanner: scanner{place: at}, used: map[string]bool{}}
	p.tok = p.next()
	p.ahead = p.next()
	return p
}

func (p *parser) advance() token {
	if p.transcript != nil {
		if p.tok.spaced && p.transcript.Len() > 0 {
			p.transcript.WriteByte(' ')
		}
		p.transcript.WriteString(p.tok.written())
	}
	p.last, p.tok, p.ahead = p.tok, p.ahead, p.next()
	return p.last
}

func (p *parser) accept(symbol string) bool {
	found := p.tok.is(symbol)
	if found {
		p.advance()
	}
	return found
}

func (p *parser) expect(symbol string) {
	if !p.accept(symbol) {
		p.want("`" + symbol + "`")
	}
}

func (p *parser) want(what string) {
	hint := ""
	if p.tok.splitsNumber() || p.last.splitsNumber() {
		hint = commaHint
	}
	p.tok.refuse(hint, "found %s, but wanted %s", p.tok.describe(), what)
}

func (p *parser) name() nameTerm {
	if p.tok.kind != nameToken {
		p.want("a name")
	}
	t := p.advance()
	return nameTerm{t.place, t.text, t.library}
}

// deeper counts one level of nesting.
func (p *parser) deeper() {
	if p.depth++; p.depth > MaxNesting+1 {
		p.tok.fail("this is nested past the limit of %d levels", MaxNesting)
	}
}

// expression = product {("+" | "-") product}
// product    = unary {("*" | "/" | "@" | ".*" | "./") unary}
func (p *parser) expression() term {
	t := p.chain(additive, func() term { return p.chain(multiplicative, p.unary) })
	p.refuseJuxtaposition()
	return t
}

func (p *parser) chain(level int, operand func() term) term {
	first := operand()
	var links []link
	for p.tok.kind == symbolToken && precedence(p.tok.text) == level {
		if p.inList && level == additive && p.tok.spaced && !p.ahead.spaced {
			p.tok.refuse("write [a, -b] for two elements, or [a - b] for one", "this sign starts an element in MATLAB, but is an operator in NumPy")
		}
		operator := p.advance()
		links = append(links, link{operator.place, operator.text, operand()})
	}
	if links == nil {
		return first
	}
	return &chainTerm{first.start(), first, links}
}

// refuseJuxtaposition catches an operand right after an expression: 2x, (a)(b), [1 2].
func (p *parser) refuseJuxtaposition() {
	t := p.tok
	switch {
	case t.kind != nameToken && t.kind != numberToken && !t.is("(") && !t.is("["):
	case p.inList && t.spaced:
		t.refuse("separate elements with commas: [1, 2]", "a comma or an operator is missing before %s", t.describe())
	case p.brackets > 0 && t.line() > p.last.line():
		t.refuse("is a bracket on an earlier line left open?", "an operator is missing before %s", t.describe())
	case t.kind == nameToken && t.spaced && startsStatement(t.text):
		t.refuse("put each statement on its own line, or separate them with ;", "%s cannot continue this statement", t.describe())
	case t.kind == numberToken && p.last.kind == numberToken:
		t.refuse("write a number without spaces, as in 1000, and a product with *", "an operator is missing before %s", t.describe())
	default:
		t.refuse("write products with *, as in "+shorten(p.last.written())+"*"+shorten(t.written()), "an operator is missing before %s", t.describe())
	}
}

// unary = ("-" | "+") unary | postfix [("^" | ".^" | "**") unary]
func (p *parser) unary() term {
	defer func(depth int) { p.depth = depth }(p.depth)
	p.deeper()
	if p.accept("+") {
		return p.unary()
	}
	if p.accept("-") {
		return &negationTerm{p.last.place, p.unary()}
	}
	base := p.postfix()
	if p.tok.kind != symbolToken || precedence(p.tok.text) != exponential {
		return base
	}
	operator := p.advance()
	return &chainTerm{base.start(), base, []link{{operator.place, operator.text, p.unary()}}}
}

// postfix = operand {"'" | ".T" | superscript | "[" subscripts "]" | "." call}
func (p *parser) postfix() term {
	t := p.operand()
	for {
		switch at := p.tok; {
		case p.accept("'"):
			t = &transposeTerm{t.start(), t, at.written() == ".T"}
		case at.kind == superscriptToken:
			t = &chainTerm{t.start(), t, []link{{at.place, "^", number(p.advance())}}}
		case at.is("[") && !(p.inList && at.spaced):
			index := &indexTerm{place: t.start(), operand: t}
			p.bracketed("]", false, func() { index.subscripts = append(index.subscripts, p.subscript()) })
			t = index
		case p.accept("."):
			t = p.methodCall(t)
		default:
			return t
		}
		p.deeper()
	}
}

// methods are the functions that NumPy and PyTorch also offer as x.f(…), for f(x, …).
var methods = [...]string{"sum", "mean", "norm", "dot", "matmul", "transpose", "trace", "pow", "square", "sqrt", "abs",
	"exp", "log", "sin", "cos", "tanh", "sigmoid", "relu", "softmax", "logsumexp", "detach", "clamp", "clip", "maximum", "minimum"}

func (p *parser) methodCall(receiver term) term {
	name := p.name()
	if !p.tok.is("(") || !slices.Contains(methods[:], name.name) {
		name.refuse("write a function as f(x), and a transpose as A.T", "there is no method `%s`", shorten(name.name))
	}
	name.library = true
	call := p.call(name)
	call.args = slices.Insert(call.args, 0, receiver)
	return call
}

// operand = number | string | name | call | "(" expression ")" | "[" expressions "]"
func (p *parser) operand() term {
	switch t := p.tok; {
	case t.kind == numberToken:
		return number(p.advance())
	case t.kind == stringToken:
		return &stringTerm{t.place, p.advance().text}
	case t.kind == nameToken:
		name := p.name()
		if !slices.Contains(p.parameters, name.name) {
			p.used[name.name] = true
		}
		if p.tok.is("(") {
			return p.call(name)
		}
		return &name
	case t.is("("):
		return p.group()
	case t.is("["):
		list := &listTerm{place: t.place}
		p.bracketed("]", true, func() { list.items = append(list.items, p.expression()) })
		return list
	}
	p.want("a number, a name or a bracket")
	return nil
}

func (p *parser) group() term {
	open := p.tok
	var items []term
	p.bracketed(")", false, func() { items = append(items, p.expression()) })
	if len(items) != 1 {
		return &tupleTerm{open.place, items}
	}
	return items[0]
}

// bracketed parses items separated by commas, from the opening bracket through the closing one.
func (p *parser) bracketed(closing string, isList bool, item func()) {
	open, outer := p.advance(), p.inList
	p.inList = isList
	for !p.tok.is(closing) && p.tok.kind != endOfText {
		if item(); !p.accept(",") {
			break
		}
	}
	switch {
	case p.tok.kind == endOfText:
		open.fail("this %s is never closed", open.describe())
	case p.tok.is(";") && isList:
		p.tok.refuse("write a matrix as [[1, 2], [3, 4]]", "`;` does not separate rows")
	}
	p.expect(closing)
	p.inList = outer
}

// subscript = expression | [expression] ":" [expression]
func (p *parser) subscript() subscript {
	s := subscript{place: p.tok.place}
	if !p.tok.is(":") {
		s.from = p.expression()
	}
	if s.isRange = p.accept(":"); s.isRange && !p.tok.is(",") && !p.tok.is("]") {
		s.to = p.expression()
	}
	return s
}

// call = name "(" {expression ","} {name "=" expression ","} ")"
func (p *parser) call(name nameTerm) *callTerm {
	call := &callTerm{nameTerm: name}
	p.bracketed(")", false, func() {
		switch {
		case p.tok.kind == nameToken && p.ahead.is("="):
			call.keywords = append(call.keywords, p.binding())
		case call.keywords != nil:
			p.want("`name = value`, as before it")
		default:
			call.args = append(call.args, p.expression())
		}
	})
	return call
}

// binding = name "=" expression
func (p *parser) binding() binding {
	name := p.name()
	p.expect("=")
	return binding{name, p.expression()}
}

// number reads a decimal exactly.
func number(t token) *numberTerm {
	if k, err := strconv.ParseInt(t.text, 10, 64); err == nil {
		return &numberTerm{t.place, new(big.Rat).SetInt64(k)}
	}
	mantissa, exponent, scaled := strings.Cut(strings.ToLower(t.text), "e")
	e, err := strconv.Atoi(exponent)
	if len(mantissa) > MaxDigits || scaled && (err != nil || e < -MaxDigits || e > MaxDigits) {
		t.fail("this number is past the limit of %d digits, or of %[1]d in its exponent", MaxDigits)
	}
	value, ok := new(big.Rat).SetString(t.text)
	if !ok {
		t.fail("%s is not a number", t.describe())
	}
	return &numberTerm{t.place, value}
}
