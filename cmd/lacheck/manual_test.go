package main

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// This file reads the pages of the manual, and runs their commands for docs_test.go.

// clone is the root of the checkout.
const clone = "../.."

type page struct {
	path    string
	prose   string // all but the fenced blocks
	samples []sample
}

// A sample is a block of commands and the output shown for it.
type sample struct {
	line             int
	commands, output string
	inClone          bool
}

func pages(t *testing.T) (all []page) {
	for _, path := range append(filesOf(t, filepath.Join(clone, "docs"), ".md"), filepath.Join(clone, "README.md"), filepath.Join(clone, "CHANGELOG.md")) {
		all = append(all, readPage(t, path))
	}
	return all
}

// filesOf lists the files with those extensions below a folder, but not in hidden folders such as .git or .venv.
func filesOf(t *testing.T, folder string, extensions ...string) (paths []string) {
	err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != folder && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		if slices.Contains(extensions, filepath.Ext(path)) {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil || paths == nil {
		t.Fatalf("found no files in %s: %v", folder, err)
	}
	return paths
}

func readPage(t *testing.T, path string) page {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Error(err)
	}
	return parsePage(path, string(text))
}

func parsePage(path, text string) page {
	fence := regexp.MustCompile("(?ms)^(?:<!-- not run: (\\S[^\n]*) -->\n)? *```(\\w*)\n(.*?)^ *```$")
	p := page{path: path, prose: fence.ReplaceAllString(text, "")}
	afterCommands, end := false, 0
	for _, at := range fence.FindAllStringSubmatchIndex(text, -1) {
		language, body := text[at[4]:at[5]], text[at[6]:at[7]]
		if at[2] >= 0 {
			body = withoutSkipped(body, text[at[2]:at[3]])
		}
		isCommands := language == "sh" || language == "console"
		if isCommands {
			p.samples = append(p.samples, sample{line: 1 + strings.Count(text[:at[0]], "\n"), commands: body, inClone: language == "console"})
		} else if language == "text" && afterCommands && strings.TrimSpace(text[end:at[0]]) == "" {
			p.samples[len(p.samples)-1].output = body
		}
		afterCommands, end = isCommands, at[1]
	}
	return p
}

// withoutSkipped returns what is left to run of a block that gives a reason not to.
func withoutSkipped(commands, reason string) string {
	for line := range strings.Lines(commands) {
		if strings.HasPrefix(reason, "`"+strings.TrimSpace(line)+"`") {
			return strings.Replace(commands, line, "", 1)
		}
	}
	return ""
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
	stated := regexp.MustCompile(`(?m)# exits (\d+)\b.*$`)
	return stated.ReplaceAllString(s.commands,
		`&& got=0 || got=$$?; [ $$got = $1 ] || { echo "exit status $$got, want $1"; exit 1; }`)
}

// moveHome makes the script's first argument its home, where Go installs programs. Go keeps its settings and caches.
const moveHome = `for name in GOENV GOCACHE GOMODCACHE GOPATH; do export $name="$(go env $name)"; done
export HOME="$1" GOBIN="$1/go/bin"
`

func (s sample) check(folder string) error {
	sh := exec.Command("sh", "-ec", s.script())
	if sh.Dir = folder; s.inClone {
		sh = exec.Command("sh", "-ec", moveHome+s.script(), "sh", folder)
		sh.Dir = clone
	}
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
