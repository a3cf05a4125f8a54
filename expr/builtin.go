package expr

import (
	"cmp"
	"slices"

	"lacheck/expr/graph"
	"lacheck/internal/slice"
)

// builtin is a function of the language. build checks the shapes and composes
// it from operations of the graph, which give its value and its derivative.
type builtin struct {
	name        string
	least, most int      // positional arguments
	keywords    []string // named arguments
	build       func(invocation) value
}

// invocation is a call of a builtin, whose arguments are still terms.
type invocation struct {
	*compiler
	*callTerm
}

// builtins lists every function of the language.
func builtins() []builtin {
	reduction := []string{"axis", "keepdims"}
	list := []builtin{
		{"sum", 1, 1, reduction, invocation.sum},
		{"mean", 1, 1, reduction, invocation.mean},
		{"logsumexp", 1, 1, reduction, invocation.logSumExp},
		{"norm", 1, 2, []string{"axis", "keepdims", "ord"}, invocation.norm},
		{"softmax", 1, 1, []string{"axis"}, invocation.softmax},
		{"dot", 2, 2, nil, invocation.dot},
		{"outer", 2, 2, nil, invocation.outer},
		{"trace", 1, 1, nil, invocation.trace},
		{"diag", 1, 1, nil, invocation.diag},
		{"solve", 2, 2, nil, invocation.solve},
		{"array", 1, 1, nil, func(in invocation) value { return in.arg(0) }},
		{"eye", 1, 1, nil, invocation.eye},
		{"ones", 1, 2, nil, func(in invocation) value { return in.filled(1) }},
		{"zeros", 1, 2, nil, func(in invocation) value { return in.filled(0) }},
		{"linspace", 3, 3, nil, invocation.linspace},
		{"randn", 0, 2, []string{"seed"}, invocation.randn},
		{"load", 1, 2, nil, invocation.load},
		{"square", 1, 1, nil, func(in invocation) value { return in.binary(".^", in.arg(0), value{Node: in.g.Int(2)}) }},
		{"pow", 2, 2, nil, func(in invocation) value { return in.binary(".^", in.arg(0), in.arg(1)) }},
		{"transpose", 1, 1, nil, func(in invocation) value { return in.transpose(in.arg(0), in.library) }},
		{"matmul", 2, 2, nil, func(in invocation) value { return in.binary("@", in.arg(0), in.arg(1)) }},
		{"grad", 2, 2, nil, invocation.derivative},
		{"jacobian", 2, 2, nil, invocation.derivative},
		{"detach", 1, 1, nil, applying(graph.Detach)},
		{"leaky_relu", 1, 2, []string{"negative_slope"}, invocation.leakyRelu},
		{"elu", 1, 2, []string{"alpha"}, invocation.elu},
		{"silu", 1, 1, nil, invocation.silu},
		{"clip", 1, 3, []string{"min", "max"}, invocation.clip},
		{"maximum", 2, 2, nil, func(in invocation) value { return in.elementwise(graph.Max, in.arg(0), in.arg(1)) }},
		{"minimum", 2, 2, nil, func(in invocation) value { return in.mirrored(graph.Max, in.arg(0), in.arg(1)) }},
	}
	for _, op := range graph.Functions() {
		list = append(list, builtin{op.Name(), 1, 1, nil, applying(op)})
	}
	return list
}

// applying builds an operation on each element of one argument.
func applying(op graph.Op) func(invocation) value {
	return func(in invocation) value {
		v := in.arg(0)
		return v.like(in.g.Apply(op, v.Node))
	}
}

// aliases are the spellings of other libraries.
var aliases = map[string]string{
	"ln": "log", "arctan": "atan", "expit": "sigmoid", "power": "pow", "tensor": "array", "clamp": "clip",
	"dim": "axis", "keepdim": "keepdims", "a_min": "min", "a_max": "max",
	"π": "pi", "True": "true", "False": "false",
}

func canonical(name string) string { return cmp.Or(aliases[name], name) }

func builtinNames() []string {
	return append([]string{"pi", "true", "false"}, slice.Map(builtins(), func(b builtin) string { return b.name })...)
}

// builtin finds a function, or refuses the name.
func (c *compiler) builtin(t *nameTerm) builtin {
	if c.builtins == nil {
		c.builtins = builtins()
	}
	name := canonical(t.name)
	i := slices.IndexFunc(c.builtins, func(b builtin) bool { return b.name == name })
	if i < 0 {
		c.unknown(t)
	}
	return c.builtins[i]
}

func (c *compiler) builtinConstant(t *nameTerm) value {
	switch canonical(t.name) {
	case "pi":
		return value{Node: c.g.Pi()}
	case "true":
		return value{Node: c.g.Int(1)}
	case "false":
		return value{Node: c.g.Int(0)}
	}
	t.refuse("call it: "+c.builtin(t).name+"(…)", "`%s` is a function", t.name)
	return value{}
}

func (c *compiler) callBuiltin(t *callTerm) value {
	if canonical(t.name) == "pi" {
		t.refuse("write products with *, as in "+t.name+"*(…)", "`%s` is not a function", t.name)
	}
	if prefix := t.prefix(); c.defined(prefix) && slices.Contains(methods[:], t.name) {
		t.refuse("drop the prefix, and write "+t.name+"("+prefix+", …) for a method", "`%s` names both a library and a value of the game", prefix)
	}
	b := c.builtin(&t.nameTerm)
	if len(t.args) == 2 && b.most == 1 && slices.Contains(b.keywords, "axis") {
		t.args[1].start().refuse("write axis = 0 for each column, or axis = 1 for each row", "NumPy and MATLAB count axes differently")
	}
	checkCount(t, b.least, b.most)
	for i, k := range t.keywords {
		name := canonical(k.name)
		if !slices.Contains(b.keywords, name) {
			k.refuse(suggest(k.name, b.keywords), "`%s` has no argument `%s`", t.name, k.name)
		}
		if slices.ContainsFunc(t.keywords[:i], func(earlier binding) bool { return canonical(earlier.name) == name }) {
			k.fail("`%s` is given twice", k.name)
		}
	}
	return b.build(invocation{c, t})
}

func (in invocation) arg(i int) value { return in.eval(in.args[i]) }

// keyword returns a named argument, or nil.
func (in invocation) keyword(name string) term {
	for _, k := range in.keywords {
		if canonical(k.name) == name {
			return k.value
		}
	}
	return nil
}

// optional returns the argument at position i or with this name, or nil. Python's None leaves it out.
func (in invocation) optional(i int, name string) term {
	t := in.keyword(name)
	if i < len(in.args) {
		if t != nil {
			t.start().fail("`%s` is given twice", name)
		}
		t = in.args[i]
	}
	if isName(t, "None") && !in.defined("None") {
		return nil
	}
	return t
}
