package stateful

import (
	"cmp"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/mat"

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
		pr.powers, pr.scratch = append(pr.powers, b.floatPower(k)), append(pr.scratch, b.newCycle())
	}
	return pr
}

// cycle returns that of the i-th block over its target, less I, in the block's scratch space.
func (pr probe) cycle(i int, t float64) *mat.Dense {
	alpha, gamma := t, 0.0
	if pr.sc.accelerating {
		alpha, gamma = 1-t*pr.sc.kappa.Float64(), t
	}
	pr.blocks[i].syncFloats(pr.scratch[i], pr.powers[i], alpha, gamma)
	return pr.scratch[i]
}

// rounding keeps a radius of exactly 1 from passing for a smaller one.
const rounding = 0x1p-46

// inside reports that the radius is below the target. On a block of middle size, squarings show that sooner than eigenvalues.
func (pr probe) inside(t float64) bool {
	if b := pr.blocks[0]; len(pr.blocks) == 1 && b.Neutral == 0 && b.Rows() <= mostSquaredRows {
		if below, known := contracts(pr.cycle(0, t)); known {
			return below
		}
	}
	return pr.logRadius(t) < -rounding
}

const mostSquaredRows = 400

// logRadius returns ln of the radius over the target, or +Inf where float64 overflows.
// It stops at what rounding can tell from 0, so that of two such periods the shorter is faster.
func (pr probe) logRadius(t float64) float64 {
	_, logRadius := pr.slowest(t)
	return logRadius
}

// slowest is logRadius, with the block that sets it, or nil if none is above rounding.
func (pr probe) slowest(t float64) (slowest *block, logRadius float64) {
	excess := -1 + 0x1p-53
	var room [2]complex128
	for i, b := range pr.blocks {
		spectrum, err := b.estimate(pr.cycle(i, t), room[:0])
		if err != nil || !b.Complex && pr.ctx.Err() != nil {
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

// estimate returns the eigenvalues of one of the block's cycles; of a real form, only one of each conjugate pair, in room.
func (b *block) estimate(m *mat.Dense, room []complex128) ([]complex128, error) {
	if !b.Complex {
		return eigen.Approximate(m)
	}
	at := func(i, j int) complex128 { return complex(m.At(2*i, 2*j), m.At(2*i+1, 2*j)) }
	values := append(room, at(0, 0))
	if m.RawMatrix().Rows == 4 {
		mean, gap := (at(0, 0)+at(1, 1))/2, (at(0, 0)-at(1, 1))/2
		root := cmplx.Sqrt(gap*gap + at(0, 1)*at(1, 0))
		if real(mean*cmplx.Conj(root)) < 0 {
			root = -root
		}
		values = append(room, mean+root, (at(0, 0)*at(1, 1)-at(0, 1)*at(1, 0))/(mean+root)) // the smaller without cancellation
	}
	if slices.ContainsFunc(values, func(z complex128) bool { return cmplx.IsNaN(z) || cmplx.IsInf(z) }) {
		return eigen.Approximate(m)
	}
	return values, nil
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
