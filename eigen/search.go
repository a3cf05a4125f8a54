package eigen

import (
	"context"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
	"lacheck/eigen/internal/dense"
	"lacheck/internal/slice"
)

// leastPerturbation is just large enough to survive the rounding of a float64
// eigensolver on a matrix whose entries are at most 1.
const leastPerturbation = 0x1p-48

// searchBases encloses the spectrum of a balanced float64 matrix in the best
// of a few bases. The eigenvectors of a defective matrix are no basis, so it
// goes on to those of ever larger perturbations, for as long as that helps.
func searchBases(ctx context.Context, a ball.Matrix) Spectrum {
	const growth, useless = 32, 0.125
	n := a.Rows
	noise := leastPerturbation
	for _, x := range a.Data {
		noise = max(noise, x.Radius())
	}
	var best Spectrum
	for size := 0.0; size < useless; size = max(noise, size*growth) {
		s, clusters := encloseInEigenbasis(ctx, a, size)
		if ctx.Err() != nil {
			return nil
		}
		if s == nil {
			continue
		}
		if best == nil || s.totalWidth().Less(best.totalWidth()) {
			best = s
		} else if size > noise && best.largestRadius() < useless {
			break
		}
		if radius := s.largestRadius(); radius < 64*float64(n)*noise || clusters == n && radius < useless {
			return best
		}
	}
	plain, _ := untransformed(a).spectrum()
	return narrower(best, plain)
}

// narrower returns s if there is no best so far, or s is narrower.
func narrower(best, s Spectrum) Spectrum {
	if best == nil || s.totalWidth().Less(best.totalWidth()) {
		return s
	}
	return best
}

// encloseInEigenbasis verifies a in the eigenvectors of a perturbed a. It
// returns nil if they are not proved to be a basis.
func encloseInEigenbasis(ctx context.Context, a ball.Matrix, perturbation float64) (s Spectrum, clusters int) {
	values, x, mate, ok := eigenvectors(ctx, perturb(a.Mid(), perturbation))
	if !ok {
		return nil, 0
	}
	m := transformed{mate: mate}
	if a.Rows <= fewRows {
		m, ok = transform(ctx, a, ball.FromDense(x), mate)
	} else {
		m.t, ok = ball.Similar(ctx, a, x, mate.multipliers(values))
	}
	if !ok {
		return nil, 0
	}
	return m.spectrum()
}

// perturb adds a fixed pseudo-random symmetric matrix, with entries up to size, to a.
func perturb(a *mat.Dense, size float64) *mat.Dense {
	if size == 0 {
		return a
	}
	random := rand.New(rand.NewPCG(1, 1))
	for i := range a.RawMatrix().Rows {
		for j := range i + 1 {
			e := size * (2*random.Float64() - 1)
			upper, lower := a.At(j, i), a.At(i, j)
			a.Set(i, j, lower+e)
			a.Set(j, i, upper+e)
		}
	}
	return a
}

// eigenvectors approximates the eigenvalues of a and its eigenvectors, packed in real columns.
func eigenvectors(ctx context.Context, a *mat.Dense) (values []complex128, x *mat.Dense, mate pairing, ok bool) {
	n := a.RawMatrix().Rows
	mate = slice.Count(0, n)
	if isSymmetricDense(a) {
		var solver mat.EigenSym
		if !solver.Factorize(asSymmetric(a), true) {
			return nil, nil, nil, false
		}
		x = new(mat.Dense)
		solver.VectorsTo(x)
		return slice.Map(solver.Values(nil), func(re float64) complex128 { return complex(re, 0) }), x, mate, true
	}
	values, x, err := dense.Vectors(ctx, a)
	if err != nil || !isFinite(x) {
		return nil, nil, nil, false
	}
	for i := 0; i+1 < n; i++ {
		if imag(values[i]) > 0 {
			mate[i], mate[i+1] = i+1, i
			i++
		}
	}
	return values, x, mate, true
}

func (s Spectrum) largestRadius() float64 {
	radius := 0.0
	for _, v := range s {
		radius = max(radius, v.Re.Radius(), v.Im.Radius())
	}
	return radius
}

func (s Spectrum) totalWidth() ball.Real {
	var total ball.Real
	for _, v := range s {
		total = total.Add(width(v.Re))
	}
	return total.Upper()
}
