package analysis

import (
	"fmt"
	"math"
	"math/cmplx"
	"strconv"
	"strings"
	"testing"

	"lacheck/dynamics"
	"lacheck/theorems"
)

// Eq. 10 with only the extreme singular values of the authors' draws.
func diagonalGame(largest, smallest string) Input {
	return Input{Text: fmt.Sprintf("A = diag([%s, %s])\nmin x[2] max y[2]: x' * A * y", largest, smallest)}
}

// The table of docs/reference/paper.md. A published number is cut or rounded, so it is
// matched to one unit of its last place; the equations' own to half a unit.
func TestPublishedIntervals(t *testing.T) {
	notebook := func(lambda complex128) Input {
		return Input{Of: OfStep, Eigenvalues: writeFile(t, "eigenvalues.txt", fmt.Sprintf("%.17g%+.17gj\n%.17g%+.17gj\n", real(lambda), imag(lambda), real(lambda), -imag(lambda)))}
	}
	slip := func(sigma float64) complex128 { return complex(1-0.1*sigma, 0.1*sigma) }
	for _, c := range []struct {
		name, method string
		in           Input
		published    [2]string
		equations    [2]string
	}{
		{"Eq. 9, gd", "gd", example(t, "nonlinear"), [2]string{"0.91", "176.08"}, [2]string{"0.909986", "176.0837"}},
		{"Eq. 10, gd", "gd", diagonalGame("1.4629746556141772", "0.583981735103817"), [2]string{"6.09", "37.514"}, [2]string{"6.091134", "37.51402"}},
		{"Eq. 10, pp", "pp", diagonalGame("1.46", "0.5847105979919434"), [2]string{"1.000000000", "97.95"}, [2]string{"1.000000000", "97.95378"}},
		{"appendix, pp", "pp", diagonalGame("2.4", "0.04243010516970323"), [2]string{"1.000000000", "1442.94"}, [2]string{"1.000000000", "1442.937"}},
		{"Eq. 9, the notebook's eg", "", notebook(cmplx.Rect(0.9982832074165344, 0.03335302695631981)), [2]string{"3.0837", "166.7543"}, [2]string{"3.083778", "166.7543"}},
		{"Eq. 10, the notebook's eg", "", notebook(slip(0.5847105979919434)), [2]string{"20.31", "76.16"}, [2]string{"20.31611", "76.16829"}},
		{"appendix, the notebook's eg", "", notebook(slip(0.04243010516970323)), [2]string{"302.85", "1108.05"}, [2]string{"302.8567", "1108.050"}},
		{name: "Eq. 9, eg", method: "eg", in: example(t, "nonlinear"), equations: [2]string{"1.087898", "174.8154"}},
		{name: "Eq. 10, eg", method: "eg", in: diagonalGame("1.4629746556141772", "0.583981735103817"), equations: [2]string{"0.993199", "97.76224"}},
	} {
		theorem := onlyPoint(t, c.in, Options{Method: c.method}).Applicable()
		for i, beta := range []*Number{theorem.Beta1, theorem.Beta2} {
			if c.published[i] != "" {
				wantDigits(t, c.name, beta, c.published[i], 1)
			}
			wantDigits(t, c.name, beta, c.equations[i], 0.5)
		}
	}
	wantDigits(t, "the radius of eg on Eq. 9", onlyPoint(t, example(t, "nonlinear"), Options{Method: "eg"}).Radius, "0.99939483", 0.5)
}

func wantDigits(t *testing.T, name string, got *Number, want string, units float64) {
	t.Helper()
	value, _ := strconv.ParseFloat(want, 64)
	wantNear(t, name, got, value, units*math.Pow10(strings.Index(want, ".")+1-len(want)))
}

func TestPublishedAlphaBounds(t *testing.T) {
	nonlinear := onlyPoint(t, example(t, "nonlinear"), Options{K: []int{5, 19, 89, 173}})
	for i, want := range []float64{0.81760, 0.95048, 0.97734, 0.35259} {
		wantNear(t, "αmax on Eq. 9", nonlinear.Alpha[i].Max, want, 1e-5) // published in float32
	}
	bilinear := diagonalGame("1.4629746556141772", "0.583981735103817")
	gd := onlyPoint(t, bilinear, Options{K: []int{5, 15, 35}})
	for i, want := range []string{"0.7912922703", "0.8993097944", "0.4629918667"} {
		wantDigits(t, "αmax on Eq. 10", gd.Alpha[i].Max, want, 0.5)
	}
	pp := onlyPoint(t, bilinear, Options{Method: "pp", K: []int{5, 37}})
	wantDigits(t, "αmin on Eq. 10", pp.Alpha[0].Min, "0.2013678604", 0.5)
	wantDigits(t, "αmin on Eq. 10", pp.Alpha[1].Min, "0.107", 0.5)
}

func TestStateAtTheSync(t *testing.T) {
	for policy, want := range map[dynamics.Policy]string{dynamics.Keep: "0.979857", dynamics.Reset: "0.988665", dynamics.Pullback: "1.018035"} {
		p := onlyPoint(t, example(t, "xy"), Options{Method: "gd(momentum=0.5)", State: policy, K: []int{5}, Alpha: "0.5", KMax: 10})
		wantDigits(t, string(policy), p.Setting.Radius, want, 0.5)
	}
	heavy := Options{Method: "gd(momentum=0.9)", K: []int{10}, KMax: 10}
	if kept := onlyPoint(t, example(t, "xy"), heavy); kept.Alpha[0].Verdict != theorems.Fails || kept.Theorem4.Verdict != theorems.Fails {
		t.Errorf("under keep: %+v", kept.Alpha)
	}
	heavy.State = dynamics.Pullback
	theorem := onlyPoint(t, example(t, "xy"), heavy).Theorem4
	wantDigits(t, "β1", theorem.Beta1, "5.18", 0.5)
	wantDigits(t, "β2", theorem.Beta2, "21.0", 0.5)
}
