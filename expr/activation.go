package expr

import "lacheck/expr/graph"

// withRelu is s·base + (1 − s)·relu(x): s·base below 0, and x above if base is.
// At 0 its slope is that of s·base, as in PyTorch.
func (in invocation) withRelu(x, base, s value) value {
	rest := s.like(in.g.Sub(in.g.Int(1), s.Node))
	below := in.elementwise(graph.Mul, s, base)
	if rest.IsZero() && s.Stage == graph.Constant {
		return below
	}
	return in.elementwise(graph.Add, below, in.elementwise(graph.Mul, rest, x.like(in.g.Apply(graph.Relu, x.Node))))
}

func (in invocation) leakyRelu() value {
	x, slope := in.arg(0), value{Node: in.g.Div(in.g.Int(1), in.g.Int(100))}
	if t := in.optional(1, "negative_slope"); t != nil {
		slope = in.eval(t)
	}
	return in.withRelu(x, x, slope)
}

func (in invocation) elu() value {
	x, alpha := in.arg(0), value{Node: in.g.Int(1)}
	if t := in.optional(1, "alpha"); t != nil {
		alpha = in.eval(t)
	}
	return in.withRelu(x, x.like(in.g.Apply(graph.Elu, x.Node)), alpha)
}

func (in invocation) silu() value {
	x := in.arg(0)
	return x.like(in.g.Mul(x.Node, in.g.Apply(graph.Sigmoid, x.Node)))
}

// clip applies the upper bound last, so that it wins where the two cross.
func (in invocation) clip() value {
	x, low, high := in.arg(0), in.optional(1, "min"), in.optional(2, "max")
	if low == nil && high == nil {
		in.refuse("write "+in.name+"(x, 0, 1), "+in.name+"(x, min = 0) or "+in.name+"(x, max = 1)", "`%s` needs a bound", in.name)
	}
	if low != nil {
		x = in.elementwise(graph.AtLeast, x, in.eval(low))
	}
	if high != nil {
		x = in.mirrored(graph.AtLeast, x, in.eval(high))
	}
	return x
}
