package matfile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"lacheck/internal/slice"
)

// dropLabels removes the titles, the header and the index column. It removes nothing that could be data.
func (t *table) dropLabels() error {
	header := t.dropPreamble()
	if len(t.rows) == 0 {
		return errNoNumbers
	}
	if err := t.checkTotals(header); err != nil {
		return err
	}
	if t.hasNumberedHeader() {
		t.rows = t.rows[1:]
	} else if indexed, err := t.hasIndex(header); !indexed {
		return err
	}
	for i := range t.rows {
		t.rows[i].cells = t.rows[i].cells[1:]
	}
	t.margin++
	return nil
}

// checkTotals refuses the last row or column of a sheet if its label says that it sums up the others.
func (t *table) checkTotals(header []cell) error {
	last := t.rows[len(t.rows)-1]
	switch {
	case len(t.rows) > 1 && isTotal(last.cells[0]):
		return t.cellError(last, 0, "%s may be a summary and not data; remove the row or rename it", excerpt(last.cells[0].text()))
	case len(header) > 1 && len(header) == len(last.cells) && isTotal(header[len(header)-1]):
		return fmt.Errorf("the column %s may be a summary and not data; remove it or rename it", excerpt(header[len(header)-1].text()))
	}
	return nil
}

func isTotal(c cell) bool {
	return slices.Contains([]string{"total", "totals", "grand total", "sum", "mean", "average"}, strings.ToLower(strings.TrimSuffix(c.text(), ":")))
}

// dropPreamble removes the rows of words above the data, and returns the last of them.
func (t *table) dropPreamble() (header []cell) {
	last := t.rows[len(t.rows)-1].cells
	n := 0
	for i, r := range t.rows {
		if count(r.cells, isFilled) == 0 {
			continue // a lone "" is a missing value only if no more prose follows
		}
		if !isProse(r.cells, last) {
			break
		}
		n = i + 1
		if hasEmptyCorner(r.cells, len(last)) && last[0].isWord() {
			break // below this header, a label with nothing beside it is a row of missing values
		}
	}
	body := t.rows[n:]
	if n > 0 {
		// A title says nothing about the columns, but a column that a header names must have values.
		if above := t.rows[n-1].cells; count(above, cell.isWord) > 1 {
			t.trimMargins(t.rows[n-1:])
		} else {
			t.trimMargins(body)
		}
		header = t.rows[n-1].cells
	}
	t.rows = body
	return header
}

// isProse reports whether cells are a title or a header above data whose last row is given.
// A title may hold a number or a date, if it cannot be a row of data with one fault.
func isProse(cells, last []cell) bool {
	if len(cells) == 1 && len(last) == 1 && !cells[0].isValue() {
		cells = slices.Collect(blanks.cells(cells[0].text()))
	}
	filled, words := count(cells, isFilled), count(cells, cell.isWord)
	others := filled - words
	switch {
	case others == 0:
		return words > 0
	case filled == len(last) && slices.ContainsFunc(cells, cell.isValue):
		return false
	case len(last) == 1 || last[0].isWord() || !cells[slices.IndexFunc(cells, isFilled)].isWord():
		return words > others+1
	}
	return words >= others
}

func count(cells []cell, is func(cell) bool) int {
	n := 0
	for _, c := range cells {
		if is(c) {
			n++
		}
	}
	return n
}

// hasEmptyCorner reports whether a header names all of width columns but the first.
func hasEmptyCorner(header []cell, width int) bool {
	return width > 1 && len(header) == width && header[0].isEmpty() && count(header, isFilled) == width-1
}

// hasNumberedHeader reports whether the first row numbers the columns beside an index, as in ",0,1".
func (t *table) hasNumberedHeader() bool {
	if len(t.rows) < 2 {
		return false
	}
	header, width := t.rows[0].cells, len(t.rows[1].cells)
	index := column(t.rows[1:], 0)
	named := count(index, cell.isWord) == len(index)
	switch {
	case hasEmptyCorner(header, width) && width == 2 && len(index) == 1: // one number is too little to tell labels from data with a gap
		return counts(header[1:]) && (named || index[0].text() == header[1].text())
	case hasEmptyCorner(header, width):
		return counts(header[1:]) && (named || count(index, isInteger) == len(index))
	case len(header) == width && width > 1 && header[0].isWord():
		return counts(header[1:]) && (counts(index) || named && isIndexName(header[0]))
	}
	return len(header) == width-1 && countsFrom(header, 0) && (named || countsFrom(index, 0))
}

