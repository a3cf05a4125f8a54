// Package krylov finds the eigenvalues of largest modulus of a real operator that is known
// only by its products, with Stewart's Krylov–Schur method.
package krylov

import (
	"context"
	"errors"
	"fmt"
)

// Result holds the leading eigenvalues of an operator.
type Result struct {
	Values   []complex128 // by descending modulus, with multiplicity; of a pair, the upper one first
	Errors   []float64    // estimates; +Inf for a value that may be no eigenvalue at all
	Products int
}

var (
	// ErrNotFinite reports a product with a NaN or infinite entry.
	ErrNotFinite = errors.New("a product with the operator is NaN or infinite")
	// ErrNoConvergence reports that the leading eigenvalues did not settle within the limit on products.
	ErrNoConvergence = errors.New("the leading eigenvalues did not converge")
)

const (
	maxWanted = 1000
	maxBasis  = 1 << 30 // numbers in the basis: 8 GiB
)

// Leading returns the m eigenvalues of largest modulus of the operator of order n, or m+1
// rather than split a conjugate pair, or all if m > n. It is deterministic.
//
// Residuals are at most 1e-8 of the value and of the radius of the spectrum about its
// middle, or at rounding level. Like any method that only sees products, it can overlook an
// eigenvalue to which its random vectors are almost orthogonal.
//
// apply(dst, u) sets dst to the operator times u, and keeps u. The errors allow for a change
// in the operator of 2-norm noise(‖A‖), as far as products show ‖A‖. After each product,
// progress gets the counts of products and of converged eigenvalues.
func Leading(ctx context.Context, apply func(dst, u []float64), n, m int, noise func(norm float64) float64, progress func(products, converged int)) (Result, error) {
	if n < 1 || m < 1 {
		return Result{}, fmt.Errorf("cannot find %d eigenvalues of an operator of order %d", m, n)
	}
	if m = min(m, n); m > maxWanted {
		return Result{}, fmt.Errorf("%d leading eigenvalues are past the limit of %d", m, maxWanted)
	}
	size := basisSize(n, m)
	if n > maxBasis/size {
		return Result{}, fmt.Errorf("a basis for %d eigenvalues of order %d is past the limit of 8 GiB", m, n)
	}
	s := &search{arnoldi: newArnoldi(ctx, apply, n, size), wanted: m, uncertainty: noise, progress: progress}
	if err := s.run(); err != nil {
		return Result{}, err
	}
	return s.result()
}

// IsSmall reports whether Leading would take a basis of the whole space.
func IsSmall(n, m int) bool {
	return 0 < m && 0 < n && min(m, n) <= maxWanted && basisSize(n, min(m, n)) == n
}

// basisSize is large because each restart loses information, and so costs products.
// A small operator gets the whole space, where convergence is certain.
func basisSize(n, m int) int {
	if size := 80 + 3*m; n > max(400, 2*size) {
		return size
	}
	return n
}
