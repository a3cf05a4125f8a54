package analysis_test

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"testing"

	"lacheck/analysis"
	"lacheck/dynamics"
	"lacheck/internal/output/view"
)

func viewOf(t *testing.T, game string, o analysis.Options) *view.View {
	t.Helper()
	r, err := analysis.NewModel(analysis.Input{Text: game}).(view.Model[analysis.Options]).Views(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	v, err := r.View(0)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

// The colours of a plane come from float64, and its boundary from error bounds:
// they must agree with each other, and with the rate that a given setting gets.
func TestPlaneAgreesWithSettings(t *testing.T) {
	const xy = "min x max y: x*y"
	for _, c := range []struct {
		game, method string
		state        dynamics.Policy
		lastK        int
	}{
		{xy, "gd", "", 90},
		{xy, "eg", "", 90},
		{xy, "gd(lr=1e-6)", "", 5000},
		{xy, "gd(lr=3)", "", 2000}, // λᵏ overflows
		{xy, "pp(lr=3)", "", 2000}, // and underflows
		{xy, "gd(momentum=0.5)", dynamics.Keep, 40},
		{xy, "gd(momentum=0.5)", dynamics.Reset, 40},
		{xy, "gd(momentum=0.5)", dynamics.Pullback, 40},
		{xy, "ogd", dynamics.Keep, 70},
		{"min x[2] max y: (x[0] + 2*x[1])*y", "gd", "", 40}, // a neutral direction
	} {
		t.Run(c.method+string(c.state), func(t *testing.T) {
			o := analysis.Options{Method: c.method, State: c.state, KMax: 5}
			v := viewOf(t, c.game, o)
			plane, err := v.Plane(c.lastK)
			if err != nil {
				t.Fatal(err)
			}
			if plane.K[0] != 1 || plane.K[len(plane.K)-1] != c.lastK {
				t.Fatalf("the periods are %v", plane.K)
			}
			for i, k := range plane.K {
				for j, logRate := range plane.LogRates[i] {
					alpha := plane.Alpha[0] + (plane.Alpha[1]-plane.Alpha[0])*(float64(j)+0.5)/float64(len(plane.LogRates[i]))
					inside := slices.ContainsFunc(plane.Helps[i], func(piece [2]float64) bool { return piece[0] < alpha && alpha < piece[1] })
					if inside != (logRate < v.LogTarget()) {
						t.Fatalf("k = %d, α = %g: log rate %g against %g, but the region is %v", k, alpha, logRate, v.LogTarget(), plane.Helps[i])
					}
					if i%(len(plane.K)/3) != 1 || j%70 != 20 {
						continue
					}
					o.K, o.Alpha = []int{k}, strconv.FormatFloat(alpha, 'g', -1, 64)
					want := viewOf(t, c.game, o).Setting.Rate.Enclosure().Log().Float64()
					if !(math.Abs(logRate-want) <= 1e-9*math.Abs(want)+1e-15) {
						t.Errorf("k = %d, α = %g: log rate %g, want %g", k, alpha, logRate, want)
					}
				}
			}
		})
	}
}

// With λ = 1 + i, α must stay below 2 Re w/|w|² for w = 1 − λᵏ.
func TestPlaneOfAKnownGame(t *testing.T) {
	plane, err := viewOf(t, "min x max y: x*y; using gd(lr = 1)", analysis.Options{}).Plane(4)
	if got := fmt.Sprintf("%.4f", plane.Helps); err != nil || got != "[[] [[0.0000 0.4000]] [[0.0000 0.4615]] [[0.0000 0.4000]]]" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestEigenvaluesThatCannotBeLocatedAreNotDrawn(t *testing.T) {
	in := analysis.Input{Text: "n = 256; I = eye(n); Q = I - 2/n*ones(n, n)\nstep x[n]: Q @ ((0.5*I + 0.75*eye(n + 1)[1:, :n]) @ (Q @ x)); step u: -1.5*w; step w: 1.5*u"}
	r, err := analysis.NewModel(in).(view.Model[analysis.Options]).Views(t.Context(), analysis.Options{KMax: 5})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := r.View(0); err == nil {
		t.Error("there is a view")
	}
}
