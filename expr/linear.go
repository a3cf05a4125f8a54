package expr

import (
	"cmp"
	"maps"
	"slices"

	"lacheck/expr/graph"
)

// A ruleCompiler reads the lines of a method as linear combinations. Numbers go to the compiler of the game, whose
// frame holds the options and the temporaries that are numbers.
type ruleCompiler struct {
	*compiler
	block       *methodBlock
	options     int            // the first so many names of the frame
	assignments map[string]int // how many lines assign each name
	vectors     map[string]bool
}

// operators are the functions of a vector.
var operators = []string{"v", "jvp", "vjp"}

const linearHint = "a method takes the field v(u), adds vectors, and multiplies them by options and constants; put any other formula into the game, with `field` or `step`"

func (c *compiler) defineMethod(b *methodBlock) *Method {
	defer func(outer frame) { c.frame = outer }(c.frame)
	r := &ruleCompiler{compiler: c, block: new(*b), assignments: map[string]int{}, vectors: map[string]bool{"z": true}}
	m := &Method{Place: Place{b.place}, Name: b.name}
	c.frame, c.here = frame{}, b.place
	if len(b.args) > 0 {
		b.args[0].start().refuse("write method "+b.name+"(weight = 0.5)", "an option needs a name and a default")
	}
	r.addOption("lr")
	for _, k := range b.keywords {
		if k.name == "lr" && m.LR == nil {
			if r.coefficient(k.value).node.Stage != graph.Constant {
				k.value.start().refuse("use the other option in the lines instead, as in z - lr/L*v(z)", "the default of `lr` cannot use an option")
			}
			m.LR = new(c.option(k))
			continue
		}
		r.refuseTaken(k.nameTerm)
		m.Options = append(m.Options, Default{k.name, r.coefficient(k.value)})
		r.addOption(k.name)
	}
	for i, s := range b.states {
		if r.refuseTaken(s.nameTerm); i == MaxStates {
			s.fail("the method is past the limit of %d states", MaxStates)
		}
		m.States, r.vectors[s.name] = append(m.States, State{s.name, r.start(s.value)}), true
	}
	r.countAssignments(b.lines)
	m.Lines = r.lines(b.lines)
	return m
}

func (r *ruleCompiler) addOption(name string) {
	r.bind(name, value{Node: r.g.Input(graph.Direction, r.options, graph.Scalar())})
	r.options++
}

func (r *ruleCompiler) bind(name string, v value) {
	r.frame.parameters, r.frame.arguments = append(r.frame.parameters, name), append(r.frame.arguments, v)
}

func (r *ruleCompiler) refuseTaken(t nameTerm) {
	if r.vectors[t.name] || slices.Contains(r.frame.parameters, t.name) || slices.Contains(operators, t.name) {
		t.refuse("choose another name", "`%s` already has a meaning in this method", t.name)
	}
}

func (r *ruleCompiler) start(t term) Start {
	switch call, isCall := t.(*callTerm); {
	case t == nil, isZero(t):
		return AtZero
	case isName(t, "z"):
		return AtZ
	case !isCall || call.name != "v" || len(call.args) != 1 || call.keywords != nil || !isName(call.args[0], "z"):
		t.start().refuse("write state b, state p = z or state g = v(z)", "a state starts at 0, at z or at v(z)")
	}
	return AtField
}

func isZero(t term) bool {
	number, is := t.(*numberTerm)
	return is && number.value.Sign() == 0
}

func (r *ruleCompiler) countAssignments(lines []lineSyntax) {
	for _, l := range lines {
		r.assignments[l.name]++
		r.countAssignments(l.body)
	}
}

func (r *ruleCompiler) lines(syntax []lineSyntax) (lines []Line) {
	for _, l := range syntax {
		line := Line{Place: Place{l.place}, Target: l.name}
		switch i := slices.Index(r.frame.parameters, l.name); {
		case l.name == "":
			if l.value != nil {
				line.Count = new(r.coefficient(l.value))
			}
			line.Body = r.lines(l.body)
		case i >= 0:
			l.refuse("every step of a method is the same; give the new number another name", "`%s` cannot change", l.name)
		case slices.Contains(operators, l.name):
			r.refuseTaken(l.nameTerm)
		case isZero(l.value) && (r.vectors[l.name] || r.assignments[l.name] > 1):
			r.vectors[l.name] = true
		case r.vectors[l.name] || r.vectorIn(l.value) != nil:
			line.Value = r.sum(l.value)
			r.vectors[l.name] = true
		default:
			r.bind(l.name, value{Node: r.coefficient(l.value).node})
			continue
		}
		lines = append(lines, line)
	}
	return lines
}

