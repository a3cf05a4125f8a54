package analysis

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"lacheck/dynamics"
	"lacheck/theorems"
)

// randomClaim draws a game with the constant a, a method whose options are the constants h and m, and a setting.
// The ordinary analysis takes a value of each through Options.Set.
func randomClaim(random *rand.Rand) (Input, Options) {
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	in := Input{Text: "a = 0.2; h = 0.3; m = 0.1; " + pick(
		"min x max y: (1 + a)*x*y",
		"min x max y: (x - a)*y + a*x^2/4 - 0.1*y^2",
		"min x max y: x*(y - a) + x^4/4 + a*x^2/8 - y^4/20; at x = 0, y = 0",
		"min x max y: x*(y - a) + x^4/4 - y^2/20; search x in [-2, 2], y in [-2, 2]",
		"min x, z max y: (x + a*z)*y",
	)}
	o := Options{Method: pick("gd(lr = h, momentum = m)", "gd_alt(lr = [h, 0.3])", "eg(lr = h)", "ogd(lr = h)", "pp(lr = h)", "sga(lr = h, weight = m)"),
		State: dynamics.Policy(pick("keep", "reset", "pullback")), Goal: theorems.Goal(pick("", "converge")), KMax: 30}
	if random.IntN(5) > 0 {
		o.K, o.Alpha = []int{2 + random.IntN(20)}, pick("0.3", "0.5", "0.8")
	}
	return in, o
}

func TestAClaimOnRangesAgreesWithTheOrdinaryAnalysis(t *testing.T) {
	random, seen := rand.New(rand.NewPCG(11, 1)), map[theorems.Verdict]int{}
	for range 60 {
		in, plain := randomClaim(random)
		ranged := plain
		for _, i := range random.Perm(3)[:1+random.IntN(2)] {
			from := []float64{-0.2, 0.1, -0.2}[i] + 0.3*random.Float64()
			ranged.For = append(ranged.For, fmt.Sprintf("%c=%.2f:%.2f", "ahm"[i], from, from+0.02+0.2*random.Float64()))
		}
		if ranged.State == dynamics.Keep { // two ranges take seconds there
			ranged.For = ranged.For[:1]
		}
		r := must(Analyze(in, ranged))
		seen[r.Verdict]++
		plain.Margin = "0" // which only saves time
		for range map[theorems.Verdict]int{theorems.Holds: 4, theorems.Fails: 1}[r.Verdict] {
			plain.Set = nil
			for _, p := range r.For.Parameters {
				if r.Verdict == theorems.Holds {
					p.At = fmt.Sprintf("%.6f", p.From+(p.To-p.From)*random.Float64())
				}
				plain.Set = append(plain.Set, p.Name+"="+p.At)
			}
			if at := must(Analyze(in, plain)); at.Verdict != r.Verdict {
				t.Errorf("%s, %+v: %s, but at %v it %s: %s", in.Text, ranged, r.Reason, plain.Set, at.Verdict, at.Reason)
			}
		}
	}
	if seen[theorems.Holds] < 15 || seen[theorems.Fails] < 10 || seen[theorems.Undecided] > 6 {
		t.Errorf("the verdicts are %v", seen)
	}
}

