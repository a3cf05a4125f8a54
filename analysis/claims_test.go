package analysis

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/theorems"
)

const (
	holds, fails, undecided = theorems.Holds, theorems.Fails, theorems.Undecided

	softmaxGame = "A = [[0, 1, -1], [-1, 0, 1], [1, -1, 0]]; min x[3] max y[3]: softmax(x)' * A * softmax(y); at x = 0, y = 0; using gd(lr = 1)"
	driftGame   = "min x: x*y; min y: y*z; min z: z^2"
	flatGame    = "min x max y: -x^4 - y^2; at x = 0, y = 0"
)

// nilpotent returns a large game with a Jordan block at λ = 1, whose zeros are rounding error, as Q² = I.
func nilpotent(field string) string {
	return "w = randn(8, seed = 1); Q = eye(8) - 2*outer(w, w)/dot(w, w); S = eye(9)[1:, :8]; field y[210]: y; field x[8]: " + field
}

func withSetting(o Options, k int, alpha string) Options {
	o.K, o.Alpha, o.KMax = []int{k}, alpha, 8
	return o
}

func TestVerdictsFollowFromTheSpectrum(t *testing.T) {
	converge, transverse := Options{Goal: theorems.Converge}, Options{Transverse: true}
	for _, c := range []struct {
		game          string
		o             Options
		base, verdict theorems.Verdict
	}{
		{"min x max y: x^4 - y^4; at x = 0, y = 0", withSetting(Options{}, 5, "0.5"), undecided, undecided},
		{"min x max y: x^4 - y^4; at x = 0, y = 0", withSetting(Options{Method: "ogd"}, 5, "0.5"), undecided, undecided},
		{"min x max y: x*y + x^4 - y^4; at x = 0, y = 0", withSetting(Options{Method: "gd_alt(lr=1)"}, 6, "0.5"), undecided, undecided},
		{"min x max y: x*y + x^4 - y^4; at x = 0, y = 0", withSetting(Options{Method: "gd_alt(lr=1)"}, 3, "0.5"), undecided, holds},
		{"min x max y: x*y + x^4 - y^4; at x = 0, y = 0", withSetting(Options{LR: "1"}, 2, "0.4"), fails, undecided},
		{"min x max y: x*y + x^4 - y^4; at x = 0, y = 0", withSetting(Options{LR: "1"}, 2, "0.4 + 1e-30"), fails, fails},
		{"min x: x^2/2 + x^4; at x = 0", withSetting(Options{Method: "gd(lr=3, momentum=0.5)"}, 2, "0.5"), undecided, undecided}, // λ = −1
		{"min x max y: x*y", withSetting(Options{Method: "gd_alt(lr=1)"}, 6, "0.5"), fails, fails},
		{"min x max y: x*y + x^2.5; at x = 0, y = 0", withSetting(Options{}, 20, "0.5"), undecided, undecided},

		{"min x max y, z: x*(y + 2*z)", withSetting(Options{}, 10, "0.5"), fails, holds},
		{"min x max y, z: x*(y + pi*z)", withSetting(Options{Method: "ogd", State: dynamics.Reset, Goal: theorems.Converge}, 5, "0.5"), holds, holds},
		{"min x, y: (x + y)^2", withSetting(converge, 5, "0.5"), holds, holds},
		{"min x, y: (x + y)^2", withSetting(Options{}, 5, "0.5"), holds, fails}, // slower
		{"field x: 0*x", withSetting(Options{}, 5, "0.5"), holds, holds},
		{driftGame, withSetting(converge, 5, "0.5"), fails, fails},
		{driftGame, withSetting(Options{Goal: theorems.Converge, Transverse: true}, 5, "0.5"), fails, fails},
		{driftGame, withSetting(Options{Method: "gd(momentum=0.5)", State: dynamics.Reset}, 5, "0.5"), fails, fails},
		{softmaxGame, withSetting(Options{}, 9, "0.5"), fails, undecided},
		{softmaxGame, withSetting(transverse, 9, "0.5"), fails, holds},
		{softmaxGame, withSetting(Options{}, 33, "0.5"), fails, fails},
		{softmaxGame, transverse, fails, holds},
		{flatGame, withSetting(Options{}, 5, "0.5"), undecided, undecided},
		{"min x, y: x^2/2 + y^2/4", withSetting(Options{Method: "eg(lr=1)", Transverse: true}, 5, "0.5"), fails, fails}, // μ = 1 gives λ = 1
		{"field x: 0*x; field y: -0.1*y; field z: z", withSetting(Options{Method: "gd(momentum=[1, 0.5, 0.5])", State: dynamics.Reset}, 24, "0.99963705"), fails, fails},

		{"min x max y: x*y + x^2 - y^2", withSetting(Options{}, 2, "0.1"), holds, fails},
		{"min x max y: x*y + x^2 - y^2", withSetting(converge, 2, "0.1"), holds, holds},
		{nilpotent("Q @ (Q @ (S @ x))"), withSetting(converge, 5, "0.5"), undecided, undecided},
		{nilpotent("S @ (Q @ (Q @ x))"), withSetting(converge, 5, "0.5"), undecided, undecided},
		{softmaxGame, Options{}, fails, undecided},
		{"min x[201]: 0*sum(x)", withSetting(Options{}, 5, "0.5"), undecided, undecided},
		{"min x[2]: sqrt(2)*x[0]^2", withSetting(converge, 5, "0.5"), holds, holds},
		{"field x: y; field y: 0*y; field z[200]: z", withSetting(Options{Goal: theorems.Converge, Transverse: true}, 5, "0.5"), fails, fails},
		{"field x: sqrt(2)*y; field y: 0*y; field z: z", withSetting(Options{Goal: theorems.Converge, Transverse: true}, 5, "0.5"), fails, fails},
		{"min x max y: x*y", Options{Method: "gd(momentum=0.1)", Goal: theorems.Converge}, fails, holds},
		{"min x: x^2", converge, holds, holds},
		{"min x[201]: sum(x^3); at x = 1", withSetting(converge, 5, "0.5"), undecided, undecided},
	} {
		if p := onlyPoint(t, Input{Text: c.game}, c.o); p.Stable != c.base || p.Verdict != c.verdict {
			t.Errorf("%s, %+v: base %s and verdict %s, want %s and %s", c.game, c.o, p.Stable, p.Verdict, c.base, c.verdict)
		}
	}
}