// hasIndex reports whether the first column labels the rows, under a header of words or none.
func (t *table) hasIndex(header []cell) (bool, error) {
	first, index := t.rows[0], column(t.rows, 0)
	width := len(first.cells)
	switch {
	case width > 1 && count(index, cell.isWord) == len(index), hasEmptyCorner(header, width):
		return true, nil
	case width > 1 && counts(index) && count(index, cell.quoted) == len(index) && !first.cells[1].quoted():
		return true, nil
	case width > 1 && len(header) == width && isIndexName(header[0]) && counts(index):
		return true, nil
	case len(header) == width-1 && width > 2 && counts(index) && (header[0] == "V1" || index[0] == "0" && t.allFloats(0, 1)):
		return true, nil
	case len(header) == width-1 && width > 2 && counts(index) && len(index) > 1:
		return false, t.cellError(first, 0, "the column counts the rows and has no name, so it may be an index or data; "+
			"remove it or, if it is data, start the line above it with #")
	case width > 2 && len(header) == width && len(index) == width-1 && countsFrom(index, 0) && t.allFloats(0, 1):
		return false, t.cellError(first, 0, "the column counts from 0 beside a square matrix, so it may be an index or data; "+
			"name it index or, if it is data, write its 0 as 0.0")
	case count(header, isFilled) == width:
		return false, nil
	}
	if t.mayBeSeries() {
		return false, lineError(first.line, "the 0 may be a number or the header of a pandas Series; "+
			"remove it (header=False in pandas) or, if it is data, write it as 0.0")
	}
	return false, t.checkUnmarkedLabels()
}

// mayBeSeries reports whether the table is a 0 above one column of floats or complex numbers as Python writes them.
func (t *table) mayBeSeries() bool {
	return len(t.rows) > 1 && t.startsWithZero && len(t.rows[1].cells) == 1 && t.all(1, 0, isPythonFloat)
}

// isPythonFloat matches 0.5, 1e-05, 2j and (1+2j), but not 1, .5, 2i or 1+2j.
func isPythonFloat(c cell) bool {
	text := c.text()
	n, err := parseNumeral(text)
	_, digits := skipDigits(strings.TrimPrefix(text, "-"))
	if n.im != "" {
		return err == nil && (strings.HasSuffix(text, "j)") || text == n.im+"j")
	}
	return err == nil && digits > 0 && !isInteger(c)
}

// checkUnmarkedLabels refuses what pandas writes with only one of header and index: 0, 1, … beside floats,
// with no empty corner to show that they are labels.
func (t *table) checkUnmarkedLabels() error {
	first := t.rows[0]
	height, width := len(t.rows), len(first.cells)
	if height > 1 && countsFrom(first.cells, 0) && (t.looksExported(1, 0) || width > 2 && height == width+1) {
		return lineError(first.line, "the row counts from 0, so it may be a header or data; "+
			"remove it (header=False in pandas) or, if it is data, write its 0 as 0.0")
	}
	if height > 1 && width > 1 && countsFrom(column(t.rows, 0), 0) && t.looksExported(0, 1) {
		return t.cellError(first, 0, "the column counts from 0, so it may be an index or data; "+
			"remove it (index=False in pandas) or, if it is data, write its 0 as 0.0")
	}
	return nil
}

// looksExported reports whether the cells from a row and a column on are all floats, and either are written
// as a program writes them or make a table that is neither a vector nor square.
func (t *table) looksExported(top, left int) bool {
	width := len(t.rows[0].cells)
	typed := func(c cell) bool {
		return !strings.HasSuffix(c.text(), ".0") && !strings.HasSuffix(c.text(), ",0") && len(c.text()) < len("0.1234567890123456")
	}
	return t.allFloats(top, left) && (width > 1 && width != len(t.rows) || !t.all(top, left, typed))
}

func (t *table) allFloats(top, left int) bool {
	return t.all(top, left, func(c cell) bool { return c.isNumber() && !isInteger(c) })
}

// all tests the cells from a row and a column on.
func (t *table) all(top, left int, is func(cell) bool) bool {
	return !slices.ContainsFunc(t.rows[top:], func(r row) bool { return count(r.cells[left:], is) < len(r.cells[left:]) })
}

func column(rows []row, j int) []cell {
	return slice.Map(rows, func(r row) cell { return r.cells[j] })
}

func isInteger(c cell) bool {
	rest, digits := skipDigits(skipSign(c.text()))
	return rest == "" && digits > 0
}

func isIndexName(c cell) bool {
	return slices.Contains([]string{"index", "idx", "id", "row", "#", "no", "no.", "nr", "unnamed: 0"}, strings.ToLower(c.text()))
}

// counts reports whether the cells read 0, 1, 2, … or 1, 2, 3, …
func counts(cells []cell) bool { return countsFrom(cells, 0) || countsFrom(cells, 1) }

func countsFrom(cells []cell, start int) bool {
	for i, c := range cells {
		if c.text() != strconv.Itoa(start+i) {
			return false
		}
	}
	return len(cells) > 0
}