func TestClaimsOnRanges(t *testing.T) {
	const xy, forsaken = "min x max y: x*y", "a = 0.42; p(t) = t^2/4 - t^4/2 + t^6/6; min x max y: x*(y - a) + p(x) - p(y); "
	rotation := Input{Matrix: mat.NewDense(2, 2, []float64{0, 1, -1, 0}), Of: OfField}
	setting := func(k int, o Options) Options {
		o.K, o.Alpha = []int{k}, "0.5"
		return o
	}
	for _, c := range []struct {
		name   string
		in     Input
		o      Options
		ranges string
		want   theorems.Verdict
		reason string
	}{
		{"a moving point", Input{Text: forsaken + "at x = 0.08, y = 0.41"}, setting(60, Options{Method: "eg(lr = 0.05)"}), "a=0.42:0.48", theorems.Holds, "converges"},
		{"a searched box", Input{Text: forsaken + "search x in [-2, 2], y in [-2, 2]"}, setting(60, Options{Method: "eg(lr = 0.05)"}), "a=0.42:0.48", theorems.Holds, "proved"},
		// x³ − x + c has three roots where c² < 4/27, which is only near a = 0.37.
		{"points that appear", Input{Text: "a = 1; field x: x^3 - x + 0.39 - 0.01*exp(-10000*(a - 0.37)^2); search x in [-3, 3]"}, setting(5, Options{Goal: theorems.Converge}), "a=0:1", theorems.Fails, "at a = 0.37"},
		{"a point that leaves the box", Input{Text: "a = 1; min x max y: (x - 3.001 + (a - 0.37)^2)*y; search x in [-3, 3]"}, setting(25, Options{}), "a=0:1", theorems.Fails, "no stationary point"},
		{"an eigenvalue that passes through 1", Input{Text: "a = 1; min x, z max y: x*y + ((a - 0.37)^2 - 0.0001)*z^2 + z^4; at x = 0, y = 0, z = 0"},
			setting(20, Options{Transverse: true}), "a=0:1", theorems.Fails, "unstable"},
		// Under gd_alt, λ = e^(iθ) with lr σ = 2 sin(θ/2), so λᵏ = 1 at lr σ = 1 for k = 6, and at 1.17557… for k = 5.
		{"one rational fails", Input{Text: xy + "*3"}, setting(6, Options{Method: "gd_alt"}), "lr=0.1:0.45", theorems.Fails, "at lr = 1/3,"},
		{"one irrational fails", Input{Text: xy}, setting(5, Options{Method: "gd_alt"}), "lr=0.1:1.5", theorems.Undecided, "lr from 1.17557050"},
		{"a tie throughout", Input{Text: xy}, Options{Method: "gd_alt"}, "lr=0.1:1.5", theorems.Holds, "a theorem"},
		{"the goal changes", example(t, "dirac-gan"), setting(12, Options{LR: "0.5"}), "gamma=0:0.2", theorems.Holds, "beats the base method wherever"},
		{"the theorem changes", example(t, "dirac-gan"), Options{LR: "0.5"}, "gamma=0:0.5", theorems.Holds, "a theorem"},
		{"a field that cancels at the point", Input{Text: "c = 1; A = [[0, 1, -1], [-1, 0, 1], [1, -1, 0]]; min x[3] max y[3]: c*softmax(x)'*A*softmax(y); at x = 0, y = 0"},
			setting(15, Options{LR: "1", Transverse: true}), "c=0.5:1", theorems.Holds, "if the equilibria form a manifold"},
		{"one player's step size", Input{Text: xy}, setting(20, Options{}), "lr[0]=0.1:0.15 lr[1]=0.05:0.3", theorems.Holds, "lr[1] from 0.05 to 0.3"},
		{"a schedule", rotation, Options{Schedule: "30:0.45,14:0.4"}, "lr=0.05:0.15", theorems.Holds, "the schedule"},
		{"an irrational end", Input{Text: "phi = 0; min x max y: (2 + cos(phi))*x*y"}, setting(10, Options{}), "phi=0:pi", theorems.Holds, "3.14159"},
	} {
		c.o.For = strings.Fields(c.ranges)
		if r := must(Analyze(c.in, c.o)); r.Verdict != c.want || !strings.Contains(r.Reason, c.reason) || (r.Counterexample != nil) != (c.want == theorems.Fails) {
			t.Errorf("%s: %s: %s; want %s, with %q", c.name, r.Verdict, r.Reason, c.want, c.reason)
		}
	}
}

