package noise

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
	"lacheck/internal/kernel"
	"lacheck/internal/slice"
)

// Both iterations here write an operator as T(X) = Ḡ X Ḡᵀ + W(X), where W is the part of the noise. They solve
// with the first term exactly, so that eigenvalues of Ḡ near the leading one do not slow them.
const (
	mostIterations = 40
	fullTolerance  = 1e-10 // of a relative residual
	mostSlack      = 1e7
	roughTolerance = 1e-4
	rounding       = 1e-11 // the relative error that is granted to one application
)

// orthonormalize makes x orthogonal to a basis and of length 1, and does the same to its partner with theirs.
// It reports whether anything was left of x.
func orthonormalize(x dense, basis []dense, partner dense, partners []dense) bool {
	before := norm(x)
	for range 2 {
		for i, b := range basis {
			overlap := kernel.Dot(b.data, x.data)
			if kernel.AddScaled(x.data, -overlap, b.data); partners != nil {
				kernel.AddScaled(partner.data, -overlap, partners[i].data)
			}
		}
	}
	length := norm(x)
	floats.Scale(1/length, x.data)
	floats.Scale(1/length, partner.data)
	return length > 1e-14*before
}

// An eigenpair is an estimate of T(X) = μX, with |X| = 1.
type eigenpair struct {
	value, residual float64
	x, image        dense
	weights         []float64 // of x in a subspace
}

// A subspace is an orthonormal basis V of symmetric matrices, with T V and Vᵀ T V.
type subspace struct {
	basis, images []dense
	projected     *mat.Dense
}

// extend adds a direction, and returns its coordinates.
func (s *subspace) extend(o operator, direction dense) (coordinates []float64, ok bool) {
	next, last := combination([]float64{1}, direction), len(s.basis)
	if orthonormalize(next, s.basis, dense{}, nil) {
		s.basis, s.images = append(s.basis, next), append(s.images, o.apply(next, 0))
		for i := range s.basis {
			s.projected.Set(i, last, kernel.Dot(s.basis[i].data, s.images[last].data))
			s.projected.Set(last, i, kernel.Dot(next.data, s.images[i].data))
		}
	}
	coordinates = slice.Map(s.basis, func(v dense) float64 { return kernel.Dot(v.data, direction.data) })
	return coordinates, len(s.basis) > 0 && !o.spent() && slice.Finite(coordinates) && slice.Finite(s.projected.RawMatrix().Data)
}

// pair returns the estimate that some coordinates give.
func (s *subspace) pair(weights []float64) eigenpair {
	weights = floats.ScaleTo(make([]float64, len(weights)), math.Copysign(1/floats.Norm(weights, 2), weights[0]), weights)
	e := eigenpair{weights: weights, x: combination(weights, s.basis...), image: combination(weights, s.images...)}
	e.value = kernel.Dot(e.x.data, e.image.data)
	e.residual = norm(combination([]float64{1, -e.value}, e.image, e.x))
	return e
}

// nearestRitzPair returns the one whose vector is nearest to that of e, or else e.
func (s *subspace) nearestRitzPair(e eigenpair) eigenpair {
	var decomposition mat.Eigen
	var vectors mat.CDense
	n := len(s.basis)
	if !decomposition.Factorize(s.projected.Slice(0, n, 0, n), mat.EigenRight) {
		return e
	}
	decomposition.VectorsTo(&vectors)
	nearest, record := e.weights, 0.9
	for j := range n {
		x := slice.Map(slice.Count(0, n), func(i int) float64 { return real(vectors.At(i, j)) })
		if cosine := math.Abs(floats.Dot(x, e.weights)) / floats.Norm(x, 2); cosine > record {
			nearest, record = x, cosine
		}
	}
	return s.pair(nearest)
}

