package main

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"lacheck/analysis"
	"lacheck/cmd/lacheck/internal/render"
	"lacheck/dynamics"
	"lacheck/internal/memory"
	"lacheck/theorems"
)

// addMethodFlags registers what replaces a game's own statements.
func addMethodFlags(cmd *cobra.Command, o *analysis.Options) {
	cmd.Flags().StringVar(&o.Method, "method", "", "the base `METHOD` that Lookahead wraps, as in 'gd_alt(lr=0.1, momentum=-0.5)'")
	cmd.Flags().StringArrayVar(&o.Define, "define", nil, "read methods of your own from `FILE` (repeatable)")
	cmd.Flags().StringVar(&o.SecondMoment, "second-moment", "", "read Adam's second moment, one number for each variable, from `FILE`")
	cmd.Flags().StringVar(&o.LR, "lr", "", "the step `SIZE`, or one per player: 0.05,0.4")
	cmd.Flags().StringArrayVar(&o.Set, "set", nil, "replace a constant of the game: `NAME=VALUE` (repeatable)")
	cmd.Flags().StringVar(&o.At, "at", "", "look for a stationary point from `POINT`: x=0,y=0, or an .npz checkpoint")
	cmd.Flags().StringVar((*string)(&o.State), "state", "", "the `POLICY` for optimizer state, such as momentum, at each sync: keep it (the default), reset it, or pullback to average it too")
	cmd.Flags().StringVar(&o.Noise, "noise", "", "add normal noise of this standard `DEVIATION` to each entry of the gradients, or one per player: 0.1,0.3")
	cmd.Flags().StringVar(&o.Batch, "batch", "", "draw minibatches of `N` rows from the data in the game's sample statement: 1 by default, or all for exact gradients")
	cmd.Flags().Var((*count)(&o.Memory), "memory", fmt.Sprintf("use at most about `GB` gigabytes of memory; %d by default", memory.DefaultBudget))
	complete(cmd, "method", dynamics.Names()...)
	complete(cmd, "state", string(dynamics.Keep), string(dynamics.Reset), string(dynamics.Pullback))
}

// addAnalysisFlags registers what directs an analysis, but for its starts.
func addAnalysisFlags(cmd *cobra.Command, o *analysis.Options) {
	addMethodFlags(cmd, o)
	cmd.Flags().BoolVar(&o.NoRefine, "no-refine", false, "analyze the given point as it is, even if it is not stationary")
	cmd.Flags().Var((*counts)(&o.K), "k", "take `K` steps between syncs; without --alpha, list the α that help at each K, as in 5,19,33 or 1:10")
	cmd.Flags().StringVar(&o.Alpha, "alpha", "", "with one --k, check the setting whose sync keeps the `SHARE` α of the move, between 0 and 1")
	addPlanFlags(cmd, o)
	cmd.Flags().StringArrayVar(&o.For, "for", nil, "answer for every value in a range of a constant or an option of the method: `NAME=FROM:TO` (repeatable)")
	cmd.Flags().Var((*count)(&o.Stages), "stages", "also find a schedule, which takes up to `N` settings in turn")
	cmd.Flags().Var((*count)(&o.KMax), "k-max", "search for the k that help, and for the best setting, up to k = `N`")
	cmd.Flags().Var((*count)(&o.Digits), "digits", fmt.Sprintf("print `N` correct digits, up to %d", analysis.MaxDigits))
	cmd.Flags().BoolVar(&o.Prove, "prove", false, "prove the results even for a large input, where errors are otherwise estimated")
	cmd.Flags().Var((*count)(&o.Top), "top", "compute only the `M` eigenvalues of largest modulus, without forming the Jacobian")
	cmd.Flags().StringVar((*string)(&o.Goal), "goal", "", "ask only that Lookahead `converge`, not that it beat a base method that already does")
	cmd.Flags().BoolVar(&o.Transverse, "transverse", false, "assume that the neutral directions (eigenvalue 1) lie along a manifold of equilibria, and judge only the others")
	complete(cmd, "goal", string(theorems.Converge))
}

// flagOf returns the flag that sets an option of the library: --k-max for Options.KMax.
func flagOf(goName string) string {
	_, field, _ := strings.Cut(strings.Replace(goName, "LR", "Lr", 1), ".")
	flag := "-"
	for _, r := range field {
		if unicode.IsUpper(r) {
			flag += "-"
		}
		flag += string(unicode.ToLower(r))
	}
	return strings.TrimSuffix(flag, "2") // Vary2 is a second --vary
}

// addStartsFlag registers Options.From.
func addStartsFlag(cmd *cobra.Command, r *request, purpose string) {
	cmd.Flags().StringVar(&r.options.From, "from", "", purpose+" these `STARTS`: a value or a range for each variable, as in x=2.4:2.6,y=-1")
}

// addSettingFlags registers --k and --alpha for a command that runs one setting.
func addSettingFlags(cmd *cobra.Command, o *analysis.Options) {
	cmd.Flags().Var(period{(*counts)(&o.K)}, "k", "the `PERIOD` of Lookahead: the steps between syncs")
	cmd.Flags().StringVar(&o.Alpha, "alpha", "", "the `SHARE` α of the move that a sync keeps; by default the best for --k")
	addPlanFlags(cmd, o)
}

// addPlanFlags registers what takes the place of --k and --alpha: a schedule, or the margin of a recommendation.
func addPlanFlags(cmd *cobra.Command, o *analysis.Options) {
	cmd.Flags().StringVar(&o.Schedule, "schedule", "", "in place of --k and --alpha, take several `STAGES` k:α in turn, as in 30:0.45,140:0.4; 4*(6:0.4):0.78 nests them")
	cmd.Flags().StringVar(&o.Margin, "margin", "", "recommend a setting that still works if the gradients are weaker or stronger by this `SHARE`; 0.1 by default")
}

func addFormatFlag(cmd *cobra.Command) *render.Format {
	f := new(render.Format("table"))
	cmd.Flags().Var(f, "format", "write as `FORMAT`: "+strings.Join(render.Formats(), ", "))
	complete(cmd, "format", render.Formats()...)
	return f
}

// hide leaves flags that cannot apply out of the help. Whoever gives one learns from the library why it cannot.
func hide(cmd *cobra.Command, flags ...string) {
	for _, name := range flags {
		cmd.Flags().Lookup(name).Hidden = true
	}
}

// complete offers a flag's values to shell completion.
func complete(cmd *cobra.Command, flag string, values ...string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
}
