package analysis

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"lacheck/analysis/internal/source"
	"lacheck/dynamics"
	"lacheck/theorems"
)

func sameRanges(t *testing.T, name string, got, want *Ranges, tolerance float64) {
	t.Helper()
	if got.Goal != want.Goal || !slices.Equal(got.Windows, want.Windows) || len(got.Alpha) != len(want.Alpha) ||
		got.Applicable().Periods() != want.Applicable().Periods() {
		t.Fatalf("%s: %s %v, want %s %v", name, got.Goal, got.Windows, want.Goal, want.Windows)
	}
	pairs := [][2]*Number{{got.Radius, want.Radius}, {got.Applicable().Beta2, want.Applicable().Beta2}}
	for i, row := range want.Alpha {
		pairs = append(pairs, [2]*Number{got.Alpha[i].Min, row.Min}, [2]*Number{got.Alpha[i].Max, row.Max})
	}
	for _, pair := range pairs {
		if pair[1] != nil {
			wantNear(t, name, pair[0], pair[1].Float64(), tolerance*max(1, pair[1].Float64()))
		}
	}
}

// A cubic term leaves H at the origin alone, but hides that the game is bilinear.
func TestBilinearClosedFormsEqualTheGeneralRoute(t *testing.T) {
	for seed, method := range []string{"gd", "pp", "eg", "gd_alt", "gd(lr=[0.05,0.3])", "cgd", "sga", "ogd", "gd(momentum=-0.3)"} {
		text := fmt.Sprintf("A = eye(3) + randn(3, 3, seed = %d)/5\nat x = 0, y = 0\nmin x[3] max y[3]: x' * A * y", seed)
		o := Options{Method: method, K: []int{2, 7, 20}, KMax: 60}
		closed, general := onlyPoint(t, Input{Text: text}, o), onlyPoint(t, Input{Text: text + " + x[0]^3"}, o)
		if closed.Scope != "global" || general.Scope != "local" || general.Corollary7.Verdict != theorems.Fails {
			t.Errorf("%s: scopes %s and %s", method, closed.Scope, general.Scope)
		}
		sameRanges(t, method, &closed.Ranges, &general.Ranges, 1e-9)
	}
}

// measuredRate iterates the real map next to the point, rescaling after each cycle.
func measuredRate(t *testing.T, in Input, o Options, s *Setting) float64 {
	g := must(source.Compile(t.Context(), "game", in.Text, "", source.Config{}))
	method := must(o.method(t.Context(), g))
	const size, settle, cycles = 1e-9, 300, 3000
	x := make([]float64, g.Dim())
	for i := range x {
		x[i] = size / float64(i+1)
	}
	var log float64
	field := g.NewField()
	for cycle := range settle + cycles {
		run := must(method.NewRun(field, x))
		for range s.K {
			if err := run.Step(); err != nil {
				t.Fatal(err)
			}
		}
		floats.AddScaled(x, s.Alpha.Float64(), floats.SubTo(run.Point(), run.Point(), x))
		growth := floats.Norm(x, 2) / size
		if floats.Scale(1/growth, x); cycle >= settle {
			log += math.Log(growth)
		}
	}
	return math.Exp(log / float64(cycles*s.K))
}

func TestPredictedRateEqualsThatOfTheIteratedMap(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for _, method := range []string{"gd", "gd_alt", "eg", "pp"} {
		in := Input{Text: fmt.Sprintf("A = eye(2) + randn(2, 2, seed = %d)/4\nat x = 0, y = 0\n"+
			"min x[2]: tanh(x)' * A * y + %.3f*sum(x^2)\nmax y[2]: x' * A * sin(y) - %.3f*sum(y^2)", r.IntN(100), r.Float64()/20, r.Float64()/20)}
		o := Options{Method: method, LR: "0.3", KMax: 12}
		best := onlyPoint(t, in, o).Best
		wantNear(t, method, best.Rate, measuredRate(t, in, o, best), 1e-4)
	}
}

