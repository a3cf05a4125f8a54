package analysis

import (
	"cmp"
	"context"
	"math/big"
	"slices"
	"strings"

	"lacheck/analysis/internal/assess"
	"lacheck/analysis/internal/linearize"
	"lacheck/analysis/internal/schedule"
	"lacheck/analysis/internal/simulate"
	"lacheck/analysis/internal/source"
	"lacheck/analysis/internal/sweep"
	"lacheck/dynamics"
	"lacheck/internal/option"
	"lacheck/theorems"
)

// Options replace what a game says and direct the analysis. The zero value is
// ready to use. Numbers that must stay exact decimals are given as text.
type Options struct {
	Method   string          `json:"method,omitempty"`    // such as "eg(lr = 0.05)"; without lr it keeps the game's
	LR       string          `json:"lr,omitempty"`        // one step size, or one per player: "0.05,0.4"
	Set      []string        `json:"set,omitempty"`       // constants to replace: "eps=0.05"
	At       string          `json:"at,omitempty"`        // "x=0,y=0", or an .npz file with the variables by name
	NoRefine bool            `json:"no_refine,omitempty"` // analyze at the start as it is
	K        []int           `json:"k,omitempty"`         // the periods of the α table
	Alpha    string          `json:"alpha,omitempty"`     // with one K, a setting to check
	Schedule string          `json:"schedule,omitempty"`  // in place of Alpha and its K, stages to check: "30:0.45,140:0.4" or "4*(6:0.4):0.78"
	KMax     int             `json:"k_max,omitempty"`     // how far windows and the best setting are searched
	State    dynamics.Policy `json:"state,omitempty"`     // optimizer state at the sync; keep by default
	Digits   int             `json:"digits,omitempty"`    // correct digits wanted
	Prove    bool            `json:"prove,omitempty"`     // prove at any size
	Top      int             `json:"top,omitempty"`       // only this many eigenvalues, without forming J

	// Define names files whose methods Method and a game's using statement may call.
	Define []string `json:"define,omitempty"`
	// SecondMoment names a file with Adam's second moment for each variable, after bias correction.
	SecondMoment string `json:"second_moment,omitempty"`
	// From is a start or a box of starts, as in "x=2.4:2.6,y=-1", from which the setting must converge.
	From string `json:"from,omitempty"`
	// Margin is how wrong the strength of the field may be for what is recommended, as a share: "0.1" by default.
	Margin string `json:"margin,omitempty"`
	// Stages asks for the best schedule of up to this many stages too.
	Stages int `json:"stages,omitempty"`
	// For gives ranges of constants or options, as in "gamma=0.01:0.1". Verdicts and the recommendation are then for every value in them.
	For []string `json:"for,omitempty"`
	// VerdictOnly, beside a setting, asks for its verdict alone: no windows are searched and nothing is recommended, unless KMax, Margin or Stages ask for that.
	VerdictOnly bool `json:"verdict_only,omitempty"`
	// Goal is "converge" to ask only for convergence, even where the base method converges.
	Goal theorems.Goal `json:"goal,omitempty"`
	// Transverse assumes that the neutral directions are a manifold of equilibria, so that the transverse result is the verdict.
	Transverse bool `json:"transverse,omitempty"`

	// Noise is the deviation of normal noise on each entry of the field, for all players or for each: "0.1,0.3".
	Noise string `json:"noise,omitempty"`
	// Batch is the number of rows in a minibatch of the game's sample, "1" by default, or [WholeSample].
	Batch string `json:"batch,omitempty"`

	// Memory is the budget in GB, 4 by default. Work that would pass it takes a cheaper route and says so, or is refused.
	Memory int `json:"memory,omitempty"`

	// Outputs are the files that the caller will write. To read one of them is an error, since it would be lost.
	Outputs []string `json:"-"`

	// Progress, if set, is told what the analysis is busy with.
	Progress func(stage string) `json:"-"`
}

// SimulateOptions direct [Simulate]. The zero value is ready to use. The setting
// is Options.K and Options.Alpha; what they leave out, the analysis chooses.
type SimulateOptions struct {
	From    string   // "x=2.5,y=-1" or a checkpoint; by default the game's at, or a point near the stationary one
	Steps   int      // base steps; by default 1,000 or 20 cycles, in whole cycles, and no more than a few seconds' work
	Every   int      // the trajectory keeps every so many steps; by default at most 10,000 points
	Show    []string // formulas to evaluate where each run ends
	Predict bool     // analyze the game even if it is large
	Seed    string   // of a noisy run, a whole number; "1" by default

	// NeedLookahead makes it an error, before any run, that no setting is given or found.
	NeedLookahead bool
}

// CompareOptions direct [Compare]. The zero value is ready to use.
type CompareOptions struct {
	Also     []string // more methods, such as "gd_alt(momentum = -0.5)"
	NoTuning bool     // do not search for step sizes
}

