package main

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"lacheck/analysis"
	"lacheck/cmd/lacheck/internal/render"
	"lacheck/dynamics"
	"lacheck/examples"
	"lacheck/internal/memory"
	"lacheck/internal/slice"
	"lacheck/theorems"
)

// gameHelp ends the help of the commands that a newcomer meets first.
const gameHelp = `GAME is a file of formulas, such as "min x max y: x*y", or - for standard input.
In its place give -e, --example, --bilinear, --jacobian or --eigenvalues. The command
examples prints games to start from.`

// inputFlags choose what to analyze.
type inputFlags struct {
	analysis.Input
	example string
}

// addGame registers the ways to give a game.
func (f *inputFlags) addGame(cmd *cobra.Command) {
	cmd.Args = cobra.MaximumNArgs(1)
	cmd.ValidArgsFunction = cobra.FixedCompletions([]string{"game"}, cobra.ShellCompDirectiveFilterFileExt)
	cmd.Flags().StringVarP(&f.Text, "expr", "e", "", "give the game as `TEXT`, in place of a file")
	cmd.Flags().StringVar(&f.example, "example", "", "use the built-in game `NAME`")
	cmd.Flags().StringVar(&f.Bilinear, "bilinear", "", "use the game min x max y: x'Ay, with the matrix A from `FILE`")
	complete(cmd, "example", examples.Names()...)
}

// addImports registers the ways to give a model from elsewhere.
func (f *inputFlags) addImports(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.Jacobian, "jacobian", "", "read a Jacobian from `FILE`, in place of a game; needs --of")
	cmd.Flags().StringVar(&f.Eigenvalues, "eigenvalues", "", "read a Jacobian's eigenvalues from `FILE`, in place of a game; needs --of")
	cmd.Flags().StringVar((*string)(&f.Of), "of", "", "the `MAP` whose Jacobian is given: field (the players' stacked gradients) or step (one update)")
	cmd.Flags().Var((*counts)(&f.Players), "players", "with --jacobian, the `SIZES` of the players' variables, as in 2,3")
	cmd.Flags().BoolVar(&f.Partial, "partial", false, "with --eigenvalues, the file holds only some of them")
	complete(cmd, "of", string(analysis.OfField), string(analysis.OfStep))
}

// input returns the one input that the flags and arguments name.
func (f *inputFlags) input(cmd *cobra.Command, args []string) (analysis.Input, error) {
	given := len(args)
	for _, name := range []string{"expr", "example", "bilinear", "jacobian", "eigenvalues"} {
		if cmd.Flags().Changed(name) {
			given++
		}
	}
	if given != 1 {
		return f.Input, errors.New("give one game: a file, - for standard input, -e TEXT or --example NAME (see --help)")
	}
	in, game := f.Input, analysis.Input{Name: "-e", Text: f.Text}
	var err error
	switch {
	case cmd.Flags().Changed("example"):
		var example examples.Example
		example, err = examples.Get(f.example)
		game = analysis.Input{Name: example.Name, Text: example.Text}
	case len(args) == 1 && args[0] == "-":
		game, err = analysis.ReadGameFrom("stdin", cmd.InOrStdin())
	case len(args) == 1:
		game, err = analysis.ReadGame(args[0])
	}
	in.Name, in.Text, in.Dir = game.Name, game.Text, game.Dir
	return in, err
}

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

