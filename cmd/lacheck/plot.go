package main

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"lacheck/analysis"
	"lacheck/cmd/lacheck/internal/figure"
	"lacheck/internal/atomicfile"
	"lacheck/internal/output/view"
)

func newPlot() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plot FIGURE",
		Short: "Draw one figure, as SVG or PNG",
		Example: `  lacheck plot plane --example nonlinear -o plane.svg
  lacheck plot eigenvalues --example xy --k 5 --alpha 0.5 -o eigenvalues.png
  lacheck plot schedule --example four-players --stages 4 -o schedule.svg
  lacheck plot trajectory --example nonlinear --from x=2.5,y=-1 --k 50 --alpha 0.3 -o run.svg
  lacheck plot distance --example dirac-gan -o distance.svg
  lacheck plot sweep --example dirac-gan --vary gamma=0:2 -o sweep.svg
  lacheck plot map --example xy --vary lr=0.05:2 --vary momentum=-0.9:0.9 -o map.svg
  lacheck plot basin --example nonlinear --from x=-3:3,y=-3:3 --k 50 --alpha 0.3 -o basin.svg
  lacheck plot diagnose log.csv -o diagnose.svg`,
		Args:               cobra.ArbitraryArgs,
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		RunE: func(*cobra.Command, []string) error {
			return errors.New("name the figure first: lacheck plot eigenvalues, plane, schedule, trajectory, distance, sweep, map, basin or diagnose")
		},
	}
	cmd.AddCommand(
		newViewPlot("eigenvalues", "The eigenvalues before and after Lookahead, with the unit circle", "--example nonlinear",
			func(v *view.View, _ int) (*figure.Figure, error) { return figure.Eigenvalues(v, 0) }),
		newViewPlot("plane", "The (k, α) plane by rate, with the exact boundary, (β1, β2) and the recommended setting", "--example nonlinear", figure.Plane),
		newViewPlot("schedule", "What each stage of a schedule does, beside the recommended single setting", "--example four-players --stages 4",
			func(v *view.View, _ int) (*figure.Figure, error) { return figure.Schedule(v) }),
		newRunPlot("trajectory", "The runs with and without Lookahead over the field, for two variables", figure.Trajectory),
		newRunPlot("distance", "The distance to the stationary point against steps",
			func(s *analysis.Simulation, _ func(dst, x []float64)) (*figure.Figure, error) {
				return figure.Distance(s)
			}),
		newSweepPlot(), newMapPlot(), newBasinPlot(), newDiagnosisPlot())
	return cmd
}

// newFigureCommand returns the command of one figure, whose flags the caller adds.
func newFigureCommand(name, short, example string) *cobra.Command {
	return &cobra.Command{
		Use:     name + " [GAME] -o FILE",
		Short:   short,
		Example: "  lacheck plot " + name + " " + example + " -o " + name + ".svg",
	}
}

// addFigureFlag registers -o, and returns what writes a figure there.
func addFigureFlag(cmd *cobra.Command, outputs *[]string) func(*figure.Figure) error {
	path := addOutputFlag(cmd, outputs, "write the figure to `FILE`, .svg or .png", string(figure.SVG), string(figure.PNG))
	return func(f *figure.Figure) error {
		return atomicfile.Write(*path, func(w io.Writer) error { return f.Write(w, figure.FormatOf(*path)) })
	}
}

// drawWith makes cmd write the figure that draw returns.
func drawWith(cmd *cobra.Command, r *request, draw work[*figure.Figure]) *cobra.Command {
	write := addFigureFlag(cmd, &r.options.Outputs)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		f, err := perform(r, cmd, args, draw)
		if err != nil {
			return err
		}
		return write(f)
	}
	return cmd
}

func newViewPlot(name, short, example string, draw func(v *view.View, lastK int) (*figure.Figure, error)) *cobra.Command {
	cmd := newFigureCommand(name, short, example)
	r := newRequest(cmd)
	cmd.Flags().Lookup("k").Usage = "with --alpha, the `PERIOD` of a setting to show"
	hide(cmd, "for")
	var point count
	cmd.Flags().Var(&point, "point", "draw stationary point `N`; by default the first that Lookahead helps")
	return drawWith(cmd, r, func(ctx context.Context, in analysis.Input, o analysis.Options) (*figure.Figure, error) {
		if err := r.checkSetting(); err != nil {
			return nil, err
		} else if o.For != nil {
			return nil, errors.New("--for goes with an analysis or its verdict; a figure takes one value at a time, as --set gives it")
		}
		report, err := analysis.NewModel(in).(view.Model[analysis.Options]).Views(ctx, o)
		if err != nil {
			return nil, err
		}
		index := int(point) - 1
		if point == 0 {
			index = max(0, slices.IndexFunc(report.Points, func(p analysis.Point) bool { return p.Focus().Best != nil }))
		}
		v, err := report.View(index)
		if err != nil {
			return nil, err
		}
		return draw(v, o.KMax)
	})
}

func newRunPlot(name, short string, draw func(s *analysis.Simulation, field func(dst, x []float64)) (*figure.Figure, error)) *cobra.Command {
	cmd := newFigureCommand(name, short, "--example nonlinear --from x=2.5,y=-1 --k 50 --alpha 0.3")
	var so analysis.SimulateOptions
	addRunFlags(cmd, &so)
	return drawWith(cmd, newSettingRequest(cmd), func(ctx context.Context, in analysis.Input, o analysis.Options) (*figure.Figure, error) {
		model := analysis.NewModel(in)
		s, err := model.Simulate(ctx, o, so)
		if err != nil {
			return nil, err
		}
		return draw(s, model.(view.Model[analysis.Options]).Field())
	})
}

func newSweepPlot() *cobra.Command {
	cmd := newFigureCommand("sweep", "The rates and the window of k as a constant or an option varies", "--example dirac-gan --vary gamma=0:2")
	r, varied := newRequest(cmd), addSweepFlags(cmd)
	hide(cmd, "for", "margin", "stages")
	return drawWith(cmd, r, func(ctx context.Context, in analysis.Input, o analysis.Options) (*figure.Figure, error) {
		if len(varied.vary) > 1 {
			return nil, errors.New("plot sweep takes one --vary; lacheck plot map draws two")
		}
		s, err := varied.sweep(ctx, in, o)
		if err != nil {
			return nil, err
		}
		return figure.Sweep(s), nil
	})
}

func newMapPlot() *cobra.Command {
	cmd := newFigureCommand("map", "Where the base method and Lookahead converge as two things vary, by rate", "--example dirac-gan --vary gamma=0:2 --vary lr=0.05:2")
	r, varied := newRequest(cmd), addSweepFlags(cmd)
	varied.isMap = true
	hide(cmd, "for", "margin", "stages")
	cmd.Flags().Lookup("k").Usage = "with --alpha, the `PERIOD` of a setting to show; by default the fastest found in each cell"
	return drawWith(cmd, r, func(ctx context.Context, in analysis.Input, o analysis.Options) (*figure.Figure, error) {
		s, err := varied.sweep(ctx, in, o)
		if err != nil {
			return nil, err
		}
		return figure.Map(s), nil
	})
}
