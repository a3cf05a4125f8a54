package analysis

import (
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
	"lacheck/report"
)

func TestProofsPastTheMemoryAreRefused(t *testing.T) {
	for _, c := range []struct {
		rows int
		o    Options
		want string
	}{
		{2100, Options{Prove: true, Memory: 1}, "a proof for 2100 variables needs"},
		{600, Options{Digits: 1000}, "at 3401 bits needs"},
	} {
		if _, err := Analyze(Input{Matrix: mat.NewDense(c.rows, c.rows, nil), Of: OfField}, c.o); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%d rows: got %v", c.rows, err)
		}
	}
}

// Float64 cannot give ten digits of the least singular value, and a higher precision of 500,000 entries does not fit.
func TestRiseThatDoesNotFitIsSkipped(t *testing.T) {
	const rows, cols = 25, 20_000
	a := mat.NewDense(rows, cols, nil)
	for i := range rows {
		a.Set(i, i, 1)
	}
	a.Set(1, 0, 1)
	a.Set(0, 1, 1+1e-9)
	p := onlyPoint(t, Input{Coupling: a}, Options{Digits: 10, KMax: 8, Memory: 1})
	if !slices.Contains(p.Doubts, report.Memory) || p.Evidence != report.Proved {
		t.Errorf("the evidence is %v, with the doubts %v", p.Evidence, p.Doubts)
	}
}

// H is [[I/20, A], [−Aᵀ, I/20]] with A = I + 11ᵀ/30, whose largest singular value is 2. So ρ² = 0.995² + 0.2².
func TestFiftyDigitsOfADenseGame(t *testing.T) {
	p := onlyPoint(t, Input{Text: "A = eye(30) + ones(30, 30)/30; min x[30] max y[30]: x'*A*y + (norm(x)^2 - norm(y)^2)/40"}, Options{Digits: 50, KMax: 20})
	if square := p.Radius.Enclosure().Sqr(); p.Digits != 50 || !square.Contains(ball.Int(1030025).At(ball.Double).Div(ball.Int(1000000))) {
		t.Errorf("the radius is %v, to %d digits", p.Radius, p.Digits)
	}
}
