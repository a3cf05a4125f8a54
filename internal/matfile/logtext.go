package matfile

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"lacheck/internal/slice"
)

// decodeLogText reads a table under a header or none. Titles, and the header's repeats after a restart, are skipped.
func decodeLogText(text string) (log Log, _ error) {
	if start := strings.TrimSpace(text); strings.HasPrefix(start, "{") || strings.HasPrefix(start, "[") {
		return log, errors.New("it is JSON or a printed list; save it as CSV, with a row for each step")
	}
	t, err := splitTable(text)
	if err != nil {
		return log, err
	}
	header := t.cutHeader(text)
	if len(t.rows) == 0 {
		return log, errNoNumbers
	}
	width := len(t.rows[(len(t.rows)-1)/2].cells)
	if last := len(t.rows) - 1; last > 0 && len(t.rows[last].cells) < width { // the run is still writing it
		t.rows, log.Notes = t.rows[:last], []string{"The last line is incomplete, and is left out."}
	}
	if err := t.checkTotals(nil); err != nil {
		return log, err
	}
	if header != nil && len(header) == width-1 && counts(column(t.rows, 0)) { // R leaves the index without a name
		header = append([]cell{""}, header...)
	}
	if header != nil {
		width = len(header)
	}
	for i, r := range t.rows {
		// Under a header, a spreadsheet may leave out the empty cells at the end of a row.
		if len(r.cells) > width && count(r.cells[width:], isFilled) > 0 || len(r.cells) < width && (header == nil || t.separator == blanks) {
			return log, lineError(r.line, "the row has %d values, but the table has %d columns; give every row the same number, or, %s", len(r.cells), width, commentAdvice)
		}
		t.rows[i].cells = append(r.cells, make([]cell, max(0, width-len(r.cells)))...)[:width]
	}
	log.Columns = make([]Column, width)
	block := max(32, width/64) // columns, whose cells lie together in memory
	if err := inPieces(width, block, func(from, to int) error { return t.readColumns(log.Columns[from:to], from) }); err != nil {
		return log, err
	}
	for j, name := range header {
		log.Columns[j].Name = name.text()
	}
	if header != nil && header[0].isEmpty() {
		log.Columns[0].Name = "index"
	}
	return log, nil
}

// cutHeader removes all that is above the data, and returns the names of the columns or nil.
func (t *table) cutHeader(text string) (header []cell) {
	middle := t.rows[len(t.rows)/2].cells
	first := slices.IndexFunc(t.rows, func(r row) bool { return isData(r.cells, middle) })
	if first < 0 {
		t.rows = nil
		return nil
	}
	if cells := t.rows[0].cells; len(cells) > 1 && countsFrom(cells, 0) && !isInteger(middle[len(middle)-1]) {
		first = 1
	}
	for _, r := range t.rows[:first] { // a line of units or dashes may follow the names
		if len(r.cells) >= len(middle)-1 && count(r.cells, isFilled) >= max(1, count(header, isFilled)) && (header == nil || !isUnits(r.cells)) {
			header = r.cells
		}
	}
	if first == 0 { // numpy.savetxt writes the header as a comment
		lines := strings.SplitN(text, "\n", t.rows[0].line)
		if n := len(lines) - 2; n >= 0 {
			if cells := slices.Collect(t.separator.cells(strings.TrimLeft(lines[n], "#% "))); len(cells) == len(middle) && count(cells, cell.isWord) == len(cells) {
				header = cells
			}
		}
	}
	t.rows = slices.DeleteFunc(t.rows[first:], func(r row) bool { return slices.Equal(r.cells, header) })
	return header
}

// isData reports whether cells are mostly like those of a typical row. pandas numbers the columns that have no name.
func isData(cells, typical []cell) bool {
	first, misplaced := slices.IndexFunc(cells, cell.isValue), 0
	for j, c := range cells {
		if !c.isValue() && (j >= len(typical) || typical[j].isValue()) && (j == 0 || isFilled(c)) {
			misplaced++
		}
	}
	if first < 0 || countsFrom(cells[first:], 0) && misplaced > 0 {
		return false
	}
	return misplaced == 0 || len(cells) == len(typical) && count(cells, cell.isValue) >= misplaced
}

func isUnits(cells []cell) bool {
	return !slices.ContainsFunc(cells, func(c cell) bool { return !c.isEmpty() && !strings.ContainsAny(c.text()[:1], "([-:=") })
}

// readColumns fills columns with those of the table from first on: as numbers or, if those are not most of its cells, as words.
func (t *table) readColumns(columns []Column, first int) error {
	for j := range columns {
		columns[j] = Column{Values: make([]float64, len(t.rows)), Blank: t.rows[len(t.rows)-1].cells[first+j].isEmpty()}
	}
	for i, r := range t.rows {
		for j, c := range r.cells[first : first+len(columns)] {
			switch n, err := parseNumeral(withoutTensor(c.text())); {
			case columns[j].Words != nil:
			case err == nil && n.im == "":
				columns[j].Values[i], _ = strconv.ParseFloat(n.re, 64) // past float64 it is ±Inf or 0
			case err == errNotFinite:
				columns[j].Values[i] = math.NaN()
			default:
				cells := column(t.rows, first+j)
				if count(cells, isReal) > count(cells, cell.isWord) {
					return t.cellError(r, first+j, "%s is not a real number, as others in its column are; write plain numbers such as -1234.5, or, %s", excerpt(c.text()), commentAdvice)
				}
				columns[j] = Column{Words: slice.Map(cells, cell.text)}
			}
		}
	}
	return nil
}

func isReal(c cell) bool {
	n, err := parseNumeral(withoutTensor(c.text()))
	return err == nil && n.im == ""
}

// withoutTensor gives the number in "tensor(0.69, device='cuda:0')", which is what a forgotten .item() logs.
func withoutTensor(text string) string {
	if inner, ok := strings.CutPrefix(text, "tensor("); ok {
		text, _, _ = strings.Cut(strings.TrimSuffix(inner, ")"), ",")
	}
	return text
}
