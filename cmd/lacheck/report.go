package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"lacheck/analysis"
	"lacheck/cmd/lacheck/internal/webpage"
	"lacheck/internal/atomicfile"
)

func newReport() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report [GAME | LOG] -o FILE",
		Short: "Write one HTML page with the answer, the tables, the figures, and sliders for k and α",
		Long: `Report writes one HTML page that needs no network. It holds what analyze prints, the
eigenvalues and the (k, α) plane, and sliders that show the verdict at other settings.
A small game is also simulated, as is any game with a start in --from or with --steps.
With a range in --from, the answer is for those starts, and their basin is added.
One --vary adds a sweep, and two add a map.
For a training log, the page holds what diagnose prints, and the periodogram.`,
		Example: `  lacheck report --example nonlinear -o report.html
  lacheck report --example dirac-gan --from theta=1,psi=1 --vary gamma=0:2 -o report.html
  lacheck report --example nonlinear --from x=-3:3,y=-3:3 --k 50 --alpha 0.3 -o report.html
  lacheck report log.csv -o report.html`,
	}
	r, log := newRequest(cmd), addLogFlags(cmd)
	var extras webpage.Extras
	addRunFlags(cmd, &extras.Run)
	cmd.Flags().Lookup("from").Usage += "; ranges, as in x=-3:3,y=-3:3, ask for an answer for those starts"
	varied := addSweepFlags(cmd)
	path := addOutputFlag(cmd, &r.options.Outputs, "write the page to `FILE`.html", ".html", ".htm")
	write := func(p *webpage.Page, args []string, in analysis.Input) error {
		p.Command = commandLine(cmd, args, in)
		return atomicfile.Write(*path, p.Write)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if isLog, err := takesLog(cmd, args); err != nil {
			return err
		} else if isLog {
			log.Outputs = r.options.Outputs
			d, err := diagnose(cmd, args, *log)
			if err != nil {
				return err
			}
			return write(webpage.OfDiagnosis(d), args, analysis.Input{})
		}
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
		return write(p, args, in)
	}
	return cmd
}

// takesLog tells a log from a game by its extension, and refuses the flags that belong to the other.
func takesLog(cmd *cobra.Command, args []string) (isLog bool, err error) {
	isLog = len(args) == 1 && (strings.Contains(args[0], ".npz:") || slices.Contains([]string{".csv", ".tsv", ".npy", ".npz"}, strings.ToLower(filepath.Ext(args[0]))))
	cmd.Flags().Visit(func(f *pflag.Flag) {
		switch forLog := f.Name == "every" || f.Name == "run"; {
		case forLog && !isLog:
			err = fmt.Errorf("--%s needs a log, in a file that ends in .csv, .tsv, .npy or .npz", f.Name)
		case !forLog && isLog && f.Name != "output":
			err = fmt.Errorf("--%s cannot apply to the log %s", f.Name, args[0])
		}
	})
	return isLog, err
}

// commandLine returns the command that is running, with the game if that came from standard input.
func commandLine(cmd *cobra.Command, args []string, in analysis.Input) string {
	line := webpage.Quote(append([]string{cmd.Root().Name()}, os.Args[1:]...)...)
	if len(args) == 1 && args[0] == "-" {
		return webpage.Quote("printf", "%s", in.Text) + " | " + line
	}
	return line
}
