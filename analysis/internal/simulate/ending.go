package simulate

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"lacheck/ball"
	"lacheck/game"
	"lacheck/internal/output/wording"
	"lacheck/report"
)

const (
	arrived = 1e-6 // of the distance or the gradient at the start
	steady  = 0.01 // the change in the farthest distance from one quarter of the run to the next
)

// ending classifies a run, and records what it saw.
func (e *experiment) ending(r *report.Run, h *history, seen *wording.Observation) report.Ending {
	from, to := floats.Distance(e.Start, h.centre, 2), floats.Distance(r.Final, h.centre, 2)
	seen.From, seen.To, seen.Closest, seen.Farthest = from, to, h.closest, h.farthest[1]
	if seen.Stop != nil {
		return report.Stopped
	}
	if r.Steps < r.K { // all that it saw is the base method
		seen.Unsynced = true
		return report.Unsettled
	}
	if e.job.Noisy() {
		seen.Brief = min(h.counts[0], h.counts[1]) == 0
		return e.noisyEnding(r, h, *seen)
	}
	trend := h.farthest[1]/h.farthest[0] - 1
	unstable := r.Predicted != nil && ball.Int(1).LessEq(r.Predicted.Enclosure())
	passing := e.game.Program.Set != nil && h.keepsMoving() // a projection can land a run on a stationary point that it then leaves
	switch {
	case passing:
	case e.Point != nil && trend > steady && h.farthest[0] > 0 && (unstable || to > 1e-11*scaleOf(e.Point)): // near, perhaps, but leaving
	case e.Point != nil && to <= max(arrived*from, 1e-14*scaleOf(e.Point)),
		e.Point == nil && r.Residual != nil && *r.Residual <= arrived*e.residual(e.Start):
		return report.Converged
	}
	if !passing && !(e.affine() && r.Predicted != nil && ball.Int(1).Less(r.Predicted.Enclosure())) { // or else all its stationary points are as unstable
		if seen.Other = e.otherPoint(r.Final, to); seen.Other != nil {
			return report.Elsewhere
		}
	}
	if seen.Brief = h.farthest[0] == 0 || h.farthest[1] == 0; seen.Brief {
		return report.Unsettled
	}
	// Near the point, only the rate 1 of an affine field tells a cycle from a slow spiral.
	spiral := h.farthest[1] < h.linear && r.Predicted != nil && !(e.affine() && r.Predicted.Enclosure().Contains(ball.Int(1)))
	switch seen.AtRest = r.K > 0 && h.reach <= arrived*to && !spiral; {
	case seen.AtRest, math.Abs(trend) < steady && h.returns >= 2 && !spiral:
		return report.Cycling
	case e.Point != nil && trend < -steady && to < from:
		return report.Approaching
	case e.Point != nil && trend > steady && to > from:
		return report.Diverging
	}
	return report.Unsettled
}

// otherPoint returns a stationary point at which x has arrived, given its distance from the known one.
func (e *experiment) otherPoint(x []float64, distance float64) []float64 {
	if e.Point == nil || e.byProducts {
		return nil
	}
	points, _, err := e.game.Find(e.ctx, game.Options{Start: x})
	if err != nil || len(points) == 0 || floats.Distance(points[0].X(), x, 2) >= arrived*distance {
		return nil
	}
	return points[0].X()
}
