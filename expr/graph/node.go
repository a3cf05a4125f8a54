// Package graph holds expression graphs whose nodes are whole matrices, the
// table of their operations, and the machine that evaluates them on float64 or
// on balls.
//
// Builders share equal subexpressions, fold rational constants exactly and
// apply identities that keep values accurate and enclosures tight. Shapes are
// the caller's to check: a mismatch is a programming error.
package graph

import (
	"cmp"
	"math"
	"math/big"
	"slices"

	"lacheck/ball"
)

// Shape is the size of a row-major matrix. A scalar is 1×1.
type Shape struct{ Rows, Cols int }

// Scalar returns the shape 1×1.
func Scalar() Shape { return Shape{1, 1} }

// Column returns the shape n×1.
func Column(n int) Shape { return Shape{n, 1} }

// Size is the number of elements.
func (s Shape) Size() int { return s.Rows * s.Cols }

// T is the transposed shape.
func (s Shape) T() Shape { return Shape{s.Cols, s.Rows} }

// Widen is the shape in which each element has become width numbers.
func (s Shape) Widen(width int) Shape { return Shape{s.Rows, s.Cols * width} }

// Join is the shape to which s and t broadcast.
func (s Shape) Join(t Shape) Shape { return Shape{max(s.Rows, t.Rows), max(s.Cols, t.Cols)} }

// Fills reports whether s broadcasts to t.
func (s Shape) Fills(t Shape) bool {
	return (s.Rows == 1 || s.Rows == t.Rows) && (s.Cols == 1 || s.Cols == t.Cols)
}

// Stage is the latest input that a node depends on.
type Stage uint8

// The stages, in the order in which they run.
const (
	Constant  Stage = iota
	Point           // x
	Direction       // the u of a product with the Jacobian, or the shift of a name for a derivative in it
)

// Node is one operation. It is immutable.
type Node struct {
	Op             Op
	Stage          Stage
	TransA, TransB bool // MatMul: which arguments are read transposed
	zero           bool
	track          uint8 // if not 0, it runs beside the nodes of other tracks, and reads none of those; see split
	Shape
	Args    []*Node
	View    View  // Gather and Scatter; for Input, View.Offset is its place in the input
	Reduced Shape // Softmax: the shape of the sums that normalize it

	id     int                  // larger than that of every argument
	floats []float64            // the value of a Constant node…
	later  func() []float64     // …unless it is large, and computed on first use
	plain  func() []ball.Real   // exact, enclosed once in float64
	exact  func(i int) *big.Rat // Data, where floats are rounded
	rat    *big.Rat             // Number
	bounds *ball.Real           // Range
}

// ID tells n from every other node of its graph.
func (n *Node) ID() int { return n.id }

// IsZero reports that n is 0 wherever it is defined.
func (n *Node) IsZero() bool { return n.zero }

// Floats returns the value of a Constant node, which must not be modified.
func (n *Node) Floats() []float64 {
	if n.later != nil {
		return n.later()
	}
	return n.floats
}

// Rat returns the value of a Number node, which must not be modified, and nil for any other.
func (n *Node) Rat() *big.Rat { return n.rat }

// Int returns the value of a Number node that is an integer of at most 31 bits.
func (n *Node) Int() (int, bool) {
	if n.rat == nil || !n.rat.IsInt() || math.Abs(n.floats[0]) > math.MaxInt32 {
		return 0, false
	}
	return int(n.floats[0]), true
}

func (n *Node) is(k int) bool {
	value, ok := n.Int()
	return ok && value == k
}

// Last is the second argument of a binary operation, or the only one of a unary.
func (n *Node) Last() *Node { return n.Args[len(n.Args)-1] }

// Order lists the roots and all that they depend on, arguments first.
func Order(roots ...*Node) []*Node {
	highest := 0
	for _, n := range roots {
		highest = max(highest, n.id)
	}
	seen := make([]uint64, highest/64+1)
	var order []*Node
	visit := func(nodes []*Node) {
		for _, n := range nodes {
			if bit := uint64(1) << (n.id % 64); seen[n.id/64]&bit == 0 {
				seen[n.id/64] |= bit
				order = append(order, n)
			}
		}
	}
	visit(roots)
	for i := 0; i < len(order); i++ {
		visit(order[i].Args)
	}
	if len(order) < highest/8 {
		slices.SortFunc(order, func(a, b *Node) int { return cmp.Compare(a.id, b.id) })
		return order
	}
	byID := make([]*Node, highest+1) // far quicker than sorting
	for _, n := range order {
		byID[n.id] = n
	}
	return slices.DeleteFunc(byID, func(n *Node) bool { return n == nil })
}
