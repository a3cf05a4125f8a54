package analysis

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"lacheck/dynamics"
	"lacheck/expr"
	"lacheck/theorems"
)

const heavyBall = "method heavy(m = 0.5) {\n state b\n b = m*b + v(z)\n z = z - lr*b\n}\n"

// sameResults compares JSON, but for the words that say whose method it is.
func sameResults(t *testing.T, name string, typed, builtIn any) {
	t.Helper()
	got, want := string(must(json.Marshal(typed))), string(must(json.Marshal(builtIn)))
	got = strings.Replace(got, "from a method block", must(dynamics.Describe(name)).About, 1)
	if i := firstDifference(got, want); i >= 0 {
		t.Errorf("typed:    …%.150s\nbuilt in: …%.150s", got[max(0, i-50):], want[max(0, i-50):])
	}
}

func firstDifference(a, b string) int {
	for i := range max(len(a), len(b)) {
		if i >= min(len(a), len(b)) || a[i] != b[i] {
			return i
		}
	}
	return -1
}

func TestPrintedMethodsGiveTheSameReports(t *testing.T) {
	games := []Input{
		{Text: "min x max y: x*y"},
		{Text: "min x[2] max y: 0.05*x@x + x[0]*y + sin(x[1])*y/2 - 0.02*y^2; at x = 0, y = 0"},
		{Matrix: mat.NewDense(2, 2, []float64{0.1, 1, -2, 0.05}), Of: OfField, Players: []int{1, 1}},
	}
	for i, call := range []string{"gd", "gd(momentum = -0.3)", "gd(lr = [0.05, 0.2], momentum = 0.4, nesterov = true)", "gd_alt(steps = [1, 3])",
		"gd_alt(momentum = -0.5)", "eg", "eg(extrapolation = 0.3)", "ogd(lr = 0.3)", "sga(weight = 0.2)", "consensus(weight = 0.01)"} {
		name, _, _ := strings.Cut(call, "(")
		file := writeFile(t, "mine.game", must(dynamics.Describe(name)).Text)
		for j, in := range games {
			t.Run(fmt.Sprint(call, j), func(t *testing.T) {
				o := Options{Method: call, KMax: 12, State: []dynamics.Policy{dynamics.Keep, dynamics.Reset, dynamics.Pullback}[(i+j)%3]}
				typed := o
				typed.Define = []string{file}
				sameResults(t, name, must(Analyze(in, typed)), must(Analyze(in, o)))
				if o.Schedule, typed.Schedule = "3:0.5,7:0.4", "3:0.5,7:0.4"; in.Text != "" {
					sameResults(t, name, must(Simulate(in, typed, SimulateOptions{Steps: 30})), must(Simulate(in, o, SimulateOptions{Steps: 30})))
				}
			})
		}
	}
}

// On x²/2 heavy ball has |λ|² = m wherever its eigenvalues are complex.
func TestTypedOptionsAndConstantsVary(t *testing.T) {
	for vary, game := range map[string]string{
		"m": heavyBall + "min x: x^2/2; using heavy(lr = 1)",
		"c": "c = 0.5; min x: x^2/2; using heavy(lr = 1); method heavy() { state b; b = exp(log(c))*b + v(z); z -= lr*b }",
	} {
		series := must(Sweep(Input{Text: game}, Options{KMax: 3}, SweepOptions{Vary: vary + "=0.25,0.81"}))
		wantNear(t, vary+" = 0.25", series.Rows[0].Ranges.Radius, 0.5, 1e-12)
		wantNear(t, vary+" = 0.81", series.Rows[1].Ranges.Radius, 0.9, 1e-12)
		for values, want := range map[string]theorems.Verdict{"0.2:0.8": theorems.Holds, "0.2:4": theorems.Fails} {
			o := Options{K: []int{2}, Alpha: "0.9", State: dynamics.Pullback, Goal: theorems.Converge, For: []string{vary + "=" + values}}
			if r := must(Analyze(Input{Text: game}, o)); r.Verdict != want {
				t.Errorf("for %s = %s: %s, %s", vary, values, r.Verdict, r.Reason)
			}
		}
	}
}

