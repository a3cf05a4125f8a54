package kernel

// bandGrain is the number of rows of a large matrix that repay a sum of their own.
const bandGrain = 100

// MulByRows sets the row-major c = a b. Threads share out the rows of b, as they do in MulVec, so each finds its own in its cache.
func MulByRows(c, a, b Matrix) {
	mustFit(a.Cols == b.Rows)
	sumOfParts(c, Parts(b.Rows, bandGrain), func(sum Matrix, part, parts int) {
		lo, hi := Span(b.Rows, 8, part, parts)
		Mul(sum, 1, a.ColRange(lo, hi), b.RowRange(lo, hi), 1)
	})
}

// sumOfParts sets the row-major c to what add adds to zeros. Each part has a sum of its own, and those are added in a fixed order.
func sumOfParts(c Matrix, parts int, add func(sum Matrix, part, parts int)) {
	mustFit(c.rowMajor() && c.valid())
	if c.empty() {
		return
	}
	sums := []Matrix{c}
	for range parts - 1 {
		space := borrow(c.Rows * c.Cols)
		defer space.release()
		sums = append(sums, Shape(space.data, c.Rows, c.Cols))
	}
	Parallel(parts, func(part int) {
		for i := range c.Rows {
			clear(sums[part].Row(i))
		}
		add(sums[part], part, parts)
	})
	for _, sum := range sums[1:] {
		if c.RowStep == c.Cols {
			AddScaled(c.Data[:len(sum.Data)], 1, sum.Data)
			continue
		}
		for i := range c.Rows {
			AddScaled(c.Row(i), 1, sum.Row(i))
		}
	}
}
