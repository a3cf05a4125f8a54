package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"lacheck/analysis"
	"lacheck/cmd/lacheck/internal/render"
)

// sweepFlags say what a sweep varies.
type sweepFlags struct {
	vary   []string
	values count
	log    bool
	isMap  bool // set by the command
}

func addSweepFlags(cmd *cobra.Command) *sweepFlags {
	f := new(sweepFlags)
	cmd.Flags().StringArrayVar(&f.vary, "vary", nil, "vary a constant or an option of the method: `NAME=VALUES`, with a range (lr=0.01:1) or a list (gamma=0.1,0.5,2); give it twice for a grid")
	cmd.Flags().Var(&f.values, "values", "take `N` values from each range; by default 21, or 11 in a grid, or up to 41 in plot map")
	cmd.Flags().BoolVar(&f.log, "log", false, "space the values logarithmically, in each range of positive numbers")
	return f
}

func (f *sweepFlags) options() (o analysis.SweepOptions, err error) {
	if len(f.vary) > 2 {
		return o, fmt.Errorf("--vary is given %d times, but at most two things can vary", len(f.vary))
	} else if slices.Contains(f.vary, "") {
		return o, errors.New("--vary is empty; give it a value or leave it out")
	}
	both := append(f.vary, "", "")
	return analysis.SweepOptions{Vary: both[0], Vary2: both[1], Values: int(f.values), Log: f.log, Map: f.isMap}, nil
}

// sweep does what the flags say.
func (f *sweepFlags) sweep(ctx context.Context, in analysis.Input, o analysis.Options) (*analysis.Series, error) {
	so, err := f.options()
	if err != nil {
		return nil, err
	}
	return analysis.SweepContext(ctx, in, o, so)
}

func newSweep() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sweep [GAME]",
		Short: "Repeat the analysis as a constant or an option varies, and find where the answer changes",
		Long: `Sweep repeats the analysis as a constant of the game or an option of the method varies,
and finds where the answer changes. If a constant and an option are both called NAME,
that name means the constant, and method.NAME the option.`,
		Example: `  lacheck sweep --example dirac-gan --vary gamma=0:2
  lacheck sweep --example xy --method ogd --vary lr=0.01:1 --log --values 9
  lacheck sweep --example nonlinear --vary momentum=-0.5,0,0.5 --k 50 --alpha 0.3
  lacheck sweep --example dirac-gan --vary gamma=0:2 --vary lr=0.1,0.5,1`,
	}
	r := newRequest(cmd)
	varied := addSweepFlags(cmd)
	hide(cmd, "for", "margin", "stages")
	cmd.Flags().Lookup("k").Usage = "with --alpha, the `PERIOD` of a setting to check at each value"
	cmd.RunE = runAndWrite(r, addFormatFlag(cmd), varied.sweep, render.Series)
	return cmd
}
