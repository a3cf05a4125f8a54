package render

import (
	"bytes"
	"fmt"
	"io"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
)

// writeMarkdown writes facts as a list, sentences as paragraphs, and tables as GitHub reads them.
func writeMarkdown(w io.Writer, d Document) error {
	var blocks []string
	for _, s := range d {
		if len(s.Facts) > 0 {
			blocks = append(blocks, markdownFacts(s.Facts))
		}
		for _, line := range s.Lines {
			blocks = append(blocks, markdownLine(line)+"\n")
		}
		if s.Table == nil {
			continue
		}
		var table bytes.Buffer
		if err := writeTable(&table, s.Table, markdownText, tablewriter.WithRenderer(renderer.NewMarkdown())); err != nil {
			return err
		}
		blocks = append(blocks, table.String())
	}
	_, err := io.WriteString(w, strings.Join(blocks, "\n"))
	return err
}

func markdownFacts(facts []Fact) string {
	var list strings.Builder
	for _, f := range facts {
		if f.Label == "" {
			fmt.Fprintf(&list, "  - %s\n", markdownLine(f.Text))
		} else {
			fmt.Fprintf(&list, "- **%s:** %s\n", markdownText(f.Label), markdownText(f.Text))
		}
	}
	return list.String()
}

// markdownText escapes what CommonMark, GitHub or Pandoc read as markup within a line.
func markdownText(s string) string {
	var escaped strings.Builder
	for _, r := range oneLine(s) {
		if strings.ContainsRune("\\`*_[]<>|&~^$#@", r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}

var blockMarker = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:([-+=])|(\d+)([.)](?: |$)))`) })

// markdownLine also escapes what would start a list or a rule.
func markdownLine(s string) string {
	return blockMarker().ReplaceAllString(strings.TrimSpace(markdownText(s)), `$2\$1$3`)
}

// oneLine turns line breaks and other control characters into spaces.
func oneLine(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.IsSpace(r) {
			return ' '
		}
		return r
	}, s)
}
