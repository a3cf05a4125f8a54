package graph

import (
	"cmp"
	"math/big"
	"slices"
)

// foldBits bounds the rationals that are folded, which keeps each fold quick.
// Larger ones stay in the graph, where balls still enclose them.
const foldBits = 1000

// Add returns a + b.
func (g *Graph) Add(a, b *Node) *Node { return g.Apply(Add, a, b) }

// Sub returns a − b.
func (g *Graph) Sub(a, b *Node) *Node { return g.Apply(Sub, a, b) }

// Mul returns a b, element by element.
func (g *Graph) Mul(a, b *Node) *Node { return g.Apply(Mul, a, b) }

// Div returns a/b, element by element.
func (g *Graph) Div(a, b *Node) *Node { return g.Apply(Div, a, b) }

// Pow returns a^b, element by element.
func (g *Graph) Pow(a, b *Node) *Node { return g.Apply(Pow, a, b) }

// Neg returns −a.
func (g *Graph) Neg(a *Node) *Node { return g.Mul(g.Int(-1), a) }

func (g *Graph) reciprocal(a *Node) *Node { return g.Pow(a, g.Int(-1)) }

// Apply returns the elementwise operation op of one or two arguments.
// It drops no variable and widens no domain, so 0·log x stays as it is.
func (g *Graph) Apply(op Op, args ...*Node) *Node {
	first, last := args[0], args[len(args)-1]
	a, b := first.unbroadcast(), last.unbroadcast()
	if (op == Add || op == Mul) && b.rat != nil && a.rat == nil {
		a, b = b, a // a Number goes first
	}
	n := g.simplify(op, a, b)
	if n == nil {
		zero := op == Mul && (a.zero || b.zero) || op == Div && a.zero
		n = g.share(Node{Op: op, Shape: a.Join(b.Shape), zero: zero}, []*Node{a, b}[:len(args)]...)
	}
	return g.Broadcast(n, first.Join(last.Shape))
}

// simplify returns a better form of op(a, b), or nil.
func (g *Graph) simplify(op Op, a, b *Node) *Node {
	if r := fold(op, a, b); r != nil {
		return g.Number(r)
	}
	switch op {
	case Add, Sub:
		return g.simplifySum(op, a, b)
	case Mul:
		return g.simplifyProduct(a, b)
	case Div:
		return g.simplifyQuotient(a, b)
	case Pow:
		return g.simplifyPower(a, b)
	case Sqr:
		return g.smoothPower(a, g.Int(2))
	case Log:
		return g.simplifyLog(a)
	case Log1p:
		if a.Op == Exp {
			return g.Apply(Softplus, a.Args[0])
		}
	case Max, AtLeast:
		if a == b {
			return a
		}
	case Detach:
		if a.Stage == Constant {
			return a
		}
	}
	return nil
}

// fold returns op(a, b) for small rationals, or nil.
func fold(op Op, a, b *Node) *big.Rat {
	if a.rat == nil || b.rat == nil || bits(a.rat)+bits(b.rat) > foldBits {
		return nil
	}
	z := new(big.Rat)
	switch op {
	case Add:
		return z.Add(a.rat, b.rat)
	case Sub:
		return z.Sub(a.rat, b.rat)
	case Mul, Sqr:
		return z.Mul(a.rat, b.rat)
	case Abs:
		return z.Abs(a.rat)
	case Max, AtLeast:
		return slices.MaxFunc([]*big.Rat{a.rat, b.rat}, (*big.Rat).Cmp)
	case Div:
		if !b.zero {
			return z.Quo(a.rat, b.rat)
		}
	case Pow:
		k, ok := b.Int()
		if !ok || max(k, -k) > foldBits/bits(a.rat) || k < 0 && a.zero {
			return nil
		}
		e := big.NewInt(int64(max(k, -k)))
		z.SetFrac(new(big.Int).Exp(a.rat.Num(), e, nil), new(big.Int).Exp(a.rat.Denom(), e, nil))
		if k < 0 {
			z.Inv(z)
		}
		return z
	}
	return nil
}

func bits(r *big.Rat) int { return r.Num().BitLen() + r.Denom().BitLen() }

// Scaled reports whether n is a Number times something else.
func (n *Node) Scaled() bool { return n.Op == Mul && n.Args[0].rat != nil }

func (n *Node) negated() bool { return n.Op == Mul && n.Args[0].is(-1) }

func (g *Graph) simplifySum(op Op, a, b *Node) *Node {
	switch {
	case b.is(0):
		return a
	case a.is(0) && op == Add:
		return b
	case a.is(0):
		return g.Neg(b)
	case b.negated() && op == Add:
		return g.Sub(a, b.Args[1])
	case b.negated():
		return g.Add(a, b.Args[1])
	case a.negated() && op == Add:
		return g.Sub(b, a.Args[1])
	}
	return nil
}

