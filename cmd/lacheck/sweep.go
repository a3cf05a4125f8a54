package main

import (
	"context"

	"github.com/spf13/cobra"

	"lacheck/analysis"
	"lacheck/cmd/lacheck/internal/render"
)

// addSweepFlags registers what a sweep varies.
func addSweepFlags(cmd *cobra.Command, o *analysis.SweepOptions) {
	cmd.Flags().StringVar(&o.Vary, "vary", "", "a constant or an option and its `VALUES`: lr=0.01:1, or a list, gamma=0.1,0.5,2")
	cmd.Flags().Var((*count)(&o.Values), "values", "take `N` values from the range; 21 by default")
	cmd.Flags().BoolVar(&o.Log, "log", false, "space the values by a constant factor")
}

func newSweep() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sweep [GAME]",
		Short: "Repeat the analysis as a constant or an option varies, and locate where verdicts change",
		Example: `  lacheck sweep --example dirac-gan --vary gamma=0:2
  lacheck sweep --example xy --method ogd --vary lr=0.01:1 --log --values 9
  lacheck sweep --example nonlinear --vary momentum=-0.5,0,0.5 --k 50 --alpha 0.3`,
	}
	r := newRequest(cmd)
	var so analysis.SweepOptions
	addSweepFlags(cmd, &so)
	cmd.Flags().Lookup("k").Usage = "with --alpha, the `PERIOD` of a setting to check at each value"
	cmd.RunE = runAndWrite(r, addFormatFlag(cmd), func(ctx context.Context, in analysis.Input, o analysis.Options) (*analysis.Series, error) {
		return analysis.SweepContext(ctx, in, o, so)
	}, render.Series)
	return cmd
}
