package expr

import (
	"fmt"
	"math"

	"lacheck/expr/graph"
	"lacheck/internal/slice"
)

func (in invocation) filled(k int) value {
	terms := in.args
	if shape, ok := terms[0].(*tupleTerm); ok && len(terms) == 1 && len(shape.items) == 2 {
		terms = shape.items
	}
	sizes := in.sizes(terms)
	return shaped(in.g.Broadcast(in.g.Int(k), shapeOf(sizes)), len(sizes))
}

func (in invocation) eye() value {
	n := in.sizes(in.args)[0]
	in.checkSize(graph.Shape{Rows: n, Cols: n})
	return in.diagonalMatrix(in.g.Broadcast(in.g.Int(1), graph.Column(n)))
}

// linspace is (a·(n−1−i) + b·i)/(n−1), which is exact at both ends and symmetric.
func (in invocation) linspace() value {
	a, b, n := in.arg(0), in.arg(1), in.sizes(in.args[2:])[0]
	if a.form != scalar || b.form != scalar || n < 2 {
		in.fail("`linspace` needs two scalars, and a count of at least 2")
	}
	g, last := in.g, in.g.Int(n-1)
	i := in.once(fmt.Sprint("indices ", n), func() value {
		return shaped(g.Data(graph.Column(n), func() []float64 { return indices(n) }, nil), 1)
	})
	return i.like(g.Div(g.Add(g.Mul(a.Node, g.Sub(last, i.Node)), g.Mul(b.Node, i.Node)), last))
}

func indices(n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = float64(i)
	}
	return values
}

func (in invocation) randn() value {
	t := in.keyword("seed")
	if t == nil {
		in.refuse("write randn(3, 4, seed = 1), with another seed for each independent draw", "`randn` needs a seed")
	}
	sizes, seed := in.sizes(in.args), in.integer(t, "a seed")
	if seed < 0 || seed == math.MaxInt64 {
		t.start().fail("a seed must be at least 0, and below the limit of 2^63 − 1")
	}
	return in.once(fmt.Sprint("randn ", sizes, seed), func() value {
		shape := shapeOf(sizes)
		return shaped(in.g.Data(shape, func() []float64 { return normals(uint64(seed), shape.Size()) }, nil), len(sizes))
	})
}

func (in invocation) load() value {
	path, key := stringOf(in.args[0], "a file name"), ""
	if len(in.args) == 2 {
		key = stringOf(in.args[1], "the name of an array")
	}
	if in.scope.load == nil {
		in.fail("files cannot be loaded here")
	}
	return in.once(fmt.Sprintf("load %q %q", path, key), func() value {
		a, err := in.scope.load(path, key)
		switch {
		case err != nil:
			in.fail("%v", err)
		case len(a.Shape) > 2:
			in.fail("%s has %d dimensions, but a matrix has 2", path, len(a.Shape))
		case len(a.Data) == 0 || len(a.Data) != shapeOf(a.Shape).Size():
			in.fail("%s holds %d numbers in the shape %v", path, len(a.Data), a.Shape)
		case !slice.Finite(a.Data):
			in.fail("%s holds a number that is not finite", path)
		}
		in.loaded[file{path, key}] = a
		n := in.g.Data(shapeOf(a.Shape), func() []float64 { return a.Data }, a.Exact)
		in.checked[n] = true
		return shaped(n, len(a.Shape))
	})
}
