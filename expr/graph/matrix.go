package graph

import "slices"

// View picks the elements Offset + i·RowStride + j·ColStride of a matrix, for
// (i, j) in Shape. Each element is Width consecutive numbers, so one view moves
// a value, at width 1, and a block of its tangents alike.
type View struct {
	Shape
	Offset, RowStride, ColStride, Width int
}

func (v View) at(i, j int) int { return v.Offset + i*v.RowStride + j*v.ColStride }

// Wide returns v for a matrix in which each number has become width numbers.
func (v View) Wide(width int) View {
	v.Width *= width
	return v
}

// BroadcastView repeats a matrix of shape from to fill the shape to.
func BroadcastView(from, to Shape) View {
	v := View{Shape: to, Width: 1}
	if from.Rows > 1 {
		v.RowStride = from.Cols
	}
	if from.Cols > 1 {
		v.ColStride = 1
	}
	return v
}

// TransposeView transposes a matrix of shape s.
func TransposeView(s Shape) View {
	return View{Shape: s.T(), RowStride: 1, ColStride: s.Cols, Width: 1}
}

// DiagonalView is the diagonal of a matrix of shape s, as a column.
func DiagonalView(s Shape) View {
	return View{Shape: Column(min(s.Rows, s.Cols)), RowStride: s.Cols + 1, Width: 1}
}

// contiguous reports whether v picks consecutive elements in their order.
func (v View) contiguous() bool {
	return (v.Cols == 1 || v.ColStride == 1) && (v.Rows == 1 || v.RowStride == v.Cols)
}

// unbroadcast returns the node that n repeats, or else n.
func (n *Node) unbroadcast() *Node {
	if n.Op == Gather && n.Args[0].Fills(n.Shape) && n.View == BroadcastView(n.Args[0].Shape, n.Shape) {
		return n.Args[0]
	}
	return n
}

func (n *Node) transposes() bool { return n.Op == Gather && n.View == TransposeView(n.Args[0].Shape) }

// Reshape returns the numbers of a, in their order, in another shape.
func (g *Graph) Reshape(a *Node, shape Shape) *Node {
	if a.Op == Reshape {
		a = a.Args[0]
	}
	if a.Shape == shape {
		return a
	}
	if scalar := a.unbroadcast(); scalar.Size() == 1 {
		return g.Broadcast(scalar, shape)
	}
	return g.share(Node{Op: Reshape, Shape: shape, zero: a.zero}, a)
}

// Gather returns the elements of a that v picks.
func (g *Graph) Gather(a *Node, v View) *Node {
	shape := v.Widen(v.Width)
	if v.contiguous() && shape.Size() == a.Size() {
		return g.Reshape(a, shape)
	}
	if scalar := a.unbroadcast(); scalar.Size() == 1 && scalar != a {
		return g.Broadcast(scalar, shape)
	}
	if a.transposes() && v == TransposeView(a.Shape) {
		return a.Args[0]
	}
	return g.share(Node{Op: Gather, Shape: shape, View: v, zero: a.zero}, a)
}

// Scatter adds each element of a into the place that v picks in a zero matrix
// with the given shape of elements.
func (g *Graph) Scatter(a *Node, v View, shape Shape) *Node {
	if v.contiguous() && v.Size() == shape.Size() {
		return g.Reshape(a, shape.Widen(v.Width))
	}
	if scalar := a.unbroadcast(); scalar.Size() == 1 && a.Size() > largeConstant && shape.Size()*v.Width == 1 {
		return g.Mul(g.Int(a.Size()), scalar)
	}
	return g.share(Node{Op: Scatter, Shape: shape.Widen(v.Width), View: v, zero: a.zero}, a)
}

// ScatterTo is Scatter into a shape of numbers, not of elements.
func (g *Graph) ScatterTo(a *Node, v View, shape Shape) *Node {
	if shape.Cols%v.Width == 0 {
		return g.Scatter(a, v, Shape{shape.Rows, shape.Cols / v.Width})
	}
	return g.Reshape(g.Scatter(a, v, Column(shape.Size()/v.Width)), shape)
}

