package render

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"lacheck/cmd/lacheck/internal/printable"
	"lacheck/internal/slice"
)

// A Format is a way to write results. It serves as the value of a flag.
type Format string

// JSON writes the result itself. Every other format writes its Document.
const JSON Format = "json"

const csvFormat Format = "csv"

var writers = map[Format]func(io.Writer, Document) error{
	"table":    writeText,
	csvFormat:  writeCSV,
	"markdown": writeMarkdown,
	"latex":    writeLaTeX,
}

// Formats lists the formats' names.
func Formats() []string {
	names := []string{string(JSON)}
	for f := range writers {
		names = append(names, string(f))
	}
	slices.Sort(names)
	return names
}

func (f *Format) String() string { return string(*f) }

// Type names the value of a flag.
func (f *Format) Type() string { return "format" }

// Set chooses the format with the given name.
func (f *Format) Set(name string) error {
	if !slices.Contains(Formats(), name) {
		return fmt.Errorf("unknown format %q; the formats are %s", name, strings.Join(Formats(), ", "))
	}
	*f = Format(name)
	return nil
}

// Write writes a result in the format.
func Write[R any](w io.Writer, f Format, result R, layout func(R) Document) error {
	if f == JSON {
		return printable.JSON(w, result)
	}
	d := layout(result)
	if f != csvFormat {
		d = d.forPeople()
	}
	return writers[f](w, escaped(d))
}

// escaped returns a copy of d without control characters. It comes before the layout, which measures the texts.
func escaped(d Document) Document {
	return slice.Map(d, func(s Section) Section {
		s.Facts = slice.Map(s.Facts, func(f Fact) Fact { return Fact{printable.Line(f.Label), printable.Line(f.Text)} })
		s.Lines, s.Table = slice.Map(s.Lines, printable.Line), escapedTable(s.Table)
		return s
	})
}

func escapedTable(t *Table) *Table {
	if t == nil {
		return nil
	}
	safe := *t
	safe.Header, safe.Details = slice.Map(t.Header, printable.Line), escapedTable(t.Details)
	safe.Rows = slice.Map(t.Rows, func(row []Cell) []Cell {
		return slice.Map(row, func(c Cell) Cell {
			c.Text = printable.Line(c.Text)
			return c
		})
	})
	return &safe
}
