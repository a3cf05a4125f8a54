package render

import (
	"strconv"

	"lacheck/report"
)

// A Cell is text or a number.
type Cell struct {
	Text   string // for people
	Number string // the same at full precision, for programs; empty for text
}

func text(s string) Cell { return Cell{Text: s} }

func integer(n int) Cell { return Cell{strconv.Itoa(n), strconv.Itoa(n)} }

// number returns an empty cell for nil.
func number(n *report.Number) Cell {
	if n == nil {
		return Cell{}
	}
	return Cell{n.String(), n.Decimal()}
}

// exactly returns a cell with all the digits of x.
func exactly(x float64) Cell { return estimate(x, -1) }

// float returns a cell of six digits, or an empty one for nil.
func float(x *float64) Cell {
	if x == nil {
		return Cell{}
	}
	return estimate(*x, 6)
}

// estimate returns the cell of a number that has no error bound.
func estimate(x float64, digits int) Cell {
	return Cell{strconv.FormatFloat(x, 'g', digits, 64), strconv.FormatFloat(x, 'g', -1, 64)}
}
