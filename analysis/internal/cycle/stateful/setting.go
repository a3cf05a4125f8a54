package stateful

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/mat"

	"lacheck/analysis/internal/schedule"
	"lacheck/ball"
	"lacheck/eigen"
	"lacheck/internal/slice"
	"lacheck/theorems"
)

// Schedule evaluates stages that are taken in turn. It also returns
// the eigenvalues of the cycle's Jacobian.
func (p *Problem) Schedule(stages []schedule.Stage) (theorems.Outcome, []complex128) {
	target := p.logUnit(theorems.Steps(stages)).Exp()
	spectrum, err := p.spectra(stages, target)
	if err != nil {
		return theorems.Outcome{Radius: ball.Undefined(), Verdict: theorems.Undecided}, nil
	}
	var prec ball.Prec
	if len(p.blocks) > 0 {
		prec = p.blocks[len(p.blocks)-1].D.Prec()
	}
	if len(spectrum) == 0 { // all that is left is state, and it is reset
		spectrum = eigen.Spectrum{eigen.NewValue(ball.Complex{Re: ball.Int(-1)})}
	}
	images := make([]complex128, len(spectrum))
	for i, v := range spectrum {
		images[i] = (v.Complex128() + 1) * complex(target.Float64(), 0)
	}
	relative := theorems.New(mayLead(spectrum), prec)
	verdict := p.base.Judge(p.base.Meets(relative.LogRadius(), ball.Int(0)))
	return theorems.Outcome{Radius: relative.Radius.Mul(target), Verdict: verdict}, images
}

// spectra returns the eigenvalues of the cycle over its target, less 1. Of many blocks, only those get the
// care of [block.power] that may set the radius, or whose eigenvalues would be blurred without it.
func (p *Problem) spectra(stages []schedule.Stage, target ball.Real) (eigen.Spectrum, error) {
	const blurred = 1e-6
	own, least := make([]eigen.Spectrum, len(p.blocks)), 0.0
	for i, b := range p.blocks {
		if len(p.blocks) > mostBinding && b.Rows() <= maxHurwitz && b.Neutral == 0 && isWide(b.D) {
			own[i], _ = p.spectrum(b, stages, b.increment().at) // after a failure it is tried with care
			least = max(least, leastNorm(own[i]))
		}
	}
	for i, b := range p.blocks {
		if own[i] != nil && !slices.ContainsFunc(own[i], func(v eigen.Value) bool {
			return !(norm(v).Hi() < least && max(v.Re.Radius(), v.Im.Radius()) < blurred)
		}) {
			continue
		}
		values, err := p.spectrum(b, stages, b.power)
		if err != nil {
			return nil, err
		}
		own[i] = WithoutNull(values, b.Neutral, target, p.prove)
	}
	return slices.Concat(own...), nil
}

// mayLead drops from a spectrum less 1 the eigenvalues that are certainly smaller than another, whose logarithms would be wasted.
func mayLead(shifted eigen.Spectrum) eigen.Spectrum {
	least := leastNorm(shifted)
	return slices.DeleteFunc(shifted, func(v eigen.Value) bool { return norm(v).Hi() < least })
}

// norm returns |1 + v|².
func norm(v eigen.Value) ball.Real {
	return v.Re.At(ball.Plain).Add(ball.Int(1)).Sqr().Add(v.Im.At(ball.Plain).Sqr())
}

// leastNorm is a lower bound on the largest norm.
func leastNorm(shifted eigen.Spectrum) (least float64) {
	for _, v := range shifted {
		least = max(least, norm(v).Lo())
	}
	return least
}

// An algebra is the operations on one kind of matrix that stands for a map less I.
type algebra[M any] struct {
	power   func(k int) M
	compose func(a, b M) M
	sync    func(e M, alpha, gamma ball.Real) M // a copy, on the rows that are carried
}

// pass returns the Jacobian of one pass through the stages over its target, less I.
func (a algebra[M]) pass(p *Problem, stages []schedule.Stage) (product M) {
	for i, s := range stages {
		var m M
		if s.Inner == nil {
			m = a.power(s.K)
		} else {
			m = schedule.Repeat(a.pass(p, s.Inner), s.K, a.compose)
		}
		gamma := ball.Int(0)
		if p.accelerating() {
			gamma = p.scale(theorems.Steps(stages[i : i+1])).position(ball.Int(1).Sub(s.Alpha))
		}
		if m = a.sync(m, s.Alpha, gamma); i > 0 {
			m = a.compose(m, product)
		}
		product = m
	}
	return product
}

func (b *block) syncBalls(e ball.Matrix, alpha, gamma ball.Real) ball.Matrix {
	m := e.Slice(0, b.sync.Carried, 0, b.sync.Carried)
	alpha, gamma = alpha.At(b.D.Prec()), gamma.At(b.D.Prec())
	schedule.OnBlock(b.sync, m.Data, func(row []ball.Real, diagonal int) {
		for j, x := range row {
			row[j] = x.Mul(alpha)
		}
		row[diagonal] = row[diagonal].Add(gamma)
	})
	return m
}

// spectrum returns that of the block's cycle over its target, less I. Plain float64 serves only
// a block without width: one of intervals may stand for a range of J, which its middle does not.
func (p *Problem) spectrum(b *block, stages []schedule.Stage, power func(k int) ball.Matrix) (eigen.Spectrum, error) {
	if b.D.Rows > 0 && (p.prove || b.sync.Carried <= maxHurwitz || !b.D.IsExact()) {
		m := algebra[ball.Matrix]{power, compose, b.syncBalls}.pass(p, stages)
		if !b.Complex || m.Rows <= 2 || m.IsExact() || !m.Finite() { // an exact matrix can settle a tie
			return eigen.EncloseContext(p.ctx, m, eigen.General)
		}
		values, err := eigen.EncloseComplex(m.Rows/2, func(i, j int) ball.Complex { return complexAt(m, i, j) })
		return append(values, slice.Map(values, eigen.Value.Conjugate)...), err
	}
	estimate, err := eigen.EstimateContext(p.ctx, algebra[*mat.Dense]{b.floatPower, composeFloats, func(e *mat.Dense, alpha, gamma ball.Real) *mat.Dense {
		m := b.newCycle()
		b.syncFloats(m, e, alpha.Float64(), gamma.Float64())
		return m
	}}.pass(p, stages))
	if err != nil {
		return nil, err
	}
	return estimate.Within(p.ctx, theorems.Deciding(estimate.Values()), eigen.Noise{})
}

// WithoutNull drops from a cycle's spectrum, over its target and less 1, the n eigenvalues 1 of the
// null directions. A proof drops none that is certainly not 1.
func WithoutNull(values eigen.Spectrum, n int, target ball.Real, prove bool) eigen.Spectrum {
	if n == 0 {
		return values
	}
	one := ball.Complex{Re: ball.Int(1).Div(target).Sub(ball.Int(1))}
	slices.SortFunc(values, func(a, b eigen.Value) int {
		x, y := a.Sub(one).Abs(), b.Sub(one).Abs()
		return cmp.Or(cmp.Compare(x.Lo(), y.Lo()), cmp.Compare(x.Hi(), y.Hi()))
	})
	for ; n > 0 && len(values) > 0 && (!prove || values[0].Overlaps(one)); n-- {
		values = values[1:]
	}
	return values
}
