package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"lacheck/cmd/lacheck/internal/render"
	"lacheck/examples"
)

func newExamples() *cobra.Command {
	cmd := &cobra.Command{
		Use:       "examples [NAME]",
		Short:     "List the built-in games, or print one",
		Example:   "  lacheck examples\n  lacheck examples forsaken > forsaken.game",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: examples.Names(),
	}
	f := addFormatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		names := args
		if len(args) == 0 {
			names = examples.Names()
		}
		var list []examples.Example
		for _, name := range names {
			example, err := examples.Get(name)
			if err != nil {
				return err
			}
			list = append(list, example)
		}
		if len(args) == 1 && f.Format != render.JSON {
			if f.Format != "table" {
				return fmt.Errorf("--format %s is for the list; one game is printed as it is, or as json", f.Format)
			}
			_, err := fmt.Fprint(cmd.OutOrStdout(), list[0].Text)
			return err
		}
		return render.Write(cmd.OutOrStdout(), f.Format, list, render.Examples)
	}
	return cmd
}