// simplifyProduct merges constant factors, and finds squares, whose enclosures
// are tighter than those of products.
func (g *Graph) simplifyProduct(a, b *Node) *Node {
	switch {
	case a.is(1):
		return b
	case a == b:
		return g.Apply(Sqr, a)
	case a.Scaled() && a.Args[1] == b:
		return g.Mul(a.Args[0], g.Apply(Sqr, b))
	case b.Scaled():
		if c := fold(Mul, a, b.Args[0]); c != nil {
			return g.Mul(g.Number(c), b.Args[1])
		}
	}
	return cmp.Or(g.cancelLogSlope(a, b), g.cancelLogSlope(b, a))
}

// cancelLogSlope finds u/u and c·u/u in the derivative of u log u, whose enclosure
// would be unbounded near u = 0. The logarithm itself keeps the domain.
func (g *Graph) cancelLogSlope(slope, factor *Node) *Node {
	if slope.Op != LogSlope {
		return nil
	}
	u := slope.Args[0]
	if factor == u {
		return g.Int(1)
	}
	if i := slices.Index(factor.Args, u); factor.Op == Mul && i >= 0 {
		return factor.Args[1-i]
	}
	return nil
}

func (g *Graph) simplifyQuotient(a, b *Node) *Node {
	if b.rat != nil && !b.zero && a.Stage != Constant && bits(b.rat) < foldBits/2 {
		return g.Mul(g.reciprocal(b), a)
	}
	if c, u := b.plusExp(); c != nil && c.is(1) {
		return g.Mul(a, g.Apply(Sigmoid, g.Neg(u)))
	}
	return nil
}

func (g *Graph) simplifyPower(a, p *Node) *Node {
	switch {
	case p.rat == nil:
		return nil
	case p.is(1):
		return a
	case p.is(2):
		return g.Apply(Sqr, a)
	case p.floats[0] == 0.5 && p.rat.Cmp(big.NewRat(1, 2)) == 0:
		return g.Apply(Sqrt, a)
	}
	return g.smoothPower(a, p)
}

// smoothPower rewrites a^p, for a Number p > 1, without the kink that a has at 0.
func (g *Graph) smoothPower(a, p *Node) *Node {
	if p.floats[0] <= 1 {
		return nil
	}
	half := func() *Node { return g.Div(p, g.Int(2)) }
	switch {
	case a.Op == Relu || (a.Op == Max || a.Op == AtLeast) && a.Args[1].is(0):
		return g.Apply(Ramp, a.Args[0], p)
	case a.Op == Max && a.Args[0].is(0):
		return g.Apply(Ramp, a.Args[1], p)
	case a.negated() && (a.Args[1].Op == Max || a.Args[1].Op == AtLeast): // a minimum
		if _, whole := p.Int(); whole {
			return g.Mul(g.Pow(a.Args[0], p), g.Pow(a.Args[1], p))
		}
	case a.Op == Abs:
		if k, ok := p.Int(); ok && k%2 == 0 {
			return g.Pow(a.Args[0], p)
		}
		return g.Add(g.Apply(Ramp, a.Args[0], p), g.Apply(Ramp, g.Neg(a.Args[0]), p))
	case a.Op == Norm && p.floats[0] >= 2:
		return g.Pow(g.SumTo(g.Apply(Sqr, a.Args[0]), a.Shape), half())
	case a.Op == Sqrt && p.floats[0] >= 2 && a.Args[0].sumOfSquares():
		return g.Pow(a.Args[0], half())
	}
	return nil
}

// sumOfSquares reports whether n is a² + b² + …, or the sum of a matrix of squares.
func (n *Node) sumOfSquares() bool {
	for n.Op == Scatter || n.Op == Reshape || n.Op == Add && n.Args[1].Op == Sqr {
		n = n.Args[0]
	}
	return n.Op == Sqr
}

// simplifyLog finds the forms that overflow or underflow when taken literally.
func (g *Graph) simplifyLog(a *Node) *Node {
	c, u := a.plusExp()
	switch {
	case c != nil && c.is(1):
		return g.Apply(Softplus, u)
	case c != nil:
		return g.Apply(LogPlusExp, u, c)
	case a.Op == Exp:
		return a.Args[0]
	case a.Op == Sigmoid:
		return g.Neg(g.Apply(Softplus, g.Neg(a.Args[0])))
	case a.Op == Sub && a.Args[0].is(1) && a.Args[1].Op == Sigmoid:
		return g.Neg(g.Apply(Softplus, a.Args[1].Args[0]))
	case a.Op == Softmax:
		return g.Sub(a.Args[0], g.Reduce(LogSumExp, a.Args[0], a.Reduced))
	}
	return nil
}

// plusExp matches n with c + exp u, for a Number c > 0 of moderate size.
func (n *Node) plusExp() (c, u *Node) {
	if n.Op != Add || n.Args[1].Op != Exp {
		return nil, nil
	}
	if c = n.Args[0]; c.rat == nil || c.rat.Sign() <= 0 || bits(c.rat) >= foldBits/2 {
		return nil, nil
	}
	return c, n.Args[1].Args[0]
}
