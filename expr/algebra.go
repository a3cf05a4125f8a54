package expr

import (
	"lacheck/ball"
	"lacheck/expr/graph"
)

// vectors returns a and b as columns. A scalar counts as a vector of 1.
func (in invocation) vectors(a, b value, hint string) (value, value) {
	if a.form == matrix || b.form == matrix {
		in.refuse(hint, "`%s` needs two vectors, not %s and %s", in.name, a, b)
	}
	return shaped(in.column(a), 1), shaped(in.column(b), 1)
}

// dot of matrices is @ in NumPy but works by columns in MATLAB, so only np.dot and A.dot take them.
func (in invocation) dot() value {
	a, b := in.arg(0), in.arg(1)
	if in.library && (a.form == matrix || b.form == matrix) {
		return in.matMul(a, b)
	}
	return in.matMul(in.vectors(a, b, "write A @ B for the matrix product, or sum(A .* B)"))
}

func (in invocation) outer() value {
	a, b := in.vectors(in.arg(0), in.arg(1), "")
	return in.matMul(a, in.transpose(b, false))
}

func (in invocation) square() value {
	v := in.arg(0)
	if !v.isSquare() {
		in.args[0].start().fail("`%s` needs a square matrix, not %s", in.name, v)
	}
	return v
}

func (in invocation) trace() value {
	v := in.square()
	return value{Node: in.g.SumTo(in.g.Gather(v.Node, graph.DiagonalView(v.Shape)), graph.Scalar())}
}

// diag takes the diagonal of a matrix, and makes a matrix of a vector.
func (in invocation) diag() value {
	v := in.arg(0)
	if v.form != matrix {
		return in.diagonalMatrix(in.column(v))
	}
	if v.Size() > 1 && min(v.Rows, v.Cols) == 1 {
		in.refuse("index it to get a vector, as in b[:, 0]", "`diag` of %s is one number in NumPy, but a matrix in MATLAB", v)
	}
	return shaped(in.g.Gather(v.Node, graph.DiagonalView(v.Shape)), 1)
}

func (in invocation) diagonalMatrix(diagonal *graph.Node) value {
	shape := graph.Shape{Rows: diagonal.Rows, Cols: diagonal.Rows}
	return shaped(in.g.Scatter(diagonal, graph.DiagonalView(shape), shape), 2)
}

func (in invocation) solve() value {
	a, b := in.square(), in.arg(1)
	if b.form == scalar || b.form == row || a.Rows != b.Rows {
		in.fail("the shapes do not fit in `solve`: %s and %s", a, b)
	}
	if a.Stage == graph.Constant && !in.regular(a.Node) {
		in.args[0].start().fail("this matrix is singular, or too close to it for float64")
	}
	return b.like(in.g.Solve(a.Node, b.Node))
}

// regular finds the singular matrices that rounding would hide from float64,
// such as [[0.1, 0.2], [0.3, 0.6]], at sizes where that takes no time.
func (in invocation) regular(a *graph.Node) bool {
	const largest = 100
	if a.Rows > largest || in.regulars[a] {
		return true
	}
	m := ball.Matrix{Rows: a.Rows, Cols: a.Cols, Data: graph.Evaluate(graph.Balls(ball.Plain), a)}
	_, in.regulars[a] = ball.Solve(m, ball.Identity(a.Rows).Slice(0, a.Rows, 0, 1))
	return in.regulars[a]
}
