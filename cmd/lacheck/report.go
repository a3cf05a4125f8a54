package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"lacheck/analysis"
	"lacheck/cmd/lacheck/internal/webpage"
	"lacheck/internal/atomicfile"
)

func newReport() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report [GAME] -o FILE",
		Short: "Write one HTML page with the answer, the tables, the figures, and sliders for k and α",
		Long: `Report writes one HTML page that needs no network. It holds what analyze prints, the
eigenvalues and the (k, α) plane, and sliders for k and α. A small game is also
simulated, as is any game with --from or --steps. --vary adds a sweep, and two of them a map.`,
		Example: `  lacheck report --example nonlinear -o report.html
  lacheck report --example dirac-gan --from theta=1,psi=1 --vary gamma=0:2 -o report.html`,
	}
	r := newRequest(cmd)
	var extras webpage.Extras
	addRunFlags(cmd, &extras.Run)
	varied := addSweepFlags(cmd)
	path := addOutputFlag(cmd, &r.options, "write the page to `FILE`.html", ".html", ".htm")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		in, err := r.input(cmd, args)
		if err != nil {
			return err
		}
		if extras.Sweep, err = varied.options(); err != nil {
			return err
		}
		p, err := withProgress(cmd.Context(), func(ctx context.Context) (*webpage.Page, error) { return webpage.New(ctx, in, r.options, extras) })
		if err != nil {
			return err
		}
		p.Command = commandLine(cmd, args, in)
		return atomicfile.Write(*path, p.Write)
	}
	return cmd
}

// commandLine returns the command that is running, with the game if that came from standard input.
func commandLine(cmd *cobra.Command, args []string, in analysis.Input) string {
	line := webpage.Quote(append([]string{cmd.Root().Name()}, os.Args[1:]...)...)
	if len(args) == 1 && args[0] == "-" {
		return webpage.Quote("printf", "%s", in.Text) + " | " + line
	}
	return line
}
