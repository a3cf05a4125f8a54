package main

import (
	"context"

	"github.com/spf13/cobra"

	"lacheck/analysis"
	"lacheck/cmd/lacheck/internal/figure"
	"lacheck/cmd/lacheck/internal/render"
)

// newBasinRequest registers what directs a basin on cmd.
func newBasinRequest(cmd *cobra.Command) *request {
	r := newSettingRequest(cmd)
	addStartsFlag(cmd, r, "examine")
	cmd.Flags().Lookup("alpha").Usage = "with --k, the `SHARE` α of the move that a sync keeps; by default the setting is the recommended one"
	hide(cmd, "noise", "batch")
	return r
}

func newBasin() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "basin [GAME]",
		Short: "Find the starting points from which a setting converges",
		Long: `Basin proves that a setting converges from every start in a ball around the stationary
point. It also examines a box of starts: that of --from, or else the game's search box.
It proves convergence from as much of the box as it can, estimates the true share from
sample runs, and says where the other starts go.`,
		Example: `  lacheck basin --example dirac-gan
  lacheck basin --example nonlinear --from x=-3:3,y=-3:3 --k 50 --alpha 0.3`,
	}
	r := newBasinRequest(cmd)
	var bo analysis.BasinOptions
	cmd.Flags().BoolVar(&bo.Cells, "cells", false, "list the boxes of starts that are proved to converge")
	cmd.Flags().BoolVar(&bo.Base, "base", false, "find the base method's basin too")
	cmd.Flags().BoolVar(&r.options.Prove, "prove", false, "prove a ball above 200 variables too")
	cmd.RunE = runAndWrite(r, addFormatFlag(cmd), func(ctx context.Context, in analysis.Input, o analysis.Options) (*analysis.Basin, error) {
		return analysis.BasinContext(ctx, in, o, bo)
	}, render.Basin)
	return cmd
}

func newBasinPlot() *cobra.Command {
	cmd := newFigureCommand("basin", "The starts from which Lookahead and the base method converge, over two variables", "--example nonlinear --from x=-3:3,y=-3:3 --k 50 --alpha 0.3")
	return drawWith(cmd, newBasinRequest(cmd), func(ctx context.Context, in analysis.Input, o analysis.Options) (*figure.Figure, error) {
		b, err := analysis.BasinContext(ctx, in, o, analysis.BasinOptions{Cells: true, Base: true, NeedPlane: true})
		if err != nil {
			return nil, err
		}
		return figure.Basin(b), nil
	})
}
