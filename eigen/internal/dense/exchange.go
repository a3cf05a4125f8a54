package dense

import (
	"math"

	"lacheck/internal/kernel"
)

// small is a matrix of order at most 4.
type small = [4][4]float64

// moveUp exchanges the diagonal block at i with the one above, and returns where that
// started. Blocks that cannot be exchanged stably, being almost alike, stay as they are.
func (q *qr) moveUp(i int) int {
	above, below := q.sizeBefore(i), q.sizeAt(i)
	first, order := i-above, above+below
	var d small
	size := negligible
	for r := range order {
		for c, x := range q.h.Row(first + r)[first : first+order] {
			d[r][c], size = x, max(size, math.Abs(x))
		}
	}
	m := kernel.Mixer{Order: order, Q: identity}
	spanInvariant(&m.Q, sylvester(&d, above, below, epsilon*size), above, below)
	if !(largestBelowBlock(&d, &m, below) <= 10*epsilon*size) {
		return first
	}
	q.similarity(&m, first)
	for r := below; r < order; r++ {
		clear(q.h.Row(first + r)[first : first+below])
	}
	q.splitIfReal(first)
	q.splitIfReal(first + below)
	return first
}

// sylvester solves A X - X B = C for d = [A C; 0 B], by elimination with pivots of at least floor.
// Element (i, j) of X is at i·below + j.
func sylvester(d *small, above, below int, floor float64) (x [4]float64) {
	var k small
	for i := range above {
		for j := range below {
			row := &k[i*below+j]
			for l := range above {
				row[l*below+j] += d[i][l]
			}
			for l := range below {
				row[i*below+l] -= d[above+l][above+j]
			}
			x[i*below+j] = d[i][above+j]
		}
	}
	solveSmall(&k, &x, above*below, floor)
	return x
}

func solveSmall(k *small, x *[4]float64, n int, floor float64) {
	for i := range n {
		p := i
		for r := i + 1; r < n; r++ {
			if math.Abs(k[r][i]) > math.Abs(k[p][i]) {
				p = r
			}
		}
		k[i], k[p], x[i], x[p] = k[p], k[i], x[p], x[i]
		if math.Abs(k[i][i]) < floor {
			k[i][i] = floor
		}
		for r := i + 1; r < n; r++ {
			f := k[r][i] / k[i][i]
			for c := i + 1; c < n; c++ {
				k[r][c] -= f * k[i][c]
			}
			x[r] -= f * x[i]
		}
	}
	for i := n - 1; i >= 0; i-- {
		for c := i + 1; c < n; c++ {
			x[i] -= k[i][c] * x[c]
		}
		x[i] /= k[i][i]
	}
}

// spanInvariant turns the identity q into an orthogonal matrix whose first columns span
// [-X; I], the invariant subspace of the lower block.
func spanInvariant(q *small, x [4]float64, above, below int) {
	var columns [2][4]float64
	for j := range below {
		for i := range above {
			columns[j][i] = -x[i*below+j]
		}
		columns[j][above+j] = 1
	}
	var m kernel.Mixer
	for j := range below {
		setReflector(&m, 3, columns[j][j], columns[j][j+1], columns[j][j+2])
		reflect3(&m.Q, columns[1][j:])
		for r := range q {
			reflect3(&m.Q, q[r][j:])
		}
	}
}

func reflect3(q *small, v []float64) {
	x, y, z := v[0], v[1], v[2]
	for i := range 3 {
		v[i] = q[i][0]*x + q[i][1]*y + q[i][2]*z
	}
}

// largestBelowBlock returns the largest entry of Q'DQ below its leading block of the given order.
func largestBelowBlock(d *small, m *kernel.Mixer, order int) (largest float64) {
	q := &m.Q
	for j := range order {
		var image [4]float64
		for i := range image {
			image[i] = d[i][0]*q[0][j] + d[i][1]*q[1][j] + d[i][2]*q[2][j] + d[i][3]*q[3][j]
		}
		for i := order; i < m.Order; i++ {
			largest = max(largest, math.Abs(q[0][i]*image[0]+q[1][i]*image[1]+q[2][i]*image[2]+q[3][i]*image[3]))
		}
	}
	return largest
}
