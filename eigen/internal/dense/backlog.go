package dense

import (
	"slices"
	"sync/atomic"

	"lacheck/internal/kernel"
	"lacheck/internal/slice"
)

// An update is a similarity U'HU that was done on the diagonal square [first, end).
// It still has to reach row top and column right.
type update struct {
	top, first, end, right int

	chases []kernel.Chase // U is their product, if there are any
	u      matrix
}

// apply sets v = U'v.
func (u *update) apply(v matrix) {
	if len(u.chases) > 0 {
		kernel.Reflect(v, u.chases)
	} else {
		kernel.Transform(v, u.u.T())
	}
}

// A backlog holds updates, which other cores work off while one goes on along the diagonal.
// All are due above their squares, and only the last can still be due beside its square.
type backlog struct {
	h          matrix
	due, spare []*update
}

// blank returns an update to fill in, with so many chases.
func (b *backlog) blank(chases int) *update {
	u := new(update)
	if last := len(b.spare) - 1; last >= 0 {
		u, b.spare = b.spare[last], b.spare[:last]
	}
	u.chases = slices.Grow(u.chases[:0], chases)[:chases]
	return u
}

// updateRows does what is due above the squares in rows [i0, i1).
func (b *backlog) updateRows(i0, i1 int) {
	for _, u := range b.due {
		if i0, i1 := max(i0, u.top), min(i1, u.first); i0 < i1 {
			u.apply(b.h.Slice(i0, i1, u.first, u.end).T())
		}
	}
}

// reaches reports whether an update may be due in a row, which is then above the last square.
func (b *backlog) reaches(row int) bool { return len(b.due) > 0 && row < b.due[len(b.due)-1].first }

// finish does all that is due.
func (b *backlog) finish() { b.during(b.h.Rows, 0, func() {}) }

// during runs work, and meanwhile does all that is due beside the last square. With row > 0 it also does
// all that is due above the squares. Work may use the first near columns beside the square, and h from that row on.
func (b *backlog) during(row, near int, work func()) {
	const width, mostHelpers = 48, 15
	if len(b.due) == 0 {
		work()
		return
	}
	last, height := b.due[len(b.due)-1], 0
	for _, u := range b.due {
		height = max(height, min(row, u.first))
	}
	beside := b.h.Slice(last.first, last.end, last.end, last.right)
	near = min(near, beside.Cols)
	far := beside.ColRange(near, beside.Cols)
	// This core takes strips from the diagonal outward, and the others inward, so that data stay in one cache.
	strips := slice.Chunks(max(height, far.Cols), 2*width)
	var taken, inner, outer atomic.Int64
	kernel.Parallel(1+min(strips, mostHelpers), func(part int) {
		next := func() int { return strips - int(outer.Add(1)) }
		if part == 0 {
			last.apply(beside.ColRange(0, near))
			if row > 0 {
				b.updateRows(row, b.h.Rows)
			}
			work()
			next = func() int { return int(inner.Add(1)) - 1 }
		}
		for int(taken.Add(1)) <= strips {
			k := next()
			last.apply(far.ColRange(kernel.Span(far.Cols, width, k, strips)))
			b.updateRows(kernel.Span(height, width, strips-1-k, strips))
		}
	})
	if last.right = last.end; row > 0 {
		b.due, b.spare = b.due[:0], append(b.spare, b.due...)
	}
}