func TestSentencesClaimNoMoreThanWasShown(t *testing.T) {
	for _, c := range []struct {
		game       string
		o          Options
		has, lacks string
	}{
		{"min x max y: x^4 - y^4; at x = 0, y = 0", Options{}, "may or may not converge (spectral radius 1)", "does not converge"},
		{flatGame, withSetting(Options{}, 9, "0.5"), `"undecided_k":[[1,8]]`, `"obstacle":{"re":1,`},
		{"min x max y: x*y + x^3; at x = 0, y = 0", Options{}, "gd is unstable", "diverges"},
		{"min x: x^2/2 + x*y + log(y + 1); min y: y^2/2 - x*y", Options{}, `"scope":"local"`, "global"},
		{"min x max y: x*y", withSetting(Options{Method: "adam(beta1=0, second_moment=1)"}, 5, "0.5"), "frozen and is stable", "converge"},
		{"min x max y: x*y + x^2 - y^2", Options{At: "x=1,y=1", NoRefine: true}, "the linearization of gd is stable", "converges"},
		{"field x: x^2 - 400", Options{}, "there is no stationary point in [-10, 10]", "holds"},
		{"min x[201]: sum(x^3); at x = 1", Options{}, `"nash":"degenerate"`, "converges"},
		{"min x max y: x*y; min z: -0.1*z^2", Options{Method: "gd(momentum=0.5)"}, "1.038568 is real and above 1", "advice"},
		{"min x max y: -x^2 + y^2", Options{}, "right to leave it", "advice"},
		{"min x, u: x^2 + 0.01*u^2", Options{LR: "0.97"}, "Without Lookahead, gd takes 353 steps, but diverges at worst", "Lookahead is faster"},
		{"min x max y: x*y", Options{LR: "1e-4", KMax: 40_000}, "in about 31,416 steps", "22,963"},
		{"min a, b max y: (a + 2*b)*y", Options{Method: "gd(momentum=1)", State: dynamics.Reset, KMax: 20}, "Recommended: k = ", "none is known"},
		{"field x: -x", Options{}, "No k or α can help", "advice"},
		{"min x: x^2", Options{}, "Without Lookahead, gd(lr = 0.4) converges with spectral radius 0.2", "With gd"},
		{"min x: x^2", Options{LR: "0.45"}, "No k or α is faster", "advice"},
		{"min x max y: x*y + x^2 - y^2", Options{Method: "eg(lr=3)"}, "converges", "could"},
		{"min x max y: x*y + 1e-4*y^2", Options{LR: "1e-5", KMax: 5}, "A theorem gives k = 2", "advice"},
	} {
		text := string(must(json.Marshal(must(Analyze(Input{Text: c.game}, c.o)))))
		if !strings.Contains(text, c.has) || strings.Contains(text, c.lacks) {
			t.Errorf("%s, %+v: want %q and not %q in %.3000s", c.game, c.o, c.has, c.lacks, text)
		}
	}
}

