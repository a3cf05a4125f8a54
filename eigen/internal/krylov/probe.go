package krylov

import (
	"math"
	"math/cmplx"
	"slices"

	"lacheck/eigen/internal/dense"
)

// missChance is about the chance that a probe overlooks a hidden copy.
const missChance = 1e-3

// hasNoCopies reports whether no locked value above the last has a copy outside the basis.
func (s *search) hasNoCopies(budget int) (bool, error) {
	first := s.k
	if cleared, err := s.probe(s.suspects(), budget); !cleared || s.k == first {
		return cleared, err
	}
	// Once the probe has converged to a copy, rounding makes the multiple grow as well.
	r, err := s.ritz(first)
	return err == nil && s.needed(r) == 0, err
}

// restIsInside reports whether the other eigenvalues lie inside the unit circle, if the last locked one does. Lone values converge
// long before the edge of a band, which may reach higher. So it probes the circle, wherever the rest of the spectrum has been seen.
func (s *search) restIsInside() (bool, error) {
	const leastBudget = 2000 // products, of which a spectrum far from the circle takes a few
	first := len(s.locked)
	if first == s.basis.Cols || 1-cmplx.Abs(s.locked[first-1]) <= 4*s.noise() { // no error is smaller than that
		return true, nil
	}
	suspects := []suspect{{1, []complex128{1}}, {-1, []complex128{1}}}
	for _, z := range s.rest {
		if imag(z) > 0 {
			suspects = append(suspects, suspect{cmplx.Rect(1, cmplx.Phase(z)), []complex128{1}})
		}
	}
	s.truncate(first)
	cleared, err := s.probe(suspects, max(leastBudget, s.products))
	if invariant := s.h.At(s.k, s.k-1) == 0; err != nil || !cleared && !invariant {
		return false, err
	}
	r, err := s.ritz(first)
	return err == nil && cmplx.Abs(r.Values[0]) < 1, err
}

// probe reports whether no suspect is an eigenvalue outside the basis. It gives up, with false, after
// the given number of products, or at an invariant subspace, whose values can be read directly.
//
// Such an eigenvalue z has a unit left eigenvector y orthogonal to the basis. The probe runs the
// iteration from a new random vector v, and H then gives y*V as a multiple of y*v. Since
// |y*V| ≤ 1, a large multiple means that y*v is far below the 1/√n of a random vector, so there is no y.
func (s *search) probe(suspects []suspect, budget int) (cleared bool, err error) {
	first, enough := s.k, math.Sqrt(float64(s.basis.Cols))/missChance
	s.redirect()
	for ; len(suspects) > 0 && budget > 0 && !s.complete(); budget-- {
		if s.full() {
			if err := s.restartProbe(first, suspects); err != nil {
				return false, err
			}
		}
		if err := s.advance(); err != nil {
			return false, err
		}
		for i := range suspects {
			suspects[i].follow(s.arnoldi, first)
		}
		if s.h.At(s.k, s.k-1) == 0 {
			return false, nil
		}
		suspects = slices.DeleteFunc(suspects, func(p suspect) bool { return cmplx.Abs(p.overlaps[len(p.overlaps)-1]) > enough })
	}
	return len(suspects) == 0, nil
}

// suspects returns the locked values whose copies would change the result.
func (s *search) suspects() (suspects []suspect) {
	for _, z := range s.locked {
		if imag(z) >= 0 && s.exceeds(z, s.locked[len(s.locked)-1]) {
			suspects = append(suspects, suspect{z, []complex128{1}})
		}
	}
	return suspects
}

// keptInProbe returns how many Schur vectors of r can stay in the basis during a probe.
// Rounding may have let part of a copy z into a vector with value θ, where the probe would not
// see it, but no more than about its residual over |z - θ|.
func (s *search) keptInProbe(r *ritz) int {
	const maxPart = 0.3
	suspects, count, part := s.suspects(), len(s.locked), 0.0
	for limit := keep(r, count, 2); count < limit; count = dense.WholePairs(r.Values, count+1) {
		gap := math.Inf(1)
		for _, p := range suspects {
			gap = min(gap, cmplx.Abs(p.value-r.Values[count]))
		}
		if part = math.Hypot(part, length(r.spike[count:dense.WholePairs(r.Values, count+1)])/gap); !(part <= maxPart) {
			break
		}
	}
	return count
}

func (s *search) restartProbe(first int, suspects []suspect) error {
	r, err := s.ritz(first)
	if err != nil {
		return err
	}
	kept := keep(r, 0, 2)
	s.restart(r, kept)
	for i := range suspects {
		suspects[i].restart(r, kept)
	}
	return nil
}

// A suspect is a number that may be a hidden eigenvalue, such as a copy of a locked one.
type suspect struct {
	value    complex128
	overlaps []complex128 // y*V and y*v over the probe's vectors, if the first was 1
}

// follow extends the overlaps by the last step, from y*A = z y*.
func (p *suspect) follow(a *arnoldi, first int) {
	last := a.k - 1
	next := p.value * p.overlaps[last-first]
	for i, overlap := range p.overlaps {
		next -= overlap * complex(a.h.At(first+i, last), 0)
	}
	p.overlaps = append(p.overlaps, next/complex(a.h.At(a.k, last), 0))
}

func (p *suspect) restart(r *ritz, keep int) {
	rotated := make([]complex128, keep, len(p.overlaps))
	for i := range rotated {
		for j, z := range r.Zt.Row(i) {
			rotated[i] += p.overlaps[j] * complex(z, 0)
		}
	}
	p.overlaps = append(rotated, p.overlaps[len(p.overlaps)-1])
}
