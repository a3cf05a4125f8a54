package expr

import (
	"math"
	"math/big"
	"slices"
	"strings"
	"sync"

	"lacheck/ball"
	"lacheck/expr/graph"
	"lacheck/internal/slice"
)

// A Set is where the variables stay: a product of intervals and simplices.
type Set struct {
	Text string // the constraints as written, on one line
	// Lo and Hi bound each scalar variable, and may be infinite. They are equal only where it is proved fixed.
	// An entry of a simplex has 0 and 1.
	Lo, Hi    []float64
	Simplices []Variable // whose entries add up to 1, in file order
	// Box has the finite bounds exactly. In place of an infinite one it has the end of the range that is searched.
	Box Box
}

// An end is one side of the range of a variable.
type end struct {
	node   *graph.Node // 0 where the end is infinite
	floats []float64
}

func (e end) exact() []ball.Real { return (&Vector{e.node}).Enclose(ball.Double) }

// constrain compiles the constrain statements.
func (c *compiler) constrain(p *Program, ranges []binding) *Set {
	if ranges == nil {
		return nil
	}
	for i, b := range ranges {
		if slices.ContainsFunc(ranges[:i], func(earlier binding) bool { return earlier.name == b.name }) {
			b.refuse("give each variable one range, or the simplex", "`%s` is constrained twice", b.name)
		}
	}
	sets, s := c.byVariable(p, ranges), new(Set)
	c.here = ranges[0].place
	var lows, highs []*graph.Node
	movable := 0 // the dimension of the set
	for _, v := range p.Variables {
		lo, hi := c.uniformEnd(v, math.Inf(-1)), c.uniformEnd(v, math.Inf(1))
		if t := sets[v.Name]; isName(t, "simplex") {
			if len(v.Shape) != 1 {
				t.start().refuse("declare it as "+v.Name+"[3]; one probability lies in [0, 1]", "a simplex holds a vector, but `%s` is %s", v.Name, shaped(v.Node, len(v.Shape)))
			}
			lo, hi, s.Simplices, movable = c.uniformEnd(v, 0), c.uniformEnd(v, 1), append(s.Simplices, v), movable-1
		} else if t != nil {
			lo, hi = c.interval(v, t)
		}
		for i := range v.Size {
			if lo.floats[i] < hi.floats[i] {
				movable++
			}
		}
		s.Lo, s.Hi = append(s.Lo, lo.floats...), append(s.Hi, hi.floats...)
		lows, highs = append(lows, c.searchedEnd(lo, hi, -1)), append(highs, c.searchedEnd(hi, lo, 1))
	}
	if movable == 0 {
		ranges[0].refuse("leave some variable room to move", "the constraints allow only one point")
	}
	shape := graph.Column(p.Dim())
	s.Box = Box{&Vector{c.g.Concat(lows, shape)}, &Vector{c.g.Concat(highs, shape)}}
	s.Text = strings.Join(slice.Map(ranges, asWritten), ", ")
	return s
}

// asWritten returns "name in set", on one line and without comments.
func asWritten(b binding) string {
	p := transcriber(b.place)
	p.searchRange()
	return p.transcript.String()
}

// uniformEnd gives every entry of v one end, which is a whole number or infinite.
func (c *compiler) uniformEnd(v Variable, x float64) end {
	e := end{c.g.Zeros(v.Node.Shape), slices.Repeat([]float64{x}, v.Size)}
	if !math.IsInf(x, 0) {
		e.node = c.g.Broadcast(c.g.Int(int(x)), v.Node.Shape)
	}
	return e
}

// interval evaluates [lo, hi] for v, and refuses an empty one.
func (c *compiler) interval(v Variable, t term) (lo, hi end) {
	list, ok := t.(*listTerm)
	if !ok || len(list.items) != 2 {
		t.start().refuse("write "+v.Name+" in [0, 1], "+v.Name+" in [0, inf] or "+v.Name+" in simplex", "a constraint is a range [low, high], or the simplex")
	}
	lo, hi = c.end(v, list.items[0]), c.end(v, list.items[1])
	exactLo, exactHi := sync.OnceValue(lo.exact), sync.OnceValue(hi.exact)
	for i, low := range lo.floats {
		switch high := hi.floats[i]; {
		case low > high || low == high && math.IsInf(low, 0):
			t.start().refuse("a range is written [low, high]", "this range is empty: no number is at least %g and at most %g", low, high)
		case low == high && !exactLo()[i].Equal(exactHi()[i]):
			t.start().refuse("widen the range, or make `"+v.Name+"` a constant", "the ends of this range cannot be told apart")
		}
	}
	return lo, hi
}

// end evaluates a bound of v. It may be ±inf, or a list that holds some.
func (c *compiler) end(v Variable, t term) end {
	var signs []float64
	e := end{node: c.fill(v, c.withoutInfinity(t, &signs))}
	e.floats = slices.Clone(e.node.Floats())
	for i := range e.floats {
		if sign := signs[i%len(signs)]; sign != 0 {
			e.floats[i] = math.Inf(int(sign))
		}
	}
	return e
}

// withoutInfinity returns t with 0 in place of ±inf. It appends ±1 for each such entry, and 0 for the others.
func (c *compiler) withoutInfinity(t term, signs *[]float64) term {
	if list, ok := t.(*listTerm); ok {
		return &listTerm{list.place, slice.Map(list.items, func(item term) term { return c.withoutInfinity(item, signs) })}
	}
	sign, operand := 1.0, t
	if negation, ok := t.(*negationTerm); ok {
		sign, operand = -1, negation.operand
	}
	if name, ok := operand.(*nameTerm); ok && strings.EqualFold(name.name, "inf") && (name.library || !c.defined(name.name)) {
		*signs = append(*signs, sign)
		return &numberTerm{t.start(), new(big.Rat)}
	}
	if name, ok := operand.(*nameTerm); ok && strings.EqualFold(name.name, "infinity") && !c.defined(name.name) {
		name.refuse("write inf", "unknown name `%s`", name.name)
	}
	v := c.eval(t)
	if v.Stage != graph.Constant {
		t.start().refuse("put a constraint that couples variables into the losses, as a penalty or with a multiplier", "a bound must be constant, but this depends on a variable")
	}
	*signs = append(*signs, make([]float64, v.Size())...)
	return t
}

// searchedEnd replaces the infinite entries of e, the upper end if sign is 1 and the lower if −1.
// The search then goes DefaultBound past both 0 and the other end.
func (c *compiler) searchedEnd(e, other end, sign int) *graph.Node {
	if slice.Finite(e.floats) {
		return e.node
	}
	g := c.g
	signs := g.Data(e.node.Shape, func() []float64 {
		return slice.Map(e.floats, func(x float64) float64 {
			if math.IsInf(x, 0) {
				return float64(sign)
			}
			return 0
		})
	}, nil)
	reach := g.Add(g.Int(DefaultBound), g.Apply(graph.Relu, g.Mul(g.Int(sign), g.Reshape(other.node, e.node.Shape))))
	return g.Add(e.node, g.Mul(signs, reach))
}

// refuseOutside refuses a range of a search, given at t, that misses the bounds of v.
func (s *Set) refuseOutside(v Variable, t term, lo, hi *graph.Node) {
	for i, low := range lo.Floats() {
		if least, most := s.Lo[v.Offset+i], s.Hi[v.Offset+i]; low > most || hi.Floats()[i] < least {
			t.start().refuse("without `search`, the whole set is searched", "this range misses [%g, %g], in which `%s` stays", least, most, v.Name)
		}
	}
}
