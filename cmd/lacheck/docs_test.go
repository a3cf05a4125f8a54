package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// TestDocsCommands runs each page's ```sh blocks in order, in one empty folder, each through sh -e.
//
//   - A line that ends in "# exits N" must have that exit status, and any other must succeed.
//   - A line that starts with go, git, or the path of a script is skipped: it needs the checkout.
//     Other commands that cannot run here belong in ```console blocks.
//   - A ```text block directly after shows output. Its lines must appear in the real output, in
//     order. Runs of blanks count as one, and "…" or "..." stands for any text.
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
		commands, output string
		passes           bool
	}{
		{"echo 'a   b'; echo c; echo d e", "a b\n…\nd ...", true},
		{"cat > f <<'END'\nx\nEND\ncat f", "x", true},
		{"sh -c \\\n 'exit 3'  # exits 3", "", true},
		{"go missing\nX=1 scripts/missing.sh \\\n  more", "", true},
		{"echo 0.55", "0.5", false},
		{"echo a; echo b", "b\na", false},
		{"false\ntrue", "", false},
		{"true # exits 1", "", false},
		{"false # exits 3", "", false},
		{"lacheck missing | cat", "", false},
	} {
		p := parsePage("", fmt.Sprintf("```sh\n%s\n```\n\n```text\n%s\n```\n", c.commands, c.output))
		if err := p.samples[0].check(t.TempDir()); (err == nil) != c.passes {
			t.Errorf("%q showing %q: error %v, want passing = %v", c.commands, c.output, err, c.passes)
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

func TestEveryCommandHasAnExample(t *testing.T) {
	root := namedAfter("lookahead", newRoot())
	for _, cmd := range append(root.Commands(), root) {
		if !strings.Contains(cmd.Example, cmd.CommandPath()+" ") {
			t.Errorf("the help of %s shows no example of it", cmd.CommandPath())
		}
	}
}

type page struct {
	path    string
	prose   string // all but the fenced blocks
	samples []sample
}

// A sample is a block of commands and the output shown for it.
type sample struct {
	line             int
	commands, output string
}

func pages(t *testing.T) []page {
	paths, err := filepath.Glob("../../docs/*.md")
	if err != nil || len(paths) == 0 {
		t.Fatal("found no docs:", err)
	}
	var all []page
	for _, path := range append(paths, "../../README.md") {
		all = append(all, readPage(t, path))
	}
	return all
}

func readPage(t *testing.T, path string) page {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Error(err)
	}
	return parsePage(path, string(text))
}

func parsePage(path, text string) page {
	fence := regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```$")
	p := page{path: path, prose: fence.ReplaceAllString(text, "")}
	previous, end := "", 0
	for _, at := range fence.FindAllStringSubmatchIndex(text, -1) {
		language, body := text[at[2]:at[3]], text[at[4]:at[5]]
		switch {
		case language == "sh":
			p.samples = append(p.samples, sample{line: 1 + strings.Count(text[:at[0]], "\n"), commands: body})
		case language == "text" && previous == "sh" && strings.TrimSpace(text[end:at[0]]) == "":
			p.samples[len(p.samples)-1].output = body
		}
		previous, end = language, at[1]
	}
	return p
}

// anchors names the headings as GitHub does.
func (p page) anchors() []string {
	punctuation := regexp.MustCompile(`[^\pL\pN_ -]`)
	var names []string
	for _, m := range regexp.MustCompile(`(?m)^#+ (.*)$`).FindAllStringSubmatch(p.prose, -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(m[1]), ""), " ", "-"))
	}
	return names
}

func (s sample) script() string {
	skipped := regexp.MustCompile(`(?m)^ *(\w+=\S* +)*(go |git |[\w.]+/)(.*\\\n)*.*$`)
	stated := regexp.MustCompile(`(?m)# exits (\d+)\b.*$`)
	return stated.ReplaceAllString(skipped.ReplaceAllString(s.commands, ""),
		`&& got=0 || got=$$?; [ $$got = $1 ] || { echo "exit status $$got, want $1"; exit 1; }`)
}

func (s sample) check(folder string) error {
	sh := exec.Command("sh", "-ec", s.script())
	sh.Dir = folder
	output, err := sh.CombinedOutput()
	if err != nil {
		return fmt.Errorf("%w\n%s", err, output)
	}
	// A pipe hides the exit status, but not the message.
	if !strings.Contains(s.commands, "# exits 2") && strings.Contains("\n"+string(output), "\nlacheck: ") {
		return fmt.Errorf("an error that the page does not state:\n%s", output)
	}
	rest := squeezed(string(output))
	for _, line := range squeezed(s.output) {
		pattern := strings.NewReplacer("…", ".*", `\.\.\.`, ".*").Replace(regexp.QuoteMeta(line))
		if pattern == ".*" {
			continue
		}
		found := slices.IndexFunc(rest, regexp.MustCompile("^"+pattern+"$").MatchString)
		if found < 0 {
			return fmt.Errorf("the output lacks the line %q:\n%s", line, output)
		}
		rest = rest[found+1:]
	}
	return nil
}

// squeezed returns the lines that are not blank, with single spaces between their words.
func squeezed(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return lines
}
