package expr

import "lacheck/expr/graph"

// binary applies an operator, unless NumPy and MATLAB would read it differently.
func (c *compiler) binary(operator string, a, b value) value {
	switch operator {
	case "+":
		return c.elementwise(graph.Add, a, b)
	case "-":
		return c.elementwise(graph.Sub, a, b)
	case "@":
		return c.matMul(a, b)
	case "*", "·":
		return c.times(operator, a, b)
	case ".*":
		return c.elementwise(graph.Mul, a, b)
	case "/":
		if b.isSquare() || b.form == matrix && a.form != scalar {
			c.here.refuse("write ./ to divide each element, or solve(A, b) for a linear system", "dividing by %s is ambiguous", b)
		}
		return c.elementwise(graph.Div, a, b)
	case "./":
		return c.elementwise(graph.Div, a, b)
	case "^":
		if a.isSquare() || b.isSquare() {
			c.here.refuse("write A.^2 for each element, or A @ A for the matrix power", "a power with a square matrix is ambiguous")
		}
	}
	return c.elementwise(graph.Pow, a, b)
}

func (c *compiler) times(operator string, a, b value) value {
	switch {
	case a.form == scalar || b.form == scalar:
	case a.form == row:
		return c.matMul(a, b)
	case a.form == matrix || b.form == matrix:
		c.here.refuse("write @ for the matrix product, or .* for each element", "%s times %s is ambiguous", a, b)
	case b.form == row:
		c.here.refuse("write outer(x, y) for the matrix, or x .* y for each element", "%s times %s is ambiguous", a, b)
	case operator == "·":
		c.here.refuse("write dot(x, y) for the inner product, or x .* y for each element", "this product of two vectors is ambiguous")
	}
	return c.elementwise(graph.Mul, a, b)
}

// elementwise broadcasts as NumPy does, if one operand has the result's shape.
func (c *compiler) elementwise(op graph.Op, a, b value) value {
	if a.isVector() && b.isVector() && a.form != b.form {
		c.here.refuse("transpose both or neither", "%s with %s is a vector in NumPy, but a matrix in MATLAB", a, b)
	}
	result := a
	if b.form > a.form {
		result = b
	}
	x, y := c.aligned(a, result.form), c.aligned(b, result.form)
	switch shape := x.Join(y.Shape); {
	case !x.Fills(shape) || !y.Fills(shape):
		c.here.fail("the shapes do not fit: %s and %s", a, b)
	case x.Shape != shape && y.Shape != shape:
		c.here.refuse("take the column of an n×1 matrix with b[:, 0], or use outer to make the larger matrix",
			"broadcasting %s with %s would enlarge both, to %d×%d", a, b, shape.Rows, shape.Cols)
	}
	return result.like(c.g.Apply(op, x, y))
}

// aligned returns the node of v as it broadcasts in a result of the given form.
func (c *compiler) aligned(v value, result form) *graph.Node {
	if v.form == vector && result == matrix {
		return c.g.Transpose(v.Node)
	}
	return v.Node
}

// matMul is NumPy's @, in which a transposed vector keeps its orientation.
func (c *compiler) matMul(a, b value) value {
	if a.form == scalar || b.form == scalar {
		c.here.refuse("scale with *", "@ needs vectors or matrices, not %s and %s", a, b)
	}
	left, result := a.Node, a
	switch {
	case a.form == vector && b.form == row:
		if b.numpy {
			c.here.refuse("write dot(x, y) or outer(x, y)", "x @ y.T is an inner product in NumPy, but an outer product on paper")
		}
		result.form = matrix
	case a.form == vector:
		left = c.g.Transpose(left)
	}
	if left.Cols != b.Rows {
		c.here.fail("the shapes do not fit in a matrix product: %s times %s", a, b)
	}
	result.Node = c.g.MatMul(left, b.Node)
	switch {
	case b.form == vector && a.form == matrix:
		return b.like(result.Node)
	case b.form == vector:
		return value{Node: result.Node}
	case result.form == vector:
		return result.like(c.column(result))
	}
	return result
}

func (c *compiler) transpose(v value, numpy bool) value {
	result := value{Node: c.g.Transpose(v.Node), form: v.form}
	switch v.form {
	case vector:
		result.form, result.numpy = row, numpy
	case row:
		result.form = vector
	}
	return result
}

// mirrored is −op(−a, −b), which turns a maximum into a minimum.
func (c *compiler) mirrored(op graph.Op, a, b value) value {
	return c.negate(c.elementwise(op, c.negate(a), c.negate(b)))
}

func (c *compiler) negate(v value) value { return v.like(c.g.Neg(v.Node)) }
