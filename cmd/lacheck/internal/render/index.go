package render

import (
	"slices"

	"lacheck/internal/output/wording"
	"lacheck/report"
)

// index has a line for each of several points.
func index(r *report.Report) *Table {
	t := &Table{Name: "points", Header: []string{"Point", "Place", "Nash", "Radius", "Base method", "Recommended"},
		Labels: map[string]string{"Place": "Location", "Nash": "Nash equilibrium", "Radius": "Spectral radius"}}
	if r.Noise != nil {
		t.Header[3] = "Noise radius"
	}
	for i := range r.Points {
		p := &r.Points[i]
		var nash string
		if p.Nash != nil {
			nash = *p.Nash
		}
		advice := "none"
		if p.Recommended.Whole() {
			advice = p.Recommended.Name()
		} else if p.Lacking != "" {
			advice += ": " + string(p.Lacking)
		}
		t.Rows = append(t.Rows, []Cell{integer(i + 1), text(wording.Point(r.Variables, p.X)), text(nash),
			number(p.UnderNoise().Radius), text(wording.Behaviour(p, p.Deciding())), text(advice)})
	}
	if slices.ContainsFunc(r.Points, func(p report.Point) bool { return p.Setting != nil }) {
		t.addColumn("Given setting", func(i int) Cell { return text(string(r.Points[i].Setting.Verdict)) })
	}
	if r.Constraints != "" {
		t.addColumn("Active bounds", func(i int) Cell { return text(wording.Face(r.Points[i].Active)) })
	}
	return t
}
