package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"lacheck/analysis/internal/assess"
	"lacheck/analysis/internal/basin"
	"lacheck/analysis/internal/compare"
	"lacheck/analysis/internal/cover"
	"lacheck/analysis/internal/simulate"
	"lacheck/analysis/internal/source"
	"lacheck/analysis/internal/sweep"
	"lacheck/dynamics"
	"lacheck/expr"
	"lacheck/internal/memory"
	"lacheck/internal/option"
	"lacheck/internal/output/view"
	"lacheck/internal/parallel"
	"lacheck/internal/progress"
)

// A Model answers many questions about one input, as the functions of the same names do. It reads and compiles
// the input once, and again only when Options.Set, At, Define, SecondMoment, Memory or Outputs change. It is safe for concurrent use.
type Model interface {
	Analyze(context.Context, Options) (*Report, error)
	Simulate(context.Context, Options, SimulateOptions) (*Simulation, error)
	Compare(context.Context, Options, CompareOptions) (*Comparison, error)
	Sweep(context.Context, Options, SweepOptions) (*Series, error)
	Basin(context.Context, Options, BasinOptions) (*Basin, error)
}

// NewModel returns the model of an input. A fault of the input is reported by the first question.
func NewModel(in Input) Model { return &model{input: in} }

type model struct {
	input      Input
	disposable bool // it is asked one question

	mu     sync.Mutex
	source source.Source
	config string // with which it was read
}

// ask checks the options, reads the input, and does the work until ctx ends.
func ask[R any](ctx context.Context, m *model, o Options, work func(context.Context, assess.Job) (R, error)) (none R, _ error) {
	if o.For != nil {
		return none, option.Errorf(ctx, "{Options.For} goes with an analysis or its verdict; a run, a comparison, a sweep or a figure takes one value at a time")
	}
	if o.From != "" {
		return none, option.Errorf(ctx, "{Options.From} goes with an analysis, its verdict or a basin; a comparison or a sweep is of starts near the point, and a run takes {SimulateOptions.From}")
	}
	if o.Progress != nil {
		ctx = progress.With(ctx, o.Progress)
	}
	if o.Memory > 0 {
		ctx = memory.With(ctx, o.Memory)
	}
	return parallel.Await(ctx, func() (_ R, err error) {
		defer func() { err = blameOption(ctx, err) }()
		job := assess.Job{MethodText: o.Method, LRText: o.LR}
		if job.Question, err = o.question(ctx); err != nil {
			return none, err
		}
		if job.Source, err = m.read(ctx, o); err != nil {
			return none, err
		}
		if job.Method, err = o.method(ctx, job.Source); err != nil {
			return none, err
		}
		job.VerdictOnly = job.VerdictOnly && !job.Noisy() // whose answer starts from the windows
		return work(ctx, job)
	})
}

// blameOption names the option whose text has a fault.
func blameOption(ctx context.Context, err error) error {
	if fault, ok := errors.AsType[*expr.Error](err); ok {
		for _, name := range []string{"Options.Method", "Options.Set", "Options.At", "Options.From", "SimulateOptions.From", "SimulateOptions.Show", "CompareOptions.Also"} {
			if fault.File == option.Spell(ctx, "{"+name+"}") {
				return &OptionError{Option: name, Err: err}
			}
		}
	}
	return err
}

