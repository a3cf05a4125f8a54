package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"lacheck/analysis"
	"lacheck/cmd/lacheck/internal/figure"
	"lacheck/cmd/lacheck/internal/render"
)

// addLogFlags registers what says how to read a log.
func addLogFlags(cmd *cobra.Command) *analysis.DiagnoseOptions {
	o := new(analysis.DiagnoseOptions)
	cmd.Flags().Var((*count)(&o.Every), "every", "the log's rows are `N` steps apart, if no column holds the steps")
	cmd.Flags().StringVar(&o.Run, "run", "", "of several runs in the log, examine `NAME`")
	return o
}

func diagnose(cmd *cobra.Command, args []string, o analysis.DiagnoseOptions) (*analysis.Diagnosis, error) {
	if len(args) != 1 {
		return nil, errors.New("give one log: an .npy, .npz or CSV file with a row for each step (see --help)")
	}
	return withProgress(cmd.Context(), func(ctx context.Context) (*analysis.Diagnosis, error) {
		return analysis.DiagnoseContext(ctx, analysis.Log{File: args[0]}, o)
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
	o, f := addLogFlags(cmd), addFormatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		d, err := diagnose(cmd, args, *o)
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
	o := addLogFlags(cmd)
	write := addFigureFlag(cmd, &o.Outputs)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		d, err := diagnose(cmd, args, *o)
		if err != nil {
			return err
		}
		return write(figure.Diagnosis(d))
	}
	return cmd
}
