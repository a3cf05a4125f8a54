package game

import (
	"math/big"
	"slices"

	"lacheck/expr/graph"
)

// cancels reports whether the terms of the scalar sum cancel one another exactly. No product of sums is multiplied out.
func cancels(g *graph.Graph, sum *graph.Node) bool {
	sum = g.Rewrite(g.Unmark(sum), func(n *graph.Node, args []*graph.Node) *graph.Node { return factorOut(g, n, args) })[0]
	weights, constant := map[*graph.Node]*big.Rat{sum: big.NewRat(1, 1)}, new(big.Rat)
	add := func(n *graph.Node, weight *big.Rat) {
		if weights[n] == nil {
			weights[n] = new(big.Rat)
		}
		weights[n].Add(weights[n], weight)
	}
	for _, n := range slices.Backward(graph.Order(sum)) {
		switch w := weights[n]; {
		case w == nil || w.Sign() == 0 || n.IsZero():
		case w.Num().BitLen()+w.Denom().BitLen() > maxWeightBits:
			return false
		case n.Op == graph.Number:
			constant.Add(constant, new(big.Rat).Mul(w, n.Rat()))
		case n.Op == graph.Add:
			add(n.Args[0], w)
			add(n.Args[1], w)
		case n.Op == graph.Sub:
			add(n.Args[0], w)
			add(n.Args[1], new(big.Rat).Neg(w))
		case n.Scaled():
			add(n.Args[1], new(big.Rat).Mul(w, n.Args[0].Rat()))
		default:
			return false
		}
	}
	return constant.Sign() == 0
}

// maxWeightBits keeps the arithmetic of cancels quick.
const maxWeightBits = 1 << 14

// factorOut moves rational factors out of an operation that is linear in each argument,
// and orders the factors of a product, so that (−x)·y and −(y·x) become one node.
func factorOut(g *graph.Graph, n *graph.Node, args []*graph.Node) *graph.Node {
	linear := args
	switch n.Op {
	case graph.Div:
		linear = args[:1]
	case graph.Mul, graph.MatMul, graph.Reshape, graph.Gather, graph.Scatter:
	default:
		return nil
	}
	factor := g.Int(1)
	for i, arg := range linear {
		switch {
		case arg.Op == graph.Number:
			factor, linear[i] = g.Mul(factor, arg), g.Int(1)
		case arg.Scaled():
			factor, linear[i] = g.Mul(factor, arg.Args[0]), arg.Args[1]
		}
	}
	if n.Op == graph.Mul && args[0].ID() > args[1].ID() {
		slices.Reverse(args)
	}
	return g.Mul(factor, g.Rebuild(n, args))
}
