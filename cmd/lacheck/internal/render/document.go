// Package render lays results out as documents of facts, sentences and tables,
// and writes a document in each output format.
package render

import (
	"cmp"
	"slices"

	"lacheck/internal/slice"
)

// A Document is a result as a reader sees it, in no format yet.
type Document []Section

// A Section holds, in this order, any of: labelled facts, sentences, a table.
type Section struct {
	Facts []Fact
	Lines []string
	Table *Table
}

// A Fact is a short text with a label. Further lines of one fact have no label.
type Fact struct{ Label, Text string }

// A Table has one cell a column in every row.
type Table struct {
	Name   string   // tells it from the document's other tables, where sentences are left out
	Header []string // the columns' names, which programs read in CSV
	Rows   [][]Cell

	Caption string            // for people: what the table shows
	Labels  map[string]string // for people: a fuller name for a column, or for a row that its first cell names
	Abridge func(row []Cell)  // for people: if set, it shortens a row's cells

	Details *Table // further columns of the first rows, for programs: the numbers within a text cell
}

// ForPeople returns a copy of t with its labels in place of the names.
func (t *Table) ForPeople() *Table {
	people := *t
	people.Header = slices.Clone(t.Header)
	for i, name := range t.Header {
		if !slices.Contains(t.Header[i+1:], name) { // the first of two is a swept constant that is named like a column
			people.Header[i] = cmp.Or(t.Labels[name], name)
		}
	}
	people.Rows = slice.Map(t.Rows, func(row []Cell) []Cell {
		row = slices.Clone(row)
		row[0].Text = cmp.Or(t.Labels[row[0].Text], row[0].Text)
		if t.Abridge != nil {
			t.Abridge(row)
		}
		return row
	})
	return &people
}

// insertColumn puts a new column at a place, with a cell for each row.
func (t *Table) insertColumn(place int, header string, cell func(row int) Cell) {
	t.Header = slices.Insert(t.Header, place, header)
	for i := range t.Rows {
		t.Rows[i] = slices.Insert(t.Rows[i], place, cell(i))
	}
}

// addColumn puts a new column last.
func (t *Table) addColumn(header string, cell func(row int) Cell) {
	t.insertColumn(len(t.Header), header, cell)
}

// forPeople labels the tables, and puts each caption above the first table that has it.
func (d Document) forPeople() Document {
	shown := map[string]bool{"": true}
	return slice.Map(d, func(s Section) Section {
		if s.Table == nil {
			return s
		}
		if s.Table = s.Table.ForPeople(); !shown[s.Table.Caption] {
			s.Lines, shown[s.Table.Caption] = append(slices.Clip(s.Lines), s.Table.Caption), true
		}
		return s
	})
}
