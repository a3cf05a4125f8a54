package webpage

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"reflect"
	"slices"

	"lacheck/cmd/lacheck/internal/figure"
	"lacheck/cmd/lacheck/internal/render"
	"lacheck/internal/output/view"
	"lacheck/internal/output/wording"
	"lacheck/internal/slice"
	"lacheck/report"
)

// What keeps a page small. Every point gets its tables.
const (
	fewPoints   = 6    // up to this many, each gets figures
	drawnOfMany = 2    // that get them among more
	allPeriods  = 3600 // that the sliders of all points share
	mostMarkers = 1000 // of eigenvalues in a panel
	allNumbers  = 9000 // that their estimates share
)

// answerParts returns the part of the only point, or a summary and then a part for each point. overview is what follows the heading.
func answerParts(ctx context.Context, r view.Analysis, overview render.Document, lastK int) ([]part, error) {
	summary := part{ID: "answer", Heading: "Answer"}
	if slices.ContainsFunc(r.Points, func(p report.Point) bool { return p.Setting != nil }) {
		summary.Given = new(wording.WholeRuling(r.Report))
	}
	drawn, open := drawnPoints(r.Points), 0
	for _, p := range r.Points {
		if mayHelp(&p) {
			open++
		}
	}
	var parts []part
	for i := range r.Points {
		p := pointPart(ctx, r.Report, i)
		if len(r.Points) <= fewPoints || mayHelp(&r.Points[i]) {
			p.show(r, i, slices.Contains(drawn, i), lastK, max(1, open))
		}
		if j := slices.IndexFunc(parts, func(q part) bool { return reflect.DeepEqual(q.Sliders, p.Sliders) }); j >= 0 && p.Sliders != nil {
			p.Sliders, p.Like = nil, parts[j].ID // as the points of a periodic game are
		}
		if len(r.Points) > fewPoints && !slices.Contains(drawn, i) {
			for _, s := range p.Tables {
				s.Table.Caption = ""
			}
		}
		if parts = append(parts, p); ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	if len(parts) == 1 {
		p := &parts[0]
		p.ID, p.Heading, p.IsPoint, p.Given = summary.ID, summary.Heading, false, summary.Given
		p.Beside = slices.Concat(overview, p.Beside)
		return parts, nil
	}
	if summary.lay(overview); len(parts) > 1 {
		summary.Lead, summary.Index, summary.Tables = []string{wording.Recommendations(r.Report)}, summary.Tables[0].Table.ForPeople(), summary.Tables[1:]
	}
	if len(parts) > fewPoints {
		summary.Remarks = []string{"To keep the page small, only the points nearest to the origin have figures. For any other, lacheck plot takes --point."}
	}
	return append([]part{summary}, parts...), nil
}

// mayHelp reports that the analysis does not rule out every setting.
func mayHelp(p *report.Point) bool {
	r := p.Focus()
	return p.Recommended != nil || r.Best != nil || len(r.Windows)+len(r.UndecidedK) > 0
}

// drawnPoints returns those that get figures. Of many, they are the nearest to the origin where Lookahead may help.
func drawnPoints(points []report.Point) []int {
	all := slice.Count(0, len(points))
	if len(all) <= fewPoints {
		return all
	}
	distance := func(i int) (d float64) {
		for _, x := range points[i].X {
			d = math.Hypot(d, x.Float64())
		}
		return d
	}
	all = slices.DeleteFunc(all, func(i int) bool { return !mayHelp(&points[i]) })
	slices.SortStableFunc(all, func(i, j int) int { return cmp.Compare(distance(i), distance(j)) })
	return all[:min(len(all), drawnOfMany)]
}

// pointPart holds the words and the tables of point i.
func pointPart(ctx context.Context, r *report.Report, i int) part {
	point, d := &r.Points[i], render.Point(r, i)
	p := part{ID: fmt.Sprint("point-", i+1), Heading: fmt.Sprintf("Point %d: %s", i+1, wording.Point(r.Variables, point.X)), IsPoint: true, Lead: point.Headline}
	if point.Setting != nil {
		p.Given = new(wording.GivenRuling(ctx, r, point))
	}
	if t := recommendations(r, point); t.Rows != nil {
		p.Tables = render.Document{{Table: t}}
	}
	d[0].Lines = d[0].Lines[max(0, slices.Index(d[0].Lines, point.Summary[0])):] // the lines before are the heading and the lead
	p.lay(d)
	return p
}

// recommendations has the numbers behind the lead.
func recommendations(r *report.Report, p *report.Point) *render.Table {
	t := &render.Table{Name: "recommended", Caption: "The margin is how much weaker or stronger the gradient field may be:",
		Header: []string{"Recommended", "Rate per step", "Margin", "Worst rate in the margin", "Evidence"}}
	for _, c := range []*report.Recommendation{p.Recommended, p.Schedule} {
		if c.Whole() && (c == p.Recommended || len(c.Stages) > 1) {
			texts := []string{c.Name(), c.Rate.String(), fmt.Sprintf("±%.4g%%", 100*c.Margin), c.WorstRate.String(), string(c.Evidence)}
			if c.Covers != "all" {
				texts[4] += ", " + c.Covers
			}
			t.Rows = append(t.Rows, slice.Map(texts, func(s string) render.Cell { return render.Cell{Text: s} }))
		}
	}
	if p.Noise.Multiplies() {
		t.Header[1], t.Header[3] = "Noise rate per step", "Worst noise rate in the margin"
	}
	if r.For != nil {
		t.Header[1], t.Header[3] = t.Header[1]+" at "+wording.Values(r.For.Parameters), t.Header[3]+", over all values"
	}
	return t
}

// show adds the sliders of point i, which share their room among that many points, and its figures.
func (p *part) show(r view.Analysis, i int, withFigures bool, lastK, sharing int) {
	v, err := r.View(i)
	if err != nil {
		p.Remarks = append(p.Remarks, "This page cannot tell what other settings do, and "+err.Error()+".")
		return
	}
	if p.Sliders, err = newSliders(r.Report, &r.Points[i], v, lastK, sharing); err != nil {
		p.Remarks = append(p.Remarks, "This page cannot tell what other settings do: "+err.Error()+".")
	}
	if v.LeftOut > 0 {
		p.Remarks = append(p.Remarks, "The figures and the sliders are transverse: they leave out "+wording.Count(v.LeftOut, "neutral direction")+".")
	}
	if v.Partial {
		p.Remarks = append(p.Remarks, "Beside the sliders, radii and rates are estimated from the eigenvalues that are known, so the true ones may be larger.")
	}
	if !withFigures {
		return
	}
	f, err := figure.Plane(v, lastK)
	p.draw("plane", "The rate at each k and α", f, err)
	f, err = figure.Eigenvalues(v, mostMarkers)
	p.draw("eigenvalues", "Eigenvalues before and after", f, err)
	if v.Setting != nil && v.Setting.Stages == nil && v.Schedule.Whole() { // otherwise that figure has the stages
		f, err = figure.Schedule(v)
		p.draw("schedule", "The schedule, stage by stage", f, err)
	}
}
