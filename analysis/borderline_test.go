package analysis

import (
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"

	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/internal/slice"
	"lacheck/report"
	"lacheck/theorems"
)

const rotationGame = "min x max y: x*y"

func TestResetOfAGameThatIsAllNeutral(t *testing.T) {
	p := onlyPoint(t, Input{Text: "min x: x^4; at x = 0"}, Options{Method: "gd(momentum=0.5)", State: dynamics.Reset, K: []int{3}, Alpha: "0.5", KMax: 5})
	wantNear(t, "radius", p.Setting.Radius, 1, 1e-12)
	wantNear(t, "transverse radius", p.Transverse.Setting.Radius, 0, 0)
	wantNear(t, "least α", p.Transverse.Alpha[0].Min, 0x1p-60, 0x1p-60) // 0, rounded inward
}

// Two steps take (x, b) = (1, −2/3) out and back, so J has the eigenvalue 1. From
// b = 0 they multiply x by 5/2, so after a reset the cycle is 1 + 3α/2.
func TestAResetCanBreakANeutralDirection(t *testing.T) {
	p := onlyPoint(t, Input{Text: "min x: x^2/2"}, Options{Method: "gd_alt(lr=3, momentum=0.5, steps=2)", State: dynamics.Reset, K: []int{1}, Alpha: "0.5", KMax: 5})
	wantNear(t, "radius", p.Setting.Radius, 1.75, 1e-12)
	if p.Transverse != nil || p.Verdict != theorems.Fails {
		t.Errorf("H has no null direction, but the verdict is %s, with the transverse part %v", p.Verdict, p.Transverse)
	}
}

func TestWhatNoSettingCanBeat(t *testing.T) {
	for _, c := range []struct {
		game, method string
		radius       float64
	}{
		{"min x: x^2/2", "gd(lr=1, momentum=0.5, nesterov=true)", 0.5}, // J² = 0
		{"min x: x^4; at x = 0", "gd(momentum=0.5)", 0.125},            // the state's own decay
	} {
		r := onlyPoint(t, Input{Text: c.game}, Options{Method: c.method, K: []int{3}, Alpha: "0.5"}).Focus()
		if r.Setting.Verdict != theorems.Fails || len(r.Windows)+len(r.UndecidedK) > 0 {
			t.Errorf("%s: %s, windows %v, undecided %v", c.method, r.Setting.Verdict, r.Windows, r.UndecidedK)
		}
		wantNear(t, c.method, r.Setting.Radius, c.radius, 1e-12)
	}
}

// 1 − ρ0 is 5e-401 here. With a step of 0.001 the window starts at k = 3.
func TestAGapThatUnderflowsRefutesNothing(t *testing.T) {
	p := onlyPoint(t, Input{Text: rotationGame}, Options{Method: "ogd(lr=1e-200)", KMax: 8})
	if !slices.ContainsFunc(slices.Concat(p.Windows, p.UndecidedK), func(run [2]int) bool { return run[0] <= 5 && 5 <= run[1] }) {
		t.Errorf("k = 5 is ruled out: windows %v, undecided %v", p.Windows, p.UndecidedK)
	}
}

func TestWindowsOfATinyStep(t *testing.T) {
	p := onlyPoint(t, Input{Text: rotationGame}, Options{LR: "1e-200", K: []int{4}})
	if !slices.Equal(p.Windows, [][2]int{{2, 100_000}}) || len(p.UndecidedK) > 0 {
		t.Errorf("windows %v, undecided %v", p.Windows, p.UndecidedK)
	}
	wantNear(t, "αmax", p.Alpha[0].Max, 0.75, 1e-12) // 1 − 1/k
}

// The small pair of ogd is (1 − √(1 − 4η²))/2 ± iη.
func TestSmallEigenvaluesKeepTheirDigits(t *testing.T) {
	p := onlyPoint(t, Input{Text: rotationGame}, Options{Method: "ogd(lr=1e-9)", State: dynamics.Pullback, KMax: 5})
	wantNear(t, "Re λ", &p.Eigenvalues[3].Re, 1e-18, 1e-28)
}

// λ = 1 + i√2 has Re λ⁵ = 1, and under gd_alt the same σ gives λ = i.
func TestTiesBehindAnIrrationalSingularValue(t *testing.T) {
	for method, want := range map[string][][2]int{"gd(lr=1)": {{2, 4}}, "gd_alt(lr=1)": {{1, 3}, {5, 5}}} {
		r := onlyPoint(t, Input{Text: "min x[2] max y: sum(x)*y"}, Options{Method: method, KMax: 5}).Transverse
		if !slices.Equal(r.Windows, want) || len(r.UndecidedK) > 0 || r.Theorem4.Narrowed {
			t.Errorf("%s: windows %v, undecided %v", method, r.Windows, r.UndecidedK)
		}
	}
}

