package main

import (
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
)

// namedAfter makes help and completion use the executable's name, for those who
// rename it to tell it from TeX Live's lacheck. It adds cobra's own commands, which take that name.
func namedAfter(executable string, root *cobra.Command) *cobra.Command {
	name := strings.TrimSuffix(filepath.Base(executable), ".exe")
	for _, cmd := range append([]*cobra.Command{root}, root.Commands()...) {
		cmd.Example = strings.ReplaceAll(cmd.Example, " "+root.Use+" ", " "+name+" ")
	}
	root.Use = name
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Example = "  " + name + " help analyze"
		case "completion":
			cmd.Example = "  source <(" + name + " completion bash)"
		}
	}
	return root
}