func TestExperimentsDropOnlyDirectionsOfEquilibria(t *testing.T) {
	for _, c := range []struct {
		game       string
		transverse bool
		want       theorems.Verdict
		rate       float64
	}{{flatGame, false, undecided, 1}, {flatGame, true, holds, 0.8}, {driftGame, false, fails, 1}, {"min x, y: (x + y)^2/2", false, holds, 0.8},
		{"min x[10]: sum(x)^2/10", false, holds, 0.8}} {
		in, o := Input{Text: c.game}, Options{Transverse: c.transverse, KMax: 5}
		alone := standingOf(t, must(Compare(in, o, CompareOptions{NoTuning: true})).Given, "gd").Alone
		row := mustSweep(t, in, o, SweepOptions{Vary: "lr=0.1"}).Rows[0].Ranges
		if alone.Converges != c.want || row.Stable != c.want {
			t.Errorf("%s: compare says %s and sweep %s, want %s", c.game, alone.Converges, row.Stable, c.want)
		}
		wantNear(t, c.game, &alone.Rate, c.rate, 1e-12)
		wantNear(t, c.game, row.Radius, c.rate, 1e-12)
	}
}

func TestEndingsClaimNoMoreThanWasSeen(t *testing.T) {
	for _, c := range []struct {
		game, from string
		not        Ending
	}{
		{driftGame, "x=1,y=1,z=1", Elsewhere},
		{"step x: x + 0.001*y; step y: y; step z: 0.99*z", "x=1,y=0.001,z=1", Elsewhere},
		{"min x: x^2; min y: -0.01*y^2", "x=1,y=1e-8", Converged},
		{"min x max y: x*y - x^4 + y^4; at x = 0, y = 0; using gd_alt", "x=0.001,y=0", Cycling},
	} {
		if s := mustSimulate(t, Input{Text: c.game}, withSetting(Options{}, 5, "0.5"), SimulateOptions{From: c.from}); s.Base.Ending == c.not {
			t.Errorf("%s: the base method %s", c.game, s.Base.Summary)
		}
	}
}

// The fast rotation makes a whole turn in 63 steps, and the slow one spreads the samples of k.
func TestSampledWindowsHoldOnlyWhatWasTried(t *testing.T) {
	in, o := Input{Text: "field a: 0.001*b; field b: -0.001*a; field c: d; field d: -c"}, Options{Method: "gd_alt(lr=0.1, momentum=0.01)"}
	p := onlyPoint(t, in, o)
	if p.Basis != Sampled || len(p.Windows) == 0 || !slices.Contains(periodsOf(p.UndecidedK), 63) {
		t.Fatalf("%s windows %v", p.Basis, p.Windows)
	}
	o.K, o.KMax = append(periodsOf(p.Windows)[:12], 63), 1
	for _, row := range onlyPoint(t, in, o).Alpha {
		if want := map[bool]theorems.Verdict{true: undecided, false: holds}[row.K == 63]; row.Verdict != want {
			t.Errorf("k = %d %s", row.K, row.Verdict)
		}
	}
}

// The cycle has 0.095 from λ = ±0.9i, and 0.625 from λ = −0.5, which is not computed.
func TestTopGivesARangeForTheRadius(t *testing.T) {
	j := mat.NewDense(60, 60, nil)
	j.Set(0, 1, 0.9)
	j.Set(1, 0, -0.9)
	for i := 2; i < 60; i++ {
		j.Set(i, i, -1/float64(i))
	}
	s := onlyPoint(t, Input{Matrix: j, Of: OfStep}, withSetting(Options{Top: 2}, 2, "0.5")).Setting
	if text := must(json.Marshal(s)); !bytes.Contains(text, []byte(`"radius":null`)) || !s.Radius.Enclosure().Contains(ball.Float(0.625)) {
		t.Errorf("got %s", text)
	}
}

func TestAStepGameHasNoStateToKeep(t *testing.T) {
	for state, refused := range map[dynamics.Policy]bool{dynamics.Keep: true, dynamics.Reset: true, dynamics.Pullback: false} {
		for _, in := range []Input{{Text: "step x: x/2"}, {Spectrum: []complex128{0.5}, Of: OfStep}} {
			if _, err := Analyze(in, Options{State: state}); (err != nil) != refused {
				t.Errorf("%s: %v", state, err)
			}
		}
	}
}

func TestTrajectoryColumnsAreDistinct(t *testing.T) {
	var file strings.Builder
	s := mustSimulate(t, Input{Text: "min run, step, x: run^2 + step^2 + x^2"}, Options{}, SimulateOptions{Steps: 1})
	if err := s.WriteCSV(&file); err != nil || !strings.HasPrefix(file.String(), "run,step,variable.run,variable.step,x\n") {
		t.Errorf("%v, %s", err, &file)
	}
}
