package expr

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"

	"lacheck/expr/graph"
	"lacheck/internal/slice"
)

// scope holds the names of a game. It does not change once the game is compiled.
type scope struct {
	entries map[string]*entry
	order   []string
	load    Loader
	files   map[file]Array // what load has returned
}

// file is the arguments of a call of load.
type file struct{ path, key string }

// entry is a variable, a named expression or a function.
type entry struct {
	place
	definition *definition // nil for a variable
	value      value       // its Node is nil until it is known
}

// frame binds the parameters of the definition being expanded.
type frame struct {
	definition *definition
	parameters []string
	arguments  []value
	shifts     []*shift  // of parameters
	call       *callTerm // of a function, made in the frame caller
	caller     *frame
}

// compiler evaluates terms to nodes.
type compiler struct {
	budget
	g     *graph.Graph
	scope *scope
	frame frame
	here  place // the operation being built
	order uint8 // the highest order of a value within the term being evaluated

	shifts       []*shift // of the game's names, outermost first
	shiftedNames int      // how many there have been

	builtins []builtin
	active   map[*definition]bool // being expanded
	loaded   map[file]Array
	results  map[string]value     // of calls of functions, load and randn, by their arguments
	checked  map[*graph.Node]bool // constants seen to be finite
	regulars map[*graph.Node]bool // constants seen to be regular
}

func newCompiler(g *graph.Graph, s *scope) *compiler {
	c := &compiler{g: g, scope: s, loaded: map[file]Array{}, active: map[*definition]bool{}, results: map[string]value{},
		checked: map[*graph.Node]bool{}, regulars: map[*graph.Node]bool{}}
	g.Admit = c.admit
	return c
}

func (c *compiler) eval(t term) value {
	outer, order := c.here, c.order
	c.here, c.order = t.start(), 0
	if c.depth++; c.depth > MaxDepth {
		c.here.fail("names and functions are nested past the limit of %d levels", MaxDepth)
	}
	c.spend(1)
	v := c.finite(c.evalTerm(t))
	v.order = max(v.order, c.order)
	c.depth--
	c.here, c.order = outer, max(order, v.order)
	return v
}

func (c *compiler) evalTerm(t term) value {
	switch t := t.(type) {
	case *numberTerm:
		return value{Node: c.g.Number(t.value)}
	case *rangeTerm:
		return value{Node: c.g.Range(t.value)}
	case *nameTerm:
		return c.lookup(t)
	case *chainTerm:
		v := c.eval(t.first)
		for _, l := range t.links {
			c.here = l.place
			v = c.finite(c.binary(l.operator, v, c.eval(l.operand)))
		}
		return v
	case *negationTerm:
		return c.negate(c.eval(t.operand))
	case *transposeTerm:
		return c.transpose(c.eval(t.operand), t.numpy)
	case *listTerm:
		return c.list(t)
	case *tupleTerm:
		t.refuse("write a vector as [1, 2]", "these parentheses must hold one expression")
	case *indexTerm:
		return c.index(c.eval(t.operand), t.subscripts)
	case *callTerm:
		return c.call(t)
	}
	c.here.refuse(`read a file with load("name")`, "a string is not a number")
	return value{}
}

// finite refuses a constant that is undefined or too large, where it first arises.
func (c *compiler) finite(v value) value {
	if v.Stage != graph.Constant || v.Size() > 1 && c.checked[v.Node] {
		return v
	}
	if v.Op == graph.Gather && v.Args[0].Size() == 1 { // as from ones, which need never be filled in
		c.finite(value{Node: v.Args[0]})
		return v
	}
	for _, x := range v.Floats() {
		switch {
		case math.Abs(x) <= math.MaxFloat64:
		case math.IsNaN(x) || v.Restricted() && slices.ContainsFunc(v.Args, hasPole):
			c.here.fail("this constant is undefined: %s", whyUndefined(v.Op))
		default:
			c.here.fail("this constant is past the limit of float64, about 1.8e308")
		}
	}
	if v.Size() > 1 {
		c.checked[v.Node] = true
	}
	return v
}