// Limits.
const (
	MaxDigits = 1000               // for Options.Digits
	MaxKMax   = 10_000_000         // for Options.KMax
	MaxRows   = 10_000             // entries of Options.K
	MaxStages = 16                 // for Options.Stages
	MaxMemory = 100_000            // for Options.Memory
	MaxTop    = 500                // for Options.Top
	MaxDense  = linearize.MaxDense // rows of a Jacobian that is formed; past it only the top is computed

	MaxSteps      = simulate.MaxSteps      // for SimulateOptions.Steps
	MaxTrajectory = simulate.MaxTrajectory // numbers kept of one run
	MaxShown      = simulate.MaxShown      // numbers in the value of one of SimulateOptions.Show
	MaxValues     = sweep.MaxValues        // of a sweep
)

// An OptionError is bad input that one option is at fault for. Its field Option is the Go name, such as "Options.KMax".
type OptionError = option.Error

// question reads and checks what is asked at a point.
func (o Options) question(ctx context.Context) (q assess.Question, err error) {
	errs := []error{within(ctx, "{Options.Digits}", o.Digits, MaxDigits), within(ctx, "{Options.KMax}", o.KMax, MaxKMax), within(ctx, "{Options.Memory}", o.Memory, MaxMemory),
		within(ctx, "{Options.Top}", o.Top, MaxTop), within(ctx, "{Options.Stages}", o.Stages, MaxStages), within(ctx, "the length of {Options.K}", len(o.K), MaxRows)}
	for _, k := range o.K {
		if k < 1 || k > theorems.MaxK {
			errs = append(errs, option.Errorf(ctx, "{Options.K}"+outOfRange, k, theorems.MaxK))
		}
	}
	q = assess.Question{K: slices.Clone(o.K), KMax: o.KMax, Digits: o.Digits, Prove: o.Prove, Top: o.Top, NoRefine: o.NoRefine,
		Converge: o.Goal == theorems.Converge, Transverse: o.Transverse, Stages: o.Stages, WholeSample: o.Batch == WholeSample}
	q.Noise, err = o.level(ctx)
	errs = append(errs, err)
	if margin, err := source.Numbers(ctx, "{Options.Margin}", o.Margin); len(margin) == 1 && margin[0].Sign() >= 0 && margin[0].Cmp(big.NewRat(9, 10)) <= 0 {
		q.Margin = margin[0]
	} else if o.Margin != "" {
		errs = append(errs, err, option.Errorf(ctx, "{Options.Margin} must be one number from 0 to 0.9, as in 0.2 for 20%%, not %s", strings.TrimSpace(o.Margin)))
	}
	if o.Goal != "" && !q.Converge {
		errs = append(errs, option.Errorf(ctx, "{Options.Goal} can only be converge, not %q; without it the goal follows from the base method's radius", o.Goal))
	}
	if q.State, err = dynamics.ParsePolicy(string(cmp.Or(o.State, dynamics.Keep))); err != nil {
		errs = append(errs, &OptionError{Option: "Options.State", Err: err})
	}
	alpha, err := source.Numbers(ctx, "{Options.Alpha}", o.Alpha)
	switch err = cmp.Or(append(errs, err, source.ValidatePoint(ctx, "{Options.At}", o.At))...); {
	case err != nil:
	case o.Top > 0 && (o.Prove || o.Digits > 0):
		err = option.Errorf(ctx, "{Options.Top} computes part of the spectrum, so it cannot go with {Options.Prove} or {Options.Digits}")
	case o.Schedule != "" && alpha != nil:
		err = option.Errorf(ctx, "{Options.Schedule} takes the place of {Options.K} and {Options.Alpha}; give one or the other")
	case o.Schedule != "":
		if q.Given, err = schedule.Parse(o.Schedule); err != nil {
			err = option.Errorf(ctx, "{Options.Schedule}: %w", err)
		}
	case alpha == nil:
	case len(o.K) != 1:
		err = option.Errorf(ctx, "{Options.Alpha} needs one period beside it, as in {Options.K} 5 {Options.Alpha} 0.5")
	case len(alpha) > 1 || alpha[0].Sign() <= 0 || alpha[0].Cmp(big.NewRat(1, 1)) >= 0:
		err = option.Errorf(ctx, "{Options.Alpha} must be one number above 0 and below 1, not %s", strings.TrimSpace(o.Alpha))
	default:
		q.Given = []schedule.Stage{{K: o.K[0], Alpha: schedule.Rate(alpha[0])}}
	}
	q.VerdictOnly = o.VerdictOnly && q.Given != nil && o.KMax == 0 && o.Margin == "" && o.Stages == 0
	return q, err
}

const outOfRange = " is %d, but must lie between 1 and the limit of %d"

// within checks a count that is 0 where it is not given.
func within(ctx context.Context, name string, value, limit int) error {
	if value < 0 || value > limit {
		return option.Errorf(ctx, name+outOfRange, value, limit)
	}
	return nil
}
