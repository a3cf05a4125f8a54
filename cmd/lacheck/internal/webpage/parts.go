package webpage

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"html/template"
	"slices"

	"lacheck/cmd/lacheck/internal/figure"
	"lacheck/cmd/lacheck/internal/render"
	"lacheck/internal/output/view"
	"lacheck/report"
)

// A part is what stands under one heading, in this order.
type part struct {
	Heading  string
	Answer   render.Document
	Pictures []picture
	Sliders  *sliders
	Tables   render.Document
}

// A picture is a figure, or the reason why there is none.
type picture struct {
	Caption string
	Source  template.URL
	Missing error
}

// add draws a figure, unless making it failed.
func (p *part) add(caption string, f *figure.Figure, err error) {
	var svg bytes.Buffer
	if err == nil {
		err = f.Write(&svg, figure.SVG)
	}
	source := "data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svg.Bytes())
	p.Pictures = append(p.Pictures, picture{caption, template.URL(source), err})
}

// mostDrawn is how many points get figures and sliders; all get their tables.
const mostDrawn = 6

func pointPart(r view.Analysis, i, lastK int) part {
	d := render.Point(r.Report, i)
	p := part{Heading: "Answer", Answer: d[:1], Tables: d[1:]}
	if len(r.Points) > 1 {
		p.Heading = fmt.Sprintf("Point %d of %d", i+1, len(r.Points))
	}
	v, err := r.View(i)
	if i >= mostDrawn {
		err = fmt.Errorf("only the first %d points are drawn here; lacheck plot takes --point %d", mostDrawn, i+1)
	}
	if err != nil {
		p.add("Figures", nil, err)
		return p
	}
	f, err := figure.Eigenvalues(v)
	p.add("Eigenvalues before and after Lookahead", f, err)
	f, err = figure.Plane(v, lastK)
	p.add("The rate at each k and α", f, err)
	if p.Sliders, err = newSliders(v, lastK); err != nil {
		p.add("Sliders", nil, err)
	}
	return p
}

// add appends an experiment's part, without the facts that the overview has given.
func (p *Page) add(next part) {
	heading := &next.Tables[0]
	heading.Facts = slices.DeleteFunc(heading.Facts, func(f render.Fact) bool { return slices.Contains(p.Overview[0].Facts, f) })
	p.Parts = append(p.Parts, next)
}

func runPart(s *report.Simulation, field func(dst, x []float64)) part {
	p := part{Heading: "Simulation", Tables: render.Simulation(s)}
	if f, err := figure.Trajectory(s, field); err == nil {
		p.add("Trajectories over the field", f, nil)
	}
	f, err := figure.Distance(s)
	p.add("Distance against steps", f, err)
	return p
}

func sweepPart(s *report.Series) part {
	if s.IsGrid() {
		d := render.Series(s)
		p := part{Heading: "Map of " + s.Name + " and " + s.Name2, Tables: d[:len(d)-1]} // a row for each cell would drown the page
		p.add("Where each method converges, and how fast", figure.Map(s), nil)
		return p
	}
	p := part{Heading: "Sweep of " + s.Name, Tables: render.Series(s)}
	p.add("Rates and periods", figure.Sweep(s), nil)
	return p
}