// vectorIn returns the first vector in t, or nil. It refuses a name that only a later line assigns.
func (r *ruleCompiler) vectorIn(t term) term {
	switch t := t.(type) {
	case *nameTerm:
		switch e := r.scope.entries[t.name]; {
		case t.library || slices.Contains(r.frame.parameters, t.name):
		case r.vectors[t.name]:
			return t
		case e != nil && e.definition == nil:
			t.refuse("z stacks all the variables, and `each player { … }` takes the players in turn", "a method cannot name the variable `%s`", t.name)
		case r.assignments[t.name] > 0:
			t.refuse("the variables are z; to keep another vector from step to step, declare `state "+t.name+"`", "`%s` is read before it has a value", t.name)
		case slices.Contains(operators, t.name) && e == nil:
			t.refuse("call it: "+t.name+"(z)", "`%s` is a function", t.name)
		case e == nil && !slices.Contains(builtinNames(), canonical(t.name)):
			t.refuse(cmp.Or(suggest(t.name, slices.Concat(r.frame.parameters, slices.Sorted(maps.Keys(r.vectors)), r.scope.order)),
				"declare an option with its default, as in method "+r.block.name+"("+shorten(t.name)+" = 0.5), or a vector with `state "+shorten(t.name)+"`"),
				"`%s` is no option, vector or constant", shorten(t.name))
		}
	case *callTerm:
		if slices.Contains(operators, t.name) && !t.library {
			return t
		}
	}
	for _, part := range partsOf(t) {
		if found := r.vectorIn(part); found != nil {
			return found
		}
	}
	return nil
}

func (r *ruleCompiler) coefficient(t term) Coefficient {
	if r.vectorIn(t) != nil {
		t.start().refuse(linearHint, "this must be a number, but it depends on a vector")
	}
	v := r.eval(t)
	if v.form != scalar {
		t.start().refuse("to give each player its own, make it an option and list the values in the call, as in lr = [0.05, 0.4]", "this must be one number, not %s", v)
	}
	if v.Stage != graph.Constant && slices.ContainsFunc(graph.Order(v.Node), func(n *graph.Node) bool { return n.Stage == graph.Point }) {
		t.start().refuse(linearHint, "this must be made of options and constants, but it depends on a variable")
	}
	return Coefficient{v.Node}
}

func (r *ruleCompiler) sum(t term) Sum {
	r.block.count(t.start())
	if r.vectorIn(t) == nil {
		t.start().refuse("multiply it by a vector, or put the term into the game", "this is a number, but a vector belongs here; adding a constant would move a stationary point")
	}
	unit := Term{Factor: Coefficient{r.g.Int(1)}}
	switch t := t.(type) {
	case *nameTerm:
		unit.Name = t.name
		return Sum{unit}
	case *negationTerm:
		return r.scaled(r.sum(t.operand), r.g.Neg)
	case *chainTerm:
		if precedence(t.links[0].operator) == additive {
			return r.total(t)
		} else if precedence(t.links[0].operator) == multiplicative {
			return r.product(t)
		}
	case *callTerm:
		if r.vectorIn(t) == t {
			if checkCount(t, 1, 1); t.keywords != nil {
				t.keywords[0].fail("`%s` takes one vector, without a name", t.name)
			}
			unit.Name, unit.Of = t.name, new(r.sum(t.args[0]))
			return Sum{unit}
		}
	}
	t.start().refuse(linearHint, "this is not linear in the method's vectors")
	return nil
}

// total keeps brackets, so that a difference of two points is taken before it is added to a third.
func (r *ruleCompiler) total(t *chainTerm) Sum {
	total := r.sum(t.first)
	for _, l := range t.links {
		part := r.sum(l.operand)
		if l.operator == "-" {
			part = r.scaled(part, r.g.Neg)
		}
		if len(part) > 1 {
			part = Sum{{Factor: Coefficient{r.g.Int(1)}, Of: new(part)}}
		}
		total = append(total, part...)
	}
	return total
}

func (r *ruleCompiler) product(t *chainTerm) (vector Sum) {
	factor := r.g.Int(1)
	for _, l := range append([]link{{t.place, "*", t.first}}, t.links...) {
		divides := l.operator == "/" || l.operator == "./"
		switch isVector := r.vectorIn(l.operand) != nil; {
		case l.operator == "@", isVector && (divides || vector != nil):
			l.refuse(linearHint, "this is not linear in the method's vectors")
		case isVector:
			vector = r.sum(l.operand)
		case divides:
			r.here = l.place
			factor = r.finite(value{Node: r.g.Div(factor, r.coefficient(l.operand).node)}).Node
		default:
			factor = r.g.Mul(factor, r.coefficient(l.operand).node)
		}
	}
	return r.scaled(vector, func(n *graph.Node) *graph.Node { return r.g.Mul(factor, n) })
}

func (r *ruleCompiler) scaled(s Sum, by func(*graph.Node) *graph.Node) Sum {
	for i := range s {
		s[i].Factor.node = by(s[i].Factor.node)
	}
	return s
}
