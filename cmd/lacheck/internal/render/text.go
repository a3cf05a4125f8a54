package render

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"lacheck/internal/slice"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"
)

// writeText writes for a terminal.
func writeText(w io.Writer, d Document) error {
	var page bytes.Buffer
	for i, s := range d {
		if i > 0 {
			page.WriteByte('\n')
		}
		for _, f := range s.Facts {
			fmt.Fprintf(&page, "%-8s %s\n", f.Label, f.Text)
		}
		for _, line := range s.Lines {
			fmt.Fprintln(&page, line)
		}
		if s.Table == nil {
			continue
		}
		plain := tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{
			Borders:  tw.BorderNone,
			Settings: tw.Settings{Separators: tw.SeparatorsNone, Lines: tw.LinesNone},
		}))
		gap := tablewriter.WithPadding(tw.Padding{Right: "   ", Overwrite: true})
		if err := writeTable(&page, s.Table, func(text string) string { return text }, plain, gap); err != nil {
			return err
		}
	}
	var trimmed strings.Builder
	for line := range strings.Lines(page.String()) {
		trimmed.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	_, err := io.WriteString(w, trimmed.String())
	return err
}

// writeTable lays a table out with tablewriter, the same in every locale.
func writeTable(w io.Writer, t *Table, escape func(string) string, style ...tablewriter.Option) error {
	table := tablewriter.NewTable(w, append(style,
		tablewriter.WithHeaderAutoFormat(tw.Off), tablewriter.WithEastAsian(tw.Off),
		tablewriter.WithHeaderAutoWrap(tw.WrapNone), tablewriter.WithRowAutoWrap(tw.WrapNone),
		tablewriter.WithHeaderAlignment(tw.AlignLeft), tablewriter.WithRowAlignment(tw.AlignLeft))...)
	table.Header(slice.Map(t.Header, escape))
	for _, row := range t.Rows {
		if err := table.Append(slice.Map(row, func(c Cell) string { return escape(c.Text) })); err != nil {
			return err
		}
	}
	return table.Render()
}
