package render

import (
	"fmt"
	"slices"
	"strings"

	"lacheck/cmd/lacheck/internal/golden"
	"lacheck/dynamics"
	"lacheck/examples"
	"lacheck/internal/slice"
)

// Examples lays out the list of built-in games.
func Examples(list []examples.Example) Document {
	rows := slice.Map(list, func(e examples.Example) []Cell { return []Cell{text(e.Name), text(e.About)} })
	return Document{{Table: &Table{Name: "examples", Header: []string{"Name", "Game"}, Rows: rows}}}
}

// mostDifferences is how many moved fields of one game are listed; JSON has them all.
const mostDifferences = 200

// Tests lays out the result of lacheck test.
func Tests(outcomes []golden.Outcome) Document {
	games := &Table{Name: "games", Header: []string{"Game", "Result"}}
	moved := &Table{Name: "differences", Header: []string{"Game", "Field", "Golden", "Now"},
		Labels:  map[string]string{"Field": "Field of the JSON report", "Golden": "In the golden file"},
		Abridge: func(row []Cell) { row[2].Text, row[3].Text = excerpts(row[2].Text, row[3].Text) }}
	var notes []string
	for _, o := range outcomes {
		if len(o.Dropped) > 0 {
			notes = append(notes, fmt.Sprintf("The update of %s dropped the recorded %s; to keep an option, give it again.", o.Game, strings.Join(o.Dropped, " and ")))
		}
		games.Rows = append(games.Rows, []Cell{text(o.Game), text(string(o.Result))})
		for _, d := range o.Differences[:min(len(o.Differences), mostDifferences)] {
			moved.Rows = append(moved.Rows, []Cell{text(o.Game), text(d.Field), text(d.Golden), text(d.Now)})
		}
		if more := len(o.Differences) - mostDifferences; more > 0 {
			moved.Rows = append(moved.Rows, []Cell{text(o.Game), text(fmt.Sprintf("and %d more", more)), {}, {}})
		}
	}
	d := Document{{Table: games}}
	if len(moved.Rows) > 0 {
		d = append(d, Section{Table: moved})
		notes = append(notes, "If the changes are intended, run the same command with --update.")
	}
	if slices.ContainsFunc(outcomes, func(o golden.Outcome) bool { return o.Result == golden.Missing }) {
		notes = append(notes, "To write the golden files, run the same command with --update.")
	}
	return d.withNotes(notes)
}

// excerpts shortens two long values to the part where they begin to differ.
func excerpts(before, now string) (string, string) {
	const width, lead = 32, 12
	a, b, same := []rune(before), []rune(now), 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	cut := func(value []rune) string {
		if max(len(a), len(b)) > width && same > width-lead {
			value = append([]rune{'…'}, value[same-lead:]...)
		}
		if len(value) > width {
			return string(value[:width-1]) + "…"
		}
		return string(value)
	}
	return cut(a), cut(b)
}

// Methods lays out the list of built-in methods.
func Methods(list []dynamics.Description) Document {
	t := &Table{Name: "methods", Header: []string{"Name", "Method", "Options", "Can be printed"},
		Labels: map[string]string{"Options": "Options and their defaults", "Can be printed": "Prints as a method block"}}
	for _, d := range list {
		t.Rows = append(t.Rows, []Cell{text(d.Name), text(d.About), text(strings.Join(d.Options, ", ")), text(map[bool]string{true: "yes", false: "no"}[d.Text != ""])})
	}
	return Document{{Table: t}}
}
