package render

import (
	"fmt"

	"lacheck/internal/output/wording"
	"lacheck/report"
)

// Diagnosis lays out the result of lacheck diagnose.
func Diagnosis(d *report.Diagnosis) Document {
	plain := func(x float64) Cell { return Cell{wording.Plain(x), wording.Plain(x)} }
	facts := []Fact{
		{"Log", fmt.Sprintf("%s: %s, %s", d.Log.Name, wording.Count(d.Log.Rows, "row"), wording.Count(d.Log.Columns, "column"))},
		{"Steps", fmt.Sprintf("%s to %s, every %s", wording.Plain(d.Log.First), wording.Plain(d.Log.Last()), wording.Plain(d.Log.Every))},
		{"Finding", string(d.Finding)},
		{"Evidence", string(d.Evidence)},
	}
	doc := Document{{Facts: facts}, {Lines: d.Summary}}.withNotes(d.Notes)
	modes := &Table{Name: "modes", Header: []string{"Period", "Share", "Times the background"},
		Labels: map[string]string{"Period": "Period in steps", "Share": "Share of the motion", "Times the background": "Ratio of peak to background"}}
	for _, m := range d.Modes {
		modes.Rows = append(modes.Rows, []Cell{plain(m.Period), {wording.ModeShare(m), wording.Plain(m.Share)}, plain(m.Height)})
	}
	settings := &Table{Name: "settings", Header: []string{"Setting", "k", "α"}}
	add := func(name string, t *report.Trial) {
		if t != nil {
			settings.Rows = append(settings.Rows, []Cell{text(name), integer(t.K), plain(t.Alpha)})
		}
	}
	if d.Lookahead != nil {
		settings.Rows = [][]Cell{{text("in use"), integer(d.Lookahead.K), {}}}
	}
	add("to try", d.Recommended)
	for i := 0; d.Schedule != nil && i < len(d.Schedule.Stages); i++ {
		add(fmt.Sprint("schedule, stage ", i+1), &d.Schedule.Stages[i])
	}
	for _, t := range []*Table{modes, settings} {
		if t.Rows != nil {
			doc = append(doc, Section{Table: t})
		}
	}
	return doc
}
