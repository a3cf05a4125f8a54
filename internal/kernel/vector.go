package kernel

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	shortVector = 12      // below this a plain loop beats a call to the assembly
	vectorGrain = 1 << 14 // matrix elements that repay another thread
)

// Dot returns x·y.
func Dot(x, y []float64) float64 {
	mustFit(len(x) == len(y))
	var sum float64
	switch {
	case len(x) < shortVector:
		for i, v := range x {
			sum += v * y[i]
		}
	case lanes == 0:
		sum = stock.Ddot(len(x), x, 1, y, 1)
	default:
		dotRows(lanes, 1, len(x), &x[0], 0, &y[0], &sum)
	}
	return sum
}

// AddScaled sets y += alpha x.
func AddScaled(y []float64, alpha float64, x []float64) {
	mustFit(len(x) == len(y))
	if lanes == 0 || len(x) < shortVector {
		stock.Daxpy(len(x), alpha, x, 1, y, 1)
		return
	}
	addRows(lanes, 1, len(x), &x[0], 0, &alpha, &y[0])
}

var negativeZeros = slices.Repeat([]float64{math.Copysign(0, -1)}, 8)

// MulElements sets each dst[i] to a[i] b[i] or, with add, adds that to it. It rounds each product, and dst may be a or b.
func MulElements(dst, a, b []float64, add bool) {
	mustFit(len(a) == len(dst) && len(b) == len(dst))
	switch {
	case lanes > 0 && len(dst) >= shortVector && add:
		multiplyElements(lanes, 1, len(dst), &a[0], &b[0], &negativeZeros[0], &dst[0])
	case lanes > 0 && len(dst) >= shortVector:
		multiplyElements(lanes, 0, len(dst), &a[0], &b[0], &negativeZeros[0], &dst[0])
	case add:
		for i := range dst {
			dst[i] += float64(a[i] * b[i])
		}
	default:
		floats.MulTo(dst, a, b)
	}
}

// scale sets y = beta y, without reading y if beta is 0.
func scale(beta float64, y []float64) {
	switch beta {
	case 0:
		clear(y)
	case 1:
	default:
		stock.Dscal(len(y), beta, y, 1)
	}
}

// An Order is the direction in which a product walks through a matrix. Someone who
// multiplies by one large matrix again and again alternates, and so starts each time
// with the rows that are still in the cache.
type Order bool

// The two orders.
const (
	Downward Order = false
	Upward   Order = true
)

// MulVec sets y = alpha a x + beta y. It does not read y if beta is 0.
func MulVec(y []float64, alpha float64, a Matrix, x []float64, beta float64) {
	Downward.MulVec(y, alpha, a, x, beta)
}

// MulVec is the function MulVec in this order.
func (o Order) MulVec(y []float64, alpha float64, a Matrix, x []float64, beta float64) {
	mustFit(len(y) == a.Rows && len(x) == a.Cols && a.valid())
	scale(beta, y)
	switch {
	case a.empty() || alpha == 0:
	case lanes == 0:
		t, stride := a.layout()
		if !a.rowMajor() {
			a = a.T()
		}
		stock.Dgemv(t, a.Rows, a.Cols, alpha, a.Data, stride, x, 1, 1, y, 1)
	case a.Rows*a.Cols < 2*vectorGrain || threads() == 1:
		o.addProduct(y, alpha, &a, x)
	default:
		o.shareProduct(y, alpha, a, x)
	}
}

func (o Order) shareProduct(y []float64, alpha float64, a Matrix, x []float64) {
	parts := min(threads(), a.Rows*a.Cols/vectorGrain)
	Parallel(parts, func(part int) {
		lo, hi := Span(len(y), 8, part, parts)
		if rows := a.RowRange(lo, hi); lo < hi {
			o.addProduct(y[lo:hi], alpha, &rows, x)
		}
	})
}

// addProduct sets y += alpha a x on this thread.
func (o Order) addProduct(y []float64, alpha float64, a *Matrix, x []float64) {
	var four [4]float64
	if a.rowMajor() {
		for s := range stripCount(a.Rows) {
			i, height := o.strip(s, a.Rows)
			dotRows(lanes, height, len(x), &a.Data[i*a.RowStep], a.RowStep, &x[0], &four[0])
			for r, sum := range four[:height] {
				y[i+r] += alpha * sum
			}
		}
		return
	}
	for s := range stripCount(a.Cols) {
		j, height := o.strip(s, a.Cols)
		for r := range four[:height] {
			four[r] = alpha * x[j+r]
		}
		addRows(lanes, height, len(y), &a.Data[j*a.ColStep], a.ColStep, &four[0], &y[0])
	}
}

// The assembly takes rows in strips: fours, then what is left one by one.
func stripCount(rows int) int { return rows>>2 + rows&3 }

func (o Order) strip(index, rows int) (first, height int) {
	if o == Upward {
		index = stripCount(rows) - 1 - index
	}
	if fours := rows >> 2; index >= fours {
		return 3*fours + index, 1
	}
	return 4 * index, 4
}

// mulStrided is MulVec for vectors whose elements are a positive step apart.
func mulStrided(y []float64, yStep int, alpha float64, a Matrix, x []float64, xStep int, beta float64) {
	m, n := a.Rows, a.Cols
	if xStep == 1 && yStep == 1 {
		MulVec(y[:m], alpha, a, x[:n], beta)
		return
	}
	space := borrow(n + m)
	defer space.release()
	in, out := space.data[:n], space.data[n:]
	stock.Dcopy(n, x, xStep, in, 1)
	if beta != 0 {
		stock.Dcopy(m, y, yStep, out, 1)
	}
	MulVec(out, alpha, a, in, beta)
	stock.Dcopy(m, out, 1, y, yStep)
}
