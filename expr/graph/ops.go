package graph

import (
	"math"
	"slices"

	"lacheck/ball"
)

// Op is the operation of a node.
type Op uint8

// Operations on whole matrices.
const (
	Input     Op = iota
	Number       // an exact rational
	Data         // a constant matrix
	Pi           // π
	Range        // some number of an interval
	Reshape      // the same numbers in another shape
	Gather       // dst[i, j] = src[View(i, j)]: a slice, transpose, diagonal or broadcast
	Scatter      // dst[View(i, j)] += src[i, j], from zero: the transpose of Gather
	Concat       // the arguments, end to end
	MatMul       // a b
	Solve        // a⁻¹ b
	Softmax      // exp(a) / Σ exp(a)
	LogSumExp    // log Σ exp(a)
	Norm         // √Σ a²
	dataPiece    // the elements of Data that View picks, read where they are used; see split

	// Operations on each element, with broadcasting. Each has a row in the table.
	Add
	Sub
	Mul
	Div
	Pow
	Sqr
	Sqrt
	Exp
	Expm1
	Log
	Log1p
	Sin
	Cos
	Tan
	Atan
	Sinh
	Cosh
	Tanh
	Sigmoid
	Softplus
	Abs
	Relu
	Sign         // the slope of abs
	Step         // the slope of relu
	Kink         // 0, but undefined at 0
	Ramp         // a^b for a ≥ 0, and 0 below, for a constant b other than 0 and 1
	Lower        // a − 1, but 0 at 0: the exponent in the derivative of a power
	LogSlope     // 1/a, as the slope of log a: it matters only where a > 0
	TanhSlope    // 1 − tanh²a, given b = tanh a
	SigmoidSlope // σ(a) σ(−a), given b = σ(a)
	LogPlusExp   // log(b + exp a) for a Number b > 0
	Share        // exp a / (b + exp a) for a Number b > 0
	Cosine       // a/b in [−1, 1], where a is an element of a vector of norm b
	Elu          // a above 0, and exp a − 1 below
	Max          // the larger of a and b, which share the slope at a tie
	AtLeast      // the larger of a and b, where a has the slope at a tie
	Detach       // a, with the slope 0
	Given        // a, but defined only where the scalar b is

	opCount
)

// Elementwise reports whether op acts on each element by itself.
func (op Op) Elementwise() bool { return op >= Add }

// Cheap reports whether the elementwise op costs no more in float64 than moving its numbers.
func (op Op) Cheap() bool {
	return op == Add || op == Sub || op == Mul || op == Sqr || op == Relu || op == Step
}

// Name is the name of op in the game language, or "" if it has none.
func (op Op) Name() string { return table[op].name }

// Functions lists the elementwise operations that the game language names.
func Functions() []Op {
	var ops []Op
	for op := range opCount {
		if op.Name() != "" {
			ops = append(ops, op)
		}
	}
	return ops
}

// slope builds a partial derivative of y = op(a, b).
type slope func(g *Graph, a, b, y *Node) *Node

// rule defines an elementwise operation. A unary one gets its argument twice.
type rule struct {
	name    string
	float   func(a, b float64) float64
	ball    func(a, b ball.Real) ball.Real
	loose   func(a, b ball.Real) ball.Real // a quicker and slightly wider ball, for long vectors; may be nil
	partial func(a, b ball.Real) ball.Real // see PartialBalls; nil where ball serves
	da, db  slope                          // nil where that derivative is 0
	outside func(a, b ball.Real) bool      // certainly outside the domain; nil if the domain is everything
	kinked  bool                           // not differentiable at a = 0, or at a = b if binary, although da has a value there
}

var table [opCount]rule

