package main

import (
	"github.com/spf13/cobra"

	"lacheck/analysis"
	"lacheck/cmd/lacheck/internal/render"
	"lacheck/theorems"
)

func newAnalyze() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "analyze [GAME]",
		Short: "Recommend a setting of Lookahead for a game, and say which k and α help",
		Long: `Analyze finds the stationary points of a game, where every player's gradient is zero.
At each it recommends a setting, and lists the eigenvalues of the base method, the
theorems that apply, and the ranges of k and α that help.

` + gameHelp,
		Example: `  lacheck analyze --example nonlinear
  lacheck analyze -e 'min x max y: x*y' --method 'eg(lr=0.2)' --k 5,10`,
	}
	r := newRequest(cmd)
	addStartsFlag(cmd, r, "recommend a setting that converges from")
	cmd.RunE = runAndWrite(r, addFormatFlag(cmd), analysis.AnalyzeContext, render.Analysis)
	return cmd
}

func newVerify() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify [GAME]",
		Short: "Check a setting or the theorems' assumptions, and answer with an exit status",
		Long: `Verify checks one claim at every stationary point that it finds. The exit status is 0
if the claim holds, 1 if it fails, and 3 if it is undecided.

With --k and --alpha, the claim is that this setting converges. Where the base method
converges alone, the setting must also be faster, unless --goal converge is given.
With --from, the claim is that the setting converges from all those starts.
With no setting, the claim is that a theorem or corollary applies for some k.

` + gameHelp,
		Example: `  lacheck verify --example nonlinear
  lacheck verify --example xy --lr 0.3 --k 6 --alpha 0.5
  lacheck verify --example nonlinear --k 50 --alpha 0.3 --from x=2.4:2.6,y=-1`,
	}
	r, f := newRequest(cmd), addFormatFlag(cmd)
	addStartsFlag(cmd, r, "prove convergence from")
	cmd.Flags().Lookup("k").Usage = "with --alpha, check the setting that takes `K` steps between syncs"
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := r.checkSetting(); err != nil {
			return err
		}
		r.options.VerdictOnly = true
		report, err := perform(r, cmd, args, analysis.AnalyzeContext)
		if err != nil {
			return err
		}
		if err := render.Write(cmd.OutOrStdout(), *f, report, render.VerificationFrom); err != nil {
			return err
		}
		return map[theorems.Verdict]error{theorems.Fails: statusFails, theorems.Undecided: statusUndecided}[report.Verdict]
	}
	return cmd
}
