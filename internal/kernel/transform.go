package kernel

// Transform overwrites the first rows of v with q v, a cache-sized strip of columns at a time.
func Transform(v, q Matrix) {
	const width = 96
	parts := min(threads(), 1+v.Cols/width)
	Parallel(parts, func(part int) {
		space := borrow(v.Rows * width)
		defer space.release()
		for j, end := Span(v.Cols, width, part, parts); j < end; j += width {
			strip := v.ColRange(j, min(end, j+width))
			old := Shape(space.data, strip.Rows, strip.Cols)
			if !v.rowMajor() {
				old = Shape(space.data, strip.Cols, strip.Rows).T()
			}
			Copy(old, strip)
			Mul(strip.RowRange(0, q.Rows), 1, q, old, 0)
		}
	})
}
