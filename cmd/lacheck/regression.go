package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"lacheck/analysis"
	"lacheck/cmd/lacheck/internal/golden"
	"lacheck/cmd/lacheck/internal/render"
)

func newTest() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "test PATH...",
		Short: "Check that the results for some games are still those stored in their golden files",
		Long: `A golden file, NAME.golden.json, stores the options and the result of an analysis of
NAME.game. Test repeats that analysis and lists every result that has changed. Each
PATH is a game, or a folder that stands for all the .game files below it.

With --update it writes the golden files. Options that are given then replace all
the stored ones, and it names any that this drops. Without options it keeps them.`,
		Example: `  lacheck examples xy > xy.game
  lacheck test xy.game --update --lr 0.2
  lacheck test .`,
		Args: cobra.MinimumNArgs(1),
	}
	var options analysis.Options
	addAnalysisFlags(cmd, &options)
	update, f := cmd.Flags().Bool("update", false, "write the golden files"), addFormatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var given *analysis.Options
		cmd.Flags().Visit(func(flag *pflag.Flag) {
			if flag.Name != "update" && flag.Name != "format" {
				given = &options
			}
		})
		if given != nil && !*update {
			return errors.New("a test replays the options of its golden file; change them with --update")
		}
		games, err := golden.Games(args)
		if err != nil {
			return err
		}
		outcomes, err := withProgress(cmd.Context(), func(ctx context.Context) ([]golden.Outcome, error) {
			if *update {
				return golden.Update(ctx, games, given)
			}
			return golden.Check(ctx, games), nil
		})
		if err != nil {
			return err
		}
		if err := render.Write(cmd.OutOrStdout(), *f, outcomes, render.Tests); err != nil {
			return err
		}
		return testStatus(cmd, outcomes)
	}
	return cmd
}

// testStatus reports the games that could not be tested, and returns the worst status.
func testStatus(cmd *cobra.Command, outcomes []golden.Outcome) error {
	var worst status
	for _, o := range outcomes {
		switch o.Result {
		case golden.Broken:
			printError(cmd.ErrOrStderr(), o.Err)
			worst = statusBadInput
		case golden.Moved, golden.Missing:
			worst = max(worst, statusFails)
		}
	}
	if worst == 0 {
		return nil
	}
	return worst
}
