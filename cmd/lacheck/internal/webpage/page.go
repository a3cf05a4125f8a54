// Package webpage writes an analysis as one HTML file that needs nothing else: the
// answer, the tables, the figures, sliders for k and α, and the command that made it.
package webpage

import (
	"context"
	_ "embed"
	"html/template"
	"io"

	"lacheck/analysis"
	"lacheck/cmd/lacheck/internal/render"
	"lacheck/internal/output/view"
	"lacheck/report"
)

var (
	//go:embed page.html
	layout string
	//go:embed page.css
	style template.CSS
	//go:embed cycle.js
	cycleScript template.JS
	//go:embed sliders.js
	slidersScript template.JS
)

// A Page is a report, ready to be written. Its fields are for the template.
type Page struct {
	Command string // that makes the page, for a POSIX shell; see [Quote]

	Game     string
	Method   string
	Overview render.Document
	Parts    []part
}

// Extras direct the parts of a page beyond the analysis. The zero value is ready to use.
type Extras struct {
	Run   analysis.SimulateOptions // a small game is simulated even without them
	Sweep analysis.SweepOptions    // without them there is no sweep
}

// New analyzes the input and draws its figures. An error means bad input.
func New(ctx context.Context, in analysis.Input, o analysis.Options, extras Extras) (*Page, error) {
	model := analysis.NewModel(in)
	views := model.(view.Model[analysis.Options])
	r, err := views.Views(ctx, o)
	if err != nil {
		return nil, err
	}
	p := &Page{Game: in.Text, Method: r.Method, Overview: render.Overview(r.Report)}
	for i := range r.Points {
		p.Parts = append(p.Parts, pointPart(r, i, o.KMax))
	}
	if o.Alpha == "" {
		o.K = nil // the rows of a table, and no setting
	}
	if asked := extras.Run.From != "" || extras.Run.Steps > 0; asked || quickToRun(r.Report) {
		s, err := model.Simulate(ctx, o, extras.Run)
		if err == nil {
			p.add(runPart(s, views.Field()))
		} else if asked {
			return nil, err
		}
	}
	if extras.Sweep != (analysis.SweepOptions{}) {
		o.Margin, o.Stages = "", 0 // they are for the answer above
		extras.Sweep.Map = extras.Sweep.Vary2 != ""
		s, err := model.Sweep(ctx, o, extras.Sweep)
		if err != nil {
			return nil, err
		}
		p.add(sweepPart(s))
	}
	return p, nil
}

// quickToRun reports that the input is a small game with a stationary point.
func quickToRun(r *report.Report) bool {
	const mostVariables = 50
	return len(r.Points) > 0 && r.Points[0].X != nil && len(r.Points[0].X) <= mostVariables
}

// Write writes the page.
func (p *Page) Write(w io.Writer) error {
	t, err := template.New("page").Parse(layout)
	if err != nil {
		return err
	}
	return t.Execute(w, struct {
		*Page
		Style  template.CSS
		Script template.JS
	}{p, style, cycleScript + slidersScript})
}
