package webpage

import (
	"bytes"
	"encoding/base64"
	"html/template"

	"lacheck/cmd/lacheck/internal/figure"
	"lacheck/cmd/lacheck/internal/render"
	"lacheck/internal/output/wording"
)

// A part is what stands under one heading, in this order.
type part struct {
	ID, Heading string
	IsPoint     bool // one of several, which the index lists

	Given  *wording.Ruling // on the user's own setting
	Lead   []string        // the first line stands out
	Beside render.Document // the other sentences, notes and facts
	Index  *render.Table   // its rows link to the points

	Pictures []picture
	Sliders  *sliders
	Like     string   // in place of Sliders, the ID of a part that has the same
	Remarks  []string // why something is missing
	Tables   render.Document
}

// A picture is a figure as an image's source.
type picture struct {
	Name, Caption string
	Source        template.URL
}

// lay puts the sections with a table last, and the others beside the lead.
func (p *part) lay(d render.Document) {
	for _, s := range d {
		if s.Table == nil {
			p.Beside = append(p.Beside, s)
		} else {
			p.Tables = append(p.Tables, s)
		}
	}
}

// draw adds a figure, or says why making it failed.
func (p *part) draw(name, caption string, f *figure.Figure, err error) {
	var svg bytes.Buffer
	if err == nil {
		err = f.Write(&svg, figure.SVG)
	}
	if err != nil {
		p.Remarks = append(p.Remarks, "The figure “"+caption+"” is missing: "+err.Error()+".")
		return
	}
	source := "data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svg.Bytes())
	p.Pictures = append(p.Pictures, picture{name, caption, template.URL(source)})
}
