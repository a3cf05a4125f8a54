package analysis

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"lacheck/theorems"
)

func standingOf(t *testing.T, list []Standing, method string) Standing {
	t.Helper()
	i := slices.IndexFunc(list, func(s Standing) bool { return s.Method == method })
	if i < 0 {
		t.Fatalf("%s is not ranked", method)
	}
	return list[i]
}

func lowestRate(s *Standing) float64 {
	return min(s.Alone.PerGradient.Float64(), cmp.Or(s.Lookahead, &s.Alone).PerGradient.Float64())
}

func TestCompareOnXY(t *testing.T) {
	c, err := Compare(example(t, "xy"), Options{LR: "0.3"}, CompareOptions{Also: []string{"gd_alt(steps = [1, 3])", "adam(second_moment = 4)"}})
	if err != nil {
		t.Fatal(err)
	}
	const h2 = 0.3 * 0.3
	for method, want := range map[string]float64{
		"gd": math.Sqrt(1 + h2), "gd_alt": 1, "eg": math.Pow(1-h2+h2*h2, 1.0/4), "pp": 1 / math.Sqrt(1+h2),
		"ogd": math.Sqrt((1 + math.Sqrt(1-4*h2)) / 2), "sga": math.Pow(0.7*0.7+h2, 1.0/6), "gd_alt(steps = [1, 3])": 1,
	} {
		alone := standingOf(t, c.Given, method).Alone
		if math.Abs(alone.PerGradient.Float64()-want) > 1e-12 || (alone.Converges == theorems.Holds) != (want < 1) {
			t.Errorf("%s: rate %v a gradient, converges %s; want %v", method, alone.PerGradient, alone.Converges, want)
		}
	}
	for method, want := range map[string]struct{ lr, rate float64 }{"eg": {math.Sqrt(0.5), math.Pow(0.75, 1.0/4)}, "ogd": {0.5, math.Sqrt(0.5)}} {
		if got := standingOf(t, c.Tuned, method).Alone; math.Abs(got.LR[0]-want.lr) > 0.02 || math.Abs(got.PerGradient.Float64()-want.rate) > 1e-3 {
			t.Errorf("%s is best at lr %v with rate %v, want %+v", method, got.LR, got.PerGradient, want)
		}
	}
	for _, list := range [][]Standing{c.Given, c.Tuned} {
		for i := 1; i < len(list); i++ {
			if a, b := &list[i-1], &list[i]; a.Implicit && !b.Implicit || a.Implicit == b.Implicit && lowestRate(a) > lowestRate(b)+1e-6 {
				t.Errorf("%s is ranked before %s", a.Method, b.Method)
			}
		}
	}
	if !standingOf(t, c.Tuned, "pp").Alone.AtEdge || len(c.Skipped) != 2 || len(c.Given) != 10 {
		t.Errorf("%d methods ranked, and %v skipped", len(c.Given), c.Skipped)
	}
}

// A tuned setting, given back to Simulate, must run at the rate that Compare promised.
func TestTunedSettingsRunAtTheirRates(t *testing.T) {
	in := Input{Text: "min x[2] max y[2]: x' * [[1, 0], [0, 3]] * y + sum(x^2)/20"}
	c, err := Compare(in, Options{}, CompareOptions{})
	if err != nil {
		t.Fatal(err)
	}
	for _, method := range []string{"gd", "eg", "ogd"} {
		best := standingOf(t, c.Tuned, method).Lookahead
		o := Options{Method: method, LR: fmt.Sprint(best.LR[0]), K: []int{best.K}, Alpha: best.Alpha.Decimal()}
		r := mustSimulate(t, in, o, SimulateOptions{}).Lookahead
		if math.Abs(r.Predicted.Float64()-best.Rate.Float64()) > 1e-9 || math.Abs(*r.Measured-best.Rate.Float64()) > 0.02 {
			t.Errorf("%+v: promised %v, predicted %v, measured %v", o, best.Rate, r.Predicted, *r.Measured)
		}
	}
}

// At lr = 1, eg sends μ = 1 to λ = 1. With H = 0, ogd is left with its state's λ = 0. Neither is a fast method.
func TestOnlyTheGamesOwnNeutralDirectionsAreLeftOut(t *testing.T) {
	for _, c := range []struct {
		game, method string
		rate         float64
	}{{"min x, y: x^2/2 + y^2/4", "eg", 1}, {"min x: x^4; at x = 0", "ogd", 1}, {"field x: x/2; field y: 0*y", "gd", 0.5}} {
		comparison, err := Compare(Input{Text: c.game}, Options{LR: "1"}, CompareOptions{NoTuning: true})
		if err != nil {
			t.Fatal(err)
		}
		if got := standingOf(t, comparison.Given, c.method).Alone.Rate; got.Float64() != c.rate {
			t.Errorf("%s on %s has rate %v, want %v", c.method, c.game, got, c.rate)
		}
	}
}

func TestAMethodThatIsNotTunedIsNotRankedAsTuned(t *testing.T) {
	c, err := CompareContext(t.Context(), Input{Text: "min x[251] max y[251]: dot(x, y) + 0.01*norm(x)^2"}, Options{}, CompareOptions{})
	if err != nil {
		t.Fatal(err)
	}
	has := func(standings []Standing, method string) bool {
		return slices.ContainsFunc(standings, func(s Standing) bool { return s.Method == method })
	}
	if !has(c.Given, "gd_alt") || has(c.Tuned, "gd_alt") || !has(c.Tuned, "eg") || !strings.Contains(strings.Join(c.Notes, " "), "several times: gd_alt, ") {
		t.Errorf("the tuned methods are %v, with the notes %q", c.Tuned, c.Notes)
	}
}
