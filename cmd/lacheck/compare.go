package main

import (
	"context"

	"github.com/spf13/cobra"

	"lacheck/analysis"
	"lacheck/cmd/lacheck/internal/render"
)

func newCompare() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare [GAME]",
		Short: "Rank the base methods by speed, with and without Lookahead",
		Long: `Compare ranks the built-in methods and your own at one stationary point, by how much
each shrinks a deviation per gradient evaluation. It does so at the given step size,
and again at the best step size that it finds for each method.`,
		Example: `  lacheck compare --example dirac-gan
  lacheck compare --example xy --lr 0.2 --also 'gd_alt(momentum=-0.5)'`,
	}
	r := newRequest(cmd)
	hide(cmd, "k", "alpha", "schedule", "stages", "goal", "for")
	var co analysis.CompareOptions
	cmd.Flags().StringArrayVar(&co.Also, "also", nil, "rank `METHOD` too, with its options (repeatable)")
	cmd.Flags().BoolVar(&co.NoTuning, "no-tuning", false, "do not search for the best step sizes")
	cmd.RunE = runAndWrite(r, addFormatFlag(cmd), func(ctx context.Context, in analysis.Input, o analysis.Options) (*analysis.Comparison, error) {
		return analysis.CompareContext(ctx, in, o, co)
	}, render.Comparison)
	return cmd
}
