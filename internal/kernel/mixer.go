package kernel

// A Mixer is a matrix Q of order 2, 3 or 4 that combines neighbouring rows or columns:
// a rotation, a short reflector, or the exchange of two blocks of a Schur form.
type Mixer struct {
	Q     [4][4]float64
	Order int
}

// Rows sets b = Q'b, where b is the Order rows of a from row i, in columns [j0, j1). a is row-major.
func (m *Mixer) Rows(a *Matrix, i, j0, j1 int) {
	if j0 >= j1 {
		return
	}
	b := m.block(a, i, i+m.Order, j0, j1)
	if lanes == 0 {
		m.mix(b, a.RowStep, j1-j0, 1)
		return
	}
	mixRows(lanes, m.Order, j1-j0, &m.Q[0][0], &b[0], a.RowStep)
}

// Columns sets b = bQ, where b is the Order columns of a from column j, in rows [i0, i1). a is row-major.
func (m *Mixer) Columns(a *Matrix, j, i0, i1 int) {
	if i0 >= i1 {
		return
	}
	b := m.block(a, i0, i1, j, j+m.Order)
	if lanes == 0 {
		m.mix(b, 1, i1-i0, a.RowStep)
		return
	}
	mixColumns(m.Order, i1-i0, &m.Q[0][0], &b[0], a.RowStep)
}

func (m *Mixer) block(a *Matrix, i0, i1, j0, j1 int) []float64 {
	mustFit(2 <= m.Order && m.Order <= 4 && a.rowMajor())
	return a.Data[i0*a.RowStep+j0 : (i1-1)*a.RowStep+j1]
}

// mix multiplies by Q' each of count vectors, next apart, whose elements are step apart.
func (m *Mixer) mix(b []float64, step, count, next int) {
	q := &m.Q
	for p := 0; count > 0; p, count = p+next, count-1 {
		var old [4]float64
		for i := range m.Order {
			old[i] = b[p+i*step]
		}
		for j := range m.Order {
			b[p+j*step] = old[0]*q[0][j] + old[1]*q[1][j] + old[2]*q[2][j] + old[3]*q[3][j]
		}
	}
}