func TestTypedMethodsTakeEveryInputAndCommand(t *testing.T) {
	define, want := []string{writeFile(t, "mine.game", "half = 1/2\n"+strings.Replace(heavyBall, "0.5", "half", 1))}, math.Sqrt(0.5)
	for name, in := range map[string]Input{"a spectrum": {Spectrum: []complex128{1, 2}, Of: OfField}, "a game": {Text: "min x[30]: x@x/2"}} {
		wantNear(t, name, onlyPoint(t, in, Options{Define: define, Method: "heavy(lr = 1)", KMax: 2}).Radius, want, 1e-12)
	}
	top := onlyPoint(t, Input{Text: "d = linspace(0.01, 1, 40); min x[40]: x@(d*x)/2"}, Options{Define: define, Method: "heavy(lr = 1)", Top: 2, KMax: 2})
	wantNear(t, "the top", top.Radius, (1.49+math.Sqrt(1.49*1.49-2))/2, 1e-9)

	c := must(Compare(Input{Text: "min x: x^2/2"}, Options{Define: define, LR: "1"}, CompareOptions{NoTuning: true}))
	found := false
	for _, s := range c.Given {
		if s.Method == "heavy" {
			found = math.Abs(s.Alone.Rate.Float64()-want) < 1e-12
		}
	}
	if !found {
		t.Errorf("heavy is not ranked at %v in %+v", want, c.Given)
	}
}

// ogd at lr = 1/√8 on x y has the radius cos(π/8), here from mpmath.
func TestIrrationalOptionsHaveEveryDigit(t *testing.T) {
	const want = "0.9238795325112867561281831893967882868224"
	in := Input{Text: "min x max y: x*y; method mine(a = pi/4) { state last = v(z); g = v(z); z -= lr*sin(a)/2*(2*g - last); last = g }"}
	for _, o := range []Options{{Method: "ogd(lr = 1/sqrt(8))"}, {Method: "ogd", LR: "sqrt(2)/4"}, {Method: "ogd(lr = [1/sqrt(2), 1/sqrt(32)])"}, {Method: "mine(lr = 1)"}} {
		o.Digits, o.KMax = 40, 2
		if p := onlyPoint(t, in, o); string(must(json.Marshal(p.Radius))) != want || p.Evidence != Proved {
			t.Errorf("%s: the radius is %s, %s", o.Method, must(json.Marshal(p.Radius)), p.Evidence)
		}
	}
}

func TestFaultyMethodsGetAPlaceAndAHint(t *testing.T) {
	for body, want := range map[string]struct{ at, message string }{
		"z = z - lr*v(z)^2":                         {"v(z)^2", "not linear"},
		"z = z - lr*v(z)/norm(v(z))":                {"/norm", "not linear"},
		"z = z - lr*v(z)*z":                         {"*z", "not linear"},
		"z = z - lr*tanh(v(z))":                     {"tanh", "not linear"},
		"z = z - eta*v(z)":                          {"eta", "no option"},
		"z = z - lr*v(z) + 1":                       {"1", "a vector belongs here"},
		"x = x - lr*v(x)":                           {"x - lr", "variable `x`"},
		"z = z - lr*loss*v(z)":                      {"loss*", "depends on a variable"},
		"b = b/2 + v(z); z -= lr*b":                 {"b/2", "before it has a value"},
		"lr = lr/2; z -= lr*v(z)":                   {"lr = lr", "cannot change"},
		"state s = 1; z -= lr*v(z)":                 {"1;", "a state starts"},
		"state z":                                   {"z", "already has a meaning"},
		"g = v(z)":                                  {"m(a", "never moves"},
		"z = z - a*v(z)":                            {"m(a", "never moves"},
		"state g = v(z); z -= lr*g":                 {"m(a", "never moves"},
		"state b1; bl = b1/2 + v(z); z -= lr*bl":    {"m(a", "redundant"},
		"state s, z0 = z; s += v(z); z = z0 - lr*s": {"m(a", "redundant"},
		"state d = v(z), g = v(z); n = v(z); d = n + 0.99*(d - g); g = n; z -= lr*d":  {"m(a", "redundant"},
		"state p, q; p = p/2 + v(z); q = q/2 + v(z); each player { z -= lr*(p + q) }": {"m(a", "redundant"},
		"u = z - lr*v(z); z = cos(1)^2*z + sin(1)^2*u":                                {"z = cos", "not seen"},
		"z = z - lr/a*v(z)":                                          {"z = z", "divides by 0"},
		"z = z - lr*log(a)*v(z)":                                     {"z = z", "domain"},
		"z = 0.9*z - lr*v(z)":                                        {"z = 0.9", "takes z to 0.9*z"},
		"z = cos(1e-30)*z - lr*v(z)":                                 {"z = cos", "stationary"},
		"z = z - lr*v(2*z)":                                          {"z = z", "takes v somewhere else"},
		"z = z - lr*v(z) - lr*jvp(z)":                                {"z = z", "other than 0"},
		"state p; z += (z - p)/2 - v(z); p = z":                      {"p = z", "`p` from its start"},
		"each player { u = z - lr*v(z); z -= lr*v(u) }":              {"z -=", "takes v somewhere else"},
		"repeat 0.5 { z -= lr*v(z) }":                                {"repeat", "positive integer"},
		"repeat 1e9 { z -= lr*v(z) }":                                {"repeat", "past the limit"},
		"repeat 4000 { z -= lr*v(z) }; repeat 4001 { z -= lr*v(z) }": {"repeat 4001", "past the limit"},
		"each player { each player { z -= lr*v(z) } }":               {"each player { z", "another each player"},
		"for i in 1:3 { z -= lr*v(z) }":                              {"for", "starts no line"},
	} {
		line := "method m(a = 0) { " + body + " }"
		_, err := Analyze(Input{Text: "loss = x*y; min x max y: loss; using m\n" + line}, Options{})
		fault, ok := errors.AsType[*expr.Error](err)
		if !ok || fault.Line != 2 || !strings.HasPrefix(line[fault.Column-1:], want.at) || !strings.Contains(fault.Message, want.message) || fault.Hint == "" {
			t.Errorf("%s: want %q at %q with a hint, got %v", body, want.message, want.at, err)
		}
	}
}

