package dense

import (
	"context"

	"lacheck/internal/kernel"
)

// bandWidth is the number of diagonals above the main one between the two stages of a reduction
// to tridiagonal form. The first stage is made of matrix products, and the second fits in the cache.
const bandWidth = 32

// A band is a symmetric matrix with entries up to width above the diagonal. Its rows overlap in
// memory: entry (i, j) has a place of its own only for -width < j - i < 2·width.
type band struct {
	matrix
	width int
}

// toBand reduces the symmetric matrix in the upper triangle of a. It stores the reflector of row j in that
// row, from the edge of the band. It leaves off when ctx ends.
func toBand(ctx context.Context, a matrix) band {
	n := a.Rows
	w := max(1, min(bandWidth, n-1))
	step := 3*w + 8
	b := band{matrix{Data: make([]float64, n*(step+1)), Rows: n, Cols: n, RowStep: step, ColStep: 1}, w}
	var space *bandSpace
	for k := 0; k < n && ctx.Err() == nil; k += w {
		end := min(n, k+w)
		for i := k; i < end; i++ {
			copy(b.Row(i)[i:end], a.Row(i)[i:])
			for j := i; j < end; j++ {
				b.Set(j, i, a.At(i, j))
			}
		}
		if end == n {
			break
		}
		if space == nil {
			space = newBandSpace(w, n-end)
		}
		v, t := space.factor(a.Slice(k, end, end, n), b.Slice(k, end, end, n))
		space.update(a.Slice(end, n, end, n), v, t)
	}
	return b
}

// bandSpace is the memory for panels of up to m columns.
type bandSpace struct{ wv, vw, vt, y, t, square, inner matrix }

func newBandSpace(w, m int) *bandSpace {
	return &bandSpace{kernel.Padded(2*w, m), kernel.New(m, 2*w), kernel.New(m, w), kernel.New(m, w), kernel.New(w, w), kernel.New(w, w), kernel.New(w, w)}
}

// factor finds Q = I - V T V' that makes panel·Q lower triangular. It writes that triangle
// to lower and stores the reflectors in panel. It returns V', whose spare rows are zero, and T.
func (s *bandSpace) factor(panel, lower matrix) (v, t matrix) {
	w, m := panel.Rows, panel.Cols
	v, t = s.wv.Slice(w, 2*w, 0, m), s.t
	kernel.Copy(v, panel)
	clear(t.Data)
	for i := range w {
		row, earlier, corner := v.Row(i), v.RowRange(0, i), t.Slice(0, i, 0, i)
		a, b := s.square.Row(0)[:i], s.inner.Row(0)[:i]
		kernel.MulVec(a, 1, earlier, row, 0)
		kernel.MulVec(b, 1, corner.T(), a, 0)
		kernel.MulVec(row, -1, earlier.T(), b, 1)
		clear(row[:copy(lower.Row(i)[:min(i, m)], row)])
		if i >= m {
			continue
		}
		beta, tau := reflector(row[i:])
		lower.Set(i, i, beta)
		store(panel.Row(i)[i:], row[i:], tau)
		kernel.MulVec(a, -tau, earlier, row, 0)
		kernel.MulVec(b, 1, corner, a, 0)
		for r, x := range b {
			t.Set(r, i, x)
		}
		t.Set(i, i, tau)
	}
	return v, t
}

// update sets the upper triangle of a to that of Q'AQ = A - V W' - W V', where
// W = Y T - V (T'V'Y T)/2 and Y = A V.
func (s *bandSpace) update(a, v, t matrix) {
	w, m := v.Rows, v.Cols
	vt, y, vw, wv := s.vt.RowRange(0, m), s.y.RowRange(0, m), s.vw.RowRange(0, m), s.wv.ColRange(0, m)
	kernel.Copy(vt, v.T())
	kernel.MulSymmetric(y, a, vt)
	wt := vw.ColRange(w, 2*w)
	kernel.Mul(wt, 1, y, t, 0)
	kernel.Mul(s.inner, 1, v, wt, 0)
	kernel.Mul(s.square, 1, t.T(), s.inner, 0)
	kernel.Mul(wt, -0.5, vt, s.square, 1)
	kernel.Copy(vw.ColRange(0, w), vt)
	kernel.Copy(wv.RowRange(0, w), wt.T())
	kernel.MulUpper(a, -1, vw, wv, 1)
}

// A bandSweep makes one row of a band tridiagonal, and chases the fill that this causes down the band.
type bandSweep struct {
	band
	first  int       // the reflector I - tau v v' is due on the rows from here
	v      []float64 // empty once the sweep has left the band
	tau    float64
	stored []float64 // where the reflectors go, from this one on

	left, right matrix // the factors of an update of rank 2, as rows
}

func newBandSweep(b band) *bandSweep {
	return &bandSweep{band: b, left: kernel.New(3, b.width), right: kernel.New(3, 2*b.width)}
}

// runTo takes the steps that stay above a row.
func (s *bandSweep) runTo(row int) {
	for len(s.v) > 0 && s.first+len(s.v) <= row {
		s.step()
	}
}

// start finds the reflector of row i.
func (s *bandSweep) start(i int, stored []float64) {
	s.first, s.stored = i+1, stored
	row := s.Row(i)[i+1 : min(s.Cols, i+1+s.width)]
	s.v = s.left.Row(1)[:len(row)]
	copy(s.v, row)
	row[0], s.tau = reflector(s.v)
}

// step applies the reflector to both sides of its square D on the diagonal, and to the block B
// beside that. The next reflector, applied to the right of B, clears the first row of B.
func (s *bandSweep) step() {
	v, m := s.v, len(s.v)
	first, end := s.first, s.first+m
	right := min(s.Cols, end+s.width)
	d, b := s.Slice(first, end, first, end), s.Slice(first, end, end, right)
	store(s.stored, v, s.tau)
	row, column := d.Row(m-1), d.Data[m-1:] // the last sweep had that row in another square
	for j, step := 0, d.RowStep; j < len(row); j++ {
		row[j] = column[j*step]
	}
	// The rows of left are w, v and z. Those of right are [v, ·], [w, y] and [·, u].
	wy := s.right.Row(1)[:right-first]
	kernel.MulVec(wy, s.tau, s.Slice(first, end, first, right).T(), v, 0)
	w, y := wy[:m], wy[m:]
	kernel.AddScaled(w, -s.tau/2*kernel.Dot(w, v), v)
	copy(s.left.Row(0), w)
	copy(s.right.Row(0), v)
	kernel.Mul(d, -1, s.left.Slice(0, 2, 0, m).T(), s.right.Slice(0, 2, 0, m), 1)
	if s.first, s.stored, s.v = end, s.stored[m:], s.v[:len(y)]; len(y) == 0 {
		return
	}
	u, z := s.right.Row(2)[m:len(wy)], s.left.Row(2)[:m]
	copy(u, b.Row(0))
	kernel.AddScaled(u, -1, y)
	beta, tau := reflector(u)
	kernel.MulVec(z, tau, b, u, 0)
	kernel.AddScaled(z, -tau*kernel.Dot(y, u), v)
	kernel.Mul(b, -1, s.left.Slice(1, 3, 0, m).T(), s.right.Slice(1, 3, m, len(wy)), 1)
	clear(b.Row(0))
	b.Set(0, 0, beta)
	copy(s.v, u)
	s.tau = tau
}
