package linearize

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"lacheck/analysis/internal/schedule"
	"lacheck/ball"
	"lacheck/eigen"
	"lacheck/internal/kernel"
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
	case !s.accuracy.Prove && s.kind == spectral && candidates == 1:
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
		var h *mat.Dense
		if h, err = s.jacobian().Estimate(s.ctx, false); err == nil {
			n.most, err = estimateNullity(s.ctx, h, s.noise())
		}
		return n, err
	}
	n.most = len(slices.DeleteFunc(sigmas, ball.Real.Positive))
	return n, err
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
	kept, err := s.keptWithin(space.Basis, 2*space.Error)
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
	if directions == nil || err != nil {
		return 0, err
	}
	field, x := s.field()
	images, steps := mat.NewDense(len(directions), s.dim, nil), s.Method.StepSizes()
	for i, u := range directions {
		field.Product(images.RawRowView(i), x, u)
		floats.Mul(images.RawRowView(i), steps)
	}
	return estimateNullity(s.ctx, images, eigen.Noise{Absolute: margin * space.Error})
}

// keptWithin spans the unit vectors of a space, or of all if it is nil, that J moves by no more than a distance.
func (s step) keptWithin(space [][]float64, distance float64) (kept [][]float64, failure error) {
	field, x := s.field()
	apply, err := s.product(field, x, schedule.Schedule{}, &failure)
	if err != nil {
		return nil, err
	}
	n := s.rowsOfJ()
	for i, whole := 0, space == nil; whole && i < n; i++ {
		space = append(space, make([]float64, n))
		space[i][i] = 1
	}
	moves := mat.NewDense(len(space), n, nil)
	for i, v := range space {
		apply(moves.RawRowView(i), v)
		floats.Sub(moves.RawRowView(i), v)
	}
	var svd mat.SVD
	if failure != nil || !svd.Factorize(moves, mat.SVDThinU) {
		return nil, failure
	}
	var weights mat.Dense
	svd.UTo(&weights)
	for j, sigma := range svd.Values(nil) {
		if sigma <= distance {
			sum := make([]float64, n)
			for i, v := range space {
				kernel.AddScaled(sum, weights.At(i, j), v)
			}
			kept = append(kept, sum)
		}
	}
	return kept, s.ctx.Err()
}
