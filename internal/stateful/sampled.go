package stateful

import (
	"cmp"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
	"lacheck/internal/dense"
)

// A probe measures the cycle's radius at one period, in plain float64.
type probe struct {
	blocks []*block
	powers []*mat.Dense // E of each block
	sc     scale
	target float64
}

func (p *Problem) probe(k int) probe {
	pr := probe{blocks: slices.Clone(p.blocks), sc: p.scale(k), target: p.base.Target(k).Float64()}
	for _, b := range p.blocks {
		pr.powers = append(pr.powers, b.increment.at(k).Slice(0, b.size, 0, b.size).Mid())
	}
	return pr
}

// logRadius returns ln of the radius over the target, or +Inf where float64 overflows.
func (pr probe) logRadius(t float64) float64 {
	alpha, gamma := t, 0.0
	if pr.sc.accelerating {
		alpha, gamma = 1-t*pr.sc.kappa.Float64(), t
	}
	excess := -1.0
	for i, b := range pr.blocks {
		m := mat.DenseCopyOf(pr.powers[i])
		for row := range b.Params {
			floats.Scale(alpha, m.RawRowView(row))
			m.Set(row, row, m.At(row, row)+gamma)
		}
		spectrum, err := dense.Eigen(m)
		if err != nil {
			return math.Inf(1)
		}
		for _, e := range withoutNeutral(spectrum.Values, b.Neutral, pr.target, func(e complex128) complex128 { return e }) {
			excess = max(excess, 2*real(e)+real(e)*real(e)+imag(e)*imag(e))
		}
	}
	return math.Log1p(excess) / 2
}

// withoutNeutral drops the n eigenvalues that stand for λ = 1, which is 1/target − 1 here.
func withoutNeutral[E any](values []E, n int, target float64, position func(E) complex128) []E {
	if n == 0 {
		return values
	}
	distance := func(e E) float64 { return cmplx.Abs((position(e)+1)*complex(target, 0) - 1) }
	slices.SortFunc(values, func(a, b E) int { return cmp.Compare(distance(a), distance(b)) })
	return values[n:]
}

// grid lists where t is sampled, as shares of its reach: closely near 0, where
// ranges are often narrow, and evenly above.
var grid = [...]float64{1e-5, 1e-3, 0.01, 0.03, 1. / 16, 2. / 16, 3. / 16, 4. / 16, 5. / 16, 6. / 16, 7. / 16,
	8. / 16, 9. / 16, 10. / 16, 11. / 16, 12. / 16, 13. / 16, 14. / 16, 15. / 16, 0.999}

// sampled returns the t at which samples put the log radius below level. Each end
// is moved outward by the given number of bisections.
func (p *Problem) sampled(k int, level float64, bisections int) region {
	pr := p.probe(k)
	reach := min(p.reach(k, pr.sc), 1e6)
	edge := func(inside, outside float64) ball.Real {
		for range bisections {
			if t := (inside + outside) / 2; pr.logRadius(t) < level {
				inside = t
			} else {
				outside = t
			}
		}
		return ball.Float(inside)
	}
	var r region
	before, wasInside := 0.0, false
	for i, share := range grid {
		t := share * reach
		inside := pr.logRadius(t) < level
		switch {
		case inside && i == 0:
			r = append(r, piece{span{ball.Int(0), ball.Float(reach)}, 1})
		case inside && !wasInside:
			r = append(r, piece{span{edge(t, before), ball.Float(reach)}, 1})
		case !inside && wasInside:
			r[len(r)-1].to = edge(before, t)
		}
		before, wasInside = t, inside
	}
	return r
}

// probeCost estimates the work of one logRadius, in the units of [Problem.Periods].
func (p *Problem) probeCost() float64 {
	var cost float64
	for _, b := range p.blocks {
		n := float64(b.size)
		cost += 0.1 + n*n/200 + n*n*n/3e4
	}
	return cost
}
