package render

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"lacheck/internal/slice"
)

const (
	latexRows   = 40                                                               // a tabular cannot break across pages, so a longer table is cut into several
	latexPhrase = 45                                                               // longer text wraps within its cell
	latexFit    = `\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}` // shrinks, never enlarges
)

// writeLaTeX writes a fragment for \input, in ASCII.
func writeLaTeX(w io.Writer, d Document) error {
	var page bytes.Buffer
	page.WriteString("% Needs \\usepackage{booktabs,graphicx}\n")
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
		start := `\\`
		if f.Label != "" {
			start = `\item[` + latexText(f.Label) + "]"
		}
		fmt.Fprintln(page, start, latexText(f.Text))
	}
	page.WriteString("\\end{description}\n")
}

func latexTable(page *bytes.Buffer, t *Table) {
	columns := ""
	for i := range t.Header {
		if slices.ContainsFunc(t.Rows, func(row []Cell) bool { return row[i].Number != "" }) {
			columns += "r"
		} else {
			columns += "l"
		}
	}
	for first := 0; first == 0 || first < len(t.Rows); first += latexRows {
		fmt.Fprintf(page, "\n%% %s\n\\begin{center}%s{%%\n", latexText(t.Name), latexFit)
		fmt.Fprintf(page, "\\begin{tabular}{@{}%s@{}}\n\\toprule\n%s\\midrule\n", columns, latexRow(slice.Map(t.Header, text)))
		for _, row := range t.Rows[first:min(first+latexRows, len(t.Rows))] {
			page.WriteString(latexRow(row))
		}
		page.WriteString("\\bottomrule\n\\end{tabular}%\n}\\end{center}\n")
	}
}

func latexRow(cells []Cell) string {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		texts[i] = latexText(cell.Text)
		if cell.Number == "" && utf8.RuneCountInString(cell.Text) > latexPhrase {
			texts[i] = `\parbox[t]{20em}{\raggedright ` + texts[i] + `\strut}`
		}
	}
	return strings.Join(texts, " & ") + " \\\\\n"
}
