package main

import (
	"context"

	"github.com/spf13/cobra"

	"lacheck/analysis"
	"lacheck/cmd/lacheck/internal/figure"
	"lacheck/cmd/lacheck/internal/render"
)

// addStartsFlag registers Options.From.
func addStartsFlag(cmd *cobra.Command, r *request, purpose string) {
	cmd.Flags().StringVar(&r.options.From, "from", "", purpose+" these `STARTS`: a value or a range for each variable, as in x=2.4:2.6,y=-1")
}

// newBasinRequest registers what directs a basin on cmd.
func newBasinRequest(cmd *cobra.Command) *request {
	r := new(request)
	r.addGame(cmd)
	addMethodFlags(cmd, &r.options)
	addSettingFlags(cmd, &r.options)
	addStartsFlag(cmd, r, "examine")
	cmd.Flags().Lookup("alpha").Usage = "with --k, Lookahead's `RATE`; by default the setting is the recommended one"
	cmd.Flags().Lookup("noise").Hidden, cmd.Flags().Lookup("batch").Hidden = true, true // the library says why they cannot apply
	return r
}

func newBasin() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "basin [GAME]",
		Short: "Say from where a setting converges: a proved ball, and the proved and sampled share of a box",
		Long: `Basin proves a ball around the stationary point from which the setting converges. Of the
box --from, or else the game's search box, it proves what cells it can, samples the
rest, and says where the other starts go.`,
		Example: `  lacheck basin --example dirac-gan
  lacheck basin --example nonlinear --from x=-3:3,y=-3:3 --k 50 --alpha 0.3`,
	}
	r := newBasinRequest(cmd)
	var bo analysis.BasinOptions
	cmd.Flags().BoolVar(&bo.Cells, "cells", false, "list the proved boxes")
	cmd.Flags().BoolVar(&bo.Base, "base", false, "find the base method's basin too")
	cmd.Flags().BoolVar(&r.options.Prove, "prove", false, "prove a ball at any size")
	cmd.RunE = runAndWrite(r, addFormatFlag(cmd), func(ctx context.Context, in analysis.Input, o analysis.Options) (*analysis.Basin, error) {
		return analysis.BasinContext(ctx, in, o, bo)
	}, render.Basin)
	return cmd
}

func newBasinPlot() *cobra.Command {
	cmd := newFigureCommand("basin", "From where Lookahead and the base method converge, as two variables range", "--example nonlinear --from x=-3:3,y=-3:3 --k 50 --alpha 0.3")
	return drawWith(cmd, newBasinRequest(cmd), func(ctx context.Context, in analysis.Input, o analysis.Options) (*figure.Figure, error) {
		b, err := analysis.BasinContext(ctx, in, o, analysis.BasinOptions{Cells: true, Base: true, NeedPlane: true})
		if err != nil {
			return nil, err
		}
		return figure.Basin(b), nil
	})
}
