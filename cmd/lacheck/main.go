// Lacheck says whether Lookahead helps gradient methods converge in a game, for
// which period k and rate α, and why. Run lacheck help for its commands.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"lacheck/analysis"
	"lacheck/cmd/lacheck/internal/printable"
	"lacheck/internal/atomicfile"
	"lacheck/internal/memory"
	"lacheck/internal/option"
	"lacheck/internal/parallel"
)

// A status is an exit status that is a result, so nothing more needs saying.
type status int

const (
	statusFails       status = 1
	statusBadInput    status = 2
	statusUndecided   status = 3
	statusInterrupted status = 130
)

func (s status) Error() string { return fmt.Sprint("exit status ", int(s)) }

// version is set when an archive is built.
var version string

func main() {
	analysis.UseTunedKernels()
	easeCollector(0)
	ctx, cancel := context.WithCancel(option.WithNames(context.Background(), flagOf))
	go cancelOnInterrupt(cancel)
	root := namedAfter(printable.Line(os.Args[0]), newRoot(os.Args[1:]...))
	cmd, err := parallel.Await(ctx, func() (*cobra.Command, error) { return root.ExecuteContextC(ctx) })
	var result status
	switch {
	case errors.Is(err, context.Canceled): // leave no half-written file or line
		atomicfile.Abandon()
		if stop := stopSpinner.Load(); stop != nil {
			(*stop)()
		}
		result = statusInterrupted
	case err == nil, errors.As(err, &result):
	case cmd != nil && cmd.CalledAs() == "": // cobra quotes an unknown command, and suggests others on further lines
		fmt.Fprintln(root.ErrOrStderr(), "lacheck:", err)
		result = statusBadInput
	default:
		printError(root.ErrOrStderr(), err)
		result = statusBadInput
	}
	os.Exit(int(result))
}

func cancelOnInterrupt(cancel func()) {
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt, syscall.SIGTERM)
	<-interrupts
	cancel()
}

// newRoot builds only the command that the arguments name, if they name one:
// registering every flag takes as long as a small analysis.
func newRoot(args ...string) *cobra.Command {
	root := &cobra.Command{
		Use:   "lacheck",
		Short: "Check when Lookahead makes gradient methods converge in a game",
		Long: `Gradient methods often fail to converge in a game, where each player minimizes a
loss of its own. Lookahead can fix that. It takes k steps of a base method, such as
gradient descent, and then keeps only a share α of their move. That step back
is a sync, and a pair of k and α is a setting.

lacheck proves whether Lookahead helps a game, and with which settings, by the
theorems of Ha and Kim (AISTATS 2022). Start with the command analyze.

The exit status is 0 for success, 1 if a check fails, 2 for bad input, and 3 if a
check is undecided.`,
		Example:           "  lacheck analyze --example nonlinear\n  lacheck verify -e 'min x max y: x*y' --k 6 --alpha 0.5",
		Version:           buildVersion() + " (Lookahead checker)",
		PersistentPreRunE: prepare,
		SilenceErrors:     true,
		SilenceUsage:      true,
	}
	commands := map[string]func() *cobra.Command{
		"analyze": newAnalyze, "verify": newVerify, "test": newTest, "simulate": newSimulate, "compare": newCompare,
		"sweep": newSweep, "basin": newBasin, "plot": newPlot, "report": newReport, "examples": newExamples,
		"methods": newMethods, "diagnose": newDiagnose,
	}
	all := len(args) == 0 || commands[args[0]] == nil
	for name, build := range commands {
		if all || name == args[0] {
			root.AddCommand(build())
		}
	}
	countUses(root)
	root.SetOut(printable.Writer(os.Stdout))
	root.SetErr(printable.Writer(os.Stderr))
	return root
}

// prepare checks the flags, and has the collector work harder where garbage would take the heap past the memory budget.
func prepare(cmd *cobra.Command, _ []string) error {
	gigabytes, _ := cmd.Flags().GetInt("memory") // 0 where it is not given
	debug.SetMemoryLimit(int64(min(cmp.Or(gigabytes, memory.DefaultBudget), analysis.MaxMemory)) * memory.GB)
	return refuseLostFlags(cmd)
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok {
		return info.Main.Version
	}
	return version
}
