package stateful

import (
	"cmp"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/mat"

	"lacheck/analysis/internal/schedule"
	"lacheck/ball"
	"lacheck/eigen"
)

// A probe measures the cycle's radius at one period, in plain float64.
type probe struct {
	*Problem
	blocks          []*block
	powers, scratch []*mat.Dense // E of each block, and room for its cycle
	sc              scale
	target          float64
}

func (p *Problem) probe(k int) probe {
	pr := probe{Problem: p, blocks: slices.Clone(p.blocks), sc: p.scale(k), target: p.logUnit(k).Exp().Float64()}
	for _, b := range p.blocks {
		e := b.power(k).Mid()
		pr.powers, pr.scratch = append(pr.powers, e), append(pr.scratch, mat.DenseCopyOf(e))
	}
	return pr
}

// logRadius returns ln of the radius over the target, or +Inf where float64 overflows.
// It stops at what rounding can tell from 0, so that of two such periods the shorter is faster.
func (pr probe) logRadius(t float64) float64 {
	_, logRadius := pr.slowest(t)
	return logRadius
}

// slowest is logRadius, with the block that sets it, or nil if none is above rounding.
func (pr probe) slowest(t float64) (slowest *block, logRadius float64) {
	alpha, gamma := t, 0.0
	if pr.sc.accelerating {
		alpha, gamma = 1-t*pr.sc.kappa.Float64(), t
	}
	excess := -1 + 0x1p-53
	for i, b := range pr.blocks {
		m := pr.scratch[i]
		m.Copy(pr.powers[i])
		schedule.OnBlock(b.sync, m.RawMatrix().Data, func(x float64, diagonal bool) float64 {
			if diagonal {
				return float64(alpha*x) + gamma
			}
			return alpha * x
		})
		spectrum, err := b.estimate(m)
		if err != nil || pr.ctx.Err() != nil {
			return b, math.Inf(1)
		}
		if one := complex(1/pr.target-1, 0); b.Neutral > 0 {
			slices.SortFunc(spectrum, func(x, y complex128) int { return cmp.Compare(cmplx.Abs(x-one), cmplx.Abs(y-one)) })
		}
		for _, e := range spectrum[min(b.Neutral, len(spectrum)):] {
			if own := 2*real(e) + real(e)*real(e) + imag(e)*imag(e); own > excess {
				slowest, excess = b, own
			}
		}
	}
	return slowest, math.Log1p(excess) / 2
}

// estimate returns the eigenvalues of one of the block's cycles; of a real form, only one of each conjugate pair.
func (b *block) estimate(m *mat.Dense) ([]complex128, error) {
	if !b.isRealForm || m.RawMatrix().Rows > 4 {
		return eigen.Approximate(m)
	}
	at := func(i, j int) complex128 { return complex(m.At(2*i, 2*j), m.At(2*i+1, 2*j)) }
	values := []complex128{at(0, 0)}
	if m.RawMatrix().Rows == 4 {
		mean, gap := (at(0, 0)+at(1, 1))/2, (at(0, 0)-at(1, 1))/2
		root := cmplx.Sqrt(gap*gap + at(0, 1)*at(1, 0))
		if real(mean*cmplx.Conj(root)) < 0 {
			root = -root
		}
		values = []complex128{mean + root, (at(0, 0)*at(1, 1) - at(0, 1)*at(1, 0)) / (mean + root)} // the smaller without cancellation
	}
	if slices.ContainsFunc(values, func(z complex128) bool { return cmplx.IsNaN(z) || cmplx.IsInf(z) }) {
		return eigen.Approximate(m)
	}
	return values, nil
}

// grid lists where t is sampled, as shares of its reach: closely near 0, where
// ranges are often narrow, and evenly above. Large blocks get fewer samples.
func (p *Problem) grid() []float64 {
	if p.probeCost() > 100 {
		return []float64{0.01, 0.1, 0.3, 0.5, 0.7, 0.9}
	}
	shares := []float64{1e-5, 1e-3, 0.01, 0.03}
	for i := 1.0; i < 16; i++ {
		shares = append(shares, i/16)
	}
	return append(shares, 0.999)
}

