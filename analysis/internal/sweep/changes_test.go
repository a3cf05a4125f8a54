package sweep

import (
	"testing"

	"lacheck/ball"
	"lacheck/eigen"
	"lacheck/report"
	"lacheck/theorems"
)

// An outline lists a real eigenvalue within the range of its radius, but a complex one may be larger.
func TestOutlineLeavesTheLeadingEigenvalueOpen(t *testing.T) {
	known := report.Notation(0).Eigenvalue(eigen.NewValue(ball.Complex{Re: ball.Float(0.5)}), theorems.Eigenvalue{Modulus: ball.Float(1.5)})
	for evidence, want := range map[report.Evidence]string{report.Numerical: "real", report.Outline: ""} {
		p := report.Point{Evidence: evidence, Eigenvalues: []report.Eigenvalue{known}}
		p.Radius = report.Notation(0).Size(ball.Interval(1.5, 2))
		if got := answersOf(&p)[report.AskLeading]; got != want {
			t.Errorf("%s: the leading eigenvalue is %q, want %q", evidence, got, want)
		}
	}
}
