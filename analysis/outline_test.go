package analysis

import (
	"math"
	"strings"
	"testing"

	"lacheck/report"
	"lacheck/theorems"
)

// A short search settles on the pair ±0.99999i, which stands apart. The band beside it reaches a modulus above 1.
func TestOutlineDoesNotTakeAnOutlierForTheLargest(t *testing.T) {
	p := onlyPoint(t, Input{Text: `min x[6000] max y[6000]: dot(x, y) + 0.4*dot(x[1:], y[:-1]) + 0.04923*(norm(x)^2 - norm(y)^2)
		min u: 5*u^2 + 9.9999*u*v + 1e-6*u*x[0]; min v: 5*v^2 - 9.9999*u*v`}, Options{KMax: 10})
	if p.Stable == theorems.Holds || len(p.Eigenvalues) != 2 {
		t.Errorf("stable %v, eigenvalues %v", p.Stable, p.Eigenvalues)
	}
	wantWithin(t, "the radius", p.Radius, math.Hypot(1-0.009846, 0.14), 0.01)
}

func TestSimulationPredictsFromAnOutline(t *testing.T) {
	s := mustSimulate(t, ring("0.05"), Options{K: []int{20}, Alpha: "0.5"}, SimulateOptions{Steps: 20, Predict: true})
	wantWithin(t, "the base rate", s.Base.Predicted, ringRadius(false, 1, 1), 1e-4)
	wantWithin(t, "the rate with Lookahead", s.Lookahead.Predicted, math.Pow(ringRadius(false, 20, 0.5), 1.0/20), 1e-4)
}

// Powers of ogd widen a box so much that the rate can only be shown below 1 on its halves.
func TestOutlineRecommendsOnlyARateBelowOne(t *testing.T) {
	p := onlyPoint(t, ring("0.05"), Options{Method: "ogd(lr=0.3)", KMax: 20})
	if c := p.Recommended; c == nil || c.WorstRate.Float64() >= 1 || c.Rate.Enclosure().Radius() > 0.01 {
		t.Errorf("recommended %+v", c)
	}
}

func TestLooseOutlineGivesStepsAsABound(t *testing.T) {
	p := onlyPoint(t, ring("linspace(0.02, 0.08, n)"), Options{Method: "eg", KMax: 40})
	if text := strings.Join(p.Headline, " "); !strings.Contains(text, "eg takes at most") {
		t.Errorf("with the radius %v, the headline is %q", p.Radius, text)
	}
}

// The eigenvalues of a grid's Laplacian start at 0, so those of J start at 1 − 0.2·shift.
func TestOutlineOfOneLoss(t *testing.T) {
	grid := func(shift string) *Point {
		return onlyPoint(t, Input{Text: "min X[110, 110]: 0.37*sum((X[1:, :] - X[:-1, :]).^2) + 0.61*sum((X[:, 1:] - X[:, :-1]).^2) + " +
			shift + "*sum(X.^2)"}, Options{KMax: 5})
	}
	if p := grid("(-0.05)"); p.Obstacle == nil || p.Verdict != theorems.Fails {
		t.Errorf("the eigenvalue 1.01 is real, but the obstacle is %v and the verdict %v", p.Obstacle, p.Verdict)
	}
	if p := grid("1e-12"); p.Neutral > 0 || p.Lacking != report.Uncertain {
		t.Errorf("%d eigenvalues are neutral, and nothing is recommended because of %q", p.Neutral, p.Lacking)
	}
}

func TestGameTooLargeToProveBilinearIsNotDenied(t *testing.T) {
	for damping, want := range map[string]theorems.Verdict{"0": theorems.Undecided, "0.01": theorems.Fails} {
		p := onlyPoint(t, Input{Text: "min x[11000] max y[11000]: dot(x, y) + " + damping + "*norm(x)^2"}, Options{KMax: 5})
		if p.Corollary7.Verdict != want || p.Corollary8.Verdict != theorems.Fails {
			t.Errorf("with the damping %s: %+v and %+v", damping, p.Corollary7, p.Corollary8)
		}
	}
}
