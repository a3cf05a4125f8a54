package main

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"lacheck/analysis"
	"lacheck/cmd/lacheck/internal/render"
	"lacheck/internal/atomicfile"
)

// addRunFlags registers what directs a simulation, besides the method and the setting.
func addRunFlags(cmd *cobra.Command, o *analysis.SimulateOptions) {
	cmd.Flags().StringVar(&o.From, "from", "", "start the runs at `POINT`: x=2.5,y=-1, or an .npz checkpoint")
	cmd.Flags().Var((*count)(&o.Steps), "steps", "take `N` steps of the base method; by default 1000 or 20 cycles, ten times that with noise, and fewer where that would take over a few seconds")
	cmd.Flags().StringVar(&o.Seed, "seed", "", "the `SEED` of a noisy run; 1 by default")
}

func newSimulate() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "simulate [GAME]",
		Short: "Run the base method and Lookahead, and measure their rates",
		Long: `Simulate runs the real, nonlinear dynamics with and without Lookahead. The runs start
at --from, or else at the point in the game's "at" statement or near its stationary
point. Lookahead takes --k and --alpha, or else the recommended setting.`,
		Example: `  lacheck simulate --example nonlinear --from x=2.5,y=-1 --steps 1500 --k 50 --alpha 0.3
  lacheck simulate --example dirac-gan --trajectory run.csv --save-lookahead end.npz`,
	}
	var so analysis.SimulateOptions
	var files runFiles
	r := newSettingRequest(cmd)
	addRunFlags(cmd, &so)
	cmd.Flags().StringArrayVar(&so.Show, "show", nil, "print the final value of `FORMULA`, such as a name of the game (repeatable)")
	cmd.Flags().BoolVar(&so.Predict, "predict", false, "analyze even a large game, to predict the rates")
	cmd.Flags().StringVar(&files.trajectory, "trajectory", "", "write the points of both runs to `FILE`, .csv or .npy")
	cmd.Flags().Var((*count)(&so.Every), "every", "write only every `N`-th step to the trajectory")
	cmd.Flags().StringVar(&files.base, "save-base", "", "write the end of the base run to the checkpoint `FILE`.npz")
	cmd.Flags().StringVar(&files.lookahead, "save-lookahead", "", "write the end of the Lookahead run to the checkpoint `FILE`.npz")
	f := addFormatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		r.options.Outputs = []string{files.trajectory, files.base, files.lookahead}
		s, err := perform(r, cmd, args, func(ctx context.Context, in analysis.Input, o analysis.Options) (*analysis.Simulation, error) {
			if err := files.check(&so); err != nil {
				return nil, err
			}
			return analysis.SimulateContext(ctx, in, o, so)
		})
		if err != nil {
			return err
		}
		return errors.Join(files.write(s), render.Write(cmd.OutOrStdout(), *f, s, render.Simulation))
	}
	return cmd
}

// runFiles are the paths that a simulation is written to; "" for none.
type runFiles struct{ trajectory, base, lookahead string }

// check refuses, before a long run, what could not be written after it, and asks for the points that the files need.
func (f runFiles) check(so *analysis.SimulateOptions) error {
	switch {
	case f.trajectory == "" && so.Every > 0:
		return errors.New("--every thins a trajectory, so it needs --trajectory")
	case f.trajectory != "":
		so.Every = max(so.Every, 1)
	}
	so.NeedLookahead = f.lookahead != ""
	return checkOutputs(output{"--trajectory", f.trajectory, []string{".csv", ".npy"}},
		output{"--save-base", f.base, []string{".npz"}}, output{"--save-lookahead", f.lookahead, []string{".npz"}})
}

func (f runFiles) write(s *analysis.Simulation) error {
	write := func(path string, fill func(io.Writer) error) error {
		if path == "" {
			return nil
		}
		return atomicfile.Write(path, fill)
	}
	trajectory := s.WriteCSV
	if strings.EqualFold(filepath.Ext(f.trajectory), ".npy") {
		trajectory = s.WriteNPY
	}
	return errors.Join(write(f.base, s.Base.WriteCheckpoint), write(f.lookahead, s.Lookahead.WriteCheckpoint), write(f.trajectory, trajectory))
}
