package dense

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"lacheck/internal/kernel"
)

// reflector overwrites x with v, where v[0] = 1 and (I - tau v v') x = beta e₁.
// The matrix is normalized, so a tail whose squares underflow counts as zero.
func reflector(x []float64) (beta, tau float64) {
	head, tail := x[0], x[1:]
	x[0] = 1
	squares := kernel.Dot(tail, tail)
	if squares < 0x1p-900 {
		clear(tail)
		return head, 0
	}
	beta = -math.Copysign(math.Sqrt(head*head+squares), head)
	floats.Scale(1/(head-beta), tail)
	return beta, (beta - head) / beta
}

// reflect multiplies by I - tau v v' the vector whose elements lie step apart in x.
func reflect(x []float64, step int, v []float64, tau float64) {
	sum := 0.0
	for i, c := range v {
		sum += c * x[i*step]
	}
	for i, c := range v {
		x[i*step] -= tau * sum * c
	}
}

// store keeps a reflector as u = √tau v, so that it is I - u u'.
func store(to, v []float64, tau float64) { floats.ScaleTo(to[:len(v)], math.Sqrt(tau), v) }

// reflectStored multiplies x by a stored reflector.
func reflectStored(x, u []float64) { kernel.AddScaled(x, -kernel.Dot(x, u), u) }

// setReflector makes m the reflector that takes (x, y, z) to (beta, 0, 0). For order 2, z is 0.
func setReflector(m *kernel.Mixer, order int, x, y, z float64) (beta float64) {
	m.Order = order
	squares := x*x + y*y + z*z
	if squares < 0x1p-900 {
		if y == 0 && z == 0 {
			m.Q = identity
			return x
		}
		return 0x1p-500 * setReflector(m, order, 0x1p500*x, 0x1p500*y, 0x1p500*z)
	}
	beta = -math.Copysign(math.Sqrt(squares), x)
	inverse, u := 1/beta, 1/(x-beta)
	a, b, c := x/beta, y*inverse, z*inverse // x*inverse would err toward 0 more often than not
	y, z = y*u, z*u
	q := &m.Q
	q[0][0], q[0][1], q[0][2] = a, b, c
	q[1][0], q[1][1], q[1][2] = b, 1+b*y, b*z
	q[2][0], q[2][1], q[2][2] = c, b*z, 1+c*z
	return beta
}

var identity = [4][4]float64{{0: 1}, {1: 1}, {2: 1}, {3: 1}}
