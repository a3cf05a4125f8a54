package dense

import (
	"slices"

	"lacheck/internal/kernel"
	"lacheck/internal/slice"
)

// A backlog holds what remains of similarities U'HU that were done on squares on the diagonal.
// Other cores work it off while one goes on along the diagonal.
type backlog struct {
	h      matrix
	above  []aboveUpdate // in order
	beside matrix        // right of the last square, still to be multiplied by ut
	ut     matrix
}

// An aboveUpdate multiplies rows [top, first) by u, from column first.
type aboveUpdate struct {
	top, first int
	u          matrix
}

// add records a similarity on the square from row first, which has to reach row top and column right.
// No earlier one may be due beside its square, and ut must stay as it is until this one is not.
func (b *backlog) add(ut matrix, first, top, right int) {
	end := first + ut.Rows
	b.beside, b.ut = b.h.Slice(first, end, end, right), ut
	b.above = slices.Grow(b.above, 1)[:len(b.above)+1] // with the space of one that is done
	a := &b.above[len(b.above)-1]
	stride := (ut.Rows + 7) &^ 7
	a.top, a.first = top, first
	a.u = kernel.Shape(slices.Grow(a.u.Data[:0], ut.Rows*stride), ut.Rows, stride).ColRange(0, ut.Rows)
	kernel.Copy(a.u, ut.T())
}

// updateRows does what is due above the squares in rows [i0, i1).
func (b *backlog) updateRows(i0, i1 int) {
	for _, a := range b.above {
		if i0, i1 := max(i0, a.top), min(i1, a.first); i0 < i1 {
			kernel.Transform(b.h.Slice(i0, i1, a.first, a.first+a.u.Rows).T(), a.u.T())
		}
	}
}

// finish does all that is due.
func (b *backlog) finish() {
	if len(b.above) > 0 {
		b.during(b.h.Rows, 0, func() {})
	}
}

// during runs work, and meanwhile does all that is due beside the last square. With rows > 0 it also does
// all that is due above the squares. Work may use the first near columns beside the square, and h from that row on.
func (b *backlog) during(rows, near int, work func()) {
	const grain, mostStrips = 96, 31
	near = min(near, b.beside.Cols)
	far, height := b.beside.ColRange(near, b.beside.Cols), 0
	for _, a := range b.above {
		height = max(height, min(rows, a.first))
	}
	high, wide := min(mostStrips, slice.Chunks(height, grain)), min(mostStrips, slice.Chunks(far.Cols, grain))
	kernel.Parallel(1+high+wide, func(part int) {
		switch {
		case part == 0:
			kernel.Transform(b.beside.ColRange(0, near), b.ut)
			if rows > 0 {
				b.updateRows(rows, b.h.Rows)
			}
			work()
		case part <= high:
			b.updateRows(kernel.Span(height, grain, high-part, high))
		default:
			kernel.Transform(far.ColRange(kernel.Span(far.Cols, grain, part-1-high, wide)), b.ut)
		}
	})
	if b.beside = b.beside.ColRange(0, 0); rows > 0 {
		b.above = b.above[:0]
	}
}
