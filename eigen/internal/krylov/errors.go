package krylov

import (
	"errors"
	"math"
	"math/cmplx"
	"slices"

	"lacheck/eigen/internal/dense"
	"lacheck/internal/kernel"
	"lacheck/internal/slice"
)

// The condition of a Ritz value in H is only a lower bound on that in the operator.
const (
	doubtful       = 1 << 4  // from here on the bound may be far too low
	illConditioned = 1 << 10 // from here on the value may be no eigenvalue at all
	understatement = 1 << 14 // the most by which the bound is taken to be too low
)

// An assessment is the error of a Ritz value among the others of its time, which locking then drops.
type assessment struct {
	value    complex128
	error    float64
	doubtful bool
}

// change is the 2-norm of a change in the operator that the decomposition cannot see.
func (s *search) change() float64 { return s.residual + s.noise()*math.Sqrt(float64(s.products)) }

// assess estimates the errors of the first count values of r from their conditions in r.
//
// Far from normal, a small residual shows only a point of the pseudospectrum, whose condition
// grows with the basis. So an ill-conditioned value is trusted only if it stands apart, or if
// all like it have converged.
func (s *search) assess(r *ritz, count int) {
	if count == 0 {
		return
	}
	change := s.change()
	s.uncertain = max(s.uncertain, s.uncertainty(max(s.norm, cmplx.Abs(r.Values[0]))))
	e := dense.Known(r.T, r.Values, change)
	conditions := e.Conditions(s.ctx, slice.Count(0, count))
	unconverged := false
	if slices.Max(conditions) >= illConditioned {
		for i, condition := range e.Conditions(s.ctx, slice.Count(count, len(r.Values)-count)) {
			unconverged = unconverged || condition >= illConditioned && math.Abs(r.spike[count+i]) > 16*change
		}
	}
	for i, condition := range conditions {
		gap := e.Gap(i)
		a := assessment{value: r.Values[i], error: e.Shift(i, gap, condition, change+s.uncertain)}
		a.doubtful = condition >= doubtful && understatement*condition*(change+s.uncertain) > gap
		apart := understatement*condition*change <= gap
		if a.error > gap {
			apart = r.isolates(a)
		}
		if unconverged && condition >= illConditioned && !apart {
			a.error = math.Inf(1)
		}
		s.assessed = append(s.assessed, a)
	}
}

// isolates reports whether the values beyond the error of a are far beyond it, as around a small Jordan block.
func (r *ritz) isolates(a assessment) bool {
	const margin = 8
	return margin*a.error < r.radius() && !slices.ContainsFunc(r.Values, func(z complex128) bool {
		d := cmplx.Abs(z - a.value)
		return a.error < d && d < margin*a.error
	})
}

// result gives each value the largest error of those that it may be.
func (s *search) result() (Result, error) {
	errs, doubted := make([]float64, len(s.locked)), []int{}
	for i, z := range s.locked {
		doubt := false
		for _, a := range s.assessed {
			if cmplx.Abs(z-a.value) <= min(a.error, tolerance*s.norm) {
				errs[i], doubt = max(errs[i], a.error), doubt || a.doubtful
			}
		}
		if doubt && !math.IsInf(errs[i], 1) {
			doubted = append(doubted, i)
		}
	}
	space := s.basis.RowRange(0, len(s.locked))
	if len(doubted) > 0 {
		space = space.Clone() // the second search takes over the basis
		shift, err := s.disturbedShift()
		if err != nil {
			return Result{}, err
		}
		for _, i := range doubted {
			errs[i] = max(errs[i], shift)
		}
	}
	return Result{Values: s.locked, Errors: errs, Space: space, Change: s.change() + s.uncertain, Products: s.products}, s.ctx.Err()
}

// disturbedShift measures how far the change can move the leading values, by a second search on
// A + δ·g·hᵀ for normal deviates g and h. That moves a value by about δ times its true condition, and
// widens the ring into which a Jordan block of size m splits by about 1/m.
func (s *search) disturbedShift() (float64, error) {
	const share, margin = 16, 64
	n, delta := s.basis.Cols, (s.change()+s.uncertain)/share
	g, h := make([]float64, n), make([]float64, n)
	for i := range n {
		g[i], h[i] = s.random.NormFloat64(), s.random.NormFloat64()
	}
	second := &search{wanted: s.wanted, uncertainty: s.uncertainty}
	second.progress = func(products, _ int) { s.progress(s.products+products, s.converged) }
	second.arnoldi = newArnoldi(s.ctx, func(dst, u []float64) {
		s.apply(dst, u)
		kernel.AddScaled(dst, delta*kernel.Dot(h, u), g)
	}, s.basis)
	err := second.run()
	if s.products += second.products; errors.Is(err, ErrNoConvergence) {
		return math.Inf(1), nil
	}
	shift := 0.0
	for i := range min(len(s.locked), len(second.locked)) {
		shift = max(shift, math.Abs(cmplx.Abs(s.locked[i])-cmplx.Abs(second.locked[i])))
	}
	return margin * shift, err
}
