package noise

import (
	"math"

	"lacheck/analysis/internal/schedule"
	"lacheck/ball"
	"lacheck/eigen"
	"lacheck/internal/kernel"
)

// A formed map has E[G ⊗ G] as a matrix. That acts on the lower triangle of E δδᵀ, row by row, with a 1 appended.
type formed[T any] struct {
	arithmetic   arithmetic[T]
	mean, second matrix[T]
}

// packed is the place of entry (i, j) of a symmetric matrix in its lower triangle, and packed(n, 0) that of the appended 1.
func packed(i, j int) int { return max(i, j)*(max(i, j)+1)/2 + min(i, j) }

// square returns the matrix of X ↦ a X aᵀ, which keeps the appended 1.
func square[T any](ar arithmetic[T], a matrix[T]) matrix[T] {
	s := newMatrix[T](packed(a.rows, 0)+1, packed(a.cols, 0)+1)
	for i := range a.rows {
		for j := range i + 1 {
			row := s.row(packed(i, j))
			for p, x := range a.row(i) {
				for q, y := range a.row(j) {
					row[packed(p, q)] = ar.add(row[packed(p, q)], ar.times(x, y))
				}
			}
		}
	}
	s.data[len(s.data)-1] = ar.from(ball.Int(1))
	return s
}

// newFormed takes the covariance of the field's noise as a function of the second moments of its argument.
func newFormed[T any](ar arithmetic[T], d draw[T], noise matrix[T]) formed[T] {
	return formed[T]{ar, d.mean, sum(ar, square(ar, d.mean), ar.mul(square(ar, d.gain), ar.mul(noise, square(ar, d.at))))}
}

func (f formed[T]) then(next formed[T]) formed[T] {
	return formed[T]{f.arithmetic, f.arithmetic.mul(next.mean, f.mean), f.arithmetic.mul(next.second, f.second)}
}

func (f formed[T]) repeat(k int) formed[T] { return schedule.Repeat(f, k, formed[T].then) }

// sync is S₀ ⊗ S₀ + S₀ ⊗ S₁Ḡ + S₁Ḡ ⊗ S₀ + (S₁ ⊗ S₁) E[G ⊗ G].
func (f formed[T]) sync(averaged int, alpha ball.Real) formed[T] {
	ar, n := f.arithmetic, f.mean.rows
	slow, fast := weights(ar, n, averaged, alpha)
	second := f.second.corner(f.second.rows, f.second.cols)
	for i := range n {
		for j := range i + 1 {
			row, both := second.row(packed(i, j)), ar.times(fast[i], fast[j])
			for p, x := range row {
				row[p] = ar.times(both, x)
			}
			add := func(p, q int, x, y T) { row[packed(p, q)] = ar.add(row[packed(p, q)], ar.times(x, y)) }
			add(i, j, slow[i], slow[j])
			for p := range n {
				add(i, p, ar.times(slow[i], fast[j]), f.mean.at(j, p))
				add(p, j, ar.times(fast[i], slow[j]), f.mean.at(i, p))
			}
		}
	}
	return formed[T]{ar, syncMean(ar, slow, fast, f.mean), second}
}

// linear returns E[G ⊗ G] without the appended 1.
func (f formed[T]) linear() matrix[T] { return f.second.corner(f.second.rows-1, f.second.cols-1) }

// encloseGrowth encloses the spectral radius of E[G ⊗ G], or returns an undefined number.
func encloseGrowth(b *budget, linear matrix[ball.Real]) (growth ball.Real) {
	t := enclosure(linear)
	b.left -= 20 * ballCost * productCost(t.Rows, t.Rows, t.Rows)
	spectrum, err := eigen.EncloseContext(b.ctx, t, eigen.General)
	if err != nil {
		return ball.Undefined()
	}
	for _, v := range spectrum {
		growth = ball.Max(growth, v.Abs())
	}
	return growth
}

// encloseSteady encloses the steady E |δ|² of the first n coordinates, for a stable map.
func encloseSteady(b *budget, f formed[ball.Real], n int) (total ball.Real) {
	t, size := enclosure(f.second), f.second.rows-1
	b.left -= 4 * ballCost * productCost(size, size, size)
	x, regular := ball.SolveContext(b.ctx, ball.Identity(size).Sub(enclosure(f.linear())), t.Slice(0, size, size, size+1))
	if !regular {
		return ball.Undefined()
	}
	for i := range n {
		total = total.Add(x.Data[packed(i, i)])
	}
	return total
}

// logGrowth estimates ln of the spectral radius of T = E[G ⊗ G], as ln ‖Tᵐ‖ / m for a large m. It squares
// and rescales until the factor no longer changes, when the rest of the sum is a geometric series.
func logGrowth(b *budget, f formed[float64]) (log float64) {
	t, last := f.linear(), 0.0
	next := newMatrix[float64](t.rows, t.cols)
	for i := range 50 {
		size := norm(t)
		if size == 0 {
			return math.Inf(-1)
		} else if !(size <= math.MaxFloat64) {
			return math.Inf(1)
		} else if i > 3 && math.Abs(size-last) < 1e-9*size {
			return log + math.Ldexp(math.Log(size), 1-i)
		}
		b.left -= productCost(t.rows, t.rows, t.rows)
		kernel.Mul(view(next), 1/size/size, view(t), view(t), 0)
		log, last, t, next = log+math.Ldexp(math.Log(size), -i), size, next, t
	}
	return log
}
