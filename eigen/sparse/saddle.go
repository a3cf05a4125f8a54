package sparse

import (
	"context"
	"math"

	"lacheck/ball"
	"lacheck/internal/slice"
)

// A Saddle outlines H = [[P, A], [−Aᵀ, Q]], with P and Q symmetric, by the matrices h = [[p, σ], [−σ, q]].
//
// An eigenvector (x, y) compresses H to such an h with the same eigenvalue, where p and q are Rayleigh quotients.
// Across x, Ay is −Px, so σ² ≥ σmin(A)² − (r|x|/|y|)², where r is half the spread of P. Across y, the same holds
// with s|y|/|x| for Q. Whatever the ratio of the lengths, σ² ≥ σmin(A)² − rs.
type Saddle struct {
	P, Q   ball.Real
	Sigmas []Band // of A; unless Exact, one that holds them all
	// Exact says that P and Q are multiples of I, so that H is a sum of such h, and of p or q for each variable left over.
	Exact bool
}

// The number of bands, and the work of one recurrence in entries that are read.
const bandCount, lanczosWork = 192, 3e8

// negligible is the share of a matrix's norm up to which a departure from a structure is taken as an error of its entries.
const negligible = 1e-7

// sensitivity bounds by how many times its norm a change moves the eigenvalues of a Hermitian matrix: log₂ n + 2.04 (Kahan, 1975).
const sensitivity = 32

func steps(n, entries int, work float64) int {
	return int(min(max(work/float64(entries+2*n), 200), 2000))
}

// Saddle reports whether m has that form, with so many rows in P. noise is the 2-norm of its error.
func (m *Matrix) Saddle(ctx context.Context, first int, noise float64) (s Saddle, ok bool) {
	return saddleOf(ctx, m.part(1), m.part(-1), first, m.Norm(), noise)
}

// saddleOf is [Matrix.Saddle], given the symmetric and the skew part of a matrix whose Norm is size.
func saddleOf(ctx context.Context, symmetric, skew *Matrix, first int, size, noise float64) (s Saddle, ok bool) {
	second := symmetric.Rows - first
	noise += rounding * size
	departure := symmetric.slice(0, first, first, second).Norm() +
		max(skew.slice(0, first, 0, first).Norm(), skew.slice(first, second, first, second).Norm())
	departs := departure > noise
	if noise += departure; noise > negligible*size {
		return s, false
	}
	s.P, s.Q = symmetric.slice(0, first, 0, first).extent(ctx), symmetric.slice(first, second, first, second).extent(ctx)
	a := skew.slice(0, first, first, second)
	if spread := max(s.P.Radius(), s.Q.Radius()); spread <= negligible*size {
		noise = sensitivity * (noise + spread)
		s.Exact, s.Sigmas = true, a.singularBands(ctx, noise)
	} else {
		s.Sigmas = []Band{{Real: span(a.singularBands(ctx, noise))}}
		if first != second {
			s.Sigmas[0].Real = ball.Hull(s.Sigmas[0].Real, ball.Int(0))
		}
	}
	s.P, s.Q = s.P.Widen(ball.Float(noise)), s.Q.Widen(ball.Float(noise))
	_, d := s.halves()
	hasReal := s.Exact && (first != second || s.Sigmas[0].Lo() < d.Lo())
	return s, !(departs && hasReal) // the least departure can make real eigenvalues complex
}

// span holds all the bands.
func span(bands []Band) ball.Real { return ball.Hull(bands[0].Real, bands[len(bands)-1].Real) }

// lessSpread lowers the lower end σ of an interval to √(σ² − r²), or to 0.
func lessSpread(sigma ball.Real, r float64) ball.Real {
	r = min(r, sigma.Lo())
	return ball.Interval(math.Sqrt(sigma.Lo()-r)*math.Sqrt(sigma.Lo()+r), sigma.Hi())
}

// compressed holds the σ of every h, for eigenvectors in which the second player sees x times a factor of at least seen.
func (s Saddle) compressed(seen float64) ball.Real {
	return lessSpread(span(s.Sigmas), math.Sqrt(s.P.Radius())*math.Sqrt(s.Q.Radius()/seen))
}

