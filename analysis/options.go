package analysis

import (
	"lacheck/analysis/internal/linearize"
	"lacheck/analysis/internal/noise"
	"lacheck/analysis/internal/simulate"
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

// SweepOptions say what [Sweep] varies.
type SweepOptions struct {
	// Vary is NAME=FROM:TO or NAME=A,B,C. The name is a constant of the game or else an option
	// of the method. method.NAME always means the option, and NAME[1] the second player's value of it.
	// Values may be formulas such as 2*pi/3; one that is not rational is rounded to 15 digits.
	Vary string
	// Vary2 is a second thing to vary, in the same form, and makes the series a grid.
	Vary2 string

	Values int  // how many in each range: by default 21, or 11 in a grid
	Log    bool // space each range of positive numbers by a constant factor

	// Map asks only where on a grid the methods converge, and how fast. The default grid is finer. A given setting is only
	// checked for convergence, and no other is looked for. Without one, or Options.KMax, only some periods are tried.
	Map bool
}

// BasinOptions direct [BasinContext]. The zero value is ready to use.
type BasinOptions struct {
	Cells bool // list the proved cells
	Base  bool // find the base method's basin too

	// NeedPlane makes it an error, before any start is tried, unless exactly two variables range.
	NeedPlane bool
}

// WholeSample, as Options.Batch, gives a game with a sample the exact gradients of its mean.
const WholeSample = "all"

// Limits.
const (
	MaxDigits = 1000               // for Options.Digits
	MaxKMax   = 10_000_000         // for Options.KMax
	MaxRows   = 10_000             // entries of Options.K
	MaxStages = 16                 // for Options.Stages
	MaxMemory = 100_000            // for Options.Memory
	MaxTop    = 500                // for Options.Top
	MaxBatch  = noise.MaxBatch     // for Options.Batch
	MaxDense  = linearize.MaxDense // rows of a Jacobian that is formed; past it only the top is computed

	MaxSteps      = simulate.MaxSteps      // for SimulateOptions.Steps
	MaxTrajectory = simulate.MaxTrajectory // numbers kept of one run
	MaxShown      = simulate.MaxShown      // numbers in the value of one of SimulateOptions.Show
	MaxValues     = sweep.MaxValues        // of a sweep
)

// An OptionError is bad input that one option is at fault for. Its field Option is the Go name, such as "Options.KMax".
type OptionError = option.Error
