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

// frame binds the parameters of the function being expanded.
type frame struct {
	parameters []string
	arguments  []value
}

// compiler evaluates terms to nodes.
type compiler struct {
	budget
	g     *graph.Graph
	scope *scope
	frame frame
	here  place // the operation being built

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
	outer := c.here
	c.here = t.start()
	c.depth++
	c.terms++
	switch {
	case c.depth > MaxDepth:
		c.here.fail("names and functions are nested past the limit of %d levels", MaxDepth)
	case c.terms > MaxExpansion:
		c.here.fail("the game's functions expand past the limit of %d terms", MaxExpansion)
	}
	v := c.finite(c.evalTerm(t))
	c.depth--
	c.here = outer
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
		v := c.eval(t.operand)
		return v.like(c.g.Neg(v.Node))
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
		return c.frame.arguments[i]
	}
	e := c.scope.entries[t.name]
	switch {
	case e.value.Node != nil:
	case e.definition == nil:
		t.fail("a size must be constant, but `%s` is a variable", t.name)
	case e.definition.isFunction:
		t.refuse("call it: "+t.name+"(…)", "`%s` is a function", t.name)
	default:
		e.value = c.expand(e.definition, nil)
	}
	return e.value
}

func (c *compiler) expand(d *definition, arguments []value) value {
	if c.active[d] {
		c.here.fail("`%s` is defined in terms of itself", d.name)
	}
	outer := c.frame
	c.active[d], c.frame = true, frame{d.parameters, arguments}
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
	return c.apply(e.definition, slice.Map(t.args, c.eval))
}

// apply expands a function. It remembers costly results, so that functions which
// call one another repeatedly take time in proportion to the graph they make.
func (c *compiler) apply(d *definition, arguments []value) value {
	const costly = 64 // terms
	key := append(make([]byte, 0, 64), d.name+"("...)
	for _, v := range arguments {
		key = append(binary.AppendUvarint(key, uint64(v.ID())), byte(v.form))
		key = strconv.AppendBool(key, v.numpy)
	}
	if v, ok := c.results[string(key)]; ok {
		return v
	}
	before := c.terms
	v := c.expand(d, arguments)
	if c.terms-before > costly {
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