// extent holds the eigenvalues of a symmetric matrix.
func (m *Matrix) extent(ctx context.Context) ball.Real {
	lo, hi, coupling := math.Inf(1), math.Inf(-1), 0.0
	for i := range m.Rows { // Gershgorin's discs
		var center, radius float64
		for _, e := range m.row(i) {
			if int(e.col) == i {
				center = e.value
			} else {
				radius += math.Abs(e.value)
			}
		}
		lo, hi, coupling = min(lo, center-radius), max(hi, center+radius), max(coupling, radius)
	}
	if discs := ball.Interval(lo, hi); coupling <= 1e-3*(hi-lo) {
		return discs
	}
	size := m.Norm()
	unit := m.times(1 / size)
	return ball.Narrow(ball.Interval(lo, hi).Widen(ball.Float(rounding*size)),
		newLanczos(ctx, unit.Apply, m.Rows, steps(m.Rows, len(m.entries), lanczosWork/4)).extent().Mul(ball.Float(size)))
}

func (m *Matrix) times(factor float64) *Matrix {
	return m.mapped(m.Rows, m.Cols, func(e entry) entry { return entry{e.row, e.col, factor * e.value} })
}

// singularBands covers the min(Rows, Cols) singular values, under a noise.
func (m *Matrix) singularBands(ctx context.Context, noise float64) []Band {
	size := m.Norm()
	if size == 0 {
		return []Band{{ball.Interval(0, noise), true}}
	} else if m.Rows < m.Cols {
		m = m.T()
	}
	a := m.times(1 / size)
	transposed, image := a.T(), make([]float64, m.Rows)
	bands := newLanczos(ctx, func(dst, u []float64) {
		a.Apply(image, u)
		transposed.Apply(dst, image)
	}, m.Cols, steps(m.Rows, 2*len(m.entries), lanczosWork)).bands(bandCount)
	for i, b := range bands {
		bands[i].Real = ball.Interval(max(0, size*math.Sqrt(max(0, b.Lo()))-noise), size*math.Sqrt(max(0, b.Hi()))+noise)
	}
	return bands
}

// A Part is a box of the matrices h.
type Part struct {
	P, Q  ball.Real
	Sigma Band
}

// Parts covers with small boxes the matrices h to which the eigenvectors of alternating gradient steps compress H,
// for all step sizes up to lr. The second player sees λx, so the bound on σ² is σmin(A)² − rs/|λ|.
func (s Saddle) Parts(lr float64) (parts []Part) {
	if s.Exact {
		return slice.Map(s.Sigmas, func(b Band) Part { return Part{s.P, s.Q, b} })
	}
	const mostParts = 1500
	// λ² − (a + d − c)λ + ad = 0, where a and d are at least kept, and 0 ≤ c ≤ (lr σ)². So |λ| ≥ min(kept, kept²/c).
	kept := max(0, 1-lr*max(0, s.P.Hi(), s.Q.Hi()))
	sigma := s.compressed(kept / max(1, math.Pow(lr*span(s.Sigmas).Hi(), 2)/max(kept, 0x1p-500)))
	step := max(sigma.Hi(), s.P.Abs().Hi(), s.Q.Abs().Hi()) / bandCount
	count := func(x ball.Real) int { return 1 + int(2*x.Radius()/step) }
	for count(s.P)*count(s.Q)*count(sigma) > mostParts {
		step *= 1.1
	}
	for _, p := range divide(s.P.Lo(), s.P.Hi(), count(s.P)) {
		for _, q := range divide(s.Q.Lo(), s.Q.Hi(), count(s.Q)) {
			for _, sigma := range divide(sigma.Lo(), sigma.Hi(), count(sigma)) {
				parts = append(parts, Part{p, q, Band{Real: sigma}})
			}
		}
	}
	return parts
}

// divide covers the way from a to b with so many equal intervals.
func divide(a, b float64, count int) (parts []ball.Real) {
	for from := a; len(parts) < count; {
		to := b - (b-a)*float64(count-1-len(parts))/float64(count)
		parts, from = append(parts, ball.Interval(min(from, to), max(from, to))), to
	}
	return parts
}
