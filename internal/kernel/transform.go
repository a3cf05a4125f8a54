package kernel

// Transform overwrites the first rows of v with q v, a cache-sized strip of columns at a time.
func Transform(v, q Matrix) {
	const grain = 96
	parts := min(threads(), 1+v.Cols/grain)
	if parts == 1 {
		transform(v, q)
		return
	}
	Parallel(parts, func(part int) { transform(v.ColRange(Span(v.Cols, grain, part, parts)), q) })
}

// transform is Transform on this thread. The copy of a strip serves as its packed form.
func transform(v, q Matrix) {
	width := max(tileCols(), 16)
	if !v.rowMajor() {
		width = 4 * tileRows
	}
	stride := (v.Rows + 7) &^ 7
	space := borrow(stride * width)
	defer space.release()
	for j := 0; j < v.Cols; j += width {
		strip := v.ColRange(j, min(v.Cols, j+width))
		old := Matrix{space.data, strip.Rows, strip.Cols, width, 1}
		p := product{c: strip.RowRange(0, q.Rows), a: q, b: old, alpha: 1}
		if !v.rowMajor() {
			old.RowStep, old.ColStep = 1, stride
			p.c, p.a, p.b = p.c.T(), old.T(), q.T()
		}
		Copy(old, strip)
		switch p.diagonal = -p.c.Rows; {
		case p.finishDirectly():
		case p.b.rowMajor():
			p.tiles(0, p.a, p.b, tileCols())
		default:
			p.compute()
		}
	}
}
