package golden

import (
	"context"
	"errors"
	"fmt"

	"lacheck/analysis"
	"lacheck/internal/atomicfile"
	"lacheck/internal/progress"
	"lacheck/internal/slice"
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
	Dropped     []string     `json:"dropped,omitempty"` // the options that an update no longer records, as flags
	Error       string       `json:"error,omitempty"`
	Err         error        `json:"-"` // whose text Error is
}

// Check replays the games' golden files.
func Check(ctx context.Context, games []string) []Outcome {
	return run(ctx, games, func(o *Outcome) {
		o.Result = Same
		if o.Differences, o.Err = check(ctx, o.Game); len(o.Differences) > 0 {
			o.Result = Moved
		}
	})
}

// Update writes the games' golden files, with the given options or, if they are nil, the ones that each records.
// If a file cannot be written, or two are one, it returns an error before any work.
func Update(ctx context.Context, games []string, options *analysis.Options) ([]Outcome, error) {
	var refusals []error
	owners := map[string]string{}
	for _, game := range games {
		path := goldenPath(game)
		place := realPath(path)
		if other, taken := owners[place]; taken {
			refusals = append(refusals, fmt.Errorf("%s and %s need different golden files, but %s is the same file for both", other, game, path))
		}
		owners[place], refusals = game, append(refusals, atomicfile.Check(path))
	}
	if err := errors.Join(refusals...); err != nil {
		return nil, err
	}
	return run(ctx, games, func(o *Outcome) {
		o.Result = Written
		o.Dropped, o.Err = update(ctx, o.Game, options)
	}), nil
}

func run(ctx context.Context, games []string, test func(*Outcome)) []Outcome {
	return slice.Map(games, func(game string) Outcome {
		progress.Tell(ctx, "%s", game)
		o := Outcome{Game: game}
		switch test(&o); {
		case errors.Is(o.Err, errMissing):
			o.Result, o.Err = Missing, nil
		case o.Err != nil:
			o.Result, o.Error = Broken, o.Err.Error()
		}
		return o
	})
}
