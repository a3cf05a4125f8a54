package expr

import "lacheck/expr/graph"

// Limits on a game. Input past one is refused before its memory is allocated.
const (
	MaxText        = 8 << 20         // bytes of text
	MaxNesting     = 1000            // brackets and operators inside one another
	MaxDepth       = 10_000          // the same, with names and functions expanded
	MaxExpansion   = 10_000_000      // terms, with functions expanded
	MaxNodes       = 1_000_000       // nodes of the graph
	MaxVisits      = 4_000_000       // nodes of all losses, a shared one counting once for each
	MaxTensor      = 100_000_000     // numbers in one vector or matrix
	MaxNumbers     = 250_000_000     // numbers in all nodes together
	MaxWork        = 200_000_000_000 // multiplications in all products and solves
	MaxExact       = 1_000_000       // numbers from which sizes, indices and options are computed
	MaxVariables   = 10_000_000      // scalar variables
	MaxPlayers     = 10_000          // players
	MaxDigits      = 2000            // digits of a number, and the size of its exponent
	MaxParameters  = 1000            // parameters of a function
	MaxDerivatives = 16              // grad and jacobian inside one another, with names and functions expanded
	MaxHighOrder   = 40_000          // nodes of all derivatives past the third, which may double at each order
)

// budget is what a compilation has spent.
type budget struct {
	depth, terms, visits        int
	highOrder                   int
	numbers, exactNumbers, work int64
	bytes                       float64                   // of the nodes and the constants
	admitBytes                  func(bytes float64) error // may be nil
}

// spend counts terms that are evaluated, or nodes that are differentiated.
func (c *compiler) spend(terms int) {
	if c.terms += terms; c.terms > MaxExpansion {
		c.here.fail("the game's functions expand past the limit of %d terms", MaxExpansion)
	}
}

// admitDerivative refuses a derivative that passes a limit on nesting.
func (c *compiler) admitDerivative(d value) {
	if d.order > MaxDerivatives {
		c.here.fail("derivatives are nested past the limit of %d", MaxDerivatives)
	}
	if d.order <= 3 {
		return
	}
	if c.highOrder += len(graph.Order(d.Node)); c.highOrder > MaxHighOrder {
		c.here.refuse("nest fewer, or write an inner derivative as a formula",
			"derivatives of order 4 and more are past the limit of %d graph nodes at this one, of order %d", MaxHighOrder, d.order)
	}
}

// admit refuses a node that would pass a limit.
func (c *compiler) admit(n *graph.Node) {
	if c.g.Len() >= MaxNodes {
		c.here.fail("the game is past the limit of %d graph nodes", MaxNodes)
	}
	size := c.checkSize(n.Shape)
	if n.Op == graph.Reshape {
		return
	}
	if c.numbers += size; c.numbers > MaxNumbers {
		c.here.fail("the game's vectors and matrices together are past the limit of %d numbers", MaxNumbers)
	}
	if c.bytes += graph.NodeBytes; n.Stage == graph.Constant {
		c.bytes += 8 * float64(size)
	}
	if c.admitBytes != nil {
		if err := c.admitBytes(c.bytes); err != nil {
			c.here.fail("%v", err)
		}
	}
	switch n.Op {
	case graph.MatMul:
		c.work += int64(n.Args[0].Size()) * int64(n.Cols)
	case graph.Solve:
		c.work += int64(n.Args[0].Size()) * int64(n.Rows+n.Cols)
	}
	if c.work > MaxWork {
		c.here.fail("the game's matrix products are past the limit of %d multiplications", int64(MaxWork))
	}
}

func (c *compiler) checkSize(s graph.Shape) int64 {
	size := int64(s.Rows) * int64(s.Cols)
	if size > MaxTensor {
		c.here.fail("%d×%d is past the limit of %d numbers in a tensor", s.Rows, s.Cols, MaxTensor)
	}
	return size
}
