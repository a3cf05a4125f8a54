package golden

import (
	"errors"

	"lacheck/analysis"
)

// A Result says how the test of one game ended.
type Result string

// The results.
const (
	Same    Result = "ok"
	Written Result = "written"
	Moved   Result = "differs"
	Missing Result = "no golden file"
	Broken  Result = "error"
)

// An Outcome is the test of one game.
type Outcome struct {
	Game        string       `json:"game"`
	Result      Result       `json:"result"`
	Differences []Difference `json:"differences,omitempty"`
	Error       string       `json:"error,omitempty"`
	Err         error        `json:"-"` // whose text Error is
}

// Run checks the games or, with update, writes their golden files (see [Update]).
// progress, unless nil, is told each game's name.
func Run(games []string, update bool, options *analysis.Options, progress func(string)) []Outcome {
	outcomes := make([]Outcome, len(games))
	for i, game := range games {
		if progress != nil {
			progress(game)
		}
		o := Outcome{Game: game, Result: Same}
		var err error
		if update {
			o.Result, err = Written, Update(game, options)
		} else {
			o.Differences, err = Check(game)
		}
		switch {
		case errors.Is(err, errMissing):
			o.Result = Missing
		case err != nil:
			o.Result, o.Error, o.Err = Broken, err.Error(), err
		case len(o.Differences) > 0:
			o.Result = Moved
		}
		outcomes[i] = o
	}
	return outcomes
}