// Every eigenvalue has modulus √0.9, whatever the irrational curvature (3 ± √5)/2 it comes from.
func TestHeavyBallTiesInModulus(t *testing.T) {
	const game = "min x[2]: x' * [[2, 1], [1, 1]] * x / 2"
	var want []int
	for k := 1; k <= 40; k++ {
		clears := func(h float64) bool {
			return math.Cos(float64(k)*math.Acos((1.9-0.5*h)/2/math.Sqrt(0.9))) < math.Pow(0.9, float64(k)/2)
		}
		if clears((3+math.Sqrt(5))/2) && clears((3-math.Sqrt(5))/2) {
			want = append(want, k)
		}
	}
	p := onlyPoint(t, Input{Text: game}, Options{Method: "gd(lr=0.5, momentum=0.9)", State: dynamics.Pullback, KMax: 40})
	if !slices.Equal(periodsOf(p.Windows), want) || len(p.UndecidedK) > 0 || p.Theorem5.Narrowed {
		t.Errorf("windows %v, undecided %v, want %v", p.Windows, p.UndecidedK, want)
	}
}

// The cycle is 1 − 1.5α at k = 1, and longer periods reach 0 too.
func TestOfPeriodsThatReachZeroTheShortestIsBest(t *testing.T) {
	p := onlyPoint(t, Input{Text: "min x: 7.5*x^2"}, Options{Method: "gd(momentum=0.25)", State: dynamics.Reset, KMax: 60})
	if p.Best.K != 1 {
		t.Errorf("the best k is %d", p.Best.K)
	}
	wantNear(t, "α", &p.Best.Alpha, 2.0/3, 1e-6)
}

// H is a Jordan block, whose wide boxes leave the fast settings in doubt at first. Both
// eigenvalues of the cycle reach 0 at k = 4, and at no shorter period.
func TestTheBestSettingIsSoughtAmongTheDoubtfulToo(t *testing.T) {
	p := onlyPoint(t, Input{Text: "field x: 3.3*x + 1.4*y; field y: 0.5*y - 1.4*x"},
		Options{Method: "adam(lr=0.5, second_moment=0.25)", State: dynamics.Reset, KMax: 60})
	if p.Best.K != 4 {
		t.Errorf("the best k is %d", p.Best.K)
	}
}

func TestARateThatMayBeLargeIsNotWrittenAsZero(t *testing.T) {
	if wide, tiny := report.Notation(0).Size(ball.Interval(0, 0.5)), report.Notation(0).Size(ball.Interval(0, 1e-16)); wide.String() != "0 to 0.5" || tiny.String() != "0" {
		t.Errorf("got %v and %v", wide, tiny)
	}
}

func TestANeutralEigenvalueIsSettledBesideSampledRanges(t *testing.T) {
	p := onlyPoint(t, Input{Text: "field x: 0.06*x + 1.445*y; field y: 0.12*x + 2.89*y"}, Options{Method: "gd_alt(lr=0.5, momentum=-0.5)", KMax: 5})
	if p.Neutral != 1 || p.Transverse.Basis != Sampled || len(p.Windows)+len(p.UndecidedK) > 0 {
		t.Errorf("%d neutral, windows %v, undecided %v", p.Neutral, p.Windows, p.UndecidedK)
	}
}

func TestAnErrorCoversAnEigenvalueAtTheEdgeOfFloat64(t *testing.T) {
	e := onlyPoint(t, Input{Text: "min x: 1234.56789012345649*x^2/2"}, Options{LR: "1e300", KMax: 1}).Eigenvalues[0]
	written, _ := new(big.Rat).SetString(e.Re.Decimal())
	product, _ := new(big.Rat).SetString("1234.56789012345649e300")
	miss, _ := written.Add(written, product).Float64() // λ = 1 − product
	if e.Error == nil || e.Error.Float64() < math.Abs(miss)*(1-1e-15) {
		t.Errorf("%s is off by %g, with an error of %v", e.Re.Decimal(), miss, e.Error)
	}
}

func TestALongPeriodWithTopAndStateIsRefused(t *testing.T) {
	_, err := Analyze(Input{Text: rotationGame}, Options{Method: "ogd", Top: 1, K: []int{theorems.MaxK}, Alpha: "0.5"})
	if err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("got %v", err)
	}
}

func periodsOf(runs [][2]int) (periods []int) {
	for _, run := range runs {
		periods = append(periods, slice.Count(run[0], run[1]-run[0]+1)...)
	}
	return periods
}