// The slopes call builders that read the table, so it cannot be a plain initializer.
func init() {
	type r = ball.Real
	table = [opCount]rule{
		Add: {
			float: func(a, b float64) float64 { return a + b },
			ball:  r.Add,
			da:    unitSlope,
			db:    unitSlope,
		},
		Sub: {
			float: func(a, b float64) float64 { return a - b },
			ball:  r.Sub,
			da:    unitSlope,
			db:    func(g *Graph, _, _, _ *Node) *Node { return g.Int(-1) },
		},
		Mul: {
			float: func(a, b float64) float64 { return a * b },
			ball:  r.Mul,
			da:    func(_ *Graph, _, b, _ *Node) *Node { return b },
			db:    func(_ *Graph, a, _, _ *Node) *Node { return a },
		},
		Div: {
			float:   func(a, b float64) float64 { return a / b },
			ball:    r.Div,
			partial: partialDiv,
			da:      overB,
			db:      quotientSlope,
			outside: func(_, b r) bool { return b.IsZero() },
		},
		Pow: {
			float:   pow,
			ball:    r.Pow,
			partial: partialPow,
			da:      powerSlope,
			db:      func(g *Graph, a, _, y *Node) *Node { return g.Mul(y, g.Apply(Log, a)) },
			outside: outsidePow,
		},
		Sqr: {
			float: func(a, _ float64) float64 { return a * a },
			ball:  func(a, _ r) r { return a.Sqr() },
			da:    func(g *Graph, a, _, _ *Node) *Node { return g.Mul(g.Int(2), a) },
		},
		Sqrt: {
			name:    "sqrt",
			float:   func(a, _ float64) float64 { return math.Sqrt(a) },
			ball:    func(a, _ r) r { return a.Sqrt() },
			partial: func(a, _ r) r { return nonNegativePart(a).Sqrt() },
			da:      func(g *Graph, _, _, y *Node) *Node { return g.Div(g.reciprocal(y), g.Int(2)) },
			outside: func(a, _ r) bool { return a.Negative() },
		},
		Exp: {
			name:  "exp",
			float: func(a, _ float64) float64 { return math.Exp(a) },
			ball:  func(a, _ r) r { return a.Exp() },
			loose: func(a, _ r) r { return a.LooseExp() },
			da:    func(_ *Graph, _, _, y *Node) *Node { return y },
		},
		Expm1: {
			name:  "expm1",
			float: func(a, _ float64) float64 { return math.Expm1(a) },
			ball:  func(a, _ r) r { return a.Expm1() },
			da:    func(g *Graph, a, _, _ *Node) *Node { return g.Apply(Exp, a) },
		},
		Log: {
			name:    "log",
			float:   func(a, _ float64) float64 { return math.Log(a) },
			ball:    func(a, _ r) r { return a.Log() },
			loose:   func(a, _ r) r { return a.LooseLog() },
			partial: func(a, _ r) r { return partialLog(a) },
			da:      func(g *Graph, a, _, _ *Node) *Node { return g.Apply(LogSlope, a) },
			outside: func(a, _ r) bool { return a.NonPositive() },
		},
		Log1p: {
			name:    "log1p",
			float:   func(a, _ float64) float64 { return math.Log1p(a) },
			ball:    func(a, _ r) r { return a.Log1p() },
			loose:   func(a, _ r) r { return a.LooseLog1p() },
			partial: func(a, _ r) r { return partialLog(a.Add(ball.Int(1))) },
			da:      func(g *Graph, a, _, _ *Node) *Node { return g.Apply(LogSlope, g.Add(g.Int(1), a)) },
			outside: func(a, _ r) bool { return a.LessEq(ball.Int(-1)) },
		},
		Sin: {
			name:  "sin",
			float: func(a, _ float64) float64 { return math.Sin(a) },
			ball:  func(a, _ r) r { return a.Sin() },
			da:    func(g *Graph, a, _, _ *Node) *Node { return g.Apply(Cos, a) },
		},
		Cos: {
			name:  "cos",
			float: func(a, _ float64) float64 { return math.Cos(a) },
			ball:  func(a, _ r) r { return a.Cos() },
			da:    func(g *Graph, a, _, _ *Node) *Node { return g.Neg(g.Apply(Sin, a)) },
		},
		Tan: {
			name:    "tan",
			float:   func(a, _ float64) float64 { return math.Tan(a) },
			ball:    func(a, _ r) r { return a.Tan() },
			da:      func(g *Graph, _, _, y *Node) *Node { return g.Add(g.Int(1), g.Apply(Sqr, y)) },
			outside: func(_, _ r) bool { return false }, // no ball is exactly a pole
		},
		Atan: {
			name:  "atan",
			float: func(a, _ float64) float64 { return math.Atan(a) },
			ball:  func(a, _ r) r { return a.Atan() },
			da:    func(g *Graph, a, _, _ *Node) *Node { return g.reciprocal(g.Add(g.Int(1), g.Apply(Sqr, a))) },
		},
		Sinh: {
			name:  "sinh",
			float: func(a, _ float64) float64 { return math.Sinh(a) },
			ball:  func(a, _ r) r { return a.Sinh() },
			loose: func(a, _ r) r { return a.LooseSinh() },
			da:    func(g *Graph, a, _, _ *Node) *Node { return g.Apply(Cosh, a) },
		},
		Cosh: {
			name:  "cosh",
			float: func(a, _ float64) float64 { return math.Cosh(a) },
			ball:  func(a, _ r) r { return a.Cosh() },
			loose: func(a, _ r) r { return a.LooseCosh() },
			da:    func(g *Graph, a, _, _ *Node) *Node { return g.Apply(Sinh, a) },
		},
		Tanh: {
			name:  "tanh",
			float: func(a, _ float64) float64 { return tanh(a) },
			ball:  func(a, _ r) r { return a.Tanh() },
			loose: func(a, _ r) r { return a.LooseTanh() },
			da:    func(g *Graph, a, _, y *Node) *Node { return g.Apply(TanhSlope, a, y) },
		},
		Sigmoid: {
			name:  "sigmoid",
			float: func(a, _ float64) float64 { return share(a, 1) },
			ball:  func(a, _ r) r { return a.Sigmoid() },
			loose: func(a, _ r) r { return a.LooseSigmoid() },
			da:    func(g *Graph, a, _, y *Node) *Node { return g.Apply(SigmoidSlope, a, y) },
		},
		Softplus: {
			name:  "softplus",
			float: func(a, _ float64) float64 { return softplus(a) },
			ball:  func(a, _ r) r { return a.Softplus() },
			loose: func(a, _ r) r { return a.LooseSoftplus() },
			da:    func(g *Graph, a, _, _ *Node) *Node { return g.Apply(Sigmoid, a) },
		},
		Abs: {
			name:   "abs",
			float:  func(a, _ float64) float64 { return math.Abs(a) },
			ball:   func(a, _ r) r { return a.Abs() },
			da:     func(g *Graph, a, _, _ *Node) *Node { return g.Apply(Sign, a) },
			kinked: true,
		},
		Relu: {
			name:   "relu",
			float:  func(a, _ float64) float64 { return relu(a) },
			ball:   func(a, _ r) r { return ballRelu(a) },
			da:     func(g *Graph, a, _, _ *Node) *Node { return g.Apply(Step, a) },
			kinked: true,
		},
		Sign: {
			float:  func(a, _ float64) float64 { return step(a) - step(-a) },
			ball:   func(a, _ r) r { return ballJump(a, -1) },
			kinked: true,
		},
		Step: {
			float:  func(a, _ float64) float64 { return step(a) },
			ball:   func(a, _ r) r { return ballJump(a, 0) },
			kinked: true,
		},
		Kink: {
			float: func(a, _ float64) float64 { return 0 / a },
			ball:  func(a, _ r) r { return ballKink(a) },
		},
		Ramp: {
			float: ramp,
			ball:  ballRamp,
			da:    rampSlope,
		},
		Lower: {
			float: func(a, _ float64) float64 { return a - step(math.Abs(a)) },
			ball:  func(a, _ r) r { return ballLower(a) },
		},
		LogSlope: {
			float:   func(a, _ float64) float64 { return 1 / a },
			ball:    func(a, _ r) r { return ball.Int(1).Div(a) },
			partial: func(a, _ r) r { return partialReciprocal(nonNegativePart(a)) },
			da:      func(g *Graph, _, _, y *Node) *Node { return g.Neg(g.Apply(Sqr, y)) },
		},
		TanhSlope: {
			float: tanhSlope,
			ball:  func(a, _ r) r { return a.Sech2() },
			loose: func(a, _ r) r { return a.LooseSech2() },
			da:    func(g *Graph, _, b, y *Node) *Node { return g.Mul(g.Int(-2), g.Mul(b, y)) },
		},
		SigmoidSlope: {
			float: sigmoidSlope,
			ball:  func(a, _ r) r { return a.Mul(ball.Float(0.5)).Sech2().Mul(ball.Float(0.25)) },
			loose: func(a, _ r) r { return a.Mul(ball.Float(0.5)).LooseSech2().Mul(ball.Float(0.25)) },
			da:    func(g *Graph, _, b, y *Node) *Node { return g.Mul(g.Sub(g.Int(1), g.Mul(g.Int(2), b)), y) },
		},
		LogPlusExp: {
			float: func(a, b float64) float64 { return math.Log(b) + softplus(a-math.Log(b)) },
			ball:  func(a, b r) r { return b.Add(a.Exp()).Log() },
			loose: func(a, b r) r { return b.Add(a.LooseExp()).LooseLog() },
			da:    func(g *Graph, a, b, _ *Node) *Node { return g.Apply(Share, a, b) },
		},
		Share: {
			float: share,
			ball:  func(a, b r) r { return ballShare(a.Neg().Exp(), b) },
			loose: func(a, b r) r { return ballShare(a.Neg().LooseExp(), b) },
			da:    func(g *Graph, a, b, y *Node) *Node { return g.Mul(y, g.Apply(Share, g.Neg(a), g.reciprocal(b))) },
		},
		Cosine: {
			float: cosine,
			ball:  ballCosine,
			da:    overB,
			db:    quotientSlope,
		},
		Elu: {
			float: func(a, _ float64) float64 { return relu(a) + math.Expm1(-relu(-a)) },
			ball:  func(a, _ r) r { return ballRelu(a).Add(ballRelu(a.Neg()).Neg().Expm1()) },
			da:    func(g *Graph, a, _, _ *Node) *Node { return g.Apply(Exp, g.Neg(g.Apply(Relu, g.Neg(a)))) },
		},
		Max: {
			float: func(a, b float64) float64 { return max(a, b) },
			ball:  ball.Max,
			da: func(g *Graph, a, b, _ *Node) *Node {
				return g.Div(g.Add(g.Int(1), g.Apply(Sign, g.Sub(a, b))), g.Int(2))
			},
			db: func(g *Graph, a, b, _ *Node) *Node {
				return g.Div(g.Sub(g.Int(1), g.Apply(Sign, g.Sub(a, b))), g.Int(2))
			},
			kinked: true,
		},
		AtLeast: {
			float:  func(a, b float64) float64 { return max(a, b) },
			ball:   ball.Max,
			da:     func(g *Graph, a, b, _ *Node) *Node { return g.Sub(g.Int(1), g.Apply(Step, g.Sub(b, a))) },
			db:     func(g *Graph, a, b, _ *Node) *Node { return g.Apply(Step, g.Sub(b, a)) },
			kinked: true,
		},
		Detach: {
			float: func(a, _ float64) float64 { return a },
			ball:  func(a, _ r) r { return a },
		},
		Given: {
			float: given,
			ball:  ballGiven,
			da:    unitSlope,
		},
	}
}

