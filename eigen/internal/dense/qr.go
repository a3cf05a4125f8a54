package dense

import (
	"context"
	"math"

	"lacheck/internal/kernel"
)

const (
	// negligible is zero beside a normalized matrix, and its square does not underflow.
	negligible = 0x1p-400

	maxStalls = 300 // iterations without a deflation before giving up
)

// largeBlock is the order from which early deflation and chains of bulges pay.
const largeBlock = 130

// sharedFrom is the order from which a decomposition gains from more cores than one.
const sharedFrom = 650

// A qr runs the QR algorithm on the leading square of h, a normalized Hessenberg matrix.
//
// If h has further columns, the square becomes the real Schur form Z'HZ and they are
// multiplied by Z'. If not, only the diagonal blocks are computed. A 2×2 block has complex eigenvalues.
type qr struct {
	h       matrix
	window  matrix // space for early deflation
	backlog backlog
}

// reach returns the first row and the end of the columns to keep up to date for the block [lo, hi).
func (q *qr) reach(lo, hi int) (top, right int) {
	if q.h.Cols > q.h.Rows {
		return 0, q.h.Cols
	}
	return lo, hi
}

// decompose takes any normalized h to Hessenberg form, calls between, and runs the QR algorithm.
func (q *qr) decompose(ctx context.Context, between func()) (err error) {
	both := func() {
		hessenberg(ctx, q.h)
		between()
		err = q.run(ctx)
	}
	if q.h.Rows > tinyOrder && q.h.Rows*q.h.Cols < sharedFrom*sharedFrom {
		kernel.Alone(both)
	} else {
		both()
	}
	return err
}

func (q *qr) run(ctx context.Context) error {
	stalls := 0
	for hi := q.h.Rows; hi > 0; {
		if err := ctx.Err(); err != nil {
			return err
		}
		lo := q.blockStart(hi)
		if hi-lo <= 2 {
			if q.h.Cols > q.h.Rows || q.backlog.reaches(lo) {
				q.backlog.finish()
			}
			q.splitIfReal(lo)
			hi, stalls = lo, 0
			continue
		}
		if stalls++; stalls > maxStalls {
			return errNoConvergence
		}
		switch {
		case stalls%10 == 0:
			q.sweep(lo, hi, q.exceptionalShifts(lo, hi, stalls/10))
		case hi-lo < largeBlock:
			q.sweep(lo, hi, q.cornerShifts(hi))
		default:
			if err := q.deflateAndSweep(ctx, lo, hi); err != nil {
				return err
			}
		}
	}
	return nil
}

// blockStart returns the start of the unreduced block that ends at hi, and cuts it off.
func (q *qr) blockStart(hi int) int {
	h, below := &q.h, 0.0
	for i := hi - 1; i > 0; i-- {
		sub := math.Abs(h.At(i, i-1))
		if sub <= negligible+epsilon*(math.Abs(h.At(i, i))+math.Abs(h.At(i-1, i-1))+below)/2 {
			h.Set(i, i-1, 0)
			return i
		}
		below = sub
	}
	return 0
}

// shifts are re1 + i·im and re2 - i·im: two real numbers, or a conjugate pair.
type shifts struct{ re1, re2, im float64 }

// cornerShifts are the eigenvalues of the last 2×2 block or, if real, twice the one nearer the corner.
func (q *qr) cornerShifts(hi int) shifts {
	a, b, c, d := q.block(hi - 2)
	p := (a - d) / 2
	discriminant := p*p + b*c
	if discriminant <= 0 {
		return shifts{d + p, d + p, math.Sqrt(-discriminant)}
	}
	near := d - b*c/(p+math.Copysign(math.Sqrt(discriminant), p))
	return shifts{near, near, 0}
}

// exceptionalShifts break a cycle with a point near one end of the block, in a new direction each time.
func (q *qr) exceptionalShifts(lo, hi, attempt int) shifts {
	i, corner := hi-2, hi-1
	if attempt%2 == 0 {
		i, corner = lo+1, lo
	}
	radius := math.Abs(q.h.At(i+1, i)) + math.Abs(q.h.At(i, i-1))
	if attempt > 2 { // the smaller entry measures a cluster that the larger one hides
		radius = min(math.Abs(q.h.At(i+1, i)), math.Abs(q.h.At(i, i-1)))
	}
	sin, cos := math.Sincos(0.7 * float64(attempt))
	s := q.cornerShifts(hi)
	if attempt%4 != 3 {
		s.re1, s.im = q.h.At(corner, corner), 0
	}
	return shifts{s.re1 + radius*cos, s.re1 + radius*cos, s.im + radius*sin}
}

// similarity applies m to rows and columns i and up, which are whole diagonal blocks.
func (q *qr) similarity(m *kernel.Mixer, i int) {
	top, right := q.reach(i, i+m.Order)
	m.Rows(&q.h, i, i, right)
	m.Columns(&q.h, i, top, i+m.Order)
}
