package kernel

import "gonum.org/v1/gonum/blas"

// MulSymmetric sets y = a x for the symmetric matrix in the upper triangle of a row-major a.
func (o Order) MulSymmetric(y []float64, a Matrix, x []float64) {
	n := len(y)
	mustFit(a.rowMajor() && a.Rows == n && a.Cols == n && len(x) == n && a.valid())
	clear(y)
	switch parts := Parts(n*n/2, vectorGrain); {
	case n == 0:
	case lanes == 0:
		stock.Dsymv(blas.Upper, n, 1, a.Data, a.RowStep, x, 1, 0, y, 1)
	case parts == 1:
		o.addBand(y, a, x, 0, n)
	default:
		o.shareSymmetric(y, a, x, parts)
	}
}

// shareSymmetric gives each band of rows a sum of its own, and adds those in a fixed order.
func (o Order) shareSymmetric(y []float64, a Matrix, x []float64, parts int) {
	n := len(y)
	space := borrow(parts * (n + 16))
	defer space.release()
	sums := Matrix{space.data, parts, n, n&^7 + 16, 1}
	Parallel(parts, func(part int) {
		if o == Upward {
			part ^= parts/2 - 1 // reverses the bands within each half
		}
		lo, hi := triangleSpan(n, 4, part, parts)
		clear(sums.Row(part))
		o.addBand(sums.Row(part), a, x, lo, hi)
	})
	for part := range parts {
		AddScaled(y, 1, sums.Row(part))
	}
}

// addBand adds to y what rows [lo, hi) of the triangle and their mirror image give.
func (o Order) addBand(y []float64, a Matrix, x []float64, lo, hi int) {
	for s := range stripCount(hi - lo) {
		i, height := o.strip(s, hi-lo)
		i += lo
		end := i + height
		var sums [4]float64
		if end < len(x) {
			dotAddRows(lanes, height, len(x)-end, &a.Data[i*a.RowStep+end], a.RowStep, &x[end], &sums[0], &x[i], &y[end])
		}
		for r := i; r < end; r++ {
			row := a.Row(r)
			sum := sums[r-i] + row[r]*x[r]
			for j := r + 1; j < end; j++ {
				sum += row[j] * x[j]
				y[j] += row[j] * x[r]
			}
			y[r] += sum
		}
	}
}
