package eigen

import (
	"cmp"
	"context"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"lacheck/eigen/internal/dense"
	"lacheck/eigen/internal/krylov"
	"lacheck/internal/progress"
	"lacheck/internal/slice"
)

// AdmitLeading returns the error with which [Leading] refuses a search that does not fit the memory.
func AdmitLeading(ctx context.Context, n, m int) error { return krylov.Admit(ctx, n, m) }

// Leading estimates the m eigenvalues of largest modulus of the operator of order n, or
// m + 1 rather than split a pair. apply(dst, u) sets dst to the operator times u.
// Where the operator is too far from normal for products to locate a value, its box holds
// every number of no greater modulus. Where the last lies inside the unit circle, but the products
// do not show that all the others do, one more box holds that circle.
func Leading(ctx context.Context, apply func(dst, u []float64), n, m int, noise Noise) (Spectrum, error) {
	spectrum, _, err := LeadingSpace(ctx, apply, n, m, noise)
	return spectrum, err
}

// A Space holds the eigenvectors that a search found.
type Space struct {
	Basis    [][]float64 // orthonormal; nil for a small operator, where the whole space is searched
	Error    float64     // the 2-norm of a change in the operator that the search cannot see
	Rounding []float64   // the [ProductErrors], of which Error includes the largest
}

// LeadingSpace is [Leading] with the space of those eigenvalues.
func LeadingSpace(ctx context.Context, apply func(dst, u []float64), n, m int, noise Noise) (Spectrum, Space, error) {
	return leading(ctx, apply, n, m, noise, true)
}

// Prominent is [Leading] for a caller that needs some large eigenvalues, and takes nothing for granted about the others.
func Prominent(ctx context.Context, apply func(dst, u []float64), n, m int, noise Noise) (Spectrum, error) {
	spectrum, _, err := leading(ctx, apply, n, m, noise, false)
	return spectrum, err
}

func leading(ctx context.Context, apply func(dst, u []float64), n, m int, noise Noise, probeCircle bool) (Spectrum, Space, error) {
	rounding := ProductErrors(apply, n)
	if !slice.Finite(rounding) {
		return nil, Space{}, krylov.ErrNotFinite
	}
	if noise.Absolute += slice.MaxAbs(rounding); krylov.IsSmall(n, m) {
		spectrum, change, err := leadingOfSmall(ctx, apply, n, min(m, n), noise)
		return spectrum, Space{nil, change, rounding}, err
	}
	change := func(norm float64) float64 { return noise.Relative*norm + noise.Absolute }
	result, err := krylov.Leading(ctx, apply, n, m, probeCircle, change, func(products, converged int) {
		progress.Tell(ctx, "%d of %d eigenvalues after %d products", converged, min(m, n), products)
	})
	if err != nil {
		return nil, Space{}, err
	}
	spectrum, lost := make(Spectrum, len(result.Values)), 0.0
	for i, z := range result.Values {
		if spectrum[i].Complex = around(z, result.Errors[i]); math.IsInf(result.Errors[i], 1) {
			lost = max(lost, cmplx.Abs(z))
			spectrum[i].Complex = around(0, lost+lost/16)
		}
	}
	if spectrum.keepReal(result.Values); result.Open {
		spectrum = append(spectrum, Value{Complex: around(0, 1+1.0/16)})
	}
	return spectrum, Space{slice.Map(slice.Count(0, result.Space.Rows), result.Space.Row), result.Change, rounding}, nil
}

// ProductErrors estimates the rounding in each row of products whose terms cancel, from A(cu)/c and Au, which
// round differently. They are not all finite if a product is not.
func ProductErrors(apply func(dst, u []float64), n int) []float64 {
	u, scaled, first, other, most := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
	dense.FillRandom(u, rand.New(rand.NewPCG(1, 7)))
	if apply(first, u); !slice.Finite(first) { // a solve that fails is slow, so it is not repeated
		return first
	}
	for _, c := range []float64{math.Sqrt2, math.E, math.Pi} { // two may agree by chance
		apply(other, floats.ScaleTo(scaled, c, u))
		for row, gap := range floats.AddScaledTo(other, first, -1/c, other) {
			most[row] = max(most[row], 4*math.Abs(gap))
		}
	}
	return most
}

// leadingOfSmall forms the matrix, which takes no more products than a basis of
// the whole space, and shows its zeros and its scaling.
func leadingOfSmall(ctx context.Context, apply func(dst, u []float64), n, m int, noise Noise) (_ Spectrum, change float64, _ error) {
	transposed, unit := mat.NewDense(n, n, nil), make([]float64, n)
	for j := 0; j < n && ctx.Err() == nil; j++ {
		progress.Tell(ctx, "product %d of %d", j+1, n)
		unit[j] = 1
		apply(transposed.RawRowView(j), unit)
		unit[j] = 0
	}
	if !isFinite(transposed) {
		return nil, 0, krylov.ErrNotFinite
	}
	norm := mat.Norm(transposed, 2)
	noise.Absolute += backwardError(n) * norm // a tiny entry may be what is left of a cancellation
	e, err := EstimateContext(ctx, transposed)
	if err != nil {
		return nil, 0, err
	}
	order := slice.Count(0, n)
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(cmplx.Abs(e.values[j]), cmplx.Abs(e.values[i])) })
	all, err := e.Within(ctx, order[:m], noise)
	if err != nil {
		return nil, 0, err
	}
	// A value further down whose box reaches higher may be among the leading ones.
	var spectrum Spectrum
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(all[j].Abs().Hi(), all[i].Abs().Hi()) })
	for _, i := range order {
		if im := imag(e.values[i]); im >= 0 && len(spectrum) < m {
			if spectrum = append(spectrum, all[i]); im > 0 {
				spectrum = append(spectrum, all[i].Conjugate())
			}
		}
	}
	return spectrum, noise.Absolute + noise.Relative*norm, nil
}
