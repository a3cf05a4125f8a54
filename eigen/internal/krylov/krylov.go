// Package krylov finds the eigenvalues of largest modulus of a real operator that is known
// only by its products, with Stewart's Krylov–Schur method.
package krylov

import (
	"context"
	"errors"
	"fmt"

	"lacheck/internal/kernel"
	"lacheck/internal/memory"
)

// Result holds the leading eigenvalues of an operator.
type Result struct {
	Values   []complex128  // by descending modulus, with multiplicity; of a pair, the upper one first
	Errors   []float64     // estimates; +Inf for a value that may be no eigenvalue at all
	Space    kernel.Matrix // orthonormal rows that span about the invariant subspace of the values
	Change   float64       // the 2-norm of a change in the operator that would make it invariant
	Products int
	Open     bool // the last value lies inside the unit circle, but a probe did not show that the other eigenvalues do
}

var (
	// ErrNotFinite reports a product with a NaN or infinite entry.
	ErrNotFinite = errors.New("a product with the operator is NaN or infinite")
	// ErrNoConvergence reports that the leading eigenvalues did not settle within the limit on products.
	ErrNoConvergence = errors.New("the leading eigenvalues did not converge")
)

const maxWanted = 1000

// besides is how many vectors' worth of memory is left for the operator, its point and garbage.
const besides = 70

// Admit refuses a search whose smallest basis does not fit the context's memory.
func Admit(ctx context.Context, n, m int) error {
	return memory.Admit(ctx, fmt.Sprintf("a search for %d eigenvalues of a matrix of %d rows", min(m, n), n), 8*float64(n)*float64(min(n, 2*m+20)+besides))
}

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
func Leading(ctx context.Context, apply func(dst, u []float64), n, m int, probeCircle bool, noise func(norm float64) float64, progress func(products, converged int)) (Result, error) {
	if n < 1 || m < 1 {
		return Result{}, fmt.Errorf("cannot find %d eigenvalues of an operator of order %d", m, n)
	}
	if m = min(m, n); m > maxWanted {
		return Result{}, fmt.Errorf("%d leading eigenvalues are past the limit of %d", m, maxWanted)
	}
	if err := Admit(ctx, n, m); err != nil {
		return Result{}, err
	}
	size := min(basisSize(n, m), int(memory.Budget(ctx)/8/float64(n))-besides)
	s := &search{arnoldi: newArnoldi(ctx, apply, kernel.Padded(size+1, n)), wanted: m, uncertainty: noise, progress: progress}
	if err := s.run(); err != nil {
		return Result{}, err
	}
	var open bool
	if probeCircle {
		inside, err := s.restIsInside()
		if open = !inside; err != nil {
			return Result{}, err
		}
	}
	result, err := s.result()
	result.Open = open
	return result, err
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
