package analysis

import (
	"context"

	"lacheck/internal/kernel"
)

// AnalyzeContext says whether Lookahead helps a base method on a game, for which k and α, and why.
func AnalyzeContext(ctx context.Context, in Input, o Options) (*Report, error) {
	return (&model{input: in, disposable: true}).Analyze(ctx, o)
}

// SimulateContext runs the base method with and without Lookahead, and sets the measured
// rates beside the predicted ones. A run that overflows is a result, not an error.
func SimulateContext(ctx context.Context, in Input, o Options, so SimulateOptions) (*Simulation, error) {
	return NewModel(in).Simulate(ctx, o, so)
}

// CompareContext ranks all base methods by their rate per evaluation of the field, alone and
// with their recommended Lookahead, at the given step size and at the best one it finds.
func CompareContext(ctx context.Context, in Input, o Options, co CompareOptions) (*Comparison, error) {
	return NewModel(in).Compare(ctx, o, co)
}

// SweepContext repeats the analysis as a constant or an option varies, following one
// stationary point, and locates the values at which a verdict changes.
func SweepContext(ctx context.Context, in Input, o Options, so SweepOptions) (*Series, error) {
	return NewModel(in).Sweep(ctx, o, so)
}

// BasinContext says from where a setting converges: a proved ball around the stationary point, and the proved and
// the sampled share of the box Options.From, or of the game's search box. By default the setting is the recommended one.
func BasinContext(ctx context.Context, in Input, o Options, bo BasinOptions) (*Basin, error) {
	return NewModel(in).Basin(ctx, o, bo)
}

// Analyze is [AnalyzeContext] without a context.
func Analyze(in Input, o Options) (*Report, error) {
	return AnalyzeContext(context.Background(), in, o)
}

// Simulate is [SimulateContext] without a context.
func Simulate(in Input, o Options, so SimulateOptions) (*Simulation, error) {
	return SimulateContext(context.Background(), in, o, so)
}

// Compare is [CompareContext] without a context.
func Compare(in Input, o Options, co CompareOptions) (*Comparison, error) {
	return CompareContext(context.Background(), in, o, co)
}

// Sweep is [SweepContext] without a context.
func Sweep(in Input, o Options, so SweepOptions) (*Series, error) {
	return SweepContext(context.Background(), in, o, so)
}

// UseTunedKernels makes large matrix work several times faster. It replaces
// gonum's BLAS for the whole process, so call it once, from main.
func UseTunedKernels() { kernel.Use() }
