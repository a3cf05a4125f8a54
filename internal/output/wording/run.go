package wording

import (
	"errors"
	"fmt"
	"strings"

	"lacheck/dynamics"
	"lacheck/report"
)

// An Observation is what was seen of a run, beyond what its report holds.
type Observation struct {
	Stop              error     // why it stopped
	Other             []float64 // the other stationary point, at which it ends
	From, To          float64   // the first and last distance from the stationary point
	Closest, Farthest float64   // those of a cycle
	Brief             bool      // too short to show a trend
	Unsynced          bool      // it ends before the first sync
	AtRest            bool      // each sync returns to one point
	Undefined         bool      // a loss is, where it ends
}

// Ending says how a run ended, in a sentence that lacks its subject.
func Ending(s *report.Simulation, r *report.Run, o Observation) string {
	if o.Undefined {
		o.Undefined = false
		return Ending(s, r, o) + " A loss is undefined or infinite where it ends."
	}
	switch known, other := s.Point != nil, ShortPoint(&s.Heading, o.Other); {
	case errors.Is(o.Stop, dynamics.ErrOverflow):
		return fmt.Sprintf("stops at step %d, where it overflows or leaves the game's domain.", r.Steps+1)
	case o.Stop != nil:
		return fmt.Sprintf("stops at step %d: %v.", r.Steps+1, o.Stop)
	case r.Ending == report.Converged && !known:
		return fmt.Sprintf("reaches a point whose largest %s entry is %.3g.", ResidualName(&s.Heading), *r.Residual)
	case r.Ending == report.Converged && o.From == 0 && o.To == 0:
		return "starts at the stationary point and stays there."
	case r.Ending == report.Converged:
		return "converges to the stationary point."
	case r.Ending == report.Elsewhere:
		return strings.TrimSuffix("ends at another stationary point, "+other, ", ") + "."
	case r.Ending == report.Wandering:
		return fmt.Sprintf("wanders, at a root mean square distance of %.3g from the stationary point.", *r.MeasuredFloor)
	case o.Unsynced:
		return "ends before its first cycle does, so it shows nothing of Lookahead."
	case o.Brief:
		return "runs too briefly to show a trend."
	case o.AtRest:
		return "ends in a cycle: each sync returns to one point, which is not stationary."
	case r.Ending == report.Cycling && !known:
		return "ends in a cycle."
	case r.Ending == report.Cycling:
		return fmt.Sprintf("ends in a cycle, at distances of %.3g to %.3g from the stationary point.", o.Closest, o.Farthest)
	case !known:
		return "has not come to rest."
	case r.Ending == report.Approaching:
		return fmt.Sprintf("is approaching the stationary point: the distance fell from %.3g to %.3g.", o.From, o.To)
	case r.Ending == report.Diverging:
		return fmt.Sprintf("is moving away from the stationary point: the distance grew from %.3g to %.3g.", o.From, o.To)
	}
	return fmt.Sprintf("has not settled: the distance to the stationary point went from %.3g to %.3g.", o.From, o.To)
}
