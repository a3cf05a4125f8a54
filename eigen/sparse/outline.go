package sparse

import (
	"context"
	"math"
	"math/cmplx"

	"lacheck/ball"
	"lacheck/eigen"
	"lacheck/internal/parallel"
	"lacheck/internal/progress"
)

// A Box may hold eigenvalues. It stands for its conjugate too.
type Box struct {
	eigen.Value
	Known bool // it does hold one
}

// Outline returns boxes that cover the eigenvalues of a square matrix if exact, and else the boundary of a set that holds them.
// first is the number of rows of P if the matrix may be a [Saddle], or else 0. noise is the 2-norm of its error.
// Unless loose is set, it returns no outline but an exact one.
func (m *Matrix) Outline(ctx context.Context, first int, noise float64, loose bool) (boxes []Box, exact bool) {
	size, symmetric, skew := m.Norm(), m.part(1), m.part(-1)
	if first > 0 {
		if s, ok := saddleOf(ctx, symmetric, skew, first, size, noise); ok && s.Exact {
			return s.eigenvalues(first, m.Rows-first), true
		} else if ok && loose {
			return s.boundary(), false
		}
	}
	noise += rounding * size
	if turn := noise + skew.Norm(); turn <= negligible*size {
		unit := symmetric.times(1 / size)
		for _, b := range newLanczos(ctx, unit.Apply, m.Rows, steps(m.Rows, len(m.entries), lanczosWork)).bands(bandCount) {
			boxes = append(boxes, newBox(b.Mul(ball.Float(size)).Widen(ball.Float(sensitivity*turn)), offAxis(skew, turn), b.Known))
		}
		return boxes, true
	}
	re := symmetric.extent(ctx)
	if spread := noise + re.Radius(); spread <= negligible*size {
		for _, b := range skew.singularBands(ctx, sensitivity*spread) {
			boxes = append(boxes, newBox(re.Widen(ball.Float(spread)), b.Real, b.Known))
		}
		return boxes, true
	} else if !loose {
		return nil, false
	}
	// For an eigenvalue a + ib of S + K with the unit eigenvector x, (K − ib)x = −(S − a)x is orthogonal to x.
	// So σmin(K)² ≤ b² + r², where r is half the spread of S.
	re = re.Widen(ball.Float(noise))
	return cover(numericalRange(ctx, symmetric, skew, noise, rectangle(re, lessSpread(span(skew.singularBands(ctx, noise)), re.Radius())))), false
}

// offAxis bounds the imaginary parts of a matrix that is symmetric but for skew, and an error that is taken to keep the symmetry.
func offAxis(skew *Matrix, turn float64) ball.Real {
	if len(skew.entries) == 0 {
		return ball.Int(0)
	}
	return ball.Interval(0, turn)
}

func newBox(re, im ball.Real, known bool) Box {
	return Box{eigen.NewValue(ball.Complex{Re: re, Im: im}), known}
}

// eigenvalues takes the sizes of P and Q. Those of h are (p + q)/2 ± √(d² − σ²), with d = (p − q)/2.
func (s Saddle) eigenvalues(first, second int) (boxes []Box) {
	middle, d := s.halves()
	for _, b := range s.Sigmas {
		square := d.Sqr().Sub(b.Sqr())
		along, across := ball.Max(square, ball.Int(0)).Sqrt(), ball.Max(square.Neg(), ball.Int(0)).Sqrt()
		if boxes = append(boxes, newBox(middle.Add(along), across, b.Known)); !along.IsZero() {
			boxes = append(boxes, newBox(middle.Sub(along), across, b.Known))
		}
	}
	if first > second {
		boxes = append(boxes, newBox(s.P, ball.Int(0), true))
	} else if first < second {
		boxes = append(boxes, newBox(s.Q, ball.Int(0), true))
	}
	return boxes
}

func (s Saddle) halves() (middle, d ball.Real) {
	return s.P.Add(s.Q).Mul(ball.Float(0.5)), s.P.Sub(s.Q).Mul(ball.Float(0.5)).Abs()
}

