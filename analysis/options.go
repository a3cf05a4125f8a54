package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"strings"

	"lacheck/dynamics"
	"lacheck/theorems"
)

// Input names what to analyze: a game, or exactly one of the three data files.
type Input struct {
	Text string // a game, in the language of docs/language.md
	Name string // what messages call the game
	Dir  string // the folder that its load calls are relative to

	Bilinear    string // the matrix A of min_x max_y xᵀAy
	Jacobian    string // a square matrix
	Eigenvalues string // a list of real or complex numbers
	Of          Of     // what Jacobian or Eigenvalues describes
	Players     []int  // each player's number of variables in Jacobian
	Partial     bool   // Eigenvalues is not the whole spectrum
}

// Of says which map an imported Jacobian or spectrum belongs to.
type Of string

// The two maps.
const (
	OfField Of = "field" // H, of the stacked gradients; the method is applied to it
	OfStep  Of = "step"  // J, of one whole step of the base method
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
	KMax     int             `json:"k_max,omitempty"`     // how far windows and the best setting are searched
	State    dynamics.Policy `json:"state,omitempty"`     // optimizer state at the sync; keep by default
	Digits   int             `json:"digits,omitempty"`    // correct digits wanted
	Prove    bool            `json:"prove,omitempty"`     // prove at any size
	Top      int             `json:"top,omitempty"`       // only this many eigenvalues, without forming J

	// Outputs are the files that the caller will write. To read one of them is an error, since it would be lost.
	Outputs []string `json:"-"`

	// Progress, if set, is told what the analysis is busy with.
	Progress func(stage string) `json:"-"`
}

// Limits and defaults.
const (
	MaxDigits = 1000       // for Options.Digits
	MaxKMax   = 10_000_000 // for Options.KMax
	MaxRows   = 10_000     // entries of Options.K
	MaxTop    = 500        // for Options.Top
	MaxDense  = 10_000     // rows of a Jacobian that is formed; past it only the top is computed

	provedByDefault = 200 // variables
	defaultTop      = 20
)

func (o Options) validate() error {
	for _, r := range []struct {
		flag         string
		value, limit int
	}{{"--digits", o.Digits, MaxDigits}, {"--k-max", o.KMax, MaxKMax}, {"--top", o.Top, MaxTop}, {"the length of --k", len(o.K), MaxRows}} {
		if r.value < 0 || r.value > r.limit {
			return fmt.Errorf("%s is %d, but must lie between 1 and the limit of %d", r.flag, r.value, r.limit)
		}
	}
	for _, k := range o.K {
		if k < 1 || k > theorems.MaxK {
			return fmt.Errorf("--k is %d, but must lie between 1 and the limit of %d", k, theorems.MaxK)
		}
	}
	switch {
	case o.Alpha != "" && len(o.K) != 1:
		return errors.New("--alpha needs one period beside it, as in --k 5 --alpha 0.5")
	case o.Top > 0 && (o.Prove || o.Digits > 0):
		return errors.New("--top computes part of the spectrum, so it cannot go with --prove or --digits")
	}
	_, err := dynamics.ParsePolicy(string(o.policy()))
	return cmp.Or(err, checkPoint("--at", o.At))
}

func (o Options) policy() dynamics.Policy { return cmp.Or(o.State, dynamics.Keep) }

// parseAlpha returns the exact rate of the setting to check, or nil if there is none.
func (o Options) parseAlpha() (*big.Rat, error) {
	if o.Alpha == "" {
		return nil, nil
	}
	values, err := parseNumbers("--alpha", o.Alpha)
	if err != nil {
		return nil, err
	}
	if len(values) > 1 || values[0].Sign() <= 0 || values[0].Cmp(big.NewRat(1, 1)) >= 0 {
		return nil, fmt.Errorf("--alpha must be one number above 0 and below 1, not %s", strings.TrimSpace(o.Alpha))
	}
	return values[0], nil
}

func (o Options) progress(stage string) {
	if o.Progress != nil {
		o.Progress(stage)
	}
}
