package graph

import (
	"math/big"
	"strconv"
	"sync"

	"lacheck/ball"
	"lacheck/internal/slice"
)

// Graph makes nodes. It is not safe for concurrent use, but see Extend.
type Graph struct {
	// Admit, if set, sees each new node before any memory or work is spent on
	// its value. It may panic to refuse it.
	Admit func(*Node)

	parent  *Graph
	numbers map[string]*Node
	simple  map[operation]*Node // elementwise nodes, which are most, have this short key
	others  map[identity]*Node
	count   int
}

// operation is an op with the IDs of its first and last arguments.
type operation struct{ op, a, b int32 }

// identity is what makes two nodes the same.
type identity struct {
	operation
	transA, transB bool
	shape, reduced Shape
	view           View
}

// New returns an empty graph.
func New() *Graph {
	return &Graph{numbers: map[string]*Node{}, simple: map[operation]*Node{}, others: map[identity]*Node{}}
}

// Extend returns a graph that builds on the nodes of g, which must not grow
// afterwards. Several extensions may grow concurrently; their own nodes do not mix.
func (g *Graph) Extend() *Graph {
	e := New()
	e.parent, e.count = g, g.count
	return e
}

// Len is the number of nodes made so far.
func (g *Graph) Len() int { return g.count }

// Input returns a new node that reads its stage's input from offset on.
func (g *Graph) Input(stage Stage, offset int, shape Shape) *Node {
	return g.add(&Node{Op: Input, Stage: stage, Shape: shape, View: View{Offset: offset}})
}

// Data returns a new constant. Unless exact is nil, it gives the true elements
// and fill gives them rounded. fill runs once the node has been admitted.
func (g *Graph) Data(shape Shape, fill func() []float64, exact func(i int) *big.Rat) *Node {
	n := g.add(&Node{Op: Data, Shape: shape, exact: exact})
	n.floats = fill()
	if exact != nil {
		n.plain = sync.OnceValue(func() []ball.Real { return n.encloseExact(ball.Plain) })
	}
	return n
}

// Number returns the exact constant r, which it keeps.
func (g *Graph) Number(r *big.Rat) *Node {
	key := r.Num().Text(16)
	if !r.IsInt() {
		key += "/" + r.Denom().Text(16)
	}
	if n := g.number(key); n != nil {
		return n
	}
	rounded, _ := r.Float64()
	n := g.add(&Node{Op: Number, Shape: Scalar(), rat: r, floats: []float64{rounded}, zero: r.Sign() == 0})
	g.numbers[key] = n
	return n
}

// Range returns a new constant that is any one number of x. Balls enclose them all, and float64 takes the middle.
func (g *Graph) Range(x ball.Real) *Node {
	return g.add(&Node{Op: Range, Shape: Scalar(), bounds: &x, floats: []float64{x.Float64()}})
}

// Int returns the constant k.
func (g *Graph) Int(k int) *Node {
	if n := g.number(strconv.FormatInt(int64(k), 16)); n != nil {
		return n
	}
	return g.Number(new(big.Rat).SetInt64(int64(k)))
}

// Pi returns the constant π.
func (g *Graph) Pi() *Node { return g.share(Node{Op: Pi, Shape: Scalar()}) }

// Zeros returns a matrix of zeros.
func (g *Graph) Zeros(shape Shape) *Node { return g.Broadcast(g.Int(0), shape) }

func (g *Graph) number(key string) *Node {
	for ; g != nil; g = g.parent {
		if n := g.numbers[key]; n != nil {
			return n
		}
	}
	return nil
}

// share returns the one node that equals proto with at most two arguments.
func (g *Graph) share(proto Node, args ...*Node) *Node {
	key := identity{operation{op: int32(proto.Op)}, proto.TransA, proto.TransB, proto.Shape, proto.Reduced, proto.View}
	if len(args) > 0 {
		key.a, key.b = int32(args[0].id), int32(args[len(args)-1].id)
	}
	for h := g; h != nil; h = h.parent {
		if n := h.find(key); n != nil {
			return n
		}
	}
	n := g.derive(proto, args)
	if n.Op.Elementwise() {
		g.simple[key.operation] = n
	} else {
		g.others[key] = n
	}
	return n
}

func (g *Graph) find(key identity) *Node {
	if Op(key.op).Elementwise() {
		return g.simple[key.operation]
	}
	return g.others[key]
}

// largeConstant is the size past which a constant waits to be evaluated, since it may never be needed whole.
const largeConstant = 1 << 12

// derive makes a node from its arguments. A constant is evaluated once, and every float64 machine shares its value.
func (g *Graph) derive(proto Node, args []*Node) *Node {
	n := &proto
	n.Args = append(n.Args, args...)
	waits := n.Size() > largeConstant
	for _, arg := range args {
		n.Stage, waits = max(n.Stage, arg.Stage), waits || arg.later != nil
	}
	switch g.add(n); {
	case n.Stage != Constant:
	case waits:
		n.later = sync.OnceValue(n.evaluate)
	default:
		n.floats = n.evaluate()
	}
	return n
}

func (n *Node) evaluate() []float64 {
	values := slice.Map(n.Args, (*Node).Floats)
	if n.Op == Reshape {
		return values[0]
	}
	result := make([]float64, n.Size())
	kernel(Floats(), n, result, values)()
	return result
}

func (g *Graph) add(n *Node) *Node {
	if g.Admit != nil {
		g.Admit(n)
	}
	n.id = g.count
	g.count++
	return n
}
