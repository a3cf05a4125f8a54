package render

import (
	"slices"

	"lacheck/internal/output/wording"
	"lacheck/internal/slice"
	"lacheck/report"
)

// Basin lays out the result of lacheck basin.
func Basin(b *report.Basin) Document {
	facts := append(headingFacts(b.Heading), Fact{"Point", wording.Point(b.Variables, b.X)})
	if b.Box != nil {
		facts = append(facts, Fact{"Starts", wording.Starts(&b.Heading, b.Box)})
	}
	regions, names := []*report.Region{&b.Region}, []string{""}
	if b.Base != nil {
		regions, names = append(regions, b.Base), append(names, "base: ")
	}
	d := Document{{Facts: facts}, {Lines: slices.Concat(slice.Map(regions, func(r *report.Region) []string { return r.Summary })...)}}
	d = append(d.withNotes(b.Notes), Section{Table: shares(regions)})
	for i, r := range regions {
		if len(r.Others) > 0 {
			d = append(d, Section{Table: fates(&b.Heading, r, names[i])})
		}
		if len(r.Cells) > 0 {
			d = append(d, Section{Table: cells(&b.Heading, r.Cells, names[i])})
		}
	}
	return d
}

func share(x *float64) Cell {
	if x == nil {
		return Cell{}
	}
	return Cell{wording.Share(*x), float(x).Number}
}

func shares(regions []*report.Region) *Table {
	t := &Table{Name: "basins", Header: []string{"Setting", "Proved radius", "Proved share", "Sampled share"},
		Labels: map[string]string{"Proved radius": "Radius of the proved ball", "Proved share": "Proved share of starts", "Sampled share": "Sampled share of starts"}}
	for _, r := range regions {
		radius := Cell{wording.Radius(r.Radius), float(&r.Radius).Number}
		if r.Everywhere {
			radius.Text = "any"
		}
		t.Rows = append(t.Rows, []Cell{text(wording.SettingName(r.Setting)), radius, share(r.Proved), share(r.Sampled)})
	}
	if regions[0].Proved == nil {
		t.Header, t.Rows = t.Header[:2], slice.Map(t.Rows, func(row []Cell) []Cell { return row[:2] })
	}
	return t
}

// fates says where the samples go that do not converge.
func fates(h *report.Heading, r *report.Region, name string) *Table {
	t := &Table{Name: name + "other starts", Header: []string{"Share", "A run of " + wording.SettingName(r.Setting), "As from"},
		Caption: "The sampled starts that were not seen to converge:", Labels: map[string]string{"Share": "Share of starts", "As from": "One such start"}}
	for _, f := range r.Others {
		t.Rows = append(t.Rows, []Cell{share(&f.Share), text(wording.Fate(h, f)), text(wording.ShortPoint(h, f.Start))})
	}
	if r.Setting != nil {
		t.Header[1] = "A run of Lookahead"
	}
	return t
}

// cells gives every end with all its digits, as a rounded one could lie outside what is proved.
func cells(h *report.Heading, boxes [][][2]float64, name string) *Table {
	t := &Table{Name: name + "cells", Caption: "The boxes of starts that are proved to converge, one in each row:"}
	for _, variable := range h.Coordinates() {
		t.Header = append(t.Header, variable+" from", variable+" to")
	}
	for _, box := range boxes {
		var row []Cell
		for _, side := range box {
			row = append(row, exactly(side[0]), exactly(side[1]))
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

func startsOf(r *report.Report) *report.Starts {
	if len(r.Points) != 1 {
		return nil
	}
	return r.Points[0].From
}

// VerificationFrom is [Verification] or, with starts, what is known of those.
func VerificationFrom(r *report.Report) Document {
	from := startsOf(r)
	if from == nil {
		return Verification(r)
	}
	p := &r.Points[0]
	facts := append(reportFacts(r), Fact{"Point", wording.Point(r.Variables, p.X)}, Fact{"Starts", wording.Starts(&r.Heading, from.Box)})
	d := Document{{Lines: []string{string(r.Verdict) + ": " + r.Reason}}, {Facts: facts}}.withNotes(r.Notes)
	if d = append(d, Section{Table: shares([]*report.Region{&from.Claim.Region})}); len(from.Claim.Others) > 0 {
		d = append(d, Section{Table: fates(&r.Heading, &from.Claim.Region, "")})
	}
	if len(p.Headline) > 0 {
		d = append(d, Section{Lines: p.Headline})
	}
	return d.withNotes(p.Notes)
}
