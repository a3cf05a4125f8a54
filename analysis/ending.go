package analysis

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"lacheck/dynamics"
	"lacheck/game"
)

// An Ending says what a run was doing when it ended. It is an observation, not a proof.
type Ending string

// The endings.
const (
	Converged   Ending = "converged"   // at Simulation.Point or, without one, at some stationary point
	Approaching Ending = "approaching" // closing in on Simulation.Point
	Elsewhere   Ending = "elsewhere"   // at another stationary point
	Cycling     Ending = "cycle"       // coming back to where it was
	Diverging   Ending = "diverging"   // moving away from Simulation.Point
	Stopped     Ending = "stopped"     // by overflow, or by an implicit step without a solution
	Unsettled   Ending = "unsettled"   // none of these is plain
)

const (
	arrived = 1e-6 // of the distance or the gradient at the start
	steady  = 0.01 // the change in the farthest distance from one quarter of the run to the next
)

// ending classifies a run, and says so in a sentence that lacks its subject.
func (e *experiment) ending(r *Run, w *watcher, stop error) (Ending, string) {
	if stop != nil {
		return Stopped, describeStop(stop)
	}
	from, to := floats.Distance(e.start, w.centre, 2), floats.Distance(r.Final, w.centre, 2)
	if e.point != nil && from == 0 && to == 0 {
		return Converged, "starts at the stationary point and stays there."
	}
	if e.point != nil && to <= max(arrived*from, 1e-14*scaleOf(e.point)) {
		return Converged, "converges to the stationary point."
	}
	if e.point == nil && r.Residual != nil && *r.Residual <= arrived*residual(e.game.NewField(), e.start) {
		return Converged, fmt.Sprintf("reaches a point whose largest gradient entry is %.3g.", *r.Residual)
	}
	if other := e.otherPoint(r.Final, to); other != nil {
		heading := e.heading()
		return Elsewhere, "ends at another stationary point" + prefixed(", ", heading.Describe(other)) + "."
	}
	if w.farthest[0] == 0 || w.farthest[1] == 0 {
		return Unsettled, "runs too briefly to show a trend."
	}
	trend := w.farthest[1]/w.farthest[0] - 1
	// Where the linearization holds, a rate other than 1 is a slow spiral and no cycle.
	spiral := w.farthest[1] < w.linear && r.Predicted != nil && !r.Predicted.value.Contains(PlainNumber(1).value)
	switch {
	case r.K > 0 && w.reach <= arrived*to && !spiral:
		return Cycling, "ends in a cycle: each sync returns to one point, which is not stationary."
	case math.Abs(trend) < steady && w.returns >= 2 && !spiral && e.point == nil:
		return Cycling, "ends in a cycle."
	case math.Abs(trend) < steady && w.returns >= 2 && !spiral:
		return Cycling, fmt.Sprintf("ends in a cycle, at distances of %.3g to %.3g from the stationary point.", w.closest, w.farthest[1])
	case e.point == nil:
		return Unsettled, "has not come to rest."
	case trend < -steady && to < from:
		return Approaching, fmt.Sprintf("is approaching the stationary point: the distance fell from %.3g to %.3g.", from, to)
	case trend > steady && to > from:
		return Diverging, fmt.Sprintf("is moving away from the stationary point: the distance grew from %.3g to %.3g.", from, to)
	}
	return Unsettled, fmt.Sprintf("has not settled: the distance to the stationary point went from %.3g to %.3g.", from, to)
}

func describeStop(err error) string {
	var step *dynamics.StepError
	if errors.As(err, &step) && errors.Is(err, dynamics.ErrOverflow) {
		return fmt.Sprintf("stops at step %d, where it overflows or leaves the game's domain.", step.Step)
	}
	return fmt.Sprintf("stops %v.", err)
}

// otherPoint returns a stationary point that is far closer to x than the known one, which lies at the given distance.
func (e *experiment) otherPoint(x []float64, distance float64) []float64 {
	if e.point == nil || e.Top > 0 {
		return nil
	}
	search, err := e.game.Find(game.Options{Start: x})
	if err != nil || len(search.Points) == 0 {
		return nil
	}
	if p := nearest(search.Points, x); floats.Distance(p.X, x, 2) < distance/100 {
		return p.X
	}
	return nil
}

func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}
