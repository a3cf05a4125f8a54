package matfile

import (
	"fmt"
	"slices"
	"strings"
)

// A row is a line of delimited text that has something in it.
type row struct {
	line  int
	cells []cell
}

// A table is the rows of a delimited file.
type table struct {
	rows      []row
	separator separator
	margin    int // the columns cut off on the left

	startsWithZero bool // the first row is a 0 and nothing else, not even a separator
}

func decodeTable(text string) (Array, error) {
	t, err := splitTable(text)
	if err != nil {
		return Array{}, err
	}
	t.startsWithZero = len(t.rows[0].cells) == 1 && t.rows[0].cells[0].text() == "0"
	t.trimMargins(t.rows)
	if err := t.dropLabels(); err != nil {
		return Array{}, err
	}
	a, err := t.numbers()
	if err != nil {
		return Array{}, err
	}
	return a, t.checkDecimalMarks()
}

func splitTable(text string) (*table, error) {
	t := &table{separator: chooseSeparator(text)}
	if len(text) > MaxElements && t.separator.mostCells(text) > MaxElements && t.separator.countCells(text) > MaxElements {
		return nil, errTooManyElements
	}
	most := strings.Count(strings.TrimRight(text, "\n"), "\n") + 1
	if most > MaxLines {
		return nil, fmt.Errorf("it has %d lines, past the limit of %d for text; save it as .npy", most, MaxLines)
	}
	t.rows = make([]row, 0, most)
	lines := make([]string, 0, most)
	for number, line := range contentLines(text) {
		t.rows, lines = append(t.rows, row{line: number}), append(lines, line)
	}
	const pieces = 16
	err := inPieces(len(lines), 1+len(lines)/pieces, func(from, to int) error {
		for i, width := from, 0; i < to; i++ {
			t.rows[i].cells = slices.AppendSeq(make([]cell, 0, min(width, len(lines[i]))), t.separator.cells(lines[i]))
			width = len(t.rows[i].cells)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	// A lone "" is how pandas writes a missing value in one column, so it is no empty row.
	t.rows = slices.DeleteFunc(t.rows, func(r row) bool {
		return !slices.ContainsFunc(r.cells, isFilled) && !(len(r.cells) == 1 && r.cells[0].quoted())
	})
	if len(t.rows) == 0 {
		return nil, errNoNumbers
	}
	return t, nil
}

// mostCells is a quick upper bound of countCells.
func (s separator) mostCells(text string) int {
	return 1 + strings.Count(text, string(s)) + strings.Count(text, "\t") + strings.Count(text, "\n")
}

func (s separator) countCells(text string) int {
	count := 0
	for _, line := range contentLines(text) {
		for range s.cells(line) {
			count++
		}
	}
	return count
}

func isFilled(c cell) bool { return !c.isEmpty() }

// trimMargins cuts off the columns at either side that are empty in all of rows, which it changes in place.
func (t *table) trimMargins(rows []row) {
	left, right := MaxElements, 1
	for _, r := range rows {
		for i, c := range slices.Backward(r.cells) {
			if isFilled(c) {
				right = max(right, i+1)
				break
			}
		}
		left = min(left, max(0, slices.IndexFunc(r.cells, isFilled)))
	}
	for i, r := range rows {
		rows[i].cells = r.cells[left:min(right, len(r.cells))]
	}
	t.margin += left
}

// numbers converts a table from which the labels are gone.
func (t *table) numbers() (Array, error) {
	width := len(t.rows[0].cells)
	for _, r := range t.rows {
		if len(r.cells) != width {
			return Array{}, t.ragged(r)
		}
	}
	a := Array{Shape: textShape(len(t.rows), width), Data: make([]float64, len(t.rows)*width)}
	for i, r := range t.rows {
		for j, c := range r.cells {
			n, err := parseNumeral(c.text())
			if err == nil {
				err = a.set(i*width+j, n)
			}
			if err != nil {
				return Array{}, t.badCell(r, j, err)
			}
		}
	}
	a.keepNumerals(func(i int) numeral {
		n, _ := parseNumeral(t.rows[i/width].cells[i%width].text())
		return n
	})
	return a, nil
}

const commentAdvice = "if the line is not data, start it with #"

func (t *table) ragged(r row) error {
	first := t.rows[0]
	for _, suspect := range []row{first, r} {
		if j := slices.IndexFunc(suspect.cells, func(c cell) bool { return !c.isNumber() }); j >= 0 {
			_, err := parseNumeral(suspect.cells[j].text())
			return t.badCell(suspect, j, err)
		}
	}
	return lineError(r.line, "the row has %d values, but line %d has %d; give every row the same number, or, %s",
		len(r.cells), first.line, len(first.cells), commentAdvice)
}

func (t *table) badCell(r row, j int, err error) error {
	switch text := r.cells[j].text(); {
	case text == "" && j == 0 && r.line == t.rows[0].line:
		return t.cellError(r, j, "the value is missing; write 0 if that is meant or, if the row is a header, remove it and the index column")
	case text == "":
		return t.cellError(r, j, "the value is missing; write 0 if that is meant")
	case err != errNotNumber:
		return t.cellError(r, j, "%s %w", excerpt(text), err)
	case j > 0 && len(t.rows) > 1 && !slices.ContainsFunc(t.rows, func(r row) bool { return j >= len(r.cells) || !r.cells[j].isWord() }):
		return t.cellError(r, j, "%s %w; remove this column of words", excerpt(text), err)
	case isWord(text):
		return t.cellError(r, j, "%s %w; %s", excerpt(text), err, commentAdvice)
	default:
		return t.cellError(r, j, "%s %w; write plain numbers such as -1234.5, with no brackets, units or thousands separators, "+
			"and one kind of separator between them", excerpt(text), err)
	}
}

func (t *table) cellError(r row, j int, format string, args ...any) error {
	return fmt.Errorf("line %d, column %d: %w", r.line, t.margin+j+1, fmt.Errorf(format, args...))
}

// A markUse records how a table uses a point or a comma.
type markUse struct {
	row     row // of the first use
	column  int
	used    bool
	decimal bool // some use cannot be a thousands separator
}

func (t *table) useOf(mark string) (use markUse) {
	for _, r := range t.rows {
		for j, c := range r.cells {
			whole, fraction, found := strings.Cut(skipSign(c.text()), mark)
			if !found {
				continue
			}
			if !use.used {
				use = markUse{row: r, column: j, used: true}
			}
			_, digits := skipDigits(fraction)
			if use.decimal = len(fraction) != 3 || digits != 3 || whole == "" || len(whole) > 3 || whole[0] == '0'; use.decimal {
				return use
			}
		}
	}
	return use
}

// checkDecimalMarks refuses a table whose points or commas could be read in two ways. Semicolons come with
// decimal commas, and other separators with decimal points; the other mark must prove itself decimal.
func (t *table) checkDecimalMarks() error {
	point, comma := t.useOf("."), t.useOf(",")
	text := func(u markUse) string { return excerpt(u.row.cells[u.column].text()) }
	if point.used && comma.used {
		return t.cellError(comma.row, comma.column, "%s has a comma, but %s on line %d has a point; "+
			"use one decimal mark, and no thousands separators", text(comma), text(point), point.row.line)
	}
	foreign := comma
	if t.separator == ';' {
		foreign = point
	}
	if foreign.used && !foreign.decimal {
		return t.cellError(foreign.row, foreign.column, "%s may have a decimal mark or a thousands separator; "+
			"add a 0 after a decimal, or remove the separators", text(foreign))
	}
	if t.separator == ',' && !point.used && len(t.rows[0].cells) == 2 {
		return t.checkSplitDecimals()
	}
	return nil
}

// checkSplitDecimals refuses two columns of integers that are one column with decimal commas, as 0,05 or -0,5 shows.
func (t *table) checkSplitDecimals() error {
	for _, r := range t.rows {
		if _, digits := skipDigits(string(r.cells[1])); digits > 1 && r.cells[1][0] == '0' || digits > 0 && r.cells[0] == "-0" && r.cells[1] != "0" {
			return lineError(r.line, "%s may be two numbers or one with a decimal comma; write decimals with a point",
				excerpt(string(r.cells[0]+","+r.cells[1])))
		}
	}
	return nil
}
