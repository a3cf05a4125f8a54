package graph

import (
	"math/big"

	"lacheck/ball"
	"lacheck/internal/memory"
)

// Balls is arithmetic on enclosures at precision p. Constants are enclosed from
// their exact values, never through float64.
func Balls(p ball.Prec) Arithmetic[ball.Real] { return ballArithmetic{prec: p} }

// PartialBalls is Balls in float64 for a box that may hold a pole or leave a
// domain. A result encloses the values at those points where every operation,
// and every logarithm whose slope is taken, is defined. It may be unbounded.
func PartialBalls() Arithmetic[ball.Real] { return ballArithmetic{prec: ball.Plain, partial: true} }

type ballArithmetic struct {
	prec    ball.Prec
	partial bool
}

func (ar ballArithmetic) apply(op Op, a, b ball.Real) ball.Real {
	rule := &table[op]
	y := rule.ball(a, b)
	if ar.partial && rule.partial != nil && !y.Defined() && a.Defined() && b.Defined() {
		return rule.partial(a, b)
	}
	return y
}

func (ballArithmetic) Defined(x ball.Real) bool { return x.Defined() }
func (ballArithmetic) folds() bool              { return false }
func (ar ballArithmetic) One() ball.Real        { return ball.Int(1).At(ar.prec) }
func (ar ballArithmetic) pi() ball.Real         { return ball.Pi(ar.prec) }

func (ar ballArithmetic) known(n *Node) []ball.Real {
	if n.Op == Number {
		return []ball.Real{ball.Rat(n.rat, ar.prec)}
	}
	if n.Op == Range {
		return []ball.Real{n.bounds.At(ar.prec)}
	}
	switch {
	case n.Op != Data:
		return nil
	case n.exact != nil && ar.prec == ball.Plain:
		return n.plain()
	case n.exact != nil:
		return n.encloseExact(ar.prec)
	}
	values := memory.Zeros[ball.Real](n.Size())
	ar.convert(values, n.floats)
	return values
}

func (n *Node) encloseExact(p ball.Prec) []ball.Real {
	values := make([]ball.Real, n.Size())
	for i := range values {
		values[i] = ball.Rat(n.exact(i), p)
	}
	return values
}

func (ar ballArithmetic) convert(dst []ball.Real, src []float64) {
	for i, x := range src {
		if dst[i] = ball.Float(x); ar.prec != ball.Plain {
			dst[i] = dst[i].At(ar.prec)
		}
	}
}

func (ar ballArithmetic) load(dst, src []ball.Real) {
	for i, x := range src {
		dst[i] = x.At(ar.prec)
	}
}

func (ar ballArithmetic) run(tape []instruction, r []ball.Real, calls []func()) {
	for _, in := range tape {
		if in.op == call {
			calls[in.a]()
		} else {
			r[in.dst] = ar.apply(in.op, r[in.a], r[in.b])
		}
	}
}

func (ar ballArithmetic) each(op Op, dst, a, b []ball.Real) {
	f := table[op].ball
	if loose := table[op].loose; loose != nil && len(dst) >= pieceTerms {
		f = loose
	}
	if ar.partial && table[op].partial != nil {
		f = func(a, b ball.Real) ball.Real { return ar.apply(op, a, b) }
	}
	apply(f, dst, a, b)
}

func (ballArithmetic) add(dst, src []ball.Real) { apply(ball.Real.Add, dst, dst, src) }

func (ballArithmetic) addProducts(dst, a, b []ball.Real) {
	for i := range dst {
		dst[i] = dst[i].Add(a[i].Mul(b[i]))
	}
}

// sum adds by halves, so that its rounding grows with the logarithm of the length.
func (ar ballArithmetic) sum(total ball.Real, src []ball.Real) ball.Real {
	if half := len(src) / 2; half > 32 {
		return total.Add(ar.sum(ball.Real{}, src[:half]).Add(ar.sum(ball.Real{}, src[half:])))
	}
	for _, x := range src {
		total = total.Add(x)
	}
	return total
}

func ballMatrix(f Factor, data []ball.Real) ball.Matrix {
	m := ball.Matrix{Rows: f.Node.Rows, Cols: f.Node.Cols, Data: data}
	if f.Trans {
		return m.T()
	}
	return m
}

func (ar ballArithmetic) matMul(n *Node, dst, a, b []ball.Real, accumulate bool) {
	left, right := n.Factors()
	product := ballMatrix(left, a).Mul(ballMatrix(right, b)).Data
	if accumulate {
		ar.add(dst, product)
	} else {
		copy(dst, product)
	}
}

func (ballArithmetic) solver(n *Node) func(dst, a, b []ball.Real) {
	return func(dst, a, b []ball.Real) {
		if x, ok := ball.Solve(ballMatrix(Factor{Node: n.Args[0]}, a), ballMatrix(Factor{Node: n}, b)); ok {
			copy(dst, x.Data)
			return
		}
		for i := range dst {
			dst[i] = ball.Undefined()
		}
	}
}

func (ar ballArithmetic) lane(op Op, dst, src []ball.Real) {
	total := ball.Real{}.At(ar.prec)
	switch op {
	case Norm:
		for _, x := range src {
			total = total.Add(x.Sqr())
		}
		dst[0] = total.Sqrt()
	case LogSumExp:
		dst[0] = logSumExp(total, src)
	case Softmax:
		softmax(total, dst, src)
	}
}

// Exact returns the elements of the constant n if they are all seen to be rational.
func Exact(n *Node) ([]*big.Rat, bool) {
	if n.rat != nil {
		return []*big.Rat{new(big.Rat).Set(n.rat)}, true
	}
	const prec = 256
	var values []*big.Rat
	for _, x := range Evaluate(Balls(prec), n) {
		r, ok := x.Exact()
		if !ok {
			return nil, false
		}
		values = append(values, r)
	}
	return values, true
}