func TestNoOptionOfATypedMethodIsLost(t *testing.T) {
	in := Input{Text: heavyBall + "method own(eta = 0.3) { z -= eta*v(z) }; min x max y: x*y"}
	for want, o := range map[string]Options{
		"no line of m uses q":  {Method: "m(q = 2)", Define: []string{writeFile(t, "unused.game", "method m(q = 1) { z -= lr*v(z) }")}},
		"cannot use an option": {Define: []string{writeFile(t, "rate.game", "method m(L = 2, lr = 1/L) { z -= lr*v(z) }")}},
		"has no option q":      {Method: "heavy(q = 1)"}, "your own: heavy, own": {Method: "heavi"}, "no line of own uses lr": {Method: "own", LR: "0.5"},
		"also defined": {Define: []string{writeFile(t, "twin.game", heavyBall)}}, "defines no method": {Define: []string{writeFile(t, "none.game", "a = 1")}},
	} {
		if _, err := Analyze(in, o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// A mode that no run shows is harmless if it is gone after a few steps.
func TestStatesThatRepeatEachOtherAreAllowedWhereTheyLeaveNoTrace(t *testing.T) {
	for body, want := range map[string]float64{
		"state slow = z; repeat 2 { z -= lr*v(z) }; slow += (z - slow)/2; z = slow": 0.905,
		"state g = v(z); z -= lr*g; g = v(z)":                                       0.9,
	} {
		wantNear(t, body, onlyPoint(t, Input{Text: "min x: x^2/2; using m; method m() {" + body + "}"}, Options{KMax: 2}).Radius, want, 1e-15)
	}
}

// The corollaries are about plain gd, whatever a method is called.
func TestCorollariesGoByTheStepAndNotTheName(t *testing.T) {
	for method, want := range map[string]theorems.Verdict{
		"gd() { z = z - lr*v(z - lr*v(z)/2) }": theorems.Fails, "pp() { z = z - lr*v(z - 2*lr*v(z)) }": theorems.Fails,
		"mine() { u = z - 2*lr*v(z); z = (z + u)/2 }": theorems.Holds,
	} {
		name, _, _ := strings.Cut(method, "(")
		p := onlyPoint(t, Input{Text: "min x max y: x*y; using " + name + "; method " + method}, Options{KMax: 5})
		if p.Corollary7.Verdict != want || p.Corollary8.Verdict != theorems.Fails {
			t.Errorf("%s: Corollary 7 %s, Corollary 8 %s", method, p.Corollary7.Verdict, p.Corollary8.Verdict)
		}
	}
}

func TestAMethodThatIsNotChosenIsPointedOut(t *testing.T) {
	for method, want := range map[string]int{"": 1, "eg": 0, "heavy": 0} {
		r := must(Analyze(Input{Text: heavyBall + "min x max y: x*y"}, Options{Method: method, KMax: 2}))
		if strings.Count(strings.Join(r.Notes, ""), "heavy is defined") != want {
			t.Errorf("with %q the notes are %q", method, r.Notes)
		}
	}
}

// With alternating steps, all four eigenvalues of one block have one modulus, so nothing shows which of them sets the limit as α nears 1.
func TestAnUncertainEndOfAlphaIsPointedOut(t *testing.T) {
	for name, want := range map[string]bool{"gd_alt(lr = 2.5, momentum = 0.5)": true, "gd(lr = 2.5, momentum = 0.5)": false} {
		p := onlyPoint(t, Input{Text: "min x max y: x^2/2 - y^2/2"}, Options{Method: name, K: []int{2}, KMax: 2})
		if strings.Contains(strings.Join(p.Notes, ""), "range of α") != want {
			t.Errorf("%s has the notes %q", name, p.Notes)
		}
	}
}
