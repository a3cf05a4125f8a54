package main

import (
	"github.com/spf13/cobra"

	"lacheck/analysis"
	"lacheck/internal/render"
)

// runExperiment reads the input, does the work with progress, and writes the result.
func runExperiment[R any](r *request, f *format, work func(analysis.Input) (R, error), layout func(R) render.Document) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		in, err := r.input(cmd, args)
		if err != nil {
			return err
		}
		result, err := withProgress(&r.options, func() (R, error) { return work(in) })
		if err != nil {
			return err
		}
		return render.Write(cmd.OutOrStdout(), f.Format, result, layout)
	}
}

func newCompare() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare [GAME]",
		Short: "Rank the methods by rate per gradient evaluation, with and without Lookahead",
		Example: `  lacheck compare --example dirac-gan
  lacheck compare --example xy --lr 0.2 --also 'gd_alt(momentum=-0.5)'`,
	}
	r := newRequest(cmd)
	cmd.Flags().Lookup("k").Hidden, cmd.Flags().Lookup("alpha").Hidden = true, true // it finds its own
	var co analysis.CompareOptions
	cmd.Flags().StringArrayVar(&co.Also, "also", nil, "rank `METHOD` too, with its options (repeatable)")
	cmd.Flags().BoolVar(&co.NoTuning, "no-tuning", false, "do not search for the best step sizes")
	cmd.RunE = runExperiment(r, addFormatFlag(cmd), func(in analysis.Input) (*analysis.Comparison, error) {
		return analysis.Compare(in, r.options, co)
	}, render.Comparison)
	return cmd
}
