package expr

import "lacheck/expr/graph"

// Point reads "x=2.5,y=-1", which must give every variable. The values may use
// the game's constants and functions. source is shown in errors.
func (p *Program) Point(source, text string) (_ []float64, err error) {
	defer catch(&err)
	return p.compiler().point(p, only(source, text, (*parser).bindings)).Floats(), nil
}

// locate compiles at or search, or the point that replaces them.
func (c *compiler) locate(p *Program, r parsedGame) {
	switch s := r.script; {
	case r.at != nil:
		p.At = c.point(p, r.at)
	case s.at != nil && s.search != nil:
		s.search[0].refuse("keep one; "+r.atName+" replaces either for a single run", "a game cannot have both `at` and `search`")
	case s.at != nil:
		p.At = c.point(p, s.at)
	case s.search != nil:
		p.Search = c.box(p, s.search)
	}
}

// byVariable indexes the values of bindings, each of which must name another variable.
func (c *compiler) byVariable(p *Program, bindings []binding) map[string]term {
	values := map[string]term{}
	for _, b := range bindings {
		if e := c.scope.entries[b.name]; e == nil || e.definition != nil {
			b.refuse(suggest(b.name, c.scope.order[:len(p.Variables)]), "`%s` is not a variable of the game", b.name)
		}
		if values[b.name] != nil {
			b.fail("`%s` is given twice", b.name)
		}
		values[b.name] = b.value
	}
	return values
}

func (c *compiler) point(p *Program, bindings []binding) *Vector {
	values := c.byVariable(p, bindings)
	c.here = bindings[0].place
	var parts []*graph.Node
	for _, v := range p.Variables {
		if values[v.Name] == nil {
			c.here.refuse("add "+v.Name+" = 0, or another value", "the point omits the variable `%s`", v.Name)
		}
		parts = append(parts, c.fill(v, values[v.Name]))
	}
	return &Vector{c.g.Concat(parts, graph.Column(p.Dim()))}
}

// fill evaluates a value for v. A scalar fills a vector or matrix.
func (c *compiler) fill(v Variable, t term) *graph.Node {
	given := c.constant(t, "the value of `"+v.Name+"`")
	switch {
	case given.form == scalar:
		return c.g.Broadcast(given.Node, v.Node.Shape)
	case given.Shape != v.Node.Shape && (len(v.Shape) == 2 || given.T() != v.Node.Shape):
		t.start().fail("this is %s, but `%s` is %s", given, v.Name, shaped(v.Node, len(v.Shape)))
	}
	return given.Node
}

func (c *compiler) box(p *Program, bindings []binding) *Box {
	values := c.byVariable(p, bindings)
	c.here = bindings[0].place
	var lows, highs []*graph.Node
	for _, v := range p.Variables {
		lo, hi := c.ends(v, values[v.Name])
		if s := p.Set; s != nil && values[v.Name] == nil {
			lo, hi = c.g.Segment(s.Box.Lo.node, v.Offset, v.Node.Shape), c.g.Segment(s.Box.Hi.node, v.Offset, v.Node.Shape)
		} else if s != nil {
			s.refuseOutside(v, values[v.Name], lo, hi)
		}
		lows, highs = append(lows, lo), append(highs, hi)
	}
	shape := graph.Column(p.Dim())
	return &Box{&Vector{c.g.Concat(lows, shape)}, &Vector{c.g.Concat(highs, shape)}}
}

// ends evaluates the range [lo, hi] of v, which may be nil for the default.
func (c *compiler) ends(v Variable, t term) (lo, hi *graph.Node) {
	if t == nil {
		return c.g.Broadcast(c.g.Int(-DefaultBound), v.Node.Shape), c.g.Broadcast(c.g.Int(DefaultBound), v.Node.Shape)
	}
	list, ok := t.(*listTerm)
	if !ok || len(list.items) != 2 {
		t.start().fail("a range is written [low, high]")
	}
	lo, hi = c.fill(v, list.items[0]), c.fill(v, list.items[1])
	for i, low := range lo.Floats() {
		if low >= hi.Floats()[i] {
			t.start().fail("the low end of this range must be below its high end")
		}
	}
	return lo, hi
}
