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

// MinorSums adds up the signed principal minors (−1)^|S| minor(S) over the bit sets S of n indices.
// Entry (i, j) takes the sets with i indices below split and j others. With split 0, and the minors of a
// matrix A, the one row holds the coefficients of det(zI − A), highest first.
func MinorSums(n, split int, minor func(set uint) Real) Matrix {
	sums := NewMatrix(split+1, n-split+1)
	for set := range uint(1) << n {
		size, j, term := bits.OnesCount(set), bits.OnesCount(set>>split), minor(set)
		if size%2 == 1 {
			term = term.Neg()
		}
		sums.Set(size-j, j, sums.At(size-j, j).Add(term))
	}
	return sums
}
