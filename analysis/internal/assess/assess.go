// Package assess answers one question at one point. It linearizes, puts the spectrum to the
// theorems and the cycle, and repeats that at a higher precision while anything is in doubt.
package assess

import (
	"cmp"
	"context"
	"errors"
	"math/big"
	"slices"

	"lacheck/analysis/internal/linearize"
	"lacheck/analysis/internal/noise"
	"lacheck/analysis/internal/schedule"
	"lacheck/analysis/internal/source"
	"lacheck/dynamics"
	"lacheck/expr"
	"lacheck/game"
	"lacheck/internal/output/wording"
	"lacheck/internal/progress"
	"lacheck/report"
)

// A Question is what is asked, read and checked.
type Question struct {
	K        []int            // the periods of the α table
	Given    []schedule.Stage // a setting to check
	KMax     int
	State    dynamics.Policy
	Digits   int
	Prove    bool
	Top      int
	NoRefine bool

	Margin     *big.Rat // nil for the default
	Stages     int      // of the schedule to find
	Converge   bool     // the goal, whatever the base method does
	Transverse bool     // assume that the null directions of H are a manifold of equilibria

	Noise       noise.Level // as asked for; [Job.Level] has the default batch too
	WholeSample bool        // the gradients of a sample are those of its mean

	Family *Family // if set, [Job.Report] recommends for all its values

	VerdictOnly bool // of the given setting: no windows are searched, and nothing is recommended

	Brief bool // one of many in a row: no default α table, windows over two turns only, no smaller margins, and no transverse part unless it decides
	Rough bool // recommend on samples alone
	Dense int  // if not 0, the windows end here at the latest, and only spread periods are tried beyond
}

// A Job is a question about a method on a source. To ask another, change a copy.
type Job struct {
	Source source.Source
	Method *dynamics.Method
	Question

	MethodText, LRText string // from which Method was read; see [source.Method]
}

// provedInBrief is the number of variables up to which each of many analyses in a row is proved.
const provedInBrief = 8

func (j Job) proves(byDefaultUpTo int) bool {
	return j.Top == 0 && (j.Prove || j.Digits > 0 || j.Source.Info().Dim <= byDefaultUpTo && !j.Source.Info().TooLarge)
}

// Route returns the way from the source to J.
func (j Job) Route(ctx context.Context) (linearize.Route, error) {
	prove := j.proves(provedInBrief) || !j.Brief && j.proves(linearize.ProvedByDefault)
	if j.State == dynamics.Reset { // a reset then drops the state's rows and columns
		j.Method = j.Method.FromStart()
	}
	route, err := linearize.Choose(ctx, j.Source, j.Method, prove, j.Top)
	if err == nil && route.Prove {
		err = route.AdmitProof(ctx, j.Source.Info(), route.Precisions(j.Digits)[0])
	}
	return route, err
}

// Heading says what the job is about.
func (j Job) Heading() report.Heading {
	info := j.Source.Info()
	h := report.Heading{Schema: report.Schema, Players: info.Players, Set: info.Set, Constraints: info.Constraints, Variables: info.Variables, Digits: j.Digits,
		Method: wording.GivenMap, Notes: append([]string{}, info.Notes...)}
	if !info.IsMap {
		h.Method, h.About = j.Method.String(), j.Method.Summary()
	}
	if j.Family != nil {
		h.For = j.Family.Cover
	}
	if j.Method.States() > 0 {
		h.State = &j.State
	}
	if h.Noise = j.noiseLevel(); j.Method.Adaptive() {
		h.Notes = append(h.Notes, j.FrozenNote())
	}
	return h
}

// NotChosen returns a note if files define methods of which the job uses none, or the game has some and chooses nothing.
func (j Job) NotChosen(ctx context.Context) []string {
	info, used := j.Source.Info(), j.Method.Name()
	own := info.Defined
	if own == nil && info.Using == nil && j.Method.Plain() == "gd" && j.Method.BuiltIn() {
		own = info.Methods
	}
	if len(own) == 0 || slices.ContainsFunc(own, func(m *expr.Method) bool { return m.Name == used }) {
		return nil
	}
	if j.Method.BuiltIn() {
		used = "the built-in " + used
	}
	return []string{wording.Note(ctx, wording.NotChosen, own[0].Name, used)}
}

// Found is where a job is to be answered.
type Found struct {
	Points []source.Point
	Search *game.Search // nil for imported data
	Top    int          // that of the job's route
	Notes  []string
}

// Find returns the stationary points or, given a start, the one that Newton's method reaches from it.
func (j Job) Find(ctx context.Context, start []float64) (f Found, err error) {
	route, err := j.Route(ctx)
	if err = cmp.Or(j.CheckNoise(ctx), err); err == nil && j.Top > 0 {
		err = j.RefuseNoise(ctx, "{Options.Top}")
	}
	if err != nil {
		return f, err
	}
	if f.Top = route.Top; route.Note != "" {
		f.Notes = []string{route.Note}
	}
	progress.Tell(ctx, "finding stationary points")
	f.Points, f.Search, err = j.Source.Find(ctx, game.Options{Start: start, NoRefine: j.NoRefine, MatrixFree: f.Top > 0,
		Prove: start == nil && j.proves(linearize.ProvedByDefault)})
	return f, err
}

// One returns the only point or, with a note, the one nearest to the origin.
func (f *Found) One(ctx context.Context) (*linearize.Point, error) {
	if len(f.Points) == 0 {
		return nil, errors.New("no stationary point was found")
	} else if len(f.Points) > 1 {
		f.Notes = append(f.Notes, wording.Note(ctx, wording.NearestToOrigin, len(f.Points)))
	}
	return &linearize.Point{Point: source.Nearest(f.Points, make([]float64, len(f.Points[0].X())))}, nil
}
