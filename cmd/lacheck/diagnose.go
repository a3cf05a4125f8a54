package main

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"lacheck/analysis"
	"lacheck/cmd/lacheck/internal/figure"
	"lacheck/cmd/lacheck/internal/render"
	"lacheck/internal/atomicfile"
)

// A logRequest says how to read a log, as flags give it.
type logRequest struct{ options analysis.DiagnoseOptions }

func newLogRequest(cmd *cobra.Command) *logRequest {
	r := new(logRequest)
	cmd.Flags().Var((*count)(&r.options.Every), "every", "the log's rows are `N` steps apart, if no column holds the steps")
	cmd.Flags().StringVar(&r.options.Run, "run", "", "of several runs in the log, examine `NAME`")
	return r
}

func (r *logRequest) diagnose(cmd *cobra.Command, args []string, outputs ...string) (*analysis.Diagnosis, error) {
	if len(args) != 1 {
		return nil, errors.New("give one log: an .npy, .npz or CSV file with a row for each step (see --help)")
	}
	r.options.Outputs = outputs
	return withProgress(cmd.Context(), func(ctx context.Context) (*analysis.Diagnosis, error) {
		return analysis.DiagnoseContext(ctx, analysis.Log{File: args[0]}, r.options)
	})
}

func newDiagnose() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diagnose LOG",
		Short: "Estimate from a training log whether the run turns, with what period, and what to try",
		Long: `Diagnose reads an .npy, .npz or CSV file whose rows are steps and whose columns are logged
numbers: a few hundred weights at best, or else losses. A column or an array named step
gives the spacing. The result is an estimate, never a proof.`,
		Example: `  lacheck diagnose log.csv
  lacheck diagnose weights.npy --every 5`,
	}
	r, f := newLogRequest(cmd), addFormatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		d, err := r.diagnose(cmd, args)
		if err != nil {
			return err
		}
		return render.Write(cmd.OutOrStdout(), *f, d, render.Diagnosis)
	}
	return cmd
}

func newDiagnosisPlot() *cobra.Command {
	cmd := newFigureCommand("diagnose", "The share of a training run's motion at each period, and one logged number", "log.csv")
	cmd.Use = "diagnose LOG -o FILE"
	r := newLogRequest(cmd)
	path := addOutputFlag(cmd, new(analysis.Options), "write the figure to `FILE`, .svg or .png", string(figure.SVG), string(figure.PNG))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		d, err := r.diagnose(cmd, args, *path)
		if err != nil {
			return err
		}
		return atomicfile.Write(*path, func(w io.Writer) error { return figure.Diagnosis(d).Write(w, figure.FormatOf(*path)) })
	}
	return cmd
}