// boundary surrounds the complex eigenvalues of every h, and covers the real ones, which lie between p and q.
func (s Saddle) boundary() []Box {
	middle, d := s.halves()
	sigma := s.compressed(1)
	boxes := cover(rectangle(middle, lessSpread(sigma, d.Hi())))
	if all := ball.Hull(s.P, s.Q); sigma.Lo() <= d.Hi() {
		boxes = append(boxes, coverEdge(complex(all.Lo(), 0), complex(all.Hi(), 0), bandCount/4)...)
	}
	return boxes
}

// A polygon is convex.
type polygon []complex128

func rectangle(re, im ball.Real) polygon {
	return polygon{complex(re.Lo(), im.Lo()), complex(re.Hi(), im.Lo()), complex(re.Hi(), im.Hi()), complex(re.Lo(), im.Hi())}
}

// numericalRange cuts a polygon of the upper half-plane down to the numerical range of S + K. That lies
// where cos θ Re z + sin θ Im z is at most the largest eigenvalue of the Hermitian matrix cos θ S − i sin θ K.
func numericalRange(ctx context.Context, symmetric, skew *Matrix, noise float64, p polygon) polygon {
	const directions = 6 // in a quarter turn; the least eigenvalue serves the mirror image
	n, width, height := symmetric.Rows, real(p[2]-p[0]), imag(p[2])
	normal := func(i int) complex128 { // spread evenly once the polygon is scaled to a square
		sin, cos := math.Sincos(math.Pi / 2 * float64(i+1) / (directions + 1))
		return complex(cos*2/width, sin/height)
	}
	extents, _ := parallel.Map(progress.With(ctx, nil), "", directions, func(ctx context.Context, i int) (ball.Real, error) {
		cos, sin := real(normal(i)), imag(normal(i))
		size, image := cos*symmetric.Norm()+sin*skew.Norm(), make([]float64, n)
		apply := func(dst, u []float64) { // on real and imaginary parts
			for half, sign := range []float64{1, -1} {
				own := dst[half*n:][:n]
				symmetric.Apply(own, u[half*n:][:n])
				skew.Apply(image, u[(1-half)*n:][:n])
				for j, x := range image {
					own[j] = (cos*own[j] + sign*sin*x) / size
				}
			}
		}
		l := newLanczos(ctx, apply, 2*n, steps(2*n, 2*(len(symmetric.entries)+len(skew.entries)), lanczosWork/directions))
		return l.extent().Mul(ball.Float(size)).Widen(ball.Float(noise * (cos + sin))), nil
	})
	for i, e := range extents {
		p = p.clip(normal(i), e.Hi()).clip(-cmplx.Conj(normal(i)), -e.Lo())
	}
	return p
}

// clip keeps the points z with Re(z·conj(normal)) ≤ limit.
func (p polygon) clip(normal complex128, limit float64) (kept polygon) {
	for i, a := range p {
		b := p[(i+1)%len(p)]
		overA, overB := real(a*cmplx.Conj(normal))-limit, real(b*cmplx.Conj(normal))-limit
		if overA <= 0 {
			kept = append(kept, a)
		}
		if overA <= 0 != (overB <= 0) {
			kept = append(kept, a+(b-a)*complex(overA/(overA-overB), 0))
		}
	}
	return kept
}

// cover returns boxes along the edges, each a small share of the polygon's distance from 0.
func cover(p polygon) (boxes []Box) {
	var size float64
	for _, z := range p {
		size = max(size, cmplx.Abs(z))
	}
	for i, a := range p {
		b := p[(i+1)%len(p)]
		boxes = append(boxes, coverEdge(a, b, 1+int(cmplx.Abs(b-a)/size*bandCount))...)
	}
	return boxes
}

func coverEdge(a, b complex128, count int) (boxes []Box) {
	across := divide(imag(a), imag(b), count)
	for i, along := range divide(real(a), real(b), count) {
		boxes = append(boxes, newBox(along, across[i], false))
	}
	return boxes
}
