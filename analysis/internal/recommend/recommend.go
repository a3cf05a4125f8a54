// Package recommend finds the setting or schedule with the lowest worst rate as the field's
// strength varies. It searches on samples, in float64, and then bounds that rate over the whole range.
package recommend

import (
	"context"
	"errors"
	"math"

	"lacheck/analysis/internal/cycle"
	"lacheck/analysis/internal/linearize"
	"lacheck/analysis/internal/schedule"
	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/internal/parallel"
	"lacheck/theorems"
)

// What a recommendation must keep to.
const (
	MostGrowth = 10   // of an eigenvalue within a stage
	thousand   = 1000 // α is a whole number of thousandths
)

// ErrTooLarge says that a search would take many times as long as the analysis.
var ErrTooLarge = errors.New("too large to search")

// A Problem is a base method over a range of fields. It is not safe for concurrent use.
type Problem struct {
	ctx    context.Context
	route  linearize.Route
	state  dynamics.Policy
	pieces []linearize.Piece
	margin float64

	arcs    []arc
	baseLog float64 // ln of the base method's worst radius
	last    int     // the longest period that is allowed, and of any use

	// These are only for kept or reset state.
	samples []linearize.Block
	spans   []span

	sketched bool // the rate of the latest setting is that of a sketch
	wholes   parallel.Memo[*linearize.Whole, *whole]
}

// New samples the pieces. The margin sets how finely k is searched, and kMax, unless it is 0, how far.
func New(ctx context.Context, route linearize.Route, state dynamics.Policy, pieces []linearize.Piece, margin float64, kMax int) (*Problem, error) {
	p := &Problem{ctx: ctx, route: route, state: state, pieces: pieces, margin: margin, baseLog: math.Inf(-1)}
	if err := p.sample(); err != nil {
		return nil, err
	}
	slowest := math.Inf(1)
	for _, a := range p.arcs {
		for _, z := range a {
			if p.baseLog = max(p.baseLog, z.log); z.angle > 0 {
				slowest = min(slowest, z.angle)
			}
		}
	}
	last := min(theorems.MaxK, math.Pi/max(margin, 0.01)/slowest) // from there on, the range spans a whole turn
	if p.baseLog > 0 {
		last = min(last, math.Log(MostGrowth)/p.baseLog)
	} else if p.baseLog < 0 {
		last = min(last, math.Ceil(-30/p.baseLog)) // no α cancels that much
	}
	if p.last = int(last); kMax > 0 {
		p.last = min(p.last, kMax)
	}
	return p, nil
}

// BaseLogRate estimates ln of the base method's worst rate.
func (p *Problem) BaseLogRate() float64 { return p.baseLog }

// target is the log rate to beat: that of 1 and of the base method, by more than rounding.
func (p *Problem) target() float64 { return min(p.baseLog, 0) * (1 + 1e-6) }

// A Choice is some stages, with an estimate of ln of their worst rate a step.
type Choice struct {
	Stages  []schedule.Stage
	LogRate float64
}

func (c Choice) logRadius() float64 { return c.LogRate * float64(theorems.Steps(c.Stages)) }

func stage(k, thousandths int) schedule.Stage {
	return schedule.Stage{K: k, Alpha: schedule.Thousandths(thousandths)}
}

// cycleOf returns the cycle on some blocks, without their null directions.
func (p *Problem) cycleOf(blocks ...linearize.Block) cycle.Cycle {
	spectrum := linearize.Spectrum(blocks, true)
	return cycle.New(p.ctx, cycle.Spec{Linearization: linearize.Linearization{Blocks: blocks}, Route: p.route, State: p.state,
		Transverse: true, Spectrum: spectrum, Problem: theorems.Rules{Converge: true}.Pose(spectrum, 0, ball.Plain)})
}

func (p *Problem) isPolynomial() bool {
	return cycle.Spec{Route: p.route, State: p.state}.IsPolynomial()
}
