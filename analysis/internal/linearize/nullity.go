package linearize

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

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
	case !s.accuracy.Prove && (candidates == 1 && s.kind == spectral || s.point.Disposable):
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

// nullityWithin counts the null directions of H among the parameters of some vectors of a search, which it spoils, or among all if there are none.
func (s step) nullityWithin(space [][]float64) (int, error) {
	const independent = 1e-10
	var directions [][]float64 // orthonormal
	for i := 0; space == nil && i < s.dim; i++ {
		directions = append(directions, make([]float64, s.dim))
		directions[i][i] = 1
	}
	for _, v := range space {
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
	images, random := mat.NewDense(len(directions), s.dim, nil), rand.New(rand.NewPCG(1, 1))
	field.Product(images.RawRowView(0), x, slice.Map(x, func(float64) float64 { return random.NormFloat64() }))
	typical := floats.Norm(images.RawRowView(0), 2) / math.Sqrt(float64(s.dim)) // of the singular values
	for i, u := range directions {
		field.Product(images.RawRowView(i), x, u)
	}
	noise := s.noise()
	if space != nil { // its vectors are only as accurate as the search
		noise.Absolute += neutralShare * typical
	}
	return estimateNullity(s.ctx, images, noise)
}
