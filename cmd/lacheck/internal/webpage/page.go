// Package webpage writes an analysis as one HTML file that needs nothing else: the
// answer, the tables, the figures, sliders for k and α, and the command that made it.
package webpage

import (
	"cmp"
	"context"
	_ "embed"
	"html/template"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"lacheck/analysis"
	"lacheck/cmd/lacheck/internal/render"
	"lacheck/expr"
	"lacheck/internal/output/view"
	"lacheck/internal/output/wording"
	"lacheck/report"
)

var (
	//go:embed page.html
	layout string
	//go:embed page.css
	style template.CSS
	//go:embed page.js
	pageScript template.JS
	//go:embed cycle.js
	cycleScript template.JS
	//go:embed sliders.js
	slidersScript template.JS
)

// A Page is a report, ready to be written. Its fields are for the template.
type Page struct {
	Command string // that makes the page, for a POSIX shell; see [Quote]

	Title string
	Facts []render.Fact
	Parts []part
	Game  string // with the constants that were used
}

// Extras direct the parts of a page beyond the analysis. The zero value is ready to use.
type Extras struct {
	Run   analysis.SimulateOptions // a small game is simulated even without them; with a range in From the answer is for those starts, and there is a basin
	Sweep analysis.SweepOptions    // without them there is no sweep
}

// New analyzes the input and draws its figures. An error means bad input.
func New(ctx context.Context, in analysis.Input, o analysis.Options, extras Extras) (*Page, error) {
	model := analysis.NewModel(in)
	if hasRange(extras.Run.From) {
		o.From, extras.Run.From = extras.Run.From, ""
	}
	r, err := model.(view.Model[analysis.Options]).Views(ctx, o)
	if err != nil {
		return nil, err
	}
	if extras.Run.From != "" && slices.ContainsFunc(r.Points, func(p report.Point) bool { return p.Scope == report.Local }) {
		r.Notes = append(r.Notes, "Only the simulation uses the start in --from. For a verdict and a setting from there, give it to lacheck verify or analyze.")
	}
	overview := render.Overview(r.Report)
	if in.Text, err = expr.Rewritten(in.Text, replaced(&r.Heading)); err != nil {
		return nil, err
	}
	p := &Page{Title: "Lookahead with " + r.Method + " on " + nameOf(in), Facts: overview[0].Facts, Game: in.Text}
	if p.Parts, err = answerParts(ctx, r, overview[1:], o.KMax); err != nil {
		return nil, err
	}
	return p, p.addExperiments(ctx, model, r.Report, o, extras)
}

// replaced lists the values that are not the game's own. Of a range it has the one that is shown.
func replaced(h *report.Heading) []string {
	definitions := slices.Clone(h.Set)
	for i := 0; h.For != nil && i < len(h.For.Parameters); i++ {
		definitions = append(definitions, wording.Values(h.For.Parameters[i:i+1]))
	}
	return definitions
}

// nameOf returns the name of the input's file or, for a game without one, its start.
func nameOf(in analysis.Input) string {
	if name := cmp.Or(in.Bilinear, in.Jacobian, in.Eigenvalues, in.Name); name != "" && name != "-e" && name != "stdin" {
		return filepath.Base(name)
	}
	const most = 60
	text := []rune(strings.Join(strings.Fields(in.Text), " "))
	if len(text) > most {
		text = append(text[:most], '…')
	}
	return string(text)
}

// spaced reports a number such as 1 − 2e-09, which must not be broken into lines.
func spaced(c render.Cell) bool { return c.Number != "" && strings.ContainsAny(c.Text, " e") }

// Write writes the page.
func (p *Page) Write(w io.Writer) error {
	t, err := template.New("page").Funcs(template.FuncMap{"spaced": spaced}).Parse(layout)
	if err != nil {
		return err
	}
	return t.Execute(w, struct {
		*Page
		Style  template.CSS
		Script template.JS
	}{p, style, pageScript + cycleScript + slidersScript})
}
