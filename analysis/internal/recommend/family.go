package recommend

import (
	"math"

	"lacheck/analysis/internal/linearize"
	"lacheck/ball"
	"lacheck/eigen"
	"lacheck/internal/slice"
	"lacheck/theorems"
)

// Join tells the search that one spectrum moves into another of its size, so that it sees a whole turn between them.
func (p *Problem) Join(from, to linearize.Linearization) {
	values := func(l linearize.Linearization) []complex128 {
		return slice.Map(linearize.Spectrum(l.Blocks, true), eigen.Value.Complex128)
	}
	p.arcs = append(p.arcs, connect(values(from), values(to))...)
}

// LogRadius bounds ln of the cycle's radius on any pieces, each over all its range.
func (p *Problem) LogRadius(pieces []linearize.Piece, c Choice) (lo, hi float64) {
	lo, hi = math.Inf(-1), math.Inf(-1)
	for _, piece := range pieces {
		least, most := p.logRadius(&piece, ball.Interval(piece.From, piece.To), c)
		lo, hi = max(lo, least), max(hi, most)
	}
	return lo, hi
}

// LogTarget returns ln of the radius that a choice must stay below.
func (p *Problem) LogTarget(c Choice) float64 { return p.target() * float64(theorems.Steps(c.Stages)) }

// Conclude returns what [Problem.Bound] does, given bounds on ln of the worst radius.
func (p *Problem) Conclude(c Choice, lo, hi float64) (rate ball.Real, _ theorems.Verdict) {
	switch target := p.LogTarget(c); {
	case lo >= target:
		return ball.Undefined(), theorems.Fails
	case hi < target:
		return theorems.Complement(ball.Float(max(hi, -700)).Div(ball.Int(theorems.Steps(c.Stages))).Expm1().Neg()), theorems.Holds
	}
	return ball.Undefined(), theorems.Undecided
}
