package eigen

import (
	"context"
	"math/cmplx"

	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
	"lacheck/eigen/internal/dense"
	"lacheck/eigen/internal/krylov"
	"lacheck/internal/progress"
)

// Approximate returns the eigenvalues of a, which it may overwrite, with no error estimate.
func Approximate(a *mat.Dense) ([]complex128, error) {
	e, err := dense.Eigen(context.Background(), a)
	if err != nil {
		return nil, err
	}
	return e.Values, nil
}

// Leading estimates the m eigenvalues of largest modulus of the operator of order n, or
// m + 1 rather than split a pair. apply(dst, u) sets dst to the operator times u.
func Leading(ctx context.Context, apply func(dst, u []float64), n, m int, noise Noise) (Spectrum, error) {
	result, err := krylov.Leading(ctx, apply, n, m, func(products, converged int) {
		progress.Tell(ctx, "%d of %d eigenvalues after %d products", converged, min(m, n), products)
	})
	if err != nil {
		return nil, err
	}
	spectrum := make(Spectrum, len(result.Values))
	for i, z := range result.Values {
		radius := result.Errors[i] + noise.Relative*cmplx.Abs(z) + noise.Absolute
		box := ball.Complex{Re: ball.Around(real(z), radius), Im: ball.Around(imag(z), radius)}
		if imag(z) == 0 && isIsolated(result, i) {
			box.Im = ball.Int(0)
		}
		spectrum[i] = NewValue(box)
	}
	return spectrum, nil
}

// isIsolated reports that no other value lies within the errors, so that a real one cannot be half of a pair.
func isIsolated(r krylov.Result, i int) bool {
	for j, z := range r.Values {
		if j != i && cmplx.Abs(z-r.Values[i]) <= r.Errors[i]+r.Errors[j] {
			return false
		}
	}
	return true
}
