package expr

import "lacheck/expr/graph"

// list builds a vector from scalars, or a matrix from its rows.
func (c *compiler) list(t *listTerm) value {
	if len(t.items) == 0 {
		t.fail("a list cannot be empty")
	}
	var first value
	parts := make([]*graph.Node, len(t.items))
	for i, item := range t.items {
		v := c.eval(item)
		if i == 0 {
			first = v
		}
		switch {
		case v.form == matrix:
			item.start().fail("a list holds scalars or vectors, not %s", v)
		case v.Size() != first.Size() || v.isVector() != first.isVector():
			item.start().fail("this element is %s, but the first is %s", v, first)
		}
		parts[i] = v.Node
	}
	n := c.g.Concat(parts, graph.Shape{Rows: len(parts), Cols: first.Size()})
	if first.form == scalar {
		return shaped(n, 1)
	}
	return shaped(n, 2)
}

// index is NumPy's: a single index drops its axis, and a range keeps it.
func (c *compiler) index(v value, subscripts []subscript) value {
	extents := []int{v.Size()}
	if v.form == matrix {
		extents = []int{v.Rows, v.Cols}
	}
	if v.form == scalar || len(subscripts) == 0 || len(subscripts) > len(extents) {
		c.here.fail("wrong number of indices for %s: %d", v, len(subscripts))
	}
	view := graph.View{Width: 1}
	var sizes []int
	var strides [2]int
	stride := v.Size()
	for axis, extent := range extents {
		s := subscript{isRange: true}
		if axis < len(subscripts) {
			s = subscripts[axis]
		}
		from, to := c.bounds(s, extent)
		stride /= extent
		view.Offset += from * stride
		if s.isRange {
			strides[len(sizes)] = stride
			sizes = append(sizes, to-from)
		}
	}
	view.Shape, view.RowStride, view.ColStride = shapeOf(sizes), strides[0], strides[1]
	result := shaped(c.g.Gather(v.Node, view), len(sizes))
	if v.form == row {
		return c.transpose(result, v.numpy)
	}
	return result
}

// bounds returns the half-open range that s picks from extent elements.
func (c *compiler) bounds(s subscript, extent int) (from, to int) {
	if !s.isRange {
		from = c.position(s.from, extent, extent-1)
		return from, from + 1
	}
	if to = extent; s.to != nil {
		to = c.position(s.to, extent, extent)
	}
	if s.from != nil {
		from = c.position(s.from, extent, extent)
	}
	if from >= to {
		s.fail("this range is empty")
	}
	return from, to
}

// position counts a negative index from the end.
func (c *compiler) position(t term, extent, highest int) int {
	k := c.integer(t, "an index")
	if k < -int64(extent) || k > int64(highest) {
		t.start().refuse("indices start at 0", "index %d is out of range for %d elements", k, extent)
	}
	if k < 0 {
		k += int64(extent)
	}
	return int(k)
}
