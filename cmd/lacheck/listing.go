package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"lacheck/cmd/lacheck/internal/render"
)

// listing completes a command that lists built-in things, or prints the text of the one that is named.
func listing[T any](cmd *cobra.Command, thing string, names []string, get func(string) (T, error),
	layout func([]T) render.Document, text func(T) (string, error)) *cobra.Command {
	cmd.Args, cmd.ValidArgs = cobra.MaximumNArgs(1), names
	f := addFormatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 {
			names = args
		}
		var list []T
		for _, name := range names {
			item, err := get(name)
			if err != nil {
				return err
			}
			list = append(list, item)
		}
		switch {
		case len(args) == 0 || *f == render.JSON:
			return render.Write(cmd.OutOrStdout(), *f, list, layout)
		case *f != "table":
			return fmt.Errorf("--format %s is for the list; one %s is printed as it is, or as json", *f, thing)
		}
		written, err := text(list[0])
		if err == nil {
			_, err = fmt.Fprint(cmd.OutOrStdout(), written)
		}
		return err
	}
	return cmd
}