// Broadcast repeats a to fill shape.
func (g *Graph) Broadcast(a *Node, shape Shape) *Node {
	if a.Shape == shape {
		return a
	}
	a = a.unbroadcast()
	return g.Gather(a, BroadcastView(a.Shape, shape))
}

// SumTo sums a along the axes on which shape is 1.
func (g *Graph) SumTo(a *Node, shape Shape) *Node {
	return g.Scatter(a, BroadcastView(shape, a.Shape), shape)
}

// Transpose returns aᵀ.
func (g *Graph) Transpose(a *Node) *Node { return g.Gather(a, TransposeView(a.Shape)) }

// Segment returns the consecutive elements of a that start at offset and fill shape.
func (g *Graph) Segment(a *Node, offset int, shape Shape) *Node {
	return g.Gather(a, View{Shape: shape, Offset: offset, RowStride: shape.Cols, ColStride: 1, Width: 1})
}

// Concat returns the numbers of parts, end to end, in the given shape.
func (g *Graph) Concat(parts []*Node, shape Shape) *Node {
	if len(parts) == 1 {
		return g.Reshape(parts[0], shape)
	}
	zero := !slices.ContainsFunc(parts, func(n *Node) bool { return !n.zero })
	return g.derive(Node{Op: Concat, Shape: shape, zero: zero}, parts)
}

// Factor is a matrix that is read as it is or transposed.
type Factor struct {
	Node  *Node
	Trans bool
}

// T is the transposed factor.
func (f Factor) T() Factor { return Factor{f.Node, !f.Trans} }

// Shape is the shape of the factor as it is read.
func (f Factor) Shape() Shape {
	if f.Trans {
		return f.Node.Shape.T()
	}
	return f.Node.Shape
}

// Factors returns the two factors of a MatMul node.
func (n *Node) Factors() (a, b Factor) {
	return Factor{n.Args[0], n.TransA}, Factor{n.Args[1], n.TransB}
}

// MatMul returns the matrix product a b.
func (g *Graph) MatMul(a, b *Node) *Node { return g.Product(Factor{Node: a}, Factor{Node: b}) }

// Product returns the matrix product a b. No transpose is ever formed, and a
// product with a vector always has the vector on its right.
func (g *Graph) Product(a, b Factor) *Node {
	a, b = g.direct(a), g.direct(b)
	left, right := a.Shape(), b.Shape()
	shape := Shape{left.Rows, right.Cols}
	switch {
	case left.Cols == 1:
		return g.Mul(a.Node, b.Node)
	case shape == Scalar():
		return g.SumTo(g.Mul(g.Transpose(a.Node), b.Node), shape)
	case shape.Rows == 1:
		return g.Reshape(g.Product(b.T(), a.T()), shape)
	}
	proto := Node{Op: MatMul, Shape: shape, TransA: a.Trans, TransB: b.Trans, zero: a.Node.zero || b.Node.zero}
	return g.share(proto, a.Node, b.Node)
}

// direct moves a transpose from the node of f to its flag, and from the flag of
// a vector to its shape.
func (g *Graph) direct(f Factor) Factor {
	if f.Node.transposes() {
		f = Factor{f.Node.Args[0], !f.Trans}
	}
	if shape := f.Shape(); shape.Rows == 1 || shape.Cols == 1 {
		return Factor{Node: g.Reshape(f.Node, shape)}
	}
	return f
}

// Solve returns a⁻¹ b for a square a.
func (g *Graph) Solve(a, b *Node) *Node {
	if a.Size() == 1 {
		return g.Div(b, a)
	}
	return g.share(Node{Op: Solve, Shape: b.Shape}, a, b)
}

// Reduce applies LogSumExp or Norm to a along the axes on which shape is 1.
func (g *Graph) Reduce(op Op, a *Node, shape Shape) *Node {
	if op == Norm && a.Shape == shape {
		return g.Apply(Abs, a)
	}
	return g.share(Node{Op: op, Shape: shape}, a)
}

// Softmax normalizes exp a along the axes on which reduced is 1.
func (g *Graph) Softmax(a *Node, reduced Shape) *Node {
	return g.share(Node{Op: Softmax, Shape: a.Shape, Reduced: reduced}, a)
}