// Each game's field is s times that at s = 1, and the constant h is the step size.
func TestOneSettingIsRecommendedForAllValues(t *testing.T) {
	random := rand.New(rand.NewPCG(11, 2))
	for _, c := range []struct {
		game string
		o    Options
	}{
		{"s*x*y", Options{Method: "gd_alt(lr = h)", For: []string{"h=0.02:1"}}},
		{"s*x*y", Options{Method: "gd_alt(lr = h)", For: []string{"h=0.1:0.5"}, Stages: 3}},
		{"s*(1 + a)*x*y", Options{Method: "gd(lr = h)", For: []string{"a=0:1", "h=0.05:0.1"}, Margin: "0"}},
		{"s*x*y", Options{Method: "gd(momentum = a)", For: []string{"a=0:0.2"}}},
		{"s*(x*(y - a) + x^4/4 - y^4/20); at x = 0, y = 0", Options{Method: "eg(lr = h)", For: []string{"a=-0.3:0.4"}}},
	} {
		in := Input{Text: "s = 1; a = 0; h = 0.1; min x max y: " + c.game}
		r := must(Analyze(in, c.o))
		advice := cmp.Or(r.Points[0].Schedule, r.Points[0].Recommended)
		if advice == nil || advice.Verdict != theorems.Holds {
			t.Fatalf("%s, %+v: %q", c.game, c.o, r.Points[0].Headline)
		}
		plain, slowest := Options{Method: c.o.Method, Schedule: advice.Schedule(), KMax: 1}, 0.0
		if advice.Stages == nil {
			plain.Schedule = fmt.Sprint(advice.K, ":", advice.Alpha.Decimal())
		}
		for range 30 {
			draw := func(from, to float64) float64 { return min(max(from+(to-from)*(2*random.Float64()-0.5), from), to) } // half are ends
			plain.Set = []string{fmt.Sprintf("s=%.4f", draw(1-advice.Margin, 1+advice.Margin))}
			for _, p := range r.For.Parameters {
				plain.Set = append(plain.Set, fmt.Sprintf("%s=%.4f", p.Name, draw(p.From, p.To)))
			}
			slowest = max(slowest, onlyPoint(t, in, plain).Setting.Rate.Float64())
		}
		if bound := advice.WorstRate.Float64(); slowest > bound || 1-slowest > 2*(1-bound) {
			t.Errorf("%s, %+v: the worst rate is bounded by %v, and %v was seen", c.game, c.o, bound, slowest)
		}
	}
}

func TestOnlyAnAnalysisTakesRanges(t *testing.T) {
	in, o := example(t, "xy"), Options{For: []string{"lr=0.1:0.2"}}
	_, simulated := Simulate(in, o, SimulateOptions{})
	_, compared := Compare(in, o, CompareOptions{})
	_, swept := Sweep(in, o, SweepOptions{Vary: "momentum=0:0.5"})
	if errs := []error{simulated, compared, swept}; slices.ContainsFunc(errs, func(err error) bool { return !strings.Contains(fmt.Sprint(err), "Options.For") }) {
		t.Errorf("the errors are %v", errs)
	}
}

// x = c·w changes sign, so the points swap places. The last two games are unstable on a thin piece, and neutral elsewhere.
func TestNothingIsProvedForRangesThatHideAFailure(t *testing.T) {
	const bump = "c = 1; min x[2] max y: x[0]*y - relu(0.1 - abs(c - 0.3))*x[1]^2"
	for game, ranges := range map[string]string{
		"c = 0.5; f = exp(c*w)*(x - c*w)*y; min x: f; max y: f; min w: (w^2 - 1)^2/4; search x in [-2, 2], y in [-2, 2], w in [-2, 2]": "c=-0.5:1",
		"c = 1; min x[2] max y: x[0]*y + x[0]^4 - 1e6*relu(1e-6 - abs(c - 0.31415))*x[1]^2; at x = 0, y = 0":                           "c=0:1",
		"c = 1; min x[2] max y: x[0]*y - 100*relu(0.01 - abs(c - 0.3))*x[1]^2":                                                         "c=0:1",
	} {
		for _, p := range must(Analyze(Input{Text: game}, Options{LR: "0.1", For: []string{ranges}, Transverse: true})).Points {
			if c := p.Recommended; c != nil && (c.Verdict == holds || c.Throughout == holds) {
				t.Errorf("%s: %s", game, p.Headline)
			}
		}
	}
	if r := must(Analyze(Input{Text: bump}, withSetting(Options{LR: "0.3", For: []string{"c=0:1"}, Transverse: true}, 5, "0.5"))); r.Verdict != fails {
		t.Errorf("%s: %s", r.Verdict, r.Reason)
	}
}
