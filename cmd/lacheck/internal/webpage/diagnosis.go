package webpage

import (
	"path/filepath"

	"lacheck/cmd/lacheck/internal/figure"
	"lacheck/cmd/lacheck/internal/render"
	"lacheck/report"
)

// OfDiagnosis returns the page of a training log.
func OfDiagnosis(d *report.Diagnosis) *Page {
	doc := render.Diagnosis(d)
	answer := part{ID: "answer", Heading: "Answer", Lead: doc[1].Lines}
	answer.lay(doc[2:])
	answer.draw("diagnose", "The periodogram of the steps, and one logged number", figure.Diagnosis(d), nil)
	return &Page{Title: "Lookahead for the run of " + filepath.Base(d.Log.Name), Facts: doc[0].Facts, Parts: []part{answer}}
}