// leading estimates the spectral radius, which is at least that of Ḡ ⊗ Ḡ, and its positive semidefinite eigenvector.
//
// It iterates X ← (σ − Ḡ ⊗ Ḡ)⁻¹ W(X), which keeps X positive, and moves σ to where that neither grows nor shrinks.
// A Ritz pair of the iterates takes over where it is better, as in Davidson's method. Alone, those go astray if Ḡ is far from normal.
func (o operator) leading(m *modes, tolerance float64) (e eigenpair, ok bool) {
	defer func() { o.slack = 1 }()
	least := m.least
	o.slack = tolerance / fullTolerance
	s := subspace{projected: mat.NewDense(mostIterations+1, mostIterations+1, nil)}
	if m.start.data == nil {
		m.start = identity(o.mean.rows)
	}
	weights, ok := s.extend(o, m.start)
	if !ok {
		return e, false
	}
	e = s.pair(weights)
	narrowest, gap, last := max(least*tolerance, 1e-300), max(e.value-least, least/100), math.Inf(1) // σ less the least
	if e.residual < e.value-least {
		gap = e.value - least
	}
	for i := 0; i < mostIterations && !(e.residual <= tolerance*e.value && e.value >= least-narrowest); i++ {
		if gap = max(gap, narrowest); i >= 3 && e.value < least {
			gap = narrowest
		}
		o.slack = min(mostSlack, tolerance/fullTolerance*max(1, e.value/e.residual))
		o.left -= 100 * productCost(i, i, i)
		if weights, ok = s.extend(o, m.change(e, least+gap)); !ok {
			return e, false
		}
		floats.Add(weights[:len(e.weights)], e.weights)
		factor := math.Abs(trace(combination(weights, s.basis...), o.mean.rows) / trace(e.x, o.mean.rows))
		if e = s.pair(weights); gap == narrowest && factor+10*math.Abs(factor-last) < 1 {
			e.value = least // the noise does not reach the leading mode of Ḡ, and lifts no other past it
			break
		}
		gap, last = gap*factor, factor
		if ritz := s.nearestRitzPair(e); ritz.residual < e.residual && ritz.value >= least-narrowest {
			if e = ritz; e.residual < e.value-least {
				gap = e.value - least
			}
		}
	}
	if e.value > least+narrowest { // or else it may be no eigenvector
		m.start = e.x
	}
	return e, true
}

// change returns (σ − Ḡ ⊗ Ḡ)⁻¹ W(X) − X.
func (m *modes) change(e eigenpair, sigma float64) dense {
	return m.resolve(combination([]float64{1 / sigma, -1}, e.image, e.x), sigma, 1e-6)
}

// growth estimates the spectral radius of E[G ⊗ G]. The operator keeps matrices positive, so the radius is below σ
// if some X and σX − T(X) are positive definite. The upper end is checked in that way, and the lower lies as far from the estimate.
func (o operator) growth(m *modes) ball.Real {
	least := m.least
	e, ok := o.leading(m, fullTolerance)
	value := max(e.value, least, 1e-300)
	if e.value <= least { // that is a lower bound, whatever the iteration has reached
		e.residual = 0
	}
	for gap := 1e-9; ok && gap < 100 && !o.spent(); gap *= 10 {
		sigma := value * (1 + gap)
		if sigma-value < e.residual {
			continue
		}
		interior := m.resolve(identity(e.x.rows), sigma, 1e-3)
		conditioning := norm(interior) * (1 - least/sigma) // about 1 for a normal Ḡ
		if o.staysBelow(m, sigma, e, scaled(o.onFloats, gap/1000/conditioning, interior)) {
			return ball.Interval(max(0, value-max(sigma-value, conditioning*(e.residual+rounding*value))), sigma)
		}
	}
	return ball.Undefined()
}

// staysBelow looks for a witness among the next iterates, to each of which it adds a small positive definite matrix.
func (o operator) staysBelow(m *modes, sigma float64, e eigenpair, interior dense) bool {
	for range 5 {
		e.x = combination([]float64{1, 1, 1}, e.x, m.change(e, sigma), interior)
		if e.image = o.apply(e.x, 0); isPositive(e.x) && isPositive(combination([]float64{sigma, -1}, e.x, e.image)) {
			return !o.spent()
		}
	}
	return false
}

// steady estimates the steady E |δ|² of the first n coordinates, for a stable map whose growth is at most that.
// It solves X − T(X) = Q with the least residual in a growing space.
func (o operator) steady(m *modes, n int, growth float64) ball.Real {
	residual := o.added()
	size, x := norm(residual), newMatrix[float64](residual.rows, residual.cols)
	if size == 0 && !o.spent() {
		return ball.Int(0)
	}
	basis, images := []dense{}, []dense{}
	defer func() { o.slack = 1 }()
	for len(basis) < mostIterations && norm(residual) > fullTolerance*size && !o.spent() {
		o.slack = min(mostSlack, size/norm(residual))
		next := combination([]float64{1}, m.resolve(residual, 1, rounding))
		image := combination([]float64{1, -1}, next, o.apply(next, 0))
		if !orthonormalize(image, images, next, basis) {
			break
		}
		weight := kernel.Dot(image.data, residual.data)
		kernel.AddScaled(x.data, weight, next.data)
		residual = combination([]float64{1, -weight}, residual, image)
		basis, images = append(basis, next), append(images, image)
	}
	gain := trace(m.resolve(identity(x.rows), 1, 0.01), n) // estimates that of a residual I, without the noise and then with it
	if o.random {
		gain *= max(1, (1-m.least)/(1-growth))
	}
	if o.spent() {
		return ball.Undefined()
	}
	return ball.Around(trace(x, n), gain*(norm(residual)+rounding*norm(x)))
}
