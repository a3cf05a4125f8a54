package analysis

import (
	"slices"
	"strings"
	"testing"

	"lacheck/report"
)

func TestAVerdictAloneSaysNothingOfASearch(t *testing.T) {
	o := Options{K: []int{45}, Alpha: "0.5", VerdictOnly: true}
	p := onlyPoint(t, ring("0.05 + 0.001*sin(linspace(0, 2*pi, n))"), o)
	if p.Evidence != report.Outline || p.Lacking != "" || len(p.Headline) > 0 {
		t.Errorf("evidence %s, lacking %q, headline %q", p.Evidence, p.Lacking, p.Headline)
	}
	o.Method = "gd_alt(momentum=-0.5)"
	p = onlyPoint(t, Input{Text: "min x, u max y: x*y + u^2/2 + u*y/3"}, o)
	if p.Basis != report.Sampled || slices.ContainsFunc(p.Notes, func(note string) bool { return strings.Contains(note, "sampled") }) {
		t.Errorf("ranges %s, notes %q", p.Basis, p.Notes)
	}
}
