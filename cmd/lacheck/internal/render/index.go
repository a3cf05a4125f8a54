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
	withSetting := slices.ContainsFunc(r.Points, func(p report.Point) bool { return p.Setting != nil })
	if withSetting {
		t.Header = append(t.Header, "Given setting")
	}
	if r.Constraints != "" {
		t.Header = append(t.Header, "Active bounds")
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
		row := []Cell{integer(i + 1), text(wording.Point(r.Variables, p.X)), text(nash), number(p.UnderNoise().Radius), text(wording.Behaviour(p, p.Deciding())), text(advice)}
		if withSetting {
			row = append(row, text(string(p.Setting.Verdict)))
		}
		if r.Constraints != "" {
			row = append(row, text(wording.Face(p.Active)))
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}