func unitSlope(g *Graph, _, _, _ *Node) *Node { return g.Int(1) }

func overB(g *Graph, _, b, _ *Node) *Node { return g.reciprocal(b) }

func quotientSlope(g *Graph, _, b, y *Node) *Node { return g.Neg(g.Div(y, b)) }

// powerSlope is b a^(b−1). For a constant b = 0 it is 0 · a⁰, which has no pole at a = 0.
func powerSlope(g *Graph, a, b, _ *Node) *Node {
	if b.Stage == Constant && b.rat == nil || b.zero {
		return g.Mul(b, g.Pow(a, g.Apply(Lower, b)))
	}
	return g.Mul(b, g.Pow(a, g.Sub(b, g.Int(1))))
}

func rampSlope(g *Graph, a, b, _ *Node) *Node {
	if b.is(2) {
		return g.Mul(b, g.Apply(Relu, a))
	}
	return g.Mul(b, g.Apply(Ramp, a, g.Sub(b, g.Int(1))))
}

// Slope returns the derivative of the elementwise node n with respect to its
// argument i, in a shape that broadcasts to n's, or nil if that is 0.
func (g *Graph) Slope(n *Node, i int) *Node {
	d := table[n.Op].da
	if i == 1 {
		d = table[n.Op].db
	}
	if d == nil {
		return nil
	}
	if s := d(g, n.Args[0], n.Last(), n); !s.zero {
		return s
	}
	return nil
}

