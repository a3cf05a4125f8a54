package graph

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"

	cores "lacheck/internal/kernel"
)

// Floats is float64 arithmetic, with matrix products from blas64.
// What is undefined is NaN or infinite.
func Floats() Arithmetic[float64] { return floatArithmetic{} }

type floatArithmetic struct{}

func (floatArithmetic) Defined(x float64) bool     { return !math.IsNaN(x) }
func (floatArithmetic) One() float64               { return 1 }
func (floatArithmetic) known(n *Node) []float64    { return n.Floats() }
func (floatArithmetic) folds() bool                { return true }
func (floatArithmetic) convert(dst, src []float64) { copy(dst, src) }
func (floatArithmetic) pi() float64                { return math.Pi }
func (floatArithmetic) load(dst, src []float64)    { copy(dst, src) }
func (floatArithmetic) add(dst, src []float64)     { floats.Add(dst, src) }

func (floatArithmetic) sum(start float64, src []float64) float64 { return start + floats.Sum(src) }

func (floatArithmetic) run(tape []instruction, r []float64, calls []func()) {
	for _, in := range tape {
		switch in.op {
		case Add:
			r[in.dst] = r[in.a] + r[in.b]
		case Sub:
			r[in.dst] = r[in.a] - r[in.b]
		case Mul, Sqr:
			r[in.dst] = r[in.a] * r[in.b]
		case call:
			calls[in.a]()
		default:
			r[in.dst] = table[in.op].float(r[in.a], r[in.b])
		}
	}
}

// each leaves the operations that dominate a network to loops of their own.
func (floatArithmetic) each(op Op, dst, a, b []float64) {
	full := len(a) == len(b) && len(a) == len(dst)
	switch {
	case full && op == Add:
		floats.AddTo(dst, a, b)
	case full && op == Sub:
		floats.SubTo(dst, a, b)
	case full && (op == Mul || op == Sqr):
		cores.MulElements(dst, a, b, false)
	case op == Mul && len(a) == 1:
		floats.ScaleTo(dst, a[0], b)
	case op == Mul:
		floats.ScaleTo(dst, b[0], a)
	case op == Add && len(b) == 1:
		shifted(dst, a, b[0])
	case op == Add:
		shifted(dst, b, a[0])
	case op == Sub && len(b) == 1:
		shifted(dst, a, -b[0])
	case op == TanhSlope && full:
		for i, x := range a[:len(dst)] {
			dst[i] = tanhSlope(x, b[i])
		}
	case op == Relu:
		for i, x := range a[:len(dst)] {
			dst[i] = relu(x)
		}
	case op == Step:
		for i, x := range a[:len(dst)] {
			dst[i] = step(x)
		}
	case op == Tanh:
		for i, x := range a[:len(dst)] {
			dst[i] = tanh(x)
		}
	default:
		apply(table[op].float, dst, a, b)
	}
}

// apply sets dst[i] = f(a[i], b[i]), repeating an argument of length 1.
func apply[T any](f func(a, b T) T, dst, a, b []T) {
	strideA, strideB := min(len(a)-1, 1), min(len(b)-1, 1)
	for i := range dst {
		dst[i] = f(a[i*strideA], b[i*strideB])
	}
}

func shifted(dst, a []float64, by float64) {
	for i, x := range a[:len(dst)] {
		dst[i] = x + by
	}
}

func (floatArithmetic) addProducts(dst, a, b []float64) { cores.MulElements(dst, a, b, true) }

func general(s Shape, data []float64) blas64.General {
	return blas64.General{Rows: s.Rows, Cols: s.Cols, Stride: s.Cols, Data: data}
}

func transposed(trans bool) blas.Transpose {
	if trans {
		return blas.Trans
	}
	return blas.NoTrans
}

func (floatArithmetic) matMul(n *Node, dst, a, b []float64, accumulate bool) {
	beta := 0.0
	if accumulate {
		beta = 1
	}
	left := general(n.Args[0].Shape, a)
	if n.Cols == 1 {
		blas64.Gemv(transposed(n.TransA), 1, left, blas64.Vector{N: len(b), Inc: 1, Data: b}, beta, blas64.Vector{N: len(dst), Inc: 1, Data: dst})
		return
	}
	blas64.Gemm(transposed(n.TransA), transposed(n.TransB), 1, left, general(n.Args[1].Shape, b), beta, general(n.Shape, dst))
}

func (floatArithmetic) solver(n *Node) func(dst, a, b []float64) {
	lu, pivots := general(n.Args[0].Shape, make([]float64, n.Rows*n.Rows)), make([]int, n.Rows)
	return func(dst, a, b []float64) {
		copy(lu.Data, a)
		copy(dst, b)
		if lapack64.Getrf(lu, pivots) {
			lapack64.Getrs(blas.NoTrans, lu, general(n.Shape, dst), pivots)
		} else {
			floats.AddConst(math.NaN(), dst)
		}
	}
}

func (floatArithmetic) lane(op Op, dst, src []float64) {
	switch op {
	case Norm:
		dst[0] = floats.Norm(src, 2)
	case LogSumExp:
		dst[0] = floats.LogSumExp(src)
	case Softmax:
		highest := floats.Max(src)
		for i, x := range src {
			dst[i] = math.Exp(x - highest)
		}
		floats.Scale(1/floats.Sum(dst), dst)
	}
}
