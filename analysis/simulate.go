package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"sync"

	"lacheck/dynamics"
)

// Limits of a simulation.
const (
	MaxSteps      = 1_000_000_000 // for SimulateOptions.Steps
	MaxTrajectory = 25_000_000    // numbers kept of one run
)

// SimulateOptions direct [Simulate]. The zero value is ready to use. The setting
// is Options.K and Options.Alpha; what they leave out, the analysis chooses.
type SimulateOptions struct {
	From    string   // "x=2.5,y=-1" or a checkpoint; by default the game's at, or a point near the stationary one
	Steps   int      // base steps; by default 1,000 or 20 cycles, in whole cycles
	Every   int      // the trajectory keeps every so many steps; by default at most 10,000 points
	Show    []string // formulas to evaluate where each run ends
	Predict bool     // analyze the game even if it is large

	// NeedLookahead makes it an error, before any run, that no setting is given or found.
	NeedLookahead bool
}

// A Simulation is a run of the base method, and one of Lookahead from the same start.
type Simulation struct {
	Heading
	Start     []float64 `json:"start"`
	Steps     int       `json:"steps"`
	Point     []float64 `json:"point"` // the stationary point nearest to the start; nil if none is known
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

// Field returns a function that sets dst to the game's field v at x, which the
// methods descend. The function is not safe for concurrent use.
func (s *Simulation) Field() func(dst, x []float64) { return s.Base.model.game.NewField().Eval }

// A Run is what a method did on the real, nonlinear field.
type Run struct {
	K            int       `json:"k,omitempty"` // 0 for the base method
	Alpha        float64   `json:"alpha,omitempty"`
	Steps        int       `json:"steps"` // fewer than asked for if the run stopped
	Ending       Ending    `json:"ending"`
	Summary      string    `json:"summary"`
	Distance     *float64  `json:"distance"`         // from Final to Simulation.Point
	Residual     *float64  `json:"residual"`         // max |v(Final)|
	Predicted    *Number   `json:"predicted_rate"`   // per base step, near Simulation.Point
	Measured     *float64  `json:"measured_rate"`    // per base step, from how far a cycle moves
	MeasuredOver *[2]int   `json:"measured_over"`    // the first and last step that Measured rests on
	Local        bool      `json:"measured_locally"` // those steps stay near enough to Simulation.Point for Predicted to apply
	Values       []Value   `json:"values"`           // the players' objectives, then SimulateOptions.Show
	Final        []float64 `json:"final"`

	Trajectory Trajectory `json:"-"`

	model *model
	run   *dynamics.Run
}

// Name tells the two runs apart: "base" or "lookahead".
func (r *Run) Name() string {
	if r.K == 0 {
		return "base"
	}
	return "lookahead"
}

// Simulate runs the base method with and without Lookahead, and sets the measured
// rates beside the predicted ones. An error means bad input; a run that overflows
// is a result. It is safe for concurrent use.
func Simulate(in Input, o Options, so SimulateOptions) (*Simulation, error) {
	if err := so.validate(in, o); err != nil {
		return nil, err
	}
	m, err := load(in, o)
	if err != nil {
		return nil, err
	}
	e, err := m.plan(so)
	if err != nil {
		return nil, err
	}
	s := &Simulation{Heading: m.heading(), Start: e.start, Steps: e.steps, Point: e.point}
	s.Notes = e.notes
	var other sync.WaitGroup
	if e.lookahead != nil {
		other.Go(func() { s.Lookahead = e.perform(e.lookahead, e.predictedWith, func(string) {}) })
	}
	s.Base = e.perform(nil, e.predictedAlone, m.progress)
	other.Wait()
	return s, nil
}

func (so SimulateOptions) validate(in Input, o Options) error {
	switch {
	case in.Jacobian != "" || in.Eigenvalues != "":
		return errors.New("a simulation needs a game, not --jacobian or --eigenvalues")
	case len(o.K) > 1:
		return errors.New("a simulation takes one period, as in --k 5")
	case so.Steps < 0 || so.Steps > MaxSteps:
		return fmt.Errorf("--steps is %d, but must lie between 1 and the limit of %d", so.Steps, MaxSteps)
	case so.Every < 0:
		return fmt.Errorf("--every is %d, but must be 1 or more", so.Every)
	}
	return nil
}

// The length of a run by default.
const (
	defaultSteps  = 1000
	defaultCycles = 20
)

func (so SimulateOptions) steps(la *dynamics.Lookahead) int {
	if la == nil {
		return cmp.Or(so.Steps, defaultSteps)
	}
	return cmp.Or(so.Steps, la.K*min(max(defaultCycles, ceilDiv(defaultSteps, la.K)), MaxSteps/la.K))
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
