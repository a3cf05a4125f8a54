// Package simulate runs a base method on the real field, with and without
// Lookahead, and sets what it measures beside what the analysis predicts.
package simulate

import (
	"cmp"
	"context"
	"errors"

	"gonum.org/v1/gonum/floats"

	"lacheck/analysis/internal/assess"
	"lacheck/analysis/internal/linearize"
	"lacheck/analysis/internal/schedule"
	"lacheck/analysis/internal/source"
	"lacheck/internal/memory"
	"lacheck/internal/option"
	"lacheck/internal/output/wording"
	"lacheck/internal/parallel"
	"lacheck/internal/slice"
	"lacheck/report"
)

// Limits and defaults.
const (
	MaxSteps      = 1_000_000_000
	MaxTrajectory = 25_000_000 // numbers kept of one run

	defaultPoints, defaultNumbers = 10_000, 1_000_000 // of a trajectory, at most
	quickBilinear                 = 4000              // variables up to which a bilinear game is analyzed unasked
)

// Options are analysis.SimulateOptions.
type Options struct {
	From          string
	Steps, Every  int
	Show          []string
	Predict       bool
	Seed          string
	NeedLookahead bool
}

// An experiment is a simulation with everything chosen. Its runs only read it.
type experiment struct {
	*report.Simulation
	ctx      context.Context
	job      assess.Job
	game     *source.Game
	resumed  *source.Checkpoint // nil unless it holds the optimizer's state
	every    int
	formulas []formula

	byProducts bool // the Jacobian is not formed

	stages    []schedule.Stage   // of the Lookahead run
	predicted [2]*report.Number  // the rate without and with it
	moments   [2]*report.Moments // the same, with noise
}

// Run simulates a job on its game.
func Run(ctx context.Context, job assess.Job, g *source.Game, o Options, outputs source.Outputs) (*report.Simulation, error) {
	e := &experiment{Simulation: &report.Simulation{Heading: job.Heading()}, ctx: ctx, job: job, game: g}
	e.Notes = append([]string{}, job.NotChosen(ctx)...)
	if err := e.plan(o, outputs); err != nil {
		return nil, err
	}
	runs, err := parallel.Map(ctx, "run", 1+min(1, len(e.stages)), e.perform)
	if err != nil {
		return nil, err
	}
	if e.Base = runs[0]; len(runs) > 1 {
		e.Lookahead = runs[1]
	}
	return e.Simulation, nil
}

func (e *experiment) note(note string, args ...any) {
	e.Notes = append(e.Notes, wording.Note(e.ctx, note, args...))
}

func (e *experiment) plan(o Options, outputs source.Outputs) (err error) {
	if err = cmp.Or(e.readSeed(o.Seed), e.admit()); err != nil {
		return err
	}
	if e.formulas, err = e.compileFormulas(o.Show); err != nil {
		return err
	}
	if err := e.readStart(o.From, outputs); err != nil {
		return err
	}
	if given := e.Start; given != nil {
		if e.Start = e.projected(given); !floats.EqualApprox(given, e.Start, 1e-12) {
			e.note(wording.Projected)
		}
	}
	e.stages = e.job.Given
	if n := e.game.Dim(); o.Predict || n <= linearize.ProvedByDefault || n <= quickBilinear && e.game.Bilinear() && e.job.Method.SplitsBilinear() {
		e.predict(o.From != "" || e.game.Saved != nil)
	} else if e.Start == nil {
		return option.Errorf(e.ctx, "the game is large, so no stationary point was sought to start near: {SimulateOptions.Predict} finds one, or give a start, as in {SimulateOptions.From} x=1,y=1")
	} else {
		e.note(wording.NotAnalyzed)
	}
	switch {
	case e.Start == nil:
		return option.Errorf(e.ctx, "no stationary point is known to start near: give a start, as in {SimulateOptions.From} x=1,y=1")
	case !e.definedAt(e.Start):
		return errors.New("the start is outside the game's domain: a loss or its gradient is undefined or infinite there")
	case e.stages == nil && e.job.K != nil:
		return option.Errorf(e.ctx, "no α is known to help at k = %d: give one with {Options.Alpha}", e.job.K[0])
	case e.stages == nil && o.NeedLookahead:
		return option.Errorf(e.ctx, "no setting is known to help, so there is no Lookahead run: give one with {Options.K} and {Options.Alpha}")
	case e.stages == nil:
		e.note(wording.NoSetting)
	}
	e.chooseSteps(o.Steps)
	e.every = cmp.Or(o.Every, slice.Chunks(e.Steps, max(1, min(defaultPoints, defaultNumbers/len(e.Start)))))
	if most := max(1, MaxTrajectory/(len(e.Start)+1)); e.Steps/e.every > most {
		return option.Errorf(e.ctx, "a trajectory of %d points is past the limit of %d numbers: thin it with {SimulateOptions.Every} %d",
			e.Steps/e.every+1, MaxTrajectory, slice.Chunks(e.Steps, most))
	}
	return nil
}

// admit refuses runs whose vectors do not fit in memory.
func (e *experiment) admit() error {
	const plain, perState, implicit = 44, 12, 420 // vectors of both runs, with garbage; the last are the bases of GMRES
	vectors := plain + perState*e.job.Method.States()
	if e.job.Method.Implicit() {
		vectors += implicit
	}
	return memory.Admit(e.ctx, "simulating this game", 8*float64(vectors)*float64(e.game.Dim()))
}

// readStart takes the start from SimulateOptions.From, or else from at, if there is one.
func (e *experiment) readStart(from string, outputs source.Outputs) (err error) {
	program, saved, method := e.game.Program, e.game.Saved, e.job.Method
	switch {
	case source.IsCheckpoint(from):
		if saved, err = e.game.ReadCheckpoint(from, outputs); err != nil {
			return err
		}
	case from != "":
		e.Start, err = program.Point(option.Spell(e.ctx, "{SimulateOptions.From}"), from)
		return cmp.Or(source.ValidatePoint(e.ctx, "{SimulateOptions.From}", from), err)
	case saved == nil && program.At != nil:
		e.Start = program.At.Floats()
	}
	if saved == nil {
		return nil
	}
	e.Start = saved.X
	run, err := method.NewRun(e.game.NewField(), e.Start)
	if err != nil {
		return err
	}
	fits, err := saved.Resume(run, method)
	if fits {
		e.resumed = saved
	} else {
		e.note(wording.NoState, saved.Path, method.Name())
	}
	return err
}
