package krylov

import (
	"cmp"
	"fmt"
	"math"
	"math/cmplx"
	"slices"

	"lacheck/eigen/internal/dense"
)

// maxSweeps limits the products, in multiples of the size of the basis.
const maxSweeps = 60

// A search finds the leading eigenvalues in rounds. A Krylov space holds one copy of a
// repeated eigenvalue, so each round locks what has converged, a probe looks for copies
// outside it, and another round fetches them from a new start.
type search struct {
	*arnoldi
	wanted      int
	uncertainty func(norm float64) float64 // of the operator
	progress    func(products, converged int)

	locked    []complex128 // the eigenvalues of the leading, invariant block of H, sorted
	rest      []complex128 // the other Ritz values, when the latest were locked
	assessed  []assessment // of every value that has been locked
	residual  float64      // what locking has dropped from the decomposition
	spread    float64      // the radius of the spectrum about its middle
	uncertain float64      // the largest uncertainty so far
	converged int
}

// run leaves the leading eigenvalues locked, by descending modulus.
func (s *search) run() (err error) {
	for more := true; more && err == nil; {
		s.truncate(len(s.locked))
		start := s.products
		if more, err = s.round(); more && err == nil {
			var clean bool
			clean, err = s.hasNoCopies(s.products - start)
			more = !clean
		}
	}
	slices.SortStableFunc(s.locked, func(x, y complex128) int { return cmp.Compare(cmplx.Abs(y), cmplx.Abs(x)) })
	return err
}

// round iterates outside the locked vectors until the values there that belong among the
// wanted have converged, and at least one has. It reports whether more may be hidden.
func (s *search) round() (gained bool, err error) {
	for {
		if err := s.extend(); err != nil {
			return false, err
		}
		r, err := s.ritz(len(s.locked))
		if err != nil {
			return false, err
		}
		s.spread = max(s.spread, r.radius())
		needed, converged := s.needed(r), r.converged(s.spread, s.noise())
		s.converged = min(s.wanted, max(len(s.locked), converged))
		if converged >= max(1, needed) {
			gained, s.rest = needed > 0 && !s.complete(), r.Values[needed:]
			return gained, s.lock(r, needed)
		}
		if s.products >= maxSweeps*s.h.Cols {
			if s.converged == s.wanted {
				return false, fmt.Errorf("%w: %d products did not rule out larger ones", ErrNoConvergence, s.products)
			}
			return false, fmt.Errorf("%w: %d of %d after %d products", ErrNoConvergence, s.converged, s.wanted, s.products)
		}
		if s.full() && s.lean() {
			s.restart(r, keep(r, needed, 4))
		} else if s.full() {
			s.restart(r, keep(r, needed, 2))
		}
	}
}

// extend grows the basis until another look at the Ritz values is worth its cost.
func (s *search) extend() error {
	for steps := max(5+s.k*s.k*20/s.basis.Cols, s.wanted+1-s.k); steps > 0 && !s.full(); steps-- {
		if err := s.advance(); err != nil {
			return err
		}
	}
	return nil
}

func (s *search) advance() error {
	err := s.step()
	s.progress(s.products, s.converged)
	return err
}

// keep returns how many Schur vectors survive a restart: the needed ones, and one in so many of the others.
func keep(r *ritz, needed, oneIn int) int {
	return dense.WholePairs(r.Values, needed+(len(r.Values)-needed)/oneIn)
}

// exceeds reports whether x is larger in modulus than y, beyond the accuracy of either.
func (s *search) exceeds(x, y complex128) bool {
	return cmplx.Abs(x)-cmplx.Abs(y) > max(4*s.noise(), tolerance*min(s.spread, cmplx.Abs(x)))
}

// needed returns how many leading Ritz values belong among the wanted, beside the locked ones.
func (s *search) needed(r *ritz) int {
	count := 0
	for count < min(s.wanted, len(r.Values)) {
		if rival := s.wanted - 1 - count; rival < len(s.locked) && !s.exceeds(r.Values[count], s.locked[rival]) {
			break
		}
		count++
	}
	return dense.WholePairs(r.Values, count)
}

// lock merges the first needed Schur vectors of r into the locked ones. Nearly converged
// vectors after them stay in the basis, which shortens the probe.
func (s *search) lock(r *ritz, needed int) error {
	s.residual = math.Hypot(s.residual, length(r.spike[:needed]))
	s.assess(r, needed)
	if r.first == 0 {
		s.locked = r.Values[:needed]
		s.restart(r, s.keptInProbe(r))
		return nil
	}
	s.restart(r, needed)
	s.clearFrom(s.k)
	merged, err := s.ritz(0)
	if err != nil {
		return err
	}
	s.locked = merged.Values[:dense.WholePairs(merged.Values, s.wanted)]
	s.restart(merged, len(s.locked))
	s.assess(merged, len(s.locked))
	return nil
}
