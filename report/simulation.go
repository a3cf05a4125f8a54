package report

import (
	"fmt"

	"gonum.org/v1/gonum/floats"
)

// A Simulation is a run of the base method, and one of Lookahead from the same start.
type Simulation struct {
	Heading
	Start     []float64 `json:"start"`
	Steps     int       `json:"steps"`
	Seed      *uint64   `json:"seed,omitempty"` // of a noisy run
	Point     []float64 `json:"point"`          // the stationary point nearest to the start; nil if none is known
	Base      *Run      `json:"base"`
	Lookahead *Run      `json:"lookahead"` // nil if no setting is given or found
}

// Runs returns the base run and, if there is one, that of Lookahead.
func (s *Simulation) Runs() []*Run {
	if s.Lookahead == nil {
		return []*Run{s.Base}
	}
	return []*Run{s.Base, s.Lookahead}
}

// A Run is what a method did on the real, nonlinear field.
type Run struct {
	K              int       `json:"k,omitempty"` // 0 for the base method; of a schedule, the steps of its whole cycle
	Alpha          float64   `json:"alpha,omitempty"`
	Stages         []Stage   `json:"stages,omitempty"` // of a schedule, in place of Alpha
	Steps          int       `json:"steps"`            // fewer than asked for if the run stopped
	Ending         Ending    `json:"ending"`
	Summary        string    `json:"summary"`
	Distance       *float64  `json:"distance"`       // from Final to Simulation.Point
	Residual       *float64  `json:"residual"`       // max |v(Final)|
	Predicted      *Number   `json:"predicted_rate"` // per base step, near Simulation.Point
	PredictedRange *Range    `json:"predicted_rate_range,omitempty"`
	Measured       *float64  `json:"measured_rate"`    // per base step, from how far a cycle moves
	MeasuredOver   *[2]int   `json:"measured_over"`    // the first and last step that Measured rests on
	Local          bool      `json:"measured_locally"` // those steps stay near enough to Simulation.Point for Predicted to apply
	Values         []Value   `json:"values"`           // the players' objectives, then SimulateOptions.Show
	Final          []float64 `json:"final"`

	Noise         *Moments `json:"noise,omitempty"`          // as predicted; Predicted is then its rate
	MeasuredFloor *float64 `json:"measured_floor,omitempty"` // the root mean square distance at the syncs of the second half

	Trajectory Trajectory `json:"-"`
	Arrays     []Array    `json:"-"` // of its checkpoint
}

// Setting names the setting of a Lookahead run.
func (r *Run) Setting() string {
	if r.Stages != nil {
		return Plan{Stages: r.Stages}.Name()
	}
	return fmt.Sprintf("k = %d, α = %g", r.K, r.Alpha)
}

// Name tells the two runs apart: "base" or "lookahead".
func (r *Run) Name() string {
	if r.K == 0 {
		return "base"
	}
	return "lookahead"
}

// An Ending says what a run was doing when it ended. It is an observation, not a proof.
type Ending string

// The endings.
const (
	Converged   Ending = "converged"   // at Simulation.Point or, without one, at some stationary point
	Approaching Ending = "approaching" // closing in on Simulation.Point
	Elsewhere   Ending = "elsewhere"   // at another stationary point
	Resting     Ending = "resting"     // of a [Sample]: from sync to sync at one place, which is not known to be stationary
	Cycling     Ending = "cycle"       // coming back to where it was
	Diverging   Ending = "diverging"   // moving away from Simulation.Point
	Stopped     Ending = "stopped"     // by overflow, or by an implicit step without a solution
	Wandering   Ending = "wandering"   // under noise, at a steady distance from Simulation.Point
	Unsettled   Ending = "unsettled"   // none of these is plain
)

// A Value is a formula's value where a run ends.
type Value struct {
	Name    string     `json:"name"`
	Numbers []*float64 `json:"value"` // by row; nil where it is undefined or infinite
}

// A Trajectory is a run's points at evenly spaced steps, with its first and its last.
type Trajectory struct {
	Steps  []int     // ascending, from 0
	Points []float64 // end to end
}

// At returns the point after Steps[i] steps. Callers must not change it.
func (t Trajectory) At(i int) []float64 {
	n := len(t.Points) / len(t.Steps)
	return t.Points[i*n : (i+1)*n]
}

// Distances returns each point's Euclidean distance from x.
func (t Trajectory) Distances(x []float64) []float64 {
	distances := make([]float64, len(t.Steps))
	for i := range distances {
		distances[i] = floats.Distance(t.At(i), x, 2)
	}
	return distances
}
