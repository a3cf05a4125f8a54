package main

import (
	"strings"
	"testing"
)

func TestHelpAndCompletionFollowTheName(t *testing.T) {
	for args, want := range map[string]string{
		"--version":             "lookahead version ",
		"analyze --help":        "Usage:\n  lookahead analyze",
		"completion fish":       "complete -c lookahead ",
		"completion zsh --help": "source <(lookahead completion zsh)",
	} {
		var out strings.Builder
		root := newRoot()
		root.SetOut(&out)
		root.SetArgs(strings.Fields(args))
		if err := namedAfter("bin/lookahead.exe", root).Execute(); err != nil {
			t.Fatal(err)
		}
		if got := out.String(); !strings.Contains(got, want) || strings.Contains(got, "lacheck") {
			t.Errorf("%s: want %q and no other name in\n%s", args, want, got)
		}
	}
}