func TestEstimatedAndLeadingSpectraAgreeWithTheProof(t *testing.T) {
	in := Input{Text: "n = 101\nA = diag(linspace(0.1, 1, n)) + randn(n, n, seed = 1)/n/20\nd = linspace(3, 0.01, n)\n" +
		"min x[n]: x' * A * y + dot(d, x^2)\nmax y[n]: x' * A * y - dot(d, y^2)"}
	o := Options{K: []int{5, 20}, KMax: 40}
	estimated := onlyPoint(t, in, o)
	o.Prove = true
	proved := onlyPoint(t, in, o)
	if estimated.Evidence != Numerical || proved.Evidence != Proved || len(proved.Windows) == 0 {
		t.Fatalf("evidence %s and %s, windows %v", estimated.Evidence, proved.Evidence, proved.Windows)
	}
	sameRanges(t, "estimated", &estimated.Ranges, &proved.Ranges, 1e-8)

	o.Prove, o.Top = false, 30
	leading := onlyPoint(t, in, o)
	if leading.Evidence != Partial || len(leading.Eigenvalues) > 31 {
		t.Fatalf("evidence %s with %d eigenvalues", leading.Evidence, len(leading.Eigenvalues))
	}
	wantNear(t, "radius", leading.Radius, proved.Radius.Float64(), 1e-7)
	for i, row := range leading.Alpha {
		if truth := proved.Alpha[i]; row.Min == nil || row.Min.Float64() < truth.Min.Float64()-1e-9 || row.Max.Float64() > truth.Max.Float64()+1e-9 {
			t.Errorf("k = %d: (%v, %v) is not inside (%v, %v)", row.K, row.Min, row.Max, truth.Min, truth.Max)
		}
	}
}

func TestEveryPrintedDigitIsRight(t *testing.T) {
	// On x·y, ρ0² = 1 + lr² and αmax = 2/(4 + lr²) at k = 2.
	p := onlyPoint(t, example(t, "xy"), Options{Digits: MaxDigits, K: []int{2}, KMax: 5})
	parse := func(n *Number) *big.Float {
		f, _, _ := big.ParseFloat(n.Decimal(), 10, 5000, big.ToNearestEven)
		return f
	}
	exact := func(a, b int64) *big.Float { return new(big.Float).SetPrec(5000).SetRat(big.NewRat(a, b)) }
	unit, _, _ := big.ParseFloat("1e-1000", 10, 64, big.ToNearestEven)
	radiusError := new(big.Float).Sub(parse(p.Radius), new(big.Float).Sqrt(exact(101, 100)))
	inward := new(big.Float).Sub(exact(200, 401), parse(p.Alpha[0].Max))
	if radiusError.Abs(radiusError).Quo(radiusError, big.NewFloat(10)).Cmp(unit) > 0 || inward.Sign() < 0 || inward.Cmp(unit) > 0 || p.Digits != MaxDigits {
		t.Errorf("errors %.3g and %.3g with %d digits", radiusError, inward, p.Digits)
	}
}

func TestEigenvaluesLieWithinTheirErrorAsWritten(t *testing.T) {
	for _, digits := range []int{0, 3, 40} {
		data, err := json.Marshal(onlyPoint(t, example(t, "xy"), Options{LR: "1/3", Digits: digits, KMax: 5}).Eigenvalues[0])
		var e struct{ Im, Error json.Number }
		if err != nil || json.Unmarshal(data, &e) != nil {
			t.Fatal(err, string(data))
		}
		im, _ := new(big.Rat).SetString(e.Im.String())
		bound, _ := new(big.Rat).SetString(e.Error.String())
		if im.Abs(im.Sub(im, big.NewRat(1, 3))).Cmp(bound) > 0 || bound.Cmp(big.NewRat(1, 1000)) > 0 {
			t.Errorf("with %d digits: %s", digits, data)
		}
	}
}

func TestPrecisionRisesUntilAVerdictIsClear(t *testing.T) {
	for gamma, want := range map[string]theorems.Verdict{
		"1 - 1e-30": theorems.Holds, "1": theorems.Fails, "1 + 1e-30": theorems.Fails,
		"1 - exp(-180)": theorems.Holds, "sin(1)^2 + cos(1)^2": theorems.Undecided,
	} {
		p := onlyPoint(t, example(t, "dirac-gan"), Options{Set: []string{"gamma=" + gamma}, KMax: 20})
		if p.Theorem5.Verdict != want || p.Evidence != Proved {
			t.Errorf("gamma = %s: %s (%s), want %s", gamma, p.Theorem5.Verdict, p.Theorem5.Reason, want)
		}
	}
}