// Weights returns the derivative of a LogSumExp or Norm node with respect to
// each element of its argument.
func (g *Graph) Weights(n *Node) *Node {
	if n.Op == Norm {
		return g.Apply(Cosine, n.Args[0], n)
	}
	return g.Softmax(n.Args[0], n.Shape)
}

// Kinked reports whether there are points where n is not differentiable although its slope has a value.
func (n *Node) Kinked() bool { return n.Op == Norm || table[n.Op].kinked }

// KinkAt returns the node whose zeros are those points of the Kinked node n.
func (g *Graph) KinkAt(n *Node) *Node {
	switch {
	case n.Op == Norm:
		return n
	case len(n.Args) == 2:
		return g.Sub(n.Args[0], n.Args[1])
	}
	return n.Args[0]
}

// Jumps reports whether n is constant but for jumps, which leave no trace in its slope.
func (n *Node) Jumps() bool { return n.Stage != Constant && (n.Op == Sign || n.Op == Step) }

// Restricted reports whether n can be undefined where its arguments are defined.
func (n *Node) Restricted() bool {
	if n.Op == Pow {
		k, ok := n.Args[1].Int()
		return !ok || k < 0
	}
	return n.Op == Solve || table[n.Op].outside != nil
}

// Excludes reports that the Restricted node n is certainly undefined when its
// first and last arguments lie in a and b.
func (n *Node) Excludes(a, b []ball.Real) bool {
	if n.Op == Solve {
		rank, ok := ball.Rank(ball.Matrix{Rows: n.Rows, Cols: n.Rows, Data: a})
		return ok && rank < n.Rows
	}
	viewA, viewB := BroadcastView(n.Args[0].Shape, n.Shape), BroadcastView(n.Last().Shape, n.Shape)
	for i := range n.Rows {
		for j := range n.Cols {
			if table[n.Op].outside(a[viewA.at(i, j)], b[viewB.at(i, j)]) {
				return true
			}
		}
	}
	return false
}

