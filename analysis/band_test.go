package analysis

import (
	"strings"
	"testing"

	"lacheck/theorems"
)

// J has 12 rotations of modulus 0.99999, which a search finds at once, and a band from 0.5 up to 1 − edge/10.
const bandBehindRotations = `edge = 0; n = 12000
t = linspace(0.5, 2.8, 12); re = (1 - 0.99999*cos(t))/0.1; im = 0.99999*sin(t)/0.1
field w[n]: linspace(edge, 5, n).*w + 1e-12*sum(w)
field x[12]: re.*x + im.*y
field y[12]: re.*y - im.*x
at w = 0, x = 0, y = 0`

func TestLoneEigenvaluesHideNoBandThatLeavesTheCircle(t *testing.T) {
	for edge, want := range map[string]theorems.Verdict{"-0.000025": theorems.Undecided, "0.02": theorems.Holds} {
		r, err := AnalyzeContext(t.Context(), Input{Text: bandBehindRotations}, Options{Set: []string{"edge=" + edge}})
		if err != nil {
			t.Fatal(err)
		}
		if p := r.Points[0]; p.Stable != want || p.Evidence != Partial || want == theorems.Undecided && p.Radius.Enclosure().Hi() < 1.0000025 {
			t.Errorf("with the edge at %s, convergence is %s (%s) at radius %v; want %s", edge, p.Stable, p.Evidence, p.Radius, want)
		}
	}
}

// The rotations are nearer to the circle than the search's tolerance, yet their errors put them inside it.
func TestLoneEigenvaluesJustInsideTheCircleHideNoBand(t *testing.T) {
	text := strings.ReplaceAll(bandBehindRotations, "0.99999", "0.999999992")
	r, err := AnalyzeContext(t.Context(), Input{Text: text}, Options{Set: []string{"edge=-0.000025", "n=1500"}, Top: 20})
	if err != nil {
		t.Fatal(err)
	}
	if p := r.Points[0]; p.Stable == theorems.Holds || p.Radius.Enclosure().Hi() < 1.0000025 {
		t.Errorf("convergence is %s at radius %v, but the radius is 1.0000025", p.Stable, p.Radius)
	}
}
