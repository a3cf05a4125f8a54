package render

import (
	"strconv"
	"strings"

	"lacheck/ball"
	"lacheck/internal/output/wording"
	"lacheck/internal/slice"
	"lacheck/report"
)

// Simulation lays out the result of lacheck simulate.
func Simulation(s *report.Simulation) Document {
	facts := headingFacts(s.Heading)
	facts = withPoint(facts, "Start", &s.Heading, s.Start)
	facts = withPoint(facts, "Point", &s.Heading, s.Point)
	if s.Seed != nil {
		facts = append(facts, Fact{"Seed", strconv.FormatUint(*s.Seed, 10)})
	}
	lines := []string{"The base method " + s.Base.Summary}
	if r := s.Lookahead; r != nil {
		lines = append(lines, "Lookahead with "+r.Setting()+" "+r.Summary)
	}
	return append(Document{{Facts: facts}, {Lines: lines}}.withNotes(s.Notes), Section{Table: runs(s)})
}

// mostCoordinates is how many numbers of a final point are listed; JSON has them all.
const mostCoordinates = 12

// runs has a column for each run, and leaves out rows that neither has.
func runs(s *report.Simulation) *Table {
	t := &Table{Name: "runs", Header: []string{"Run", "Base", "Lookahead"}[:1+len(s.Runs())], Labels: map[string]string{"Base": "Base method",
		"Predicted rate a step": "Predicted rate per step", "Measured rate a step": "Measured rate per step", "Measured over steps": "Steps over which it was measured"}}
	row := func(label string, cell func(*report.Run) Cell) {
		cells, filled := []Cell{text(label)}, false
		for _, r := range s.Runs() {
			cells = append(cells, cell(r))
			filled = filled || cells[len(cells)-1].Text != ""
		}
		if filled {
			t.Rows = append(t.Rows, cells)
		}
	}
	row("Steps", func(r *report.Run) Cell { return integer(r.Steps) })
	row("Predicted rate a step", func(r *report.Run) Cell { return number(r.Predicted) })
	row("Measured rate a step", func(r *report.Run) Cell { return measuredRate(r.Measured) })
	row("Measured over steps", func(r *report.Run) Cell {
		if r.MeasuredOver == nil {
			return Cell{}
		}
		steps := wording.Runs([][2]int{*r.MeasuredOver}, 1)
		if r.Predicted != nil && !r.Local {
			steps += ", far from the point"
		}
		return text(steps)
	})
	row("Predicted floor", func(r *report.Run) Cell { return floor(r.Noise) })
	row("Measured floor", func(r *report.Run) Cell { return float(r.MeasuredFloor) })
	row("Final distance", func(r *report.Run) Cell { return float(r.Distance) })
	row("Final largest "+wording.ResidualName(&s.Heading)+" entry", func(r *report.Run) Cell { return float(r.Residual) })
	if len(s.Start) <= mostCoordinates {
		for i, name := range s.Coordinates() {
			row("Final "+name, func(r *report.Run) Cell { return float(&r.Final[i]) })
		}
	}
	for i, v := range s.Base.Values {
		row("Final "+v.Name, func(r *report.Run) Cell { return value(r.Values[i]) })
	}
	return t
}

// measuredRate is written as a predicted one is.
func measuredRate(x *float64) Cell {
	if x == nil {
		return Cell{}
	}
	return number(new(report.Notation(0).Value(ball.Float(*x))))
}

func value(v report.Value) Cell {
	cell := func(x *float64) Cell {
		if x == nil {
			return text("undefined")
		}
		return float(x)
	}
	if len(v.Numbers) == 1 {
		return cell(v.Numbers[0])
	}
	texts := slice.Map(v.Numbers[:min(len(v.Numbers), mostCoordinates)], func(x *float64) string { return cell(x).Text })
	if len(v.Numbers) > mostCoordinates {
		texts = append(texts, "…")
	}
	return text("[" + strings.Join(texts, ", ") + "]")
}
