package dense

import "lacheck/internal/kernel"

const (
	chainLength = 16 // bulges chased together
	frameOrder  = 64 // rows they cross before the rest of the matrix catches up
)

// A bulge carries two shifts down a block. Its reflector has been applied from the left,
// and is still due from the right: that delay lets bulges follow two rows apart.
type bulge struct {
	shifts
	reflector kernel.Mixer
	top       int // the first row to which the reflector is due
}

// A frame is the part of h that a moving bulge updates, within the block [lo, hi).
type frame struct{ lo, hi, top, right int }

// sweep does one double-shift QR step on the block [lo, hi).
func (q *qr) sweep(lo, hi int, s shifts) {
	f, b := frame{lo: lo, hi: hi}, bulge{shifts: s}
	f.top, f.right = q.reach(lo, hi)
	for p := lo; p < hi; p++ {
		b.move(&q.h, &f, p)
	}
}

// move takes the bulge to row p. At the last row it leaves the block.
func (b *bulge) move(h *matrix, f *frame, p int) {
	order := min(3, f.hi-p)
	if p == f.lo {
		b.enter(h, p)
	} else {
		b.reflector.Columns(h, p-1, b.top, p+order)
		if order == 1 {
			return
		}
		column, step, third := h.Data[p*h.RowStep+p-1:], h.RowStep, 0.0
		if order == 3 {
			third, column[2*step] = column[2*step], 0
		}
		column[0], column[step] = setReflector(&b.reflector, order, column[0], column[step], third), 0
	}
	b.reflector.Rows(h, p, p, f.right)
	b.top = f.top
}

// enter starts the bulge from the first column of (H - s₁)(H - s₂).
func (b *bulge) enter(h *matrix, p int) {
	d1, d2, sub := h.At(p, p)-b.re1, h.At(p, p)-b.re2, h.At(p+1, p)
	setReflector(&b.reflector, 3, d1*d2+b.im*b.im+h.At(p, p+1)*sub, sub*(d1+(h.At(p+1, p+1)-b.re2)), sub*h.At(p+2, p+1))
}

// sweepChain chases a chain of bulges down the block [lo, hi). They move inside a small
// frame on the diagonal, and reach the rest of the matrix as one matrix product a frame.
func (q *qr) sweepChain(lo, hi int, chain []bulge) {
	lag := 2 * (len(chain) - 1)
	for lead := lo; lead-lag < hi; {
		f := frame{lo: lo, hi: hi, top: max(lo, lead-lag)}
		f.right = min(hi, f.top+frameOrder)
		ut := q.scratch.ut.Slice(0, f.right-f.top, 0, f.right-f.top)
		ut.SetIdentity()
		for ; lead-lag < hi && min(lead+3, hi) <= f.right; lead++ {
			for i := range chain {
				if b, p := &chain[i], lead-2*i; lo <= p && p < hi {
					if b.move(&q.h, &f, p); p < hi-1 {
						b.reflector.Rows(&ut, p-f.top, 0, ut.Cols)
					}
				}
			}
		}
		q.propagate(lo, hi, f.top, ut)
	}
}

// propagate completes a similarity U'HU that was done on the diagonal square from row
// first, by multiplying the rows above the square and the columns right of it.
func (q *qr) propagate(lo, hi, first int, ut matrix) {
	top, right := q.reach(lo, hi)
	end := first + ut.Rows
	above, beside := q.h.Slice(top, first, first, end), q.h.Slice(first, end, end, right)
	u := q.scratch.u.Slice(0, ut.Rows, 0, ut.Rows)
	kernel.Copy(u, ut.T())
	kernel.Transform(above.T(), u.T()) // u, unlike ut, needs no repacking for this product
	kernel.Transform(beside, ut)
}
