package dense

import (
	"context"
	"math"
	"slices"

	"lacheck/internal/kernel"
)

const (
	maxWindow = 96
	mostHeld  = 48 // updates that wait in the backlog for the next deflation
)

// deflateAndSweep is one iteration of the multishift QR algorithm with aggressive early
// deflation (Braman, Byers and Mathias) on the block [lo, hi).
func (q *qr) deflateAndSweep(ctx context.Context, lo, hi int) error {
	if q.window.Data == nil {
		q.window = kernel.Padded(maxWindow+1, 2*maxWindow+8)
	}
	order := min(maxWindow, int(2.2*math.Sqrt(float64(hi-lo))))
	kept, err := q.deflate(ctx, lo, hi, order)
	deflated := order - len(kept)
	if err != nil || deflated > order/4 { // another look is cheaper than a sweep
		return err
	}
	bulges := pairShifts(kept)
	chains := max(1, (len(bulges)+chainLength/3)/chainLength) // a short chain costs almost as much as a full one
	bulges = bulges[:min(len(bulges), chains*chainLength)]
	for c := range chains {
		from, to := kernel.Span(len(bulges), 1, c, chains)
		held := 0
		if c == chains-1 { // work for the other cores during the next deflation
			held = mostHeld
		}
		q.sweepChain(lo, hi-deflated, bulges[from:to], held)
	}
	return nil
}

// pairShifts makes a bulge of each conjugate pair, and of each two real values.
func pairShifts(values []complex128) []bulge {
	var bulges []bulge
	var single []float64
	for _, z := range values {
		if imag(z) > 0 {
			bulges = append(bulges, bulge{shifts: shifts{real(z), real(z), imag(z)}})
		} else if imag(z) == 0 {
			if single = append(single, real(z)); len(single) == 2 {
				bulges, single = append(bulges, bulge{shifts: shifts{single[0], single[1], 0}}), single[:0]
			}
		}
	}
	return bulges
}

// deflate takes the window of the last order rows of the block [lo, hi) to Schur form, which
// spreads the entry left of it into a spike. Eigenvalues with a negligible part of the spike have
// converged, and are cut off. It returns the others, those nearest to convergence first.
func (q *qr) deflate(ctx context.Context, lo, hi, order int) (kept []complex128, err error) {
	first := hi - order
	var ut matrix
	q.backlog.during(first, q.h.Cols, func() { kept, ut, err = q.deflateWindow(ctx, first, hi) })
	if err == nil && len(kept) < order {
		u, stride := q.backlog.blank(0), (order+7)&^7
		u.u = kernel.Shape(slices.Grow(u.u.Data[:0], order*stride), order, stride).ColRange(0, order)
		kernel.Copy(u.u, ut.T())
		q.postpone(u, frame{lo, hi, first, hi})
	}
	return kept, err
}

// deflateWindow is the part of deflate within rows [first, hi). It changes nothing if it keeps every value.
func (q *qr) deflateWindow(ctx context.Context, first, hi int) (kept []complex128, ut matrix, err error) {
	order := hi - first
	link, original := q.h.At(first, first-1), q.h.Slice(first, hi, first, hi)
	bordered := q.window.Slice(0, order+1, 7, 2*order+8) // a spare row above [spike, T, U'], with T on a cache line
	w := qr{h: bordered.Slice(1, order+1, 1, 2*order+1)}
	t, ut := w.h.ColRange(0, order), w.h.ColRange(order, 2*order)
	kernel.Copy(t, original)
	ut.SetIdentity()
	if err := w.run(ctx); err != nil {
		return nil, ut, err
	}
	count := w.gatherUnconverged(link)
	kept = w.values()[:count]
	if count == order {
		return kept, ut, nil
	}
	clear(bordered.Row(0))
	bordered.Set(1, 0, 0)
	for i := range count {
		bordered.Set(i+1, 0, link*ut.At(i, 0))
	}
	hessenberg(ctx, bordered.RowRange(0, count+1))
	q.h.Set(first, first-1, bordered.At(1, 0))
	kernel.Copy(original, t)
	return kept, ut, nil
}

// gatherUnconverged moves the blocks of a window whose spike matters to its top, and returns their total order.
func (q *qr) gatherUnconverged(link float64) int {
	n, count := q.h.Rows, 0
	for end := n; count < end; {
		i := end - q.sizeBefore(end)
		z := q.value(i)
		spike := math.Abs(link) * max(math.Abs(q.h.At(i, n)), math.Abs(q.h.At(end-1, n)))
		if spike <= negligible+epsilon*max(math.Abs(real(z))+imag(z), math.Abs(link)) {
			end = i
			continue
		}
		for i > count {
			i = q.moveUp(i)
		}
		count += q.sizeAt(count)
	}
	return count
}
