package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"lacheck/cmd/lacheck/internal/render"
	"lacheck/dynamics"
)

func newMethods() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "methods [NAME]",
		Short:   "List the built-in methods, or print one as a start for your own",
		Example: "  lacheck methods\n  lacheck methods ogd > mine.method\n  lacheck analyze --example xy --define mine.method --method ogd",
	}
	return listing(cmd, "method", dynamics.Names(), dynamics.Describe, render.Methods, func(d dynamics.Description) (string, error) {
		if d.Text == "" {
			return "", fmt.Errorf("%s cannot be written as a method block: %s", d.Name, d.Reason)
		}
		return d.Text, nil
	})
}
