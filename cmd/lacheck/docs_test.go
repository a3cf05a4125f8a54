package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

// TestDocsCommands runs each page's blocks of commands in order, each through sh -e.
//
//   - The ```sh blocks share one empty folder. A ```console block runs in the clone, with that folder as its home.
//   - A line that ends in "# exits N" must have that exit status, and any other must succeed.
//   - A ```text block directly after shows output. Its lines must appear in the real output, in
//     order. Runs of blanks count as one, and "…" or "..." stands for any text.
//   - "<!-- not run: REASON -->" on the line above skips a block. If the reason starts with one of
//     the block's lines as a code span, it skips only that line.
//
// python/tests/test_docs.py runs the ```python blocks.
func TestDocsCommands(t *testing.T) {
	for _, p := range pages(t) {
		t.Run(filepath.Base(p.path), func(t *testing.T) {
			t.Parallel()
			folder := t.TempDir()
			for _, s := range p.samples {
				if err := s.check(folder); err != nil {
					t.Errorf("%s:%d: %v", p.path, s.line, err)
				}
			}
		})
	}
}

func TestDocsCheckerNoticesFaults(t *testing.T) {
	for _, c := range []struct {
		above, language, commands, output string
		passes                            bool
	}{
		{"", "sh", "echo 'a   b'; echo c; echo d e", "a b\n…\nd ...", true},
		{"", "sh", "cat > f <<'END'\nx\nEND\ncat f", "x", true},
		{"", "sh", "sh -c \\\n 'exit 3'  # exits 3", "", true},
		{"", "sh", "echo 0.55", "0.5", false},
		{"", "sh", "echo a; echo b", "b\na", false},
		{"", "sh", "false\ntrue", "", false},
		{"", "sh", "true # exits 1", "", false},
		{"", "sh", "false # exits 3", "", false},
		{"", "sh", "lacheck missing | cat", "", false},
		{"", "console", "ls go.mod; ls -A ~ | wc -l", "go.mod\n0", true},
		{"", "console", "false", "", false},
		{"<!-- not run: it fails. -->", "console", "false", "", true},
		{"<!-- not run: -->", "console", "false", "", false},
		{"<!-- not run: `false` fails. -->", "console", "false\necho a", "a", true},
		{"<!-- not run: `true` is dull. -->", "console", "true\nfalse", "", false},
	} {
		p := parsePage("", fmt.Sprintf("%s\n```%s\n%s\n```\n\n```text\n%s\n```\n", c.above, c.language, c.commands, c.output))
		if err := p.samples[0].check(t.TempDir()); (err == nil) != c.passes {
			t.Errorf("%+v: error %v", c, err)
		}
	}
}

func TestDocsLinks(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^)#: ]*)(?:#([^) ]*))?\)`)
	code := regexp.MustCompile("`[^`\n]*`")
	for _, p := range pages(t) {
		for _, m := range link.FindAllStringSubmatch(code.ReplaceAllString(p.prose, ""), -1) {
			target, anchor := p.path, m[2]
			if m[1] != "" {
				target = filepath.Join(filepath.Dir(p.path), m[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", p.path, err)
			} else if anchor != "" && !slices.Contains(readPage(t, target).anchors(), anchor) {
				t.Errorf("%s: %s has no heading #%s", p.path, target, anchor)
			}
		}
	}
}

func TestTheReadmeListsEveryPage(t *testing.T) {
	readme := readPage(t, filepath.Join(clone, "README.md"))
	for _, p := range pages(t) {
		if name, _ := filepath.Rel(clone, p.path); p.path != readme.path && !strings.Contains(readme.prose, "("+filepath.ToSlash(name)+")") {
			t.Errorf("the README does not link to %s", name)
		}
	}
}

func TestTheReferenceNamesEveryFlag(t *testing.T) {
	var reference string
	for _, path := range filesOf(t, filepath.Join(clone, "docs", "reference"), ".md") {
		reference += readPage(t, path).prose
	}
	for commands := newRoot().Commands(); len(commands) > 0; commands = append(commands[1:], commands[0].Commands()...) {
		commands[0].Flags().VisitAll(func(f *pflag.Flag) {
			name := "--" + f.Name
			if f.Shorthand != "" {
				name = "-" + f.Shorthand
			}
			if !regexp.MustCompile("[` ]" + name + "[` ]").MatchString(reference) {
				t.Errorf("no reference page names %s of %s", name, commands[0].CommandPath())
			}
		})
	}
}

func TestCodeNamesPagesThatExist(t *testing.T) {
	mention := regexp.MustCompile(`\bdocs/[\w/-]+\.md`)
	for _, path := range filesOf(t, clone, ".go", ".py", ".sh", ".txtar", ".game") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range mention.FindAll(text, -1) {
			if _, err := os.Stat(filepath.Join(clone, string(name))); err != nil {
				t.Errorf("%s names %s, which does not exist", path, name)
			}
		}
	}
}

func TestEveryCommandHasAnExample(t *testing.T) {
	root := namedAfter("lookahead", newRoot())
	for _, cmd := range append(root.Commands(), root) {
		if !strings.Contains(cmd.Example, cmd.CommandPath()+" ") {
			t.Errorf("the help of %s shows no example of it", cmd.CommandPath())
		}
	}
}
