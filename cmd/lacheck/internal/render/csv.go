package render

import (
	"cmp"
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// writeCSV writes one long table with a record for each cell that is not empty.
// Facts and sentences form the tables "facts" and "sentences". The first three
// fields are a key, and the number field holds nothing but numbers.
func writeCSV(w io.Writer, d Document) error {
	records := [][]string{{"table", "row", "column", "number", "text"}}
	rows := map[string]int{}
	add := func(table string, header []string, cells ...Cell) {
		rows[table]++
		for i, cell := range cells {
			if cell.Number != "" && strings.Trim(cell.Text, "0123456789.e+-− ") == "" { // "20 (edge)" says more than its number
				cell.Text = ""
			}
			column := header[i]
			if slices.Contains(header[:i], column) { // a swept constant may be named like a column
				column += " (2)"
			}
			if cell.Number != "" || cell.Text != "" {
				records = append(records, []string{inert(table), strconv.Itoa(rows[table]), inert(column), cell.Number, inert(cell.Text)})
			}
		}
	}
	for _, s := range d {
		label := ""
		for _, f := range s.Facts {
			label = cmp.Or(f.Label, label)
			add("facts", []string{label}, text(f.Text))
		}
		for _, line := range s.Lines {
			add("sentences", []string{"Sentence"}, text(line))
		}
		if s.Table != nil {
			for i := range s.Table.Rows {
				header, cells := s.Table.fullRow(i)
				add(s.Table.Name, header, cells...)
			}
		}
	}
	return csv.NewWriter(w).WriteAll(records)
}

// fullRow returns row i and its header, followed by the row's details.
func (t *Table) fullRow(i int) (header []string, cells []Cell) {
	header, cells = append(header, t.Header...), append(cells, t.Rows[i]...)
	if t.Details != nil && i < len(t.Details.Rows) {
		header, cells = append(header, t.Details.Header...), append(cells, t.Details.Rows[i]...)
	}
	return header, cells
}

// inert puts an apostrophe before text that a spreadsheet would run as a formula.
func inert(s string) string {
	if strings.IndexAny(strings.TrimLeftFunc(s, unicode.IsSpace), "=+-@＝＋－＠") == 0 {
		return "'" + s
	}
	return s
}