// MayBeRough reports whether n may be undefined, or not smooth, at some points and not at others.
func (n *Node) MayBeRough() bool {
	switch {
	case n.Op == Div:
		return n.Args[1].Stage != Constant && !n.Args[1].isPositive()
	case (n.Op == Log || n.Op == Log1p || n.Op == Sqrt) && n.Args[0].isPositive():
		return false
	case n.Op == Solve:
		return n.Args[0].Stage != Constant
	}
	return n.Stage != Constant && (n.Restricted() || n.Kinked() || n.Op == Ramp || n.Op == Elu)
}

// Borders reports whether the Restricted node n may be at an end of its domain that
// belongs to it, as 0 does for a^2.5, when its first and last arguments lie in a and b.
func (n *Node) Borders(a, b []ball.Real) bool {
	return (n.Op == Sqrt || n.Op == Pow && !wholeConstant(n.Args[1], b)) && n.Stage != Constant &&
		slices.ContainsFunc(a, func(x ball.Real) bool { return !x.Positive() })
}

// wholeConstant reports whether n, whose elements lie in b, is a constant of integers.
func wholeConstant(n *Node, b []ball.Real) bool {
	return n.Stage == Constant && !slices.ContainsFunc(b, func(x ball.Real) bool { return x.Lo() != x.Hi() || x.Lo() != math.Trunc(x.Lo()) })
}

// isPositive reports that the form of n shows every entry to be, as in 1 + exp(u).
func (n *Node) isPositive() bool {
	plain := func(n *Node) bool {
		k, isInt := n.Int()
		return isInt && k > 0 || n.Op == Exp || n.Op == Cosh || n.Op == Sigmoid || n.Op == Softplus
	}
	return plain(n) || (n.Op == Add || n.Op == Mul) && plain(n.Args[0]) && plain(n.Args[1])
}

// SmoothWhereDefined reports that n is smooth around every point of its domain.
func (n *Node) SmoothWhereDefined() bool {
	return !n.MayBeRough() || n.Op == Log || n.Op == Log1p || n.Op == Div
}