func (p *Problem) sampledReach(k int) float64 { return min(p.reach(k, p.scale(k)).Hi(), 1e6) }

// samplePeriods tries as many periods as the budget allows. If those would not cover one turn of the
// slowest critical eigenvalue it spreads them over that turn. A sample can find an α, but never rule one out.
func (p *Problem) samplePeriods(kMax int, budget float64) (admissible, doubtful []int, reached int) {
	const fewest = 6 // samples; unless even that is far past the budget
	samples := int(budget / (p.probeCost() * float64(len(p.grid()))))
	if p.probeCost() < budget {
		samples = max(samples, fewest)
	}
	if samples == 0 {
		return nil, nil, 0
	}
	p.stride = max(1, int(min(p.base.TwoTurns()/2, float64(kMax)))/samples)
	for reached < min(kMax, samples*p.stride) && p.ctx.Err() == nil {
		if reached++; reached%p.stride == 0 && len(p.sampled(reached, 0)) > 0 {
			admissible = append(admissible, reached)
		} else {
			doubtful = append(doubtful, reached)
		}
	}
	return admissible, doubtful, reached
}

// Stride returns the distance between the periods that [Problem.Periods] sampled.
func (p *Problem) Stride() int { return p.coarse.stride }

// sampled returns the t at which samples put the radius below the target. The
// doubt at each end is narrowed by the given number of bisections.
func (p *Problem) sampled(k, bisections int) region {
	pr, reach := p.probe(k), p.sampledReach(k)
	const rounding = 0x1p-46 // a radius of exactly 1 must not pass for a smaller one
	var r region
	start, before, wasInside := 0.0, 0.0, false
	add := func(from, to float64, sign int) { r = append(r, piece{span{ball.Float(from), ball.Float(to)}, sign}) }
	for i, share := range append(p.grid(), 1) {
		if share == 1 && !wasInside { // the far end only closes a range
			break
		}
		t := share * reach
		inside := pr.logRadius(t) < -rounding
		if inside != wasInside && i > 0 {
			low, high := before, t
			for range bisections {
				if middle := (low + high) / 2; pr.logRadius(middle) < -rounding == inside {
					high = middle
				} else {
					low = middle
				}
			}
			if wasInside {
				add(start, low, 1)
			}
			add(low, high, 0)
			start = high
		}
		before, wasInside = t, inside
	}
	if wasInside {
		add(start, reach, 1)
	}
	return r
}

// sampledMinimum descends from the lowest sample at period k, between its
// neighbours, unless that sample is not even halfway down to bar.
func (p *Problem) sampledMinimum(k int, bar float64) (t, logRadius float64) {
	pr, reach := p.probe(k), p.sampledReach(k)
	shares := slices.Concat([]float64{0}, p.grid(), []float64{1})
	lowest, logRadius := 1, math.Inf(1)
	for i := 1; i < len(shares)-1; i++ {
		if value := pr.logRadius(shares[i] * reach); value < logRadius {
			lowest, logRadius = i, value
		}
	}
	if logRadius > bar/2 {
		return shares[lowest] * reach, logRadius
	}
	if at, value := goldenSection(pr.logRadius, shares[lowest-1]*reach, shares[lowest+1]*reach, p.refinements(28)); value < logRadius {
		return at, value
	}
	return shares[lowest] * reach, logRadius
}

// probeCost estimates the work of one logRadius, in the units of [Problem.Periods].
func (p *Problem) probeCost() float64 {
	var cost float64
	for _, b := range p.blocks {
		n := float64(b.sync.Carried)
		cost += 0.1 + n*n/400 + n*n*n/2e5
	}
	return cost
}
