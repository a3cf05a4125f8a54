package stateful

import (
	"slices"

	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/internal/output/view"
)

// LogRates estimates ln of the radius per base step at period k for each α in
// (0, 1). It is +Inf where float64 overflows.
func (p *Problem) LogRates(k int, alphas []float64) []float64 {
	pr := p.coarse.probe(k)
	logRates := make([]float64, len(alphas))
	for i, step := range alphas {
		if p.accelerating() {
			step = 1 - step
		}
		logRates[i] = p.logRate(k, pr.logRadius(pr.sc.position(ball.Float(step)).Float64()))
	}
	return logRates
}

// RateCost estimates the work of one entry of [Problem.LogRates], in the units of [Problem.Periods].
func (p *Problem) RateCost() float64 { return p.probeCost() }

// Coarse returns the same problem in float64, where ranges have fewer digits and cost far less.
func (p *Problem) Coarse() *Problem { return p.coarse }

// Blocks returns the summands of J that enter the cycle, unless one has more than mostRows.
func (p *Problem) Blocks(mostRows int) (view.Blocks, bool) {
	all := view.Blocks{Shifted: [][2]float64{}, Reset: p.state == dynamics.Reset}
	for _, b := range p.blocks {
		if b.Rows() > mostRows {
			return all, false
		}
		rows := slices.Collect(slices.Chunk(slices.Clone(b.mid().RawMatrix().Data), b.Rows()))
		all.Blocks = append(all.Blocks, view.Block{Increment: rows, Params: b.Params, Neutral: b.Neutral})
	}
	return all, len(all.Blocks) > 0
}
