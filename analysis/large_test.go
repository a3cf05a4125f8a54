package analysis

import (
	"fmt"
	"math"
	"math/cmplx"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"lacheck/internal/slice"
	"lacheck/report"
	"lacheck/theorems"
)

// A ring of 6000 + 6000 variables has the singular values |1 + 0.4 e^(iθ)|, from 0.6 to 1.4.
func ring(damping string) Input {
	return Input{Text: "n = 6000; d = " + damping + `
		min x[n] max y[n]: dot(x, y) + 0.4*(dot(x[1:], y[:-1]) + x[0]*y[n-1]) + dot(d*x, x) - 0.01*norm(y)^2`}
}

// ringRadius is that of the cycle of gd or gd_alt with lr = 0.1 on the ring whose d is 0.05, from its 2×2 blocks.
func ringRadius(alternating bool, k int, alpha float64) (radius float64) {
	const a, d = 1 - 0.1*0.1, 1 - 0.1*0.02
	for sigma := 0.6; sigma < 1.40001; sigma += 1e-4 {
		trace, det := a+d, a*d+0.01*sigma*sigma
		if alternating {
			trace, det = a+d-0.01*sigma*sigma, a*d
		}
		lambda := complex(trace/2, math.Sqrt(det-trace*trace/4))
		radius = max(radius, cmplx.Abs(complex(1-alpha, 0)+complex(alpha, 0)*cmplx.Pow(lambda, complex(float64(k), 0))))
	}
	return radius
}

func wantWithin(t *testing.T, name string, got *Number, want, width float64) {
	t.Helper()
	if got == nil || !(got.Enclosure().Lo() <= want+1e-9 && want-1e-9 <= got.Enclosure().Hi() && got.Enclosure().Radius() <= width) {
		t.Errorf("%s = %v, want %v in an enclosure of radius at most %g", name, got, want, width)
	}
}

func TestOutlineAgreesWithTheClosedForm(t *testing.T) {
	for _, method := range []string{"gd", "gd_alt"} {
		p, alternating := onlyPoint(t, ring("0.05"), Options{Method: method, KMax: 150, Goal: "converge"}), method == "gd_alt"
		if p.Evidence != report.Outline || p.Recommended == nil || len(p.Windows) == 0 {
			t.Fatalf("%s: evidence %s, recommended %v, windows %v", method, p.Evidence, p.Recommended, p.Windows)
		}
		wantWithin(t, "the radius", p.Radius, ringRadius(alternating, 1, 1), 1e-4)
		c := p.Recommended
		wantWithin(t, "the recommended rate", &c.Rate, math.Pow(ringRadius(alternating, c.K, c.Alpha.Float64()), 1/float64(c.K)), 1e-3)
		among := func(runs [][2]int, k int) (found bool) {
			for _, r := range runs {
				found = found || r[0] <= k && k <= r[1]
			}
			return found
		}
		for k := 1; k <= 150 && !alternating; k++ {
			if converges := ringRadius(false, k, 1e-6) < 1; converges != among(p.Windows, k) && !among(p.UndecidedK, k) {
				t.Errorf("k = %d converges: %v, but the windows are %v", k, converges, p.Windows)
			}
		}
	}
}

// With d from 0.049 to 0.051 the outline is loose, and its edge may refute nothing.
func TestLooseOutlineRefutesOnlyWhatItKnows(t *testing.T) {
	p := onlyPoint(t, ring("0.05 + 0.001*sin(linspace(0, 2*pi, n))"), Options{K: []int{45}, Alpha: "0.9", KMax: 60})
	if p.Evidence != report.Outline || p.Stable != theorems.Fails || p.Setting.Verdict != theorems.Fails || p.Recommended == nil || ringRadius(false, p.Recommended.K, p.Recommended.Alpha.Float64()) > 0.7 {
		t.Errorf("evidence %s, stable %v, verdict %v, recommended %v", p.Evidence, p.Stable, p.Setting.Verdict, p.Recommended)
	}
	// A chain whose couplings are 1 and −0.01 has the eigenvalues 0.3 + 0.2i·cos θ, though its numerical range reaches −0.69.
	p = onlyPoint(t, Input{Text: "field x[10002]: 0.3*x + grad(dot(detach(x[:-1]), x[1:]) - 0.01*dot(detach(x[1:]), x[:-1]), x)"}, Options{K: []int{5}, Alpha: "0.5", KMax: 60})
	if p.Stable == theorems.Fails || p.Setting.Verdict == theorems.Fails || p.Obstacle != nil || p.Lacking == report.NothingHelps {
		t.Errorf("a stable game is refuted: %+v", p.Ranges)
	}
	wantWithin(t, "the radius", p.Radius, math.Hypot(0.97, 0.02), 1)
}

// Each of the 60 coordinates is a ring of 200 players, with the eigenvalues 0.2 + e^(iθ) − 0.9 e^(−iθ).
func TestCopiesOfAComponentGiveTheWholeSpectrum(t *testing.T) {
	const players = 200
	var text strings.Builder
	radius := 0.0
	for i := range players {
		fmt.Fprintf(&text, "min x%d[60]: dot(x%[1]d, x%d - 0.9*x%d + 0.1*x%[1]d)\n", i, (i+1)%players, (i+players-1)%players)
		z := cmplx.Rect(1, 2*math.Pi*float64(i)/players)
		radius = max(radius, cmplx.Abs(1-0.1*(0.2+z-0.9/z)))
	}
	p := onlyPoint(t, Input{Text: text.String()}, Options{KMax: 50})
	if p.Evidence != Numerical || len(p.Eigenvalues) != 60*players || p.Recommended == nil {
		t.Errorf("evidence %s, %d eigenvalues, recommended %v", p.Evidence, len(p.Eigenvalues), p.Recommended)
	}
	wantWithin(t, "the radius", p.Radius, radius, 1e-10)
}

// The cycle of gd_alt with kept momentum splits into blocks on x, y and their buffers.
func TestOutlineBoundsACycleWithState(t *testing.T) {
	const k, alpha, momentum = 40, 0.58, -0.3
	want := 0.0
	for sigma := 0.6; sigma < 1.40001; sigma += 1e-3 {
		cycle := mat.NewDense(4, 4, nil)
		for column := range 4 {
			var start [4]float64
			start[column] = 1
			x, y, bx, by := start[0], start[1], start[2], start[3]
			for range k {
				bx = momentum*bx + 0.1*x + sigma*y
				x -= 0.1 * bx
				by = momentum*by + 0.02*y - sigma*x
				y -= 0.1 * by
			}
			cycle.SetCol(column, []float64{start[0] + alpha*(x-start[0]), start[1] + alpha*(y-start[1]), bx, by})
		}
		var e mat.Eigen
		e.Factorize(cycle, mat.EigenNone)
		want = max(want, slices.Max(slice.Map(e.Values(nil), cmplx.Abs)))
	}
	s := onlyPoint(t, ring("0.05"), Options{Method: "gd_alt(momentum = -0.3)", K: []int{k}, Alpha: "0.58", KMax: 1}).Setting
	if got := s.Radius.Enclosure(); s.Verdict != theorems.Holds || got.Lo() > want || got.Hi() < want || got.Hi() > 1.05*want {
		t.Errorf("the radius is %v and the verdict %v, want %v", got, s.Verdict, want)
	}
}
