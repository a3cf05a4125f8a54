package kernel

// MulSymmetric sets c = a b for the symmetric matrix in the upper triangle of a. All three are
// row-major, and b is narrow.
func MulSymmetric(c, a, b Matrix) {
	n := a.Rows
	mustFit(a.rowMajor() && b.rowMajor() && c.rowMajor() && a.Cols == n && b.Rows == n && c.Rows == n && c.Cols == b.Cols)
	sumOfParts(c, Parts(n, bandGrain), func(sum Matrix, part, parts int) {
		lo, hi := triangleSpan(n, tileRows, part, parts)
		addBand(sum.RowRange(lo, n), a.Slice(lo, hi, lo, n), b.RowRange(lo, n))
	})
}

// Mirror copies the upper triangle of a square matrix to the lower one.
func Mirror(a Matrix) {
	if half := a.Rows / 2; half > 0 {
		Copy(a.Slice(half, a.Rows, 0, half), a.Slice(0, half, half, a.Rows).T())
		Mirror(a.Slice(0, half, 0, half))
		Mirror(a.Slice(half, a.Rows, half, a.Rows))
	}
}

// addBand adds to c what the first rows of an upper triangle, which a holds, and their mirror image
// give. Each block serves twice while it is in the cache.
func addBand(c, a, b Matrix) {
	const height, width = 8 * tileRows, 64 * tileRows
	space := borrow(height * height)
	defer space.release()
	for i := 0; i < a.Rows; i += height {
		end := min(a.Rows, i+height)
		square := Shape(space.data, end-i, end-i)
		Copy(square, a.Slice(i, end, i, end).T())
		for r := range square.Rows {
			copy(square.Row(r)[r:], a.Row(i + r)[i+r:])
		}
		Mul(c.RowRange(i, end), 1, square, b.RowRange(i, end), 1)
		for j := end; j < a.Cols; j += width {
			right := min(a.Cols, j+width)
			block := a.Slice(i, end, j, right)
			Mul(c.RowRange(i, end), 1, block, b.RowRange(j, right), 1)
			Mul(c.RowRange(j, right), 1, block.T(), b.RowRange(i, end), 1)
		}
	}
}
