package expr

import (
	"slices"

	"lacheck/expr/derive"
	"lacheck/expr/graph"
	"lacheck/internal/slice"
)

// differentiate gives a row for each number of f and a column for each of the input x.
// If either is a scalar, the result has the form of the other.
func (c *compiler) differentiate(f, x value) value {
	order := graph.Order(f.Node)
	c.spend(len(order))
	var block *graph.Node
	if f.Size() == 1 && x.Size() > 1 {
		block = derive.Reverse(c.g, order, []*graph.Node{x.Node}, []*graph.Node{f.Node}, []*graph.Node{c.g.Int(1)})[0]
	} else { // repeated forward passes share most of their nodes
		pass := derive.NewTangents(c.g, x.Size())
		pass.SeedIdentity(x.Node)
		pass.Run(order)
		block = pass.BlockOrZeros(f.Node)
	}
	switch {
	case x.form == scalar:
		return f.like(block)
	case f.form == scalar:
		return x.like(block)
	}
	return shaped(c.g.Reshape(block, graph.Shape{Rows: f.Size(), Cols: x.Size()}), 2)
}

// derivative is jacobian, and grad, which is that of a scalar. It evaluates the two arguments so that x is an input of f.
// A variable is such an input. Any other name is shifted by a new one, which is then set to 0.
func (in invocation) derivative() value {
	name, x := in.target()
	var f value
	if in.isVariable(name.name) {
		f = in.arg(0)
	} else {
		f, x = in.evalShifted(in.args[0], name, x)
	}
	if in.name == "grad" {
		if f.Size() != 1 {
			in.args[0].start().refuse("reduce it with sum, or write jacobian", "`grad` needs a scalar, but this is %s", f)
		}
		f.form = scalar
	}
	d := in.differentiate(f, x)
	d.order = f.order + 1
	in.admitDerivative(d)
	if x.Stage == graph.Direction {
		nodes := in.g.Rewrite([]*graph.Node{f.Node, d.Node}, func(n *graph.Node, _ []*graph.Node) *graph.Node {
			if n == x.Node {
				return in.g.Zeros(n.Shape)
			}
			return nil
		})
		f.Node, d.Node = nodes[0], nodes[1]
	}
	return d.like(in.withinDomain(d.Node, f.Node))
}

// target returns the name that a derivative is taken in, and its value.
func (in invocation) target() (*nameTerm, value) {
	const what = "the second argument of `%s` must name a variable, a constant or a parameter"
	switch t := in.args[1].(type) {
	case *nameTerm:
		if x := in.eval(t); !t.library && in.defined(t.name) {
			return t, x
		}
	case *indexTerm:
		t.refuse("index the result, as in "+in.name+"(f, x)[0]", what, in.name)
	case *listTerm, *tupleTerm:
		t.start().refuse("take one at a time, as in ["+in.name+"(f, x), "+in.name+"(f, y)]", what, in.name)
	}
	in.args[1].start().refuse("name the value first, as in u = 2*x, and write the formula in u", what, in.name)
	return nil, value{}
}

// withinDomain returns the derivative d of f, undefined wherever f is: grad(log(x), x) is 1/x only for x > 0.
// A jump of f is kept in the same way.
func (in invocation) withinDomain(d, f *graph.Node) *graph.Node {
	var restricted, ranged bool
	for _, n := range graph.Order(f) {
		in.finite(value{Node: n})
		ranged = ranged || n.Op == graph.Range
		restricted = restricted || n.Jumps() || n.Restricted() && (n.Stage != graph.Constant || ranged)
	}
	for _, n := range graph.Order(d, f) { // a jump of f leaves no trace in d
		switch {
		case !in.checked[n] && !slice.Finite(n.Floats()):
			in.fail("this derivative is not finite at the values of the constants")
		case slopeOnKink(n):
			in.refuse("move them off it, or use a smooth function such as softplus", "this derivative does not exist, as the constants lie on a kink")
		case ranged && n.Stage == graph.Constant && isKinkSlope(n): // no enclosure over a range that holds the kink
			d = in.g.Add(d, in.g.SumTo(in.g.Apply(graph.Kink, n.Last()), graph.Scalar()))
		}
	}
	if !restricted {
		return d
	}
	return in.g.Apply(graph.Given, d, in.g.SumTo(f, graph.Scalar()))
}

// isKinkSlope reports whether n is the slope of a function that has a kink where the last argument of n is 0.
func isKinkSlope(n *graph.Node) bool {
	return n.Op == graph.Sign || n.Op == graph.Step || n.Op == graph.Cosine
}

// slopeOnKink reports whether n is such a slope, at an argument that is 0 at every point.
func slopeOnKink(n *graph.Node) bool {
	if !isKinkSlope(n) {
		return false
	}
	at := n.Last()
	return at.IsZero() || slices.Contains(at.Floats(), 0)
}
