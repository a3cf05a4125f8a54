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
	q.backlog.finish()
	f, b := frame{lo: lo, hi: hi}, bulge{shifts: s}
	f.top, f.right = q.reach(lo, hi)
	for p := lo; p < hi; p++ {
		if b.move(&q.h, &f, p); p < hi-1 {
			b.reflector.Rows(&q.h, p, p, f.right)
		}
	}
}

// move takes the bulge to row p, where its new reflector is then due from the left. At the last row it leaves the block.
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
	b.top = f.top
}

// enter starts the bulge from the first column of (H - s₁)(H - s₂).
func (b *bulge) enter(h *matrix, p int) {
	d1, d2, sub := h.At(p, p)-b.re1, h.At(p, p)-b.re2, h.At(p+1, p)
	setReflector(&b.reflector, 3, d1*d2+b.im*b.im+h.At(p, p+1)*sub, sub*(d1+(h.At(p+1, p+1)-b.re2)), sub*h.At(p+2, p+1))
}

// sweepChain chases a chain of bulges down the block [lo, hi). They move inside a small
// frame on the diagonal, and reach the rest of the matrix as one update a frame.
// Up to held of those are left in the backlog.
func (q *qr) sweepChain(lo, hi int, chain []bulge, held int) {
	const near = 48 // columns beside a frame that this core takes, if the next frame has no more
	b, lag := &q.backlog, 2*(len(chain)-1)
	b.finish()
	for lead := lo; lead-lag < hi; {
		f := frame{lo: lo, hi: hi, top: max(lo, lead-lag)}
		f.right = min(hi, f.top+frameOrder)
		u, row := b.blank(len(chain)), 0
		if len(b.due) > held {
			row = f.top
		}
		b.during(row, max(near, frameOrder-lag), func() { lead = q.crossFrame(&f, chain, lead, u.chases) })
		q.postpone(u, f)
	}
}

// postpone puts the update of a frame in the backlog.
func (q *qr) postpone(u *update, f frame) {
	u.first, u.end = f.top, f.right
	u.top, u.right = q.reach(f.lo, f.hi)
	q.backlog.h, q.backlog.due = q.h, append(q.backlog.due, u)
}

// crossFrame moves a chain, whose first bulge is to go to row lead, as far as the frame allows.
// It records the reflectors of each bulge, and returns the next lead.
func (q *qr) crossFrame(f *frame, chain []bulge, lead int, chases []kernel.Chase) int {
	for i := range chases {
		chases[i].Clear()
	}
	for ; lead-2*(len(chain)-1) < f.hi && min(lead+3, f.hi) <= f.right; lead++ {
		for i := range chain {
			if b, p := &chain[i], lead-2*i; f.lo <= p && p < f.hi {
				b.move(&q.h, f, p)
			}
		}
		for i := range chain { // apart, so that no bulge waits for its square root
			if b, p := &chain[i], lead-2*i; f.lo <= p && p < f.hi-1 {
				b.reflector.Rows(&q.h, p, p, f.right)
				chases[i].Append(&b.reflector, p-f.top)
			}
		}
	}
	return lead
}
