package stateful

import (
	"cmp"
	"slices"

	"lacheck/analysis/internal/schedule"
	"lacheck/ball"
	"lacheck/eigen"
	"lacheck/theorems"
)

// Schedule evaluates stages that are taken in turn. It also returns
// the eigenvalues of the cycle's Jacobian.
func (p *Problem) Schedule(stages []schedule.Stage) (theorems.Outcome, []complex128) {
	target := p.logUnit(theorems.Steps(stages)).Exp()
	var spectrum eigen.Spectrum
	var prec ball.Prec
	for _, b := range p.blocks {
		prec = b.D.Prec()
		values, err := p.spectrum(p.pass(b, stages))
		if err != nil {
			return theorems.Outcome{Radius: ball.Undefined(), Verdict: theorems.Undecided}, nil
		}
		spectrum = append(spectrum, WithoutNull(values, b.Neutral, target, p.prove)...)
	}
	if len(spectrum) == 0 { // all that is left is state, and it is reset
		spectrum = eigen.Spectrum{eigen.NewValue(ball.Complex{Re: ball.Int(-1)})}
	}
	images := make([]complex128, len(spectrum))
	for i, v := range spectrum {
		images[i] = (v.Complex128() + 1) * complex(target.Float64(), 0)
	}
	relative := theorems.New(spectrum, prec)
	verdict := p.base.Judge(p.base.Meets(relative.LogRadius(), ball.Int(0)))
	return theorems.Outcome{Radius: relative.Radius.Mul(target), Verdict: verdict}, images
}

// pass returns the Jacobian of one pass through the stages over its target, less I.
func (p *Problem) pass(b *block, stages []schedule.Stage) (product ball.Matrix) {
	for i, s := range stages {
		var m ball.Matrix
		if s.Inner == nil {
			m = b.tightPower(s.K)
		} else {
			m = newPowers(p.pass(b, s.Inner), compose).at(s.K).Slice(0, b.sync.Carried, 0, b.sync.Carried)
		}
		alpha, gamma := s.Alpha.At(b.D.Prec()), ball.Int(0)
		if p.accelerating() {
			gamma = p.scale(theorems.Steps(stages[i : i+1])).position(ball.Int(1).Sub(s.Alpha)).At(b.D.Prec())
		}
		schedule.OnBlock(b.sync, m.Data, func(x ball.Real, diagonal bool) ball.Real {
			if diagonal {
				return x.Mul(alpha).Add(gamma)
			}
			return x.Mul(alpha)
		})
		if i > 0 {
			m = compose(m, product)
		}
		product = m
	}
	return product
}

func (p *Problem) spectrum(m ball.Matrix) (eigen.Spectrum, error) {
	if p.prove || m.Rows <= maxHurwitz {
		return eigen.EncloseContext(p.ctx, m, eigen.General)
	}
	estimate, err := eigen.EstimateContext(p.ctx, m.Mid())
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
