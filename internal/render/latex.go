package render

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	latexRows   = 40 // a tabular cannot break across pages, so a longer table is cut into several
	latexLine   = 75 // about how many characters fit on a line of the article class
	latexGap    = 2  // the space between columns, in characters
	latexPhrase = 24 // text longer than this may wrap
)

// writeLaTeX writes a fragment for \input, in ASCII.
func writeLaTeX(w io.Writer, d Document) error {
	var page bytes.Buffer
	page.WriteString("% Needs \\usepackage{booktabs,tabularx}\n")
	for _, s := range d {
		latexFacts(&page, s.Facts)
		for _, line := range s.Lines {
			fmt.Fprintf(&page, "\n\\noindent %s\n", latexText(line))
		}
		if s.Table != nil {
			latexTable(&page, s.Table)
		}
	}
	_, err := page.WriteTo(w)
	return err
}

func latexFacts(page *bytes.Buffer, facts []Fact) {
	if len(facts) == 0 {
		return
	}
	page.WriteString("\n\\begin{description}\\raggedright\n")
	for _, f := range facts {
		fmt.Fprintf(page, "\\item[%s] %s\n", latexText(f.Label), latexText(f.Text))
	}
	page.WriteString("\\end{description}\n")
}

func latexTable(page *bytes.Buffer, t *Table) {
	columns, wide := latexColumns(t)
	size, environment, width := "", "tabular", ""
	if wide {
		size = `\footnotesize`
	}
	if strings.Contains(columns, "X") {
		environment, width = "tabularx", `{\linewidth}`
	}
	var header []Cell
	for _, name := range t.Header {
		header = append(header, text(name))
	}
	for first := 0; first == 0 || first < len(t.Rows); first += latexRows {
		fmt.Fprintf(page, "\n%% %s\n\\begin{center}%s\n", latexText(t.Name), size)
		fmt.Fprintf(page, "\\begin{%s}%s{@{}%s@{}}\n\\toprule\n%s\\midrule\n", environment, width, columns, latexRow(header))
		for _, row := range t.Rows[first:min(first+latexRows, len(t.Rows))] {
			page.WriteString(latexRow(row))
		}
		fmt.Fprintf(page, "\\bottomrule\n\\end{%s}\n\\end{center}\n", environment)
	}
}

// latexColumns sets numbers flush right and, in a table wider than a line, lets long text wrap.
func latexColumns(t *Table) (columns string, wide bool) {
	widths, total := make([]int, len(t.Header)), 0
	for i, name := range t.Header {
		widths[i] = utf8.RuneCountInString(name)
		for _, row := range t.Rows {
			widths[i] = max(widths[i], utf8.RuneCountInString(row[i].Text))
		}
		total += widths[i] + latexGap
	}
	wide = total > latexLine
	for i, width := range widths {
		switch {
		case slices.ContainsFunc(t.Rows, func(row []Cell) bool { return row[i].Number != "" }):
			columns += "r"
		case wide && width > latexPhrase:
			columns += `>{\raggedright\arraybackslash}X`
		default:
			columns += "l"
		}
	}
	return columns, wide
}

func latexRow(cells []Cell) string {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		texts[i] = latexText(cell.Text)
	}
	return strings.Join(texts, " & ") + " \\\\\n"
}
