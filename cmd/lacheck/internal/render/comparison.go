package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"lacheck/internal/slice"
	"lacheck/report"
	"lacheck/theorems"
)

// Comparison lays out the result of lacheck compare.
func Comparison(c *report.Comparison) Document {
	facts := withPoint(gameFacts(c.Heading), "Point", &c.Heading, c.Point)
	facts = append(facts, Fact{"Rates", fmt.Sprintf("the factor by which a deviation shrinks per gradient evaluation, so lower is faster (%s); optimizer state at each sync: %s", c.Evidence, *c.State)})
	d := Document{{Facts: facts}, {Lines: []string{"At the given step size:"}, Table: standings("given", c.Given)}}
	notes := slices.Clone(c.Notes)
	if len(c.Tuned) > 0 {
		d = append(d, Section{Lines: []string{"At the best step sizes that a numerical search found:"}, Table: standings("tuned", c.Tuned)})
	}
	if len(c.Skipped) > 0 {
		t := &Table{Name: "skipped", Header: []string{"Not ranked", "Reason"}}
		for _, s := range c.Skipped {
			t.Rows = append(t.Rows, []Cell{text(s.Method), text(s.Reason)})
		}
		d = append(d, Section{Table: t})
	}
	if i := slices.IndexFunc(c.Given, func(s report.Standing) bool { return s.Lookahead != nil }); i >= 0 {
		notes = append(notes, fmt.Sprintf("Lookahead is at its recommended setting: the one that does best at worst, in samples of gradient fields up to %.4g%% weaker or stronger.", 100*c.Given[i].Lookahead.Margin))
	}
	if slices.ContainsFunc(c.Given, func(s report.Standing) bool { return s.Implicit }) {
		notes = append(notes, "Methods that solve a system in each step come last, as that cost is not counted.")
	}
	if slices.ContainsFunc(c.Tuned, func(s report.Standing) bool { return s.Alone.AtEdge || s.Lookahead != nil && s.Lookahead.AtEdge }) {
		notes = append(notes, "A step size marked (edge) is the smallest or the largest that was tried.")
	}
	return d.withNotes(notes)
}

func standings(name string, list []report.Standing) *Table {
	t := &Table{Name: name, Header: []string{"Method", "Gradients", "lr alone", "Rate alone", "Converges", "lr", "k", "α", "Rate with Lookahead"},
		Labels: map[string]string{"Gradients": "Gradients per step", "Converges": "Converges alone", "Stable": "Stable alone", "lr": "lr with Lookahead", "Floor": "Floor with Lookahead"}}
	for _, s := range list {
		cost := float(&s.Gradients)
		if s.Implicit {
			cost.Text += " + solve"
		}
		converges := map[theorems.Verdict]string{theorems.Holds: "yes", theorems.Fails: "no", theorems.Undecided: "undecided"}[s.Alone.Converges]
		row := []Cell{text(s.Method), cost, stepSize(&s.Alone), number(&s.Alone.PerGradient), text(converges), {}, {}, {}, text("none found")}
		if la := s.Lookahead; la != nil {
			copy(row[5:], []Cell{stepSize(la), integer(la.K), number(la.Alpha), number(&la.PerGradient)})
		}
		t.Rows = append(t.Rows, row)
	}
	if len(list) > 0 && list[0].Alone.Noise != nil {
		t.Header[4] = "Stable"
		t.insertColumn(5, "Floor alone", func(i int) Cell { return floor(list[i].Alone.Noise) })
		t.insertColumn(10, "Floor", func(i int) Cell { return floor(cmp.Or(list[i].Lookahead, new(report.Score)).Noise) })
	}
	return t
}

func stepSize(s *report.Score) Cell {
	cell := float(&s.LR[0])
	if len(s.LR) > 1 {
		texts := slice.Map(s.LR, func(lr float64) string { return float(&lr).Text })
		cell = text(strings.Join(texts, ","))
	}
	if s.AtEdge {
		cell.Text += " (edge)"
	}
	return cell
}