func TestVerdictOfVerify(t *testing.T) {
	for _, c := range []struct {
		game   string
		o      Options
		want   theorems.Verdict
		reason string
	}{
		{"min x max y: x*y", Options{}, theorems.Holds, "k = 2 to 55"},
		{"min x max y, z: x*(y + 2*z)", Options{}, theorems.Holds, "k = 2 to 24"},
		{"min x max y: x*y", Options{LR: "1", K: []int{2}, Alpha: "0.4"}, theorems.Fails, "does not converge"},
		{"min x max y: x*y", Options{LR: "1", K: []int{2}, Alpha: "0.4 - 1e-40"}, theorems.Holds, "and converges"},
		{"A = diag([2.4, 0.04]); min x[2] max y[2]: x' * A * y", Options{}, theorems.Fails, "no integer"},
		{"min x max y: -3*x^2 - y^2 + 4*x*y", Options{}, theorems.Fails, "real (λ = 1.2)"},
		{"min x max y: x + y", Options{}, theorems.Fails, "no stationary point"},
		{"min x max y: x*y", Options{At: "x=1,y=0", NoRefine: true}, theorems.Fails, "not stationary"},
		{"min x max y: x*y", Options{At: "x=0,y=0", NoRefine: true}, theorems.Holds, "Theorem 4"},
		{"min x[150] max y[150]: dot(3*x - 0.3, 3*y - 0.3)", Options{At: "x=0.1,y=0.1", NoRefine: true}, theorems.Undecided, "may not be stationary"},
		{"min x[150] max y[150]: dot(3*x - 0.3, 3*y - 0.3)", Options{At: "x=0.1,y=0.1001", NoRefine: true}, theorems.Fails, "is not stationary"},
		{"min x max y: x*y - abs(y); at x = 0, y = 0", Options{}, theorems.Undecided, "kink"},
	} {
		r, err := Analyze(Input{Text: c.game}, c.o)
		if err != nil {
			t.Errorf("%s: %v", c.game, err)
		} else if r.Verdict != c.want || !strings.Contains(r.Reason, c.reason) {
			t.Errorf("%s: %s, %s; want %s, %s", c.game, r.Verdict, r.Reason, c.want, c.reason)
		}
	}
}

// With many blocks the best setting is searched on a few at a time. One dense block must give the same.
func TestBestSettingOfManyBlocksEqualsThatOfTheWhole(t *testing.T) {
	in := Input{Text: "A = diag(linspace(0.5, 1.5, 9))\nmin x[9] max y[9]: x' * A * y + dot(linspace(0.2, 0, 9), x^2)"}
	for _, momentum := range []string{"0.3", "-0.4"} {
		blocks := onlyPoint(t, in, Options{Method: "gd(lr=0.3, momentum=" + momentum + ")", KMax: 20})
		whole := onlyPoint(t, in, Options{Method: "gd(lr=0.3, momentum=[" + momentum + ", " + momentum + " + 1e-13])", KMax: 20})
		if blocks.Basis != Proved || whole.Basis != Sampled || blocks.Best.K != whole.Best.K {
			t.Fatalf("momentum %s: %+v, but the whole gives %+v", momentum, blocks.Best, whole.Best)
		}
		wantNear(t, "rate", blocks.Best.Rate, whole.Best.Rate.Float64(), 1e-6)
	}
}

// With Top the sync acts on a run of tangents, and without it on blocks.
func TestProductsGiveTheRadiusThatBlocksGive(t *testing.T) {
	in := Input{Text: "min x[2] max y: x' * [1, 2] * y + sum(x^2)/3 + x[0]*x[1]/5 - y^2/7"}
	for _, method := range []string{"gd(momentum=0.3)", "gd_alt(momentum=-0.4, steps=[1,2])", "ogd", "adam(second_moment=2)", "eg"} {
		for _, state := range []dynamics.Policy{dynamics.Keep, dynamics.Reset, dynamics.Pullback} {
			o := Options{Method: method, State: state, K: []int{3}, Alpha: "0.4", KMax: 1}
			want := onlyPoint(t, in, o).Setting.Radius.Float64()
			o.Top = 6
			wantNear(t, method+string(state), onlyPoint(t, in, o).Setting.Radius, want, 1e-9)
		}
	}
}