// addAnalysisFlags registers all of analysis.Options.
func addAnalysisFlags(cmd *cobra.Command, o *analysis.Options) {
	addMethodFlags(cmd, o)
	cmd.Flags().BoolVar(&o.NoRefine, "no-refine", false, "analyze the given point as it is, even if it is not stationary")
	cmd.Flags().Var((*counts)(&o.K), "k", "take `K` steps between syncs; without --alpha, list the α that help at each K, as in 5,19,33 or 1:10")
	cmd.Flags().StringVar(&o.Alpha, "alpha", "", "with one --k, check the setting whose sync keeps the `SHARE` α of the move, between 0 and 1")
	addScheduleFlag(cmd, o)
	addMarginFlag(cmd, o)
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

// A count is a flag that must be positive if it is given.
type count int

func (c *count) String() string { return strconv.Itoa(int(*c)) }
func (c *count) Type() string   { return "int" }

func (c *count) Set(text string) error {
	n, err := strconv.Atoi(strings.TrimSpace(text))
	if errors.Is(err, strconv.ErrRange) && n > 0 {
		return errors.New("it is far past the limit")
	}
	if err != nil || n < 1 {
		return errors.New("it must be a whole number, 1 or more")
	}
	*c = count(n)
	return nil
}

// counts is a flag of several counts, with commas between them. FROM:TO stands for all of those.
type counts []int

func (c *counts) String() string { return strings.Trim(fmt.Sprint(*c), "[]") }
func (c *counts) Type() string   { return "ints" }

func (c *counts) Set(text string) error {
	for part := range strings.SplitSeq(text, ",") {
		from, to, isRange := strings.Cut(part, ":")
		var first, last count
		if !isRange {
			to = from
		}
		switch err := cmp.Or(first.Set(from), last.Set(to)); {
		case err != nil:
			return err
		case last < first:
			return errors.New("a range must rise, as in 1:10")
		case int(last-first) >= analysis.MaxRows-len(*c):
			return fmt.Errorf("it is past the limit of %d numbers", analysis.MaxRows)
		}
		*c = append(*c, slice.Count(int(first), int(last-first)+1)...)
	}
	return nil
}

// A single is the value of a flag that keeps only what it was given last.
type single struct {
	pflag.Value
	uses int
}

func (s *single) Set(text string) error {
	s.uses++
	return s.Value.Set(text)
}

// countUses makes a single of each flag of cmd and of the commands below it, but for those that collect a list.
func countUses(cmd *cobra.Command) {
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		switch f.Value.(type) {
		case pflag.SliceValue, *counts:
		default:
			f.Value = &single{Value: f.Value}
		}
	})
	for _, below := range cmd.Commands() {
		countUses(below)
	}
}

// refuseLostFlags catches a flag that a later one would replace, and an unset
// shell variable, as in --lr "$LR", which would pass for the default.
func refuseLostFlags(cmd *cobra.Command) (err error) {
	cmd.Flags().Visit(func(f *pflag.Flag) {
		name := "--" + f.Name
		if f.Shorthand != "" {
			name += " (-" + f.Shorthand + ")"
		}
		if s, ok := f.Value.(*single); ok && s.uses > 1 {
			err = fmt.Errorf("%s is given more than once, but only one can count; give it once", name)
		} else if f.Value.String() == "" {
			err = fmt.Errorf("%s is empty; give it a value or leave it out", name)
		}
	})
	if method := cmd.Flag("method"); method != nil && cmd.Flags().Changed("lr") && regexp.MustCompile(`[(,]\s*lr\s*=`).MatchString(method.Value.String()) {
		err = errors.New("--lr and --method both give lr, but only one can count; give it once")
	}
	return err
}

// addSettingFlags registers --k and --alpha for a command that runs one setting.
func addSettingFlags(cmd *cobra.Command, o *analysis.Options) {
	cmd.Flags().Var(period{(*counts)(&o.K)}, "k", "the `PERIOD` of Lookahead: the steps between syncs")
	cmd.Flags().StringVar(&o.Alpha, "alpha", "", "the `SHARE` α of the move that a sync keeps; by default the best for --k")
	addScheduleFlag(cmd, o)
	addMarginFlag(cmd, o)
}

func addScheduleFlag(cmd *cobra.Command, o *analysis.Options) {
	cmd.Flags().StringVar(&o.Schedule, "schedule", "", "in place of --k and --alpha, take several `STAGES` k:α in turn, as in 30:0.45,140:0.4; 4*(6:0.4):0.78 nests them")
}

func addMarginFlag(cmd *cobra.Command, o *analysis.Options) {
	cmd.Flags().StringVar(&o.Margin, "margin", "", "recommend a setting that still works if the gradients are weaker or stronger by this `SHARE`; 0.1 by default")
}

// A period is a list of one count.
type period struct{ *counts }

func (p period) Set(text string) error {
	var k count
	err := k.Set(text)
	*p.counts = counts{int(k)}
	return err
}

// A format is the --format flag.
type format struct{ render.Format }

func addFormatFlag(cmd *cobra.Command) *format {
	f := &format{"table"}
	cmd.Flags().Var(f, "format", "write as `FORMAT`: "+strings.Join(render.Formats(), ", "))
	complete(cmd, "format", render.Formats()...)
	return f
}

func (f *format) String() string { return string(f.Format) }
func (f *format) Type() string   { return "format" }

func (f *format) Set(name string) (err error) {
	f.Format, err = render.ParseFormat(name)
	return err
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
