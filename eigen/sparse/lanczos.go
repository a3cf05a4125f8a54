package sparse

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"lacheck/ball"
	"lacheck/internal/kernel"
)

// missChance is about the chance that a given eigenvalue lies outside the bounds.
const missChance = 1e-6

// A lanczos is the recurrence βⱼ pⱼ₊₁(x) = (x − αⱼ) pⱼ(x) − βⱼ₋₁ pⱼ₋₁(x) of a symmetric operator M, whose vectors pⱼ(M) v have
// length 1. An eigenvalue x with the unit eigenvector y thus has |pⱼ(x)| ≤ 1/|y·v|, which for a random v is below
// √n/missChance. So none lies where some pⱼ is larger (van Dorsselaer, Hochstenbach and van der Vorst, 2000).
// That needs no orthogonality. The roots of the last pⱼ are the Ritz values, and between two lies an eigenvalue.
type lanczos struct {
	alpha, beta []float64
	large       float64 // √n/missChance
}

// newLanczos takes so many steps. The operator's norm is at most 1.
func newLanczos(ctx context.Context, apply func(dst, u []float64), n, steps int) lanczos {
	l := lanczos{large: math.Sqrt(float64(n)) / missChance}
	random, previous, v, w := rand.New(rand.NewPCG(1, 4)), make([]float64, n), make([]float64, n), make([]float64, n)
	for beta := 0.0; len(l.alpha) < steps && (ctx.Err() == nil || l.alpha == nil); {
		if beta == 0 { // at the start, or the span is invariant
			for i := range v {
				v[i] = random.NormFloat64()
			}
			floats.Scale(1/floats.Norm(v, 2), v)
		}
		apply(w, v)
		kernel.AddScaled(w, -beta, previous)
		alpha := kernel.Dot(v, w)
		kernel.AddScaled(w, -alpha, v)
		if beta = math.Sqrt(kernel.Dot(w, w)); beta > 0x1p-50 {
			floats.Scale(1/beta, w)
		} else {
			beta = 0
		}
		l.alpha, l.beta = append(l.alpha, alpha), append(l.beta, max(beta, 0x1p-50))
		previous, v, w = v, w, previous
	}
	return l
}

// ratio returns βⱼ pⱼ₊₁(x)/pⱼ(x) from the one before. It is negative as often as pⱼ₊₁ has roots above x.
func (l lanczos) ratio(j int, x, before float64) float64 {
	d := x - l.alpha[j]
	if j > 0 {
		d -= l.beta[j-1] * l.beta[j-1] / before
	}
	if d == 0 {
		return 0x1p-100
	}
	return d
}

// above counts the Ritz values above x.
func (l lanczos) above(x float64) (count int) {
	for j, d := 0, 0.0; j < len(l.alpha); j++ {
		if d = l.ratio(j, x, d); d < 0 {
			count++
		}
	}
	return count
}

// excludes reports that some pⱼ is large at both ends and has no root between. It is then large throughout, as ln |pⱼ| is concave.
func (l lanczos) excludes(a, b float64) bool {
	da, db, pa, pb, roots := 0.0, 0.0, 1.0, 1.0, 0
	for j, beta := range l.beta {
		if da, db = l.ratio(j, a, da), l.ratio(j, b, db); da < 0 != (db < 0) {
			roots += int(math.Copysign(1, db))
		}
		pa, pb = min(pa*math.Abs(da)/beta, 1e200), min(pb*math.Abs(db)/beta, 1e200)
		if roots == 0 && min(pa, pb) > l.large {
			return true
		}
	}
	return false
}

// trim moves one end of an interval towards the other, by bisection, past what holds no eigenvalue.
func (l lanczos) trim(end, other float64) float64 {
	if !l.excludes(end, end) {
		return end
	}
	reached := end
	for range 52 {
		if middle := (reached + other) / 2; l.excludes(end, middle) {
			reached = middle
		} else {
			other = middle
		}
	}
	return reached
}

// interval allows for the rounding of the recurrence.
func (l lanczos) interval(lo, hi float64) ball.Real {
	return ball.Interval(lo-0x1p-42, hi+0x1p-42)
}

// extent holds all the eigenvalues.
func (l lanczos) extent() ball.Real {
	return l.interval(l.trim(-1, 1), l.trim(1, -1))
}

// A Band is an interval that may hold eigenvalues, or singular values.
type Band struct {
	ball.Real
	Known bool // it does hold one
}

// bands covers the eigenvalues with at most so many intervals, in rising order. They narrow towards the ends, as the gaps between Ritz values do.
func (l lanczos) bands(count int) (bands []Band) {
	all := l.extent()
	edge := func(i int) float64 { return all.Float64() - all.Radius()*math.Cos(math.Pi*float64(i)/float64(count)) }
	for i, from := 1, all.Lo(); i <= count; i++ {
		lo, hi := from, edge(i)
		if i == count {
			hi = all.Hi()
		}
		// An eigenvalue lies beyond each outer Ritz value, so the outer bands reach from those to the ends.
		first, last := l.above(lo), l.above(hi)
		if last == len(l.alpha) || last == 0 && i < count {
			continue
		}
		if from = hi; !l.excludes(lo, hi) {
			lo = l.trim(lo, hi)
			bands = append(bands, Band{l.interval(lo, l.trim(hi, lo)), first-last >= 2 || first == len(l.alpha) || last == 0})
		}
	}
	return bands
}
