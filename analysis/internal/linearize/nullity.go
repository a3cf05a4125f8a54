package linearize

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"lacheck/analysis/internal/schedule"
	"lacheck/ball"
	"lacheck/eigen"
	"lacheck/internal/kernel"
	"lacheck/internal/slice"
)

// A count lies between two bounds. Only the lower one is always proved.
type count struct{ least, most int }

// nullity bounds the dimension of H's null space, given how many eigenvalues could stand for it.
func (s step) nullity(blocks []Block, candidates int) (n count) {
	switch {
	case s.kind == singular:
		for _, b := range blocks {
			n = count{n.least + b.mostNull%2, n.most + b.mostNull} // a singular value that may be 0 has room for two
		}
		return n
	case s.kind < spectral: // where H is at hand, each block's room is measured
		return count{0, candidates}
	case !s.accuracy.Prove && s.kind == spectral && candidates == 1 && s.jacobian().Rounding() == eigen.Noise{}:
		return count{0, candidates}
	}
	n, err := s.point.nullity.Get(s.accuracy, s.measureNullity)
	if err != nil {
		return count{0, candidates}
	}
	return n
}

// measureNullity takes the rank of an exact H. Otherwise it counts the singular values that may be 0, and the columns that are.
func (s step) measureNullity() (n count, err error) {
	var sigmas []ball.Real
	if s.accuracy.Prove {
		h, _ := s.jacobian().Enclose(s.ctx, s.accuracy) // the blocks were made from it
		if rank, exact := ball.Rank(h); exact {
			return count{s.dim - rank, s.dim - rank}, nil
		}
		for column := range slices.Chunk(h.T().Data, s.dim) {
			if !slices.ContainsFunc(column, func(x ball.Real) bool { return !x.IsZero() }) {
				n.least++
			}
		}
		sigmas, err = eigen.EncloseSingularContext(s.ctx, h)
	} else {
		n.most, err = s.nullityOfEstimate()
		return n, err
	}
	n.most = len(slices.DeleteFunc(sigmas, ball.Real.Positive))
	return n, err
}

func (s step) nullityOfEstimate() (int, error) {
	h, err := s.jacobian().Estimate(s.ctx, false)
	if err != nil {
		return 0, err
	}
	noise, rounding := s.noise(), s.jacobian().Rounding()
	if rounding != (eigen.Noise{}) {
		field, x := s.field()
		noise = eigen.Noise{Absolute: (noise.Relative-rounding.Relative+0x1p-49)*mat.Norm(h, 2) + (noise.Absolute - rounding.Absolute)}
		for i, weight := range rowWeights(eigen.ProductErrors(func(dst, u []float64) { field.Product(dst, x, u) }, s.dim), noise.Absolute) {
			floats.Scale(weight, h.RawRowView(i))
		}
	}
	return estimateNullity(s.ctx, h, noise)
}

// rowWeights scale each row's own rounding to below the other errors. That keeps the null directions, and terms
// that cancel in one row hide nothing in another.
func rowWeights(rounding []float64, others float64) []float64 {
	return slice.Map(rounding, func(own float64) float64 { return others / (others + 4*own) })
}

// estimateNullity counts the singular values that may be 0 under a noise.
func estimateNullity(ctx context.Context, h *mat.Dense, noise eigen.Noise) (int, error) {
	sigmas, err := eigen.EstimateSingularContext(ctx, h)
	return len(slices.DeleteFunc(noise.WidenSingular(sigmas), ball.Real.Positive)), err
}

// nullityWithin counts the null directions of H in the space of a search. They are the vectors that J keeps to within
// the search's error, and that H, times the step sizes, takes to no more than a margin above that.
func (s step) nullityWithin(space eigen.Space) (int, error) {
	const independent, margin = 1e-10, 64
	kept, err := s.keptWithin(space)
	if err != nil {
		return 0, err
	}
	var directions [][]float64 // orthonormal, in the parameters
	for _, v := range kept {
		v = v[:s.dim]
		for _, earlier := range slices.Concat(directions, directions) {
			kernel.AddScaled(v, -kernel.Dot(v, earlier), earlier)
		}
		if length := floats.Norm(v, 2); length > independent {
			directions = append(directions, floats.ScaleTo(v, 1/length, v))
		}
	}
	if directions == nil {
		return 0, nil
	}
	field, x := s.field()
	images, steps := mat.NewDense(len(directions), s.dim, nil), s.Method.StepSizes()
	for i, u := range directions {
		field.Product(images.RawRowView(i), x, u)
		floats.Mul(images.RawRowView(i), steps)
	}
	return estimateNullity(s.ctx, images, eigen.Noise{Absolute: margin * space.Error})
}

// keptWithin spans the unit vectors of a space that J moves by no more than the search's error, with each row's own rounding.
func (s step) keptWithin(space eigen.Space) (kept [][]float64, failure error) {
	field, x := s.field()
	apply, err := s.product(field, x, schedule.Schedule{}, &failure)
	if err != nil {
		return nil, err
	}
	n, basis := s.rowsOfJ(), space.Basis
	if basis == nil {
		for i := range n {
			basis = append(basis, make([]float64, n))
			basis[i][i] = 1
		}
	}
	distance := 2 * (space.Error - slice.MaxAbs(space.Rounding))
	moves, byRow := mat.NewDense(len(basis), n, nil), rowWeights(space.Rounding, distance)
	for i, v := range basis {
		apply(moves.RawRowView(i), v)
		floats.Sub(moves.RawRowView(i), v)
		floats.Mul(moves.RawRowView(i), byRow)
	}
	var svd mat.SVD
	if failure != nil || !svd.Factorize(moves, mat.SVDThinU) {
		return nil, failure
	}
	var weights mat.Dense
	svd.UTo(&weights)
	for j, sigma := range svd.Values(nil) {
		if sigma <= distance {
			sum, image := make([]float64, n), make([]float64, n)
			for i, v := range basis {
				kernel.AddScaled(sum, weights.At(i, j), v)
			}
			apply(image, sum) // an implicit step damps the part of the error that H would magnify
			kept = append(kept, image)
		}
	}
	return kept, cmp.Or(failure, s.ctx.Err())
}
