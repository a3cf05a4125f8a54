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
		Short: "Recommend k and α, and give their ranges and the theorems' verdicts at each stationary point",
		Example: `  lacheck analyze --example nonlinear
  lacheck analyze -e 'min x max y: x*y' --method 'eg(lr=0.2)' --k 5,10`,
	}
	r := newRequest(cmd)
	addStartsFlag(cmd, r, "recommend a setting that converges from")
	cmd.RunE = runAndWrite(r, addFormatFlag(cmd), analysis.AnalyzeContext, render.AnalysisFrom)
	return cmd
}

func newVerify() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify [GAME]",
		Short: "Give a verdict for scripts: exit status 0 holds, 1 fails, 3 undecided",
		Long: `Verify holds if, at every point analyzed, a theorem or corollary applies and its
interval (β1, β2) holds an integer or, with --k and --alpha, that setting meets
the goal. With --from it holds if the setting converges from all those starts.
The exit status is 0 if it holds, 1 if it fails and 3 if undecided.`,
		Example: `  lacheck verify --example nonlinear
  lacheck verify --example xy --lr 0.3 --k 6 --alpha 0.5
  lacheck verify --example nonlinear --k 50 --alpha 0.3 --from x=2.4:2.6,y=-1`,
	}
	r, f := newRequest(cmd), addFormatFlag(cmd)
	addStartsFlag(cmd, r, "prove convergence from")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := r.checkSetting(); err != nil {
			return err
		}
		report, err := perform(r, cmd, args, analysis.AnalyzeContext)
		if err != nil {
			return err
		}
		if err := render.Write(cmd.OutOrStdout(), f.Format, report, render.VerificationFrom); err != nil {
			return err
		}
		return map[theorems.Verdict]error{theorems.Fails: statusFails, theorems.Undecided: statusUndecided}[report.Verdict]
	}
	return cmd
}
