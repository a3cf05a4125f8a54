package main

import (
	"errors"

	"github.com/spf13/cobra"

	"lacheck/analysis"
	"lacheck/examples"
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
