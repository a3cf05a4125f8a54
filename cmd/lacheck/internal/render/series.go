package render

import (
	"cmp"
	"fmt"
	"slices"

	"lacheck/internal/output/wording"
	"lacheck/report"
	"lacheck/theorems"
)

// Series lays out the result of lacheck sweep. The last section is the table of its rows.
func Series(s *report.Series) Document {
	first, last := s.Rows[0], s.Rows[len(s.Rows)-1]
	varied := fmt.Sprintf("%s from %s to %s", s.Name, exactly(first.Value).Text, exactly(last.Value).Text)
	if s.IsGrid() {
		varied += fmt.Sprintf(" and %s from %s to %s", s.Name2, exactly(first.Value2).Text, exactly(last.Value2).Text)
	}
	facts := append(headingFacts(s.Heading), Fact{"Sweep", fmt.Sprintf("%s (%s at each value)", varied, s.Evidence)})
	moves := slices.ContainsFunc(s.Rows, func(r report.Row) bool {
		return wording.ShortPoint(&s.Heading, r.X) != wording.ShortPoint(&s.Heading, s.Rows[0].X)
	})
	if !moves {
		facts = withPoint(facts, "Point", &s.Heading, first.X)
	}
	var found Section
	layout := seriesRows
	switch {
	case s.IsGrid():
		found, layout = Section{Lines: wording.Grid(s)}, gridRows
	case len(s.Changes) > 0:
		found = Section{Lines: []string{"Verdicts change here, as located by numerical bisection:"}, Table: changes(s)}
	default:
		found = Section{Lines: []string{"No verdict differs from one value to the next."}}
	}
	t := layout(s)
	if moves {
		t.addColumn("Point", func(i int) Cell { return text(wording.ShortPoint(&s.Heading, s.Rows[i].X)) })
	}
	if s.Noise != nil {
		addFloors(t, s)
	}
	if s.Constraints != "" {
		t.addColumn("Active bounds", func(i int) Cell { return face(s.Rows[i].Active) })
	}
	return append(Document{{Facts: facts}, found}.withNotes(s.Notes), Section{Table: t})
}

func face(active []report.Bound) Cell {
	if active == nil {
		return Cell{}
	}
	return text(wording.Face(active))
}

func changes(s *report.Series) *Table {
	t := &Table{Name: "changes", Header: []string{s.Name, "Change in", "Below", "Above"},
		Labels: map[string]string{"Change in": "What changes", "Below": "Below that value", "Above": "Above it"}}
	for _, c := range s.Changes {
		at := estimate(c.At, 7)
		if !c.Sharp {
			at.Text = exactly(c.Low).Text + " to " + exactly(c.High).Text
		}
		t.Rows = append(t.Rows, []Cell{at, text(string(c.Question)), text(c.Below), text(c.Above)})
	}
	return t
}

func seriesRows(s *report.Series) *Table {
	t := &Table{Name: "values", Header: []string{s.Name, "Radius", "Goal", "Theorem", "Windows", "k up to", "Best k", "α", "Rate a step"},
		Caption: "At each value, the spectral radius of the base method, the k with which Lookahead can meet the goal, and the fastest setting found:",
		Labels:  map[string]string{"Radius": "Base radius", "Windows": "Windows of k", "k up to": "k searched to", "Rate a step": "Rate per step", "Its rate": "Given rate"}}
	if s.Given() != nil {
		t.Header = append(t.Header, "Given setting", "Its rate")
	}
	for _, row := range s.Rows {
		cells := make([]Cell, len(t.Header))
		cells[0], cells[4] = exactly(row.Value), text(row.Problem)
		if row.Ranges != nil {
			copy(cells[1:], rangeCells(row.Ranges))
		}
		t.Rows = append(t.Rows, cells)
	}
	return t
}

func gridRows(s *report.Series) *Table {
	t := &Table{Name: "values", Header: []string{s.Name, s.Name2, "Radius", "Base method", "Lookahead", "Rate a step"},
		Labels: map[string]string{"Radius": "Base radius", "Rate a step": "Lookahead's rate per step"}}
	withBest := s.Given() == nil
	if withBest {
		t.Header = append(t.Header, "Best k", "α")
	}
	for _, row := range s.Rows {
		cells := make([]Cell, len(t.Header))
		copy(cells, []Cell{exactly(row.Value), exactly(row.Value2), number(row.Base.Rate), text(row.Base.Summary),
			text(cmp.Or(row.Problem, row.Lookahead.Summary)), number(row.Lookahead.Rate)})
		if r := row.Ranges; withBest && r != nil && r.Best != nil {
			copy(cells[6:], []Cell{integer(r.Best.K), number(&r.Best.Alpha)})
		}
		t.Rows = append(t.Rows, cells)
	}
	return t
}

func rangeCells(r *report.Ranges) []Cell {
	windows := wording.Runs(r.Windows, 1)
	if len(r.Windows) == 0 && len(r.UndecidedK) > 0 {
		windows = "undecided"
	}
	cells := []Cell{number(r.Radius), text(string(r.Goal)), text(applicable(r)), text(windows), integer(r.KMax), {}, {}, {}}
	if b := r.Best; b != nil {
		copy(cells[5:], []Cell{integer(b.K), number(&b.Alpha), number(b.Rate)})
	}
	if s := r.Setting; s != nil {
		cells = append(cells, text(string(s.Verdict)), number(s.Rate))
	}
	return cells
}

// applicable names the theorem whose assumptions hold, with its periods.
func applicable(r *report.Ranges) string {
	switch {
	case r.Theorem4.Verdict == theorems.Holds:
		return "4: k = " + r.Theorem4.Periods()
	case r.Theorem5.Verdict == theorems.Holds:
		return "5: k = " + r.Theorem5.Periods()
	case r.Theorem4.Verdict.Or(r.Theorem5.Verdict) == theorems.Undecided:
		return "undecided"
	}
	return "none"
}
