package dense

import (
	"context"

	"lacheck/internal/kernel"
)

const (
	hessenbergPanel = 32
	tinyOrder       = 12 // up to which setting up a panel costs more than the arithmetic
)

// hessenberg reduces the leading square of h to Hessenberg form Q'AQ, and multiplies any
// further columns by Q'. It leaves off when ctx ends, which the QR algorithm then reports.
func hessenberg(ctx context.Context, h matrix) {
	n := h.Rows
	if n <= tinyOrder {
		tinyHessenberg(h)
		return
	}
	width := min(hessenbergPanel, max(8, n/8), n-2)
	space := kernel.Padded(5*width+2, h.Cols)
	for k := 0; k < n-2; k += width {
		p := newPanel(h, k, min(width, n-2-k), space)
		for i := range p.width {
			if ctx.Err() != nil {
				return
			}
			p.update(i)
			p.eliminate(i)
		}
		p.updateAbove()
		p.updateRight()
	}
}

// tinyHessenberg is hessenberg by one reflector at a time.
func tinyHessenberg(h matrix) {
	space := make([]float64, h.Rows)
	for k, n := 1, h.Rows; k < n-1; k++ {
		v := space[:n-k]
		for i := range v {
			v[i] = h.At(k+i, k-1)
			h.Set(k+i, k-1, 0)
		}
		beta, tau := reflector(v)
		h.Set(k, k-1, beta)
		for j := k; j < h.Cols; j++ {
			reflect(h.Data[k*h.RowStep+j:], h.RowStep, v, tau)
		}
		for i := range n {
			reflect(h.Row(i)[k:], 1, v, tau)
		}
	}
}

// A panel reduces width columns of h from column k while the rest of h waits. Its
// reflectors multiply to I - V T V', and Y = A V T. Indices start at row and column k+1 of h.
type panel struct {
	h           matrix
	k, width, m int    // m rows lie below row k
	yvw         matrix // Y', V' and W, stacked
	y, v        matrix // Y' and V'
	t           matrix
	columns     matrix // the columns being reduced, as rows
	a, b        []float64
	x           []float64 // the latest reflector, by the columns of h
}

func newPanel(h matrix, k, width int, space matrix) panel {
	m := h.Rows - k - 1
	clear(space.Data[:(5*width+2)*space.RowStep])
	p := panel{
		h: h, k: k, width: width, m: m,
		yvw:     space.Slice(0, 3*width, 0, h.Cols-k-1),
		y:       space.Slice(0, width, 0, m),
		v:       space.Slice(width, 2*width, 0, m),
		columns: space.Slice(3*width, 4*width, 0, m),
		t:       space.Slice(4*width, 5*width, 0, width),
		a:       space.Row(2 * width), // W is not in use before updateRight
		b:       space.Row(5 * width),
		x:       space.Row(5*width + 1)[:h.Rows],
	}
	kernel.Copy(p.columns, h.Slice(k+1, h.Rows, k, k+width).T())
	return p
}

// update applies the reflectors so far to column i, from both sides.
func (p *panel) update(i int) {
	if i == 0 {
		return
	}
	c, v, a, b := p.columns.Row(i), p.v.RowRange(0, i), p.a[:i], p.b[:i]
	for r := range a {
		a[r] = v.At(r, i-1)
	}
	kernel.MulVec(c, -1, p.y.RowRange(0, i).T(), a, 1)
	kernel.MulVec(a, 1, v, c, 0)
	kernel.MulVec(b, 1, p.t.Slice(0, i, 0, i).T(), a, 0)
	kernel.MulVec(c, -1, v.T(), b, 1)
}

// eliminate finds the reflector of column i, and extends V, Y and T by it.
func (p *panel) eliminate(i int) {
	c, v, y, a, b := p.columns.Row(i)[i:], p.v.Row(i)[i:], p.y.Row(i), p.a[:i], p.b[:i]
	copy(v, c)
	clear(c)
	var tau float64
	if c[0], tau = reflector(v); tau == 0 {
		return
	}
	n, first := p.h.Rows, p.k+1+i
	aligned := first
	if n >= sharedFrom { // it pays to start at a cache line
		aligned &^= 7
	}
	clear(p.x[aligned:first])
	copy(p.x[first:], v)
	kernel.Order(i%2 == 1).MulVec(y, tau, p.h.Slice(p.k+1, n, aligned, n), p.x[aligned:], 0)
	kernel.MulVec(a, -tau, p.v.Slice(0, i, i, p.m), v, 0)
	kernel.MulVec(y, 1, p.y.RowRange(0, i).T(), a, 1)
	kernel.MulVec(b, 1, p.t.Slice(0, i, 0, i), a, 0)
	for r, x := range b {
		p.t.Set(r, i, x)
	}
	p.t.Set(i, i, tau)
}

// updateAbove stores the reduced columns, and multiplies the rows above them by I - V T V'.
func (p *panel) updateAbove() {
	kernel.Copy(p.h.Slice(p.k+1, p.h.Rows, p.k, p.k+p.width), p.columns.T())
	above := p.h.Slice(0, p.k+1, p.k+1, p.h.Rows)
	tv := p.yvw.Slice(2*p.width, 3*p.width, 0, p.m)
	av := kernel.Shape(p.columns.Data, above.Rows, p.width)
	kernel.Mul(tv, 1, p.t, p.v, 0)
	kernel.Mul(av, 1, above, p.v.T(), 0)
	kernel.Mul(above, -1, av, tv, 1)
}

// updateRight sets the block B right of the panel to B - Y V' - V W, where W = T'V'(B - Y V').
func (p *panel) updateRight() {
	w := p.width
	right := p.h.Slice(p.k+1, p.h.Rows, p.k+w, p.h.Cols)
	vw := p.yvw.Slice(w, 3*w, w-1, p.yvw.Cols)
	vb, vy := p.columns.Slice(0, w, 0, right.Cols), p.yvw.Slice(2*w, 3*w, 0, w)
	kernel.Mul(vy, 1, p.v, p.y.T(), 0)
	kernel.MulByRows(vb, p.v, right)
	kernel.Mul(vb, -1, vy, vw.RowRange(0, w), 1)
	kernel.Mul(vw.RowRange(w, 2*w), 1, p.t.T(), vb, 0)
	kernel.Mul(right, -1, p.yvw.Slice(0, 2*w, 0, p.m).T(), vw, 1)
}
