package render

import (
	"fmt"
	"strconv"
	"strings"

	"lacheck/analysis"
)

// Simulation lays out the result of lacheck simulate.
func Simulation(s *analysis.Simulation) Document {
	facts := headingFacts(s.Heading)
	if start := s.Describe(s.Start); start != "" {
		facts = append(facts, Fact{"Start", start})
	}
	if point := s.Describe(s.Point); point != "" {
		facts = append(facts, Fact{"Point", point})
	}
	lines := []string{"The base method " + s.Base.Summary}
	if r := s.Lookahead; r != nil {
		lines = append(lines, fmt.Sprintf("Lookahead with k = %d, α = %g %s", r.K, r.Alpha, r.Summary))
	}
	return append(Document{{Facts: facts}, {Lines: lines}}.withNotes(s.Notes), Section{Table: runs(s)})
}

// mostCoordinates is how many numbers of a final point are listed; JSON has them all.
const mostCoordinates = 12

// runs has a column for each run, and leaves out rows that neither has.
func runs(s *analysis.Simulation) *Table {
	t := &Table{Name: "runs", Header: []string{"Run", "Base", "Lookahead"}[:1+len(s.Runs())]}
	row := func(label string, cell func(*analysis.Run) Cell) {
		cells, filled := []Cell{text(label)}, false
		for _, r := range s.Runs() {
			cells = append(cells, cell(r))
			filled = filled || cells[len(cells)-1].Text != ""
		}
		if filled {
			t.Rows = append(t.Rows, cells)
		}
	}
	row("Steps", func(r *analysis.Run) Cell { return integer(r.Steps) })
	row("Predicted rate a step", func(r *analysis.Run) Cell { return number(r.Predicted) })
	row("Measured rate a step", func(r *analysis.Run) Cell { return measuredRate(r.Measured) })
	row("Measured over steps", func(r *analysis.Run) Cell {
		if r.MeasuredOver == nil {
			return Cell{}
		}
		steps := analysis.DescribeRuns([][2]int{*r.MeasuredOver}, 1)
		if r.Predicted != nil && !r.Local {
			steps += ", far from the point"
		}
		return text(steps)
	})
	row("Final distance", func(r *analysis.Run) Cell { return float(r.Distance) })
	row("Final largest gradient entry", func(r *analysis.Run) Cell { return float(r.Residual) })
	if len(s.Start) <= mostCoordinates {
		for i, name := range s.Coordinates() {
			row("Final "+name, func(r *analysis.Run) Cell { return float(&r.Final[i]) })
		}
	}
	for i, v := range s.Base.Values {
		row("Final "+v.Name, func(r *analysis.Run) Cell { return value(r.Values[i]) })
	}
	return t
}

// float returns a cell of six digits, or an empty one for nil.
func float(x *float64) Cell {
	if x == nil {
		return Cell{}
	}
	return Cell{strconv.FormatFloat(*x, 'g', 6, 64), strconv.FormatFloat(*x, 'g', -1, 64)}
}

// measuredRate is written as a predicted one is.
func measuredRate(x *float64) Cell {
	if x == nil {
		return Cell{}
	}
	return number(new(analysis.PlainNumber(*x)))
}

func value(v analysis.Value) Cell {
	cell := func(x *float64) Cell {
		if x == nil {
			return text("undefined")
		}
		return float(x)
	}
	if len(v.Numbers) == 1 {
		return cell(v.Numbers[0])
	}
	var texts []string
	for _, x := range v.Numbers[:min(len(v.Numbers), mostCoordinates)] {
		texts = append(texts, cell(x).Text)
	}
	if len(v.Numbers) > mostCoordinates {
		texts = append(texts, "…")
	}
	return text("[" + strings.Join(texts, ", ") + "]")
}
