package ball

import "math/bits"

// Minor returns the determinant of the rows and columns in two bit sets of equal
// size. It expands along the first row, so its cost is factorial in that size.
func (a Matrix) Minor(rows, cols uint) Real {
	if rows == 0 {
		return one
	}
	row, rest := bits.TrailingZeros(rows), rows&(rows-1)
	if rest == 0 {
		return a.At(row, bits.TrailingZeros(cols))
	}
	var sum Real
	for left, odd := cols, false; left != 0; left, odd = left&(left-1), !odd {
		col := bits.TrailingZeros(left)
		term := a.At(row, col).Mul(a.Minor(rest, cols&^(1<<col)))
		if odd {
			term = term.Neg()
		}
		sum = sum.Add(term)
	}
	return sum
}