func (m *model) read(ctx context.Context, o Options) (source.Source, error) {
	if err := m.input.check(ctx, o); err != nil {
		return nil, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	config := source.Config{Set: o.Set, At: o.At, Define: o.Define, SecondMoment: o.SecondMoment, Outputs: o.Outputs}
	if key := fmt.Sprintf("%q %d", config, o.Memory); key != m.config {
		s, err := m.input.read(ctx, config)
		if err == nil {
			err = cmp.Or(source.Define(s, config), source.ReadMoment(ctx, s, config))
		}
		if err != nil {
			return nil, err
		}
		m.source, m.config = s, key
	}
	return m.source, nil
}

func (o Options) method(ctx context.Context, s source.Source) (*dynamics.Method, error) {
	if s.Info().IsMap && (o.State == dynamics.Keep || o.State == dynamics.Reset) {
		return nil, option.Errorf(ctx, "{Options.State} %s cannot apply: the input is the base map itself, so the sync averages all its variables, as pullback does; give the field and name the method instead", o.State)
	}
	return source.Method(ctx, s, o.Method, o.LR)
}

func (m *model) Analyze(ctx context.Context, o Options) (*Report, error) {
	analyzed, err := m.Views(ctx, o)
	return analyzed.Report, err
}

// Views and Field make a model a [view.Model].
func (m *model) Views(ctx context.Context, o Options) (view.Analysis, error) {
	from, ranges := o.From, o.For
	if from != "" && ranges != nil {
		return view.Analysis{}, option.Errorf(ctx, "{Options.From} cannot go with {Options.For}: starts are followed for one value at a time")
	}
	o.From, o.For = "", nil
	return ask(ctx, m, o, func(ctx context.Context, job assess.Job) (view.Analysis, error) {
		switch {
		case from != "":
			return basin.Analyze(ctx, job, from)
		case ranges != nil:
			return cover.Run(ctx, job, ranges)
		}
		return job.Report(ctx, m.disposable)
	})
}

func (m *model) Field() func(dst, x []float64) { return m.source.(*source.Game).NewField().Eval }

func (m *model) Simulate(ctx context.Context, o Options, so SimulateOptions) (*Simulation, error) {
	return ask(ctx, m, o, func(ctx context.Context, job assess.Job) (*Simulation, error) {
		g, isGame := job.Source.(*source.Game)
		switch err := within(ctx, "{SimulateOptions.Steps}", so.Steps, MaxSteps); {
		case !isGame:
			return nil, option.Errorf(ctx, "a simulation needs a game, not {Input.Jacobian} or {Input.Eigenvalues}")
		case len(o.K) > 1:
			return nil, option.Errorf(ctx, "a simulation takes one period, as in {Options.K} 5")
		case o.K != nil && o.Schedule != "":
			return nil, option.Errorf(ctx, "{Options.Schedule} takes the place of {Options.K}; give one or the other")
		case err != nil:
			return nil, err
		case so.Every < 0:
			return nil, option.Errorf(ctx, "{SimulateOptions.Every} is %d, but must be 1 or more", so.Every)
		}
		return simulate.Run(ctx, job, g, simulate.Options(so), o.Outputs)
	})
}

func (m *model) Compare(ctx context.Context, o Options, co CompareOptions) (*Comparison, error) {
	if o.K != nil || o.Alpha != "" || o.Schedule != "" || o.Stages != 0 || o.Goal != "" {
		return nil, option.Errorf(ctx, "a comparison finds each method's own k and α, so {Options.K}, {Options.Alpha}, {Options.Schedule}, {Options.Stages} and {Options.Goal} do not apply")
	}
	return ask(ctx, m, o, func(ctx context.Context, job assess.Job) (*Comparison, error) {
		return compare.Run(ctx, job, co.Also, !co.NoTuning)
	})
}

func (m *model) Sweep(ctx context.Context, o Options, so SweepOptions) (*Series, error) {
	if o.K != nil && o.Alpha == "" {
		return nil, option.Errorf(ctx, "a setting needs both {Options.K} and {Options.Alpha}")
	} else if o.Margin != "" || o.Stages != 0 {
		return nil, option.Errorf(ctx, "a sweep recommends nothing, so {Options.Margin} and {Options.Stages} do not apply")
	}
	return ask(ctx, m, o, func(ctx context.Context, job assess.Job) (*Series, error) {
		return sweep.Run(ctx, job, sweep.Options(so))
	})
}

func (m *model) Basin(ctx context.Context, o Options, bo BasinOptions) (*Basin, error) {
	if o.K != nil && o.Alpha == "" {
		return nil, option.Errorf(ctx, "a setting needs both {Options.K} and {Options.Alpha}")
	} else if o.Stages != 0 || o.Goal != "" || o.Transverse {
		return nil, option.Errorf(ctx, "a basin is that of one setting and one point, so {Options.Stages}, {Options.Goal} and {Options.Transverse} do not apply")
	} else if o.Margin != "" && (o.Alpha != "" || o.Schedule != "") {
		return nil, option.Errorf(ctx, "{Options.Margin} only chooses the recommended setting, so it does not apply to the basin of a given one")
	}
	from := o.From
	o.From = ""
	return ask(ctx, m, o, func(ctx context.Context, job assess.Job) (*Basin, error) {
		return basin.Run(ctx, job, from, basin.Options(bo))
	})
}
