package autodiff

import (
	"lacheck/expr"
	"lacheck/expr/derive"
	"lacheck/expr/graph"
)

// Budgets for building a Jacobian in one piece. Past them it is swept.
const (
	wholeVisits  = 1 << 21 // nodes × variables
	wholeNumbers = 1 << 24 // numbers in all tangents…
	wholeCopies  = 3       // …or else, held at once, that and so many times the numbers in the result
	widestSweep  = 256
)

// jacobian is the graph of a block of ∇v.
//
// Where that is affordable, each variable pushes its own identity through the
// field, and zeros and identities cost nothing. Otherwise one graph for width
// dense directions is swept across the columns.
type jacobian struct {
	rows, cols int
	width      int // 0 unless swept
	tiles      []tile
	roots      []*graph.Node // one for each tile, then the guard
}

// tile places a root in the result. When swept, col counts from the sweep's position.
type tile struct{ row, col, rows, cols int }

func (f *Field) newJacobian(rows, cols expr.Span) *jacobian {
	_, height := f.extent(rows)
	_, breadth := f.extent(cols)
	order := f.order(rows)
	numbers := 1 + varying(order)
	if len(order) <= wholeVisits/(cols.To-cols.From) {
		j := f.wholeJacobian(rows, cols, order)
		if numbers*int64(breadth) <= wholeNumbers || f.held(j.roots)-f.held(f.outputs(rows)) <= wholeNumbers+wholeCopies*float64(height)*float64(breadth) {
			return j
		}
	}
	return f.sweptJacobian(rows, cols, min(int(max(wholeNumbers/numbers, 1)), widestSweep, breadth))
}

// held counts the numbers that evaluating roots in float64 holds at once.
func (f *Field) held(roots []*graph.Node) float64 {
	size := graph.Measure(graph.Floats(), roots, f.program.Dim(), 0)
	return size.Own + size.Shared
}

func (f *Field) wholeJacobian(rows, cols expr.Span, order []*graph.Node) *jacobian {
	top, height := f.extent(rows)
	left, breadth := f.extent(cols)
	g, j := f.graph.Extend(), &jacobian{rows: height, cols: breadth}
	for _, input := range f.variables(cols) {
		pass := derive.NewTangents(g, input.Size)
		pass.SeedIdentity(input.Node)
		pass.Run(order)
		for i, output := range f.variables(rows) {
			if block := pass.Block(f.parts[rows.From+i]); block != nil {
				j.tiles = append(j.tiles, tile{output.Offset - top, input.Offset - left, output.Size, input.Size})
				j.roots = append(j.roots, block)
			}
		}
	}
	j.roots = append(j.roots, guard(g, order, f.inputs(cols)))
	return j
}

func (f *Field) sweptJacobian(rows, cols expr.Span, width int) *jacobian {
	top, height := f.extent(rows)
	_, breadth := f.extent(cols)
	j := &jacobian{rows: height, cols: breadth, width: width, roots: f.pushForward(rows, cols, width)}
	for _, output := range f.variables(rows) {
		j.tiles = append(j.tiles, tile{output.Offset - top, 0, output.Size, width})
	}
	return j
}

// constant returns the node that is the whole block, if it is a single constant.
func (j *jacobian) constant() *graph.Node {
	if len(j.tiles) == 1 && j.tiles[0] == (tile{0, 0, j.rows, j.cols}) && j.roots[0].Stage == graph.Constant && j.roots[1].IsZero() {
		return j.roots[0]
	}
	return nil
}

// jacobianMachine evaluates a jacobian.
type jacobianMachine[T any] struct {
	*jacobian
	arithmetic graph.Arithmetic[T]
	machine    *graph.Machine[T]
	directions []T // cols × width
}

func newJacobianMachine[T any](ar graph.Arithmetic[T], j *jacobian, dim int) *jacobianMachine[T] {
	return &jacobianMachine[T]{j, ar, graph.NewMachine(ar, j.roots, dim, j.cols*j.width), make([]T, j.cols*j.width)}
}

func (m *jacobianMachine[T]) fill(dst, x []T) {
	dst = dst[:m.rows*m.cols]
	m.machine.Run(graph.Point, x)
	if m.width == 0 {
		clear(dst)
		m.copyTiles(dst, 0)
	} else {
		m.sweep(dst)
	}
	applyGuard(m.arithmetic, dst, m.machine.Value(len(m.tiles))[0])
}

func (m *jacobianMachine[T]) sweep(dst []T) {
	for from := 0; from < m.cols; from += m.width {
		clear(m.directions)
		for k := range min(m.width, m.cols-from) {
			m.directions[(from+k)*m.width+k] = m.arithmetic.One()
		}
		m.machine.Run(graph.Direction, m.directions)
		m.copyTiles(dst, from)
	}
}

func (m *jacobianMachine[T]) copyTiles(dst []T, from int) {
	for k, t := range m.tiles {
		src, col := m.machine.Value(k), from+t.col
		cols := min(t.cols, m.cols-col)
		for i := range t.rows {
			copy(dst[(t.row+i)*m.cols+col:][:cols], src[i*t.cols:])
		}
	}
}
