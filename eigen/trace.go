package eigen

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"lacheck/eigen/internal/dense"
	"lacheck/internal/kernel"
)

// RadiusAtLeast bounds the spectral radius ρ of the operator A of order n from below, by so many products. It
// is close where many eigenvalues lie near the largest, and may be 0 where few do. apply(dst, u) sets dst to A u.
//
// However far A is from normal, n·ρᵐ ≥ |tr Aᵐ|. For normal deviates g, gᵀAᵐg is that trace but for a deviation
// of at most about √2‖Aᵐg‖, of which this allows over five.
func RadiusAtLeast(ctx context.Context, apply func(dst, u []float64), n, products int) float64 {
	const deviations = 8
	g, u, image := make([]float64, n), make([]float64, n), make([]float64, n)
	dense.FillRandom(g, rand.New(rand.NewPCG(1, 5)))
	copy(u, g)
	logLength, best := 0.0, math.Inf(-1) // Aᵐg is u times that length
	for m := 1; m <= products && ctx.Err() == nil; m++ {
		apply(image, u)
		length := math.Sqrt(kernel.Dot(image, image))
		if !(0x1p-400 < length && length < 0x1p400) {
			break
		}
		floats.ScaleTo(u, 1/length, image)
		logLength += math.Log(length)
		if trace := math.Abs(kernel.Dot(g, u)) - deviations; trace > 0 {
			best = max(best, (logLength+math.Log(trace/float64(n)))/float64(m))
		}
	}
	return math.Exp(best)
}
