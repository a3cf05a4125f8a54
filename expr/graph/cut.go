package graph

import "slices"

// operation returns n without its arguments, its ID and its value.
func (n *Node) operation() Node {
	return Node{Op: n.Op, Stage: n.Stage, TransA: n.TransA, TransB: n.TransB, Shape: n.Shape, View: n.View, Reduced: n.Reduced}
}

// An axis is that of the rows or of the columns.
type axis bool

const byRow, byColumn axis = false, true

func (s *Shape) length(a axis) *int {
	if a == byColumn {
		return &s.Cols
	}
	return &s.Rows
}

func (v *View) stride(a axis) *int {
	if a == byColumn {
		return &v.ColStride
	}
	return &v.RowStride
}

// outer is that of a cut which reads the axis a as runs × terms × the rest.
func (s Shape) outer(a axis, runs int) int {
	if a == byColumn {
		return s.Rows * runs
	}
	return runs
}

// locate is the inverse of outer. It reports false for a cut that falls on no one axis.
func (s Shape) locate(outer, terms int) (a axis, runs int, ok bool) {
	if runs = outer; outer%s.Rows == 0 {
		a, runs = byColumn, outer/s.Rows
	}
	return a, runs, *s.length(a)%(runs*terms) == 0
}

// cutAlong cuts a factor along one of the axes in which it is read.
func (f Factor) cutAlong(a axis, runs int) cut {
	return cut{f.Node, f.Node.outer(a != axis(f.Trans), runs)}
}

func onOneAxis(cuts []cut, terms int) bool {
	return !slices.ContainsFunc(cuts, func(c cut) bool {
		if c.outer == 0 {
			return false
		}
		_, _, ok := c.node.locate(c.outer, terms)
		return !ok
	})
}

// summedAxis is the longer axis along which a Scatter adds into one place, if there is one.
func (v View) summedAxis() axis { return v.ColStride == 0 && (v.RowStride != 0 || v.Cols > v.Rows) }

// terms returns the length of the long sum that n is, or 0. A final sum need not be as long.
func (n *Node) terms(final bool) (terms int) {
	switch a := n.View.summedAxis(); {
	case n.Op == Scatter && *n.View.stride(a) == 0:
		terms = *n.View.length(a)
	case n.Op == MatMul:
		if left, _ := n.Factors(); final || left.Shape().Cols >= 8*max(n.Rows, n.Cols) {
			terms = left.Shape().Cols
		}
	}
	if terms < 2*trackTerms || terms < longSum && !final {
		return 0
	}
	if _, cuts := n.partialSum(terms); !onOneAxis(cuts, terms) {
		return 0
	}
	return terms
}

// partialSum returns the operation that adds count terms of the long sum n, and its arguments.
func (n *Node) partialSum(count int) (Node, []cut) {
	proto := n.operation()
	if n.Op == MatMul {
		left, right := n.Factors()
		return proto, []cut{left.cutAlong(byColumn, 1), right.cutAlong(byRow, 1)}
	}
	a := n.View.summedAxis()
	*proto.View.length(a) = count
	return proto, []cut{{n.Args[0], n.View.outer(a, 1)}}
}

// rule returns the operation that gives count of the terms of c, and its arguments. It reports false
// if those terms need more than the same terms of the arguments; the shape is right even then.
func (c cut) rule(terms, count int) (proto Node, args []cut, ok bool) {
	n := c.node
	proto = n.operation()
	a, runs, _ := n.locate(c.outer, terms)
	*proto.length(a) = *n.length(a) / terms * count
	switch n.Op {
	case Input, Number, Pi, Range, Concat, Solve:
	case Data:
		proto.Op, proto.floats = dataPiece, n.floats
		return proto, nil, n.exact == nil
	case Reshape:
		args = []cut{{n.Args[0], c.outer}}
	case Gather:
		if a, runs, ok := n.View.locate(c.outer, terms); ok && runs == 1 {
			if v, outer, ok := n.View.shorten(a, n.Args[0].Size(), terms, count); ok {
				proto.View, args = v, []cut{{n.Args[0], outer}}
			}
		}
	case Scatter:
		for _, a := range []axis{byRow, byColumn} {
			if v, outer, ok := n.View.shorten(a, n.Size(), terms, count); ok && outer == c.outer {
				proto.View, args = v, []cut{{n.Args[0], n.View.outer(a, 1)}}
			}
		}
	case MatMul:
		left, right := n.Factors()
		if args = []cut{left.cutAlong(a, runs), {node: right.Node}}; a == byColumn {
			args = []cut{{node: left.Node}, right.cutAlong(a, runs)}
		}
	case Softmax:
		if *n.Reduced.length(a) == 1 {
			break
		}
		*proto.Reduced.length(a) = *proto.length(a)
		fallthrough
	default: // each element, or each lane across the cut
		for _, arg := range n.Args {
			if args = append(args, cut{node: arg}); *arg.length(a) > 1 {
				args[len(args)-1].outer = arg.outer(a, runs)
			}
		}
	}
	return proto, args, args != nil && onOneAxis(args, terms)
}

// shorten returns the view that picks count of the terms along the axis a, from that cut of a matrix
// of size numbers whose outer it gives. It reports false unless each term picks from its own term alone.
func (v View) shorten(a axis, size, terms, count int) (_ View, outer int, ok bool) {
	length, stride, across := *v.length(a), *v.stride(a), *v.stride(!a)
	if length%terms != 0 || stride < 0 || across < 0 {
		return v, 0, false
	}
	*v.length(a) = length / terms * count
	if stride == 0 {
		return v, 0, true
	}
	block := length * stride // the matrix is outer × length × stride elements
	reach := v.Offset%block + (*v.length(!a)-1)*(across%block)
	moved := func(place int) int { return place/block*(block/terms*count) + place%block }
	v.Offset, *v.stride(!a) = moved(v.Offset), moved(across)
	return v, size / (block * v.Width), reach < stride && size%(block*v.Width) == 0
}