// hasPole reports whether an argument holds a number at which 1/x, log x or log1p x is infinite.
func hasPole(n *graph.Node) bool {
	return slices.ContainsFunc(n.Floats(), func(x float64) bool { return x == 0 || x == -1 })
}

func whyUndefined(op graph.Op) string {
	switch {
	case op == graph.Div:
		return "it divides by 0"
	case op == graph.Solve:
		return "the matrix is singular"
	case op.Name() != "":
		return "it is outside the domain of " + op.Name()
	}
	return "it is not a real number"
}

func (c *compiler) defined(name string) bool {
	return slices.Contains(c.frame.parameters, name) || c.scope.entries[name] != nil
}

func (c *compiler) lookup(t *nameTerm) value {
	if t.library || !c.defined(t.name) {
		return c.builtinConstant(t)
	}
	if i := slices.Index(c.frame.parameters, t.name); i >= 0 {
		noteUse(t.name, c.frame.shifts)
		return c.shifted(c.frame.arguments[i], t.name, c.frame.shifts)
	}
	e := c.scope.entries[t.name]
	switch {
	case e.value.Node != nil:
	case e.definition == nil:
		t.fail("a size must be constant, but `%s` is a variable", t.name)
	case e.definition.isFunction:
		t.refuse("call it: "+t.name+"(…)", "`%s` is a function", t.name)
	case len(c.shifts) == 0:
		e.value = c.expand(frame{definition: e.definition})
	}
	if len(c.shifts) > 0 {
		return c.shiftedEntry(t.name, e)
	}
	return e.value
}

func (c *compiler) expand(f frame) value {
	d := f.definition
	if c.active[d] {
		c.here.fail("`%s` is defined in terms of itself", d.name)
	}
	outer := c.frame
	f.parameters = d.parameters
	c.active[d], c.frame = true, f
	v := c.eval(d.value)
	c.active[d], c.frame = false, outer
	return v
}

func (c *compiler) call(t *callTerm) value {
	if t.library || !c.defined(t.name) {
		return c.callBuiltin(t)
	}
	e := c.scope.entries[t.name]
	if slices.Contains(c.frame.parameters, t.name) || e.definition == nil || !e.definition.isFunction {
		t.refuse(fmt.Sprintf("write %s*(…) for a product, or %[1]s[0] for an element", t.name), "`%s` is not a function", t.name)
	}
	if len(t.keywords) > 0 {
		t.keywords[0].fail("`%s` takes its arguments in order, without names", t.name)
	}
	checkCount(t, len(e.definition.parameters), len(e.definition.parameters))
	return c.apply(e.definition, t)
}

// apply expands a function. It remembers costly results, so that functions which
// call one another repeatedly take time in proportion to the graph they make.
// A derivative in a name is not remembered: F(X) and F(0) differ even if X = 0.
func (c *compiler) apply(d *definition, t *callTerm) value {
	const costly = 64 // terms
	arguments := slice.Map(t.args, c.eval)
	key := append(make([]byte, 0, 64), c.underShifts(d.name)+"("...)
	for _, v := range arguments {
		key = append(binary.AppendUvarint(key, uint64(v.ID())), byte(v.form))
		key = strconv.AppendBool(key, v.numpy)
	}
	if v, ok := c.results[string(key)]; ok {
		return v
	}
	terms, shiftedNames := c.terms, c.shiftedNames
	v := c.expand(frame{definition: d, arguments: arguments, call: t, caller: new(c.frame)})
	if c.terms-terms > costly && c.shiftedNames == shiftedNames {
		c.results[string(key)] = v
	}
	return v
}

// once makes a constant the first time it is asked for, so that it is one node.
func (c *compiler) once(key string, compute func() value) value {
	v, ok := c.results[key]
	if !ok {
		v = compute()
		c.results[key] = v
	}
	return v
}

func checkCount(t *callTerm, least, most int) {
	if least <= len(t.args) && len(t.args) <= most {
		return
	}
	wanted := fmt.Sprintf("%d to %d arguments", least, most)
	switch {
	case least == most && least == 1:
		wanted = "1 argument"
	case least == most:
		wanted = fmt.Sprintf("%d arguments", least)
	}
	t.fail("`%s` takes %s, not %d", t.name, wanted, len(t.args))
}
