package analysis

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"lacheck/report"
	"lacheck/theorems"
)

// Each entry gives two components with the same H, which belong to different players: x and y, and y and z.
func pairs(n int) Input {
	return Input{Text: fmt.Sprintf(`n = %d
		min x[n]: dot(x, y[:n]) + 0.05*norm(x)^2
		min y[2*n]: -0.8*dot(x, y[:n]) + 0.01*norm(y[:n])^2 + dot(y[n:], z) + 0.05*norm(y[n:])^2
		min z[n]: -0.8*dot(y[n:], z) + 0.01*norm(z)^2`, n)}
}

func TestComponentsGiveWhatAProofOfOneCopyDoes(t *testing.T) {
	const copies = 2600
	for _, o := range []Options{{Method: "gd_alt(lr = [0.1, 0.2, 0.05])"}, {Method: "consensus"}, {Method: "cgd(lr = [0.3, 0.2, 0.1])"},
		{Method: "gd_alt(momentum = [-0.3, 0.2, 0.1])"}, {Method: "gd_alt(momentum = -0.3)", State: "reset"}, {Method: "gd_alt(momentum = [0, 0, -0.3])"}} {
		o.K, o.Alpha, o.KMax = []int{30}, "0.6", 60
		one, many := onlyPoint(t, pairs(1), o), onlyPoint(t, pairs(copies), o)
		if one.Evidence != Proved || many.Evidence != Numerical || len(many.Eigenvalues) != copies*len(one.Eigenvalues) {
			t.Fatalf("%s: evidence %s and %s, with %d and %d eigenvalues", o.Method, one.Evidence, many.Evidence, len(one.Eigenvalues), len(many.Eigenvalues))
		}
		wantNear(t, o.Method+": the radius", many.Radius, one.Radius.Float64(), 1e-9)
		wantNear(t, o.Method+": the radius of the cycle", many.Setting.Radius, one.Setting.Radius.Float64(), 1e-9)
		if a, b := one.Recommended, many.Recommended; a == nil || b == nil || math.Abs(math.Log(b.WorstRate.Float64())/math.Log(a.WorstRate.Float64())-1) > 0.05 {
			t.Errorf("%s: recommended %+v and %+v", o.Method, a, b)
		}
	}
}

// The ring's x ends at its bound from the middle on, which leaves a chain with the singular values |1 + 0.4 e^(iθ)| and free entries of y.
func TestOutlineAlongAFace(t *testing.T) {
	in := ring("0.05")
	in.Text += " + 100*sum(x[3000:]); constrain x in [-1, 1]"
	p := onlyPoint(t, in, Options{K: []int{20}, Alpha: "0.5", KMax: 30})
	if p.Evidence != report.Outline || len(p.Active) != 3000 || p.Scope != report.Local || p.Setting.Verdict != theorems.Holds {
		t.Fatalf("evidence %s, %d active bounds, scope %s, verdict %s", p.Evidence, len(p.Active), p.Scope, p.Setting.Verdict)
	}
	wantWithin(t, "the radius", p.Radius, ringRadius(false, 1, 1), 1e-4)
	wantWithin(t, "the radius of the cycle", p.Setting.Radius, 0.5+0.5*math.Pow(1-0.1*0.02, 20), 1e-4)
}

// The players take turns on a ring that no outline covers. Their first entries turn fast, far apart from the band of the others.
func TestLeadingEigenvaluesFromEntriesAreThoseFromTheField(t *testing.T) {
	const players = 6
	var text strings.Builder
	text.WriteString("n = 1700; w = exp(-linspace(0, 300, n))\n")
	for i := range players {
		fmt.Fprintf(&text, "min x%d[n]: dot(x%[1]d, 12*w.*(x%d - 0.5*x%d) + 2*x%[1]d) + 0.01*dot(x%[1]d[1:], x%[1]d[:-1])\n", i, (i+1)%players, (i+players-1)%players)
	}
	o := Options{Method: "gd_alt", K: []int{3}, Alpha: "0.5", KMax: 3}
	fromEntries := onlyPoint(t, Input{Text: text.String()}, o)
	o.Top = 20
	fromField := onlyPoint(t, Input{Text: text.String()}, o)
	if fromEntries.Evidence != Partial || len(fromEntries.Eigenvalues) != len(fromField.Eigenvalues) {
		t.Fatalf("evidence %s, with %d eigenvalues and %d", fromEntries.Evidence, len(fromEntries.Eigenvalues), len(fromField.Eigenvalues))
	}
	for i, e := range fromField.Eigenvalues {
		wantNear(t, "a modulus", &fromEntries.Eigenvalues[i].Modulus, e.Modulus.Float64(), 1e-7)
	}
}

// H has at most one null direction beside a damped rest, and J has more eigenvalues 1 than that.
func TestOnlyNullDirectionsAreLeftOut(t *testing.T) {
	const rest = "; min u[copies, n]: sum(u.^2 @ (1 + linspace(0.3, 1, n).^4))"
	for _, c := range []struct {
		game, method string
		null         int // a search may find fewer, as it gives a Jordan block wide errors
		converges    bool
	}{
		{"min x: x*y; min y: 0*y", "gd", 1, false}, // a Jordan block
		{"min x: x*y; min y: 0*y", "gd_alt", 1, false},
		{"min x: 1e-5*x*y; min y: 0*y", "gd", 1, false},
		{"min x: -0.5*x^2", "consensus", 0, false},        // H + HᵀH is 0
		{"min x: 5*x^2", "eg", 0, false},                  // lr·H is 1
		{"min x: 5*x^2; min w: 1e-4*w^2", "eg", 0, false}, // beside a slow direction
		{"min x: 5e-6*x^2", "eg(lr = [1e5, 0.1])", 0, false},
		{"min x[2]: x[0]^2 - 1.4*x[0]*x[1] + 0.49*x[1]^2", "gd_alt(steps = 3)", 1, true}, // singular but for rounding
		{"min x[2]: 100001*(x[0] - 0.7*x[1])^2 - 1e5*(x[0]^2 - 1.4*x[0]*x[1] + 0.49*x[1]^2)", "gd", 1, true},
		{"min x[2]: (1e9 + 1)*(x[0] - 0.7*x[1])^2 - 1e9*(x[0]^2 - 1.4*x[0]*x[1] + 0.49*x[1]^2) + x[1]^2; " + // its rounding is not that of w
			"min w[2]: (w[0] - w[1])^2 - 1e-8*(w[0] + w[1])^2", "gd", 0, false},
		{"min x[2]: (x[0] - x[1])^2", "gd", 1, true},
		{"min x[2]: (x[0] - x[1])^2", "gd_alt(momentum = 0.2)", 1, true},
	} {
		for _, size := range []struct{ n, copies, top int }{{2, 1, 0}, {210, 1, 0}, {150, 1, 5}, {450, 1, 5}, {2, 1600, 0}} { // proved, whole, small and large searches, parts
			o := Options{Method: c.method, Top: size.top, Transverse: true, Goal: "converge", K: []int{30}, Alpha: "0.9", KMax: 1}
			p, null := onlyPoint(t, Input{Text: fmt.Sprint("n = ", size.n, "; copies = ", size.copies, "; ", c.game, rest)}, o), 0
			if p.Equilibria != nil {
				null = p.Equilibria.Dimension
			}
			if verdict := p.Focus().Setting.Verdict; null > c.null || (verdict == theorems.Holds) != c.converges {
				t.Errorf("%s under %s, at the size %v: %d null directions, and the setting %s", c.game, c.method, size, null, verdict)
			}
		}
	}
}

func TestNeutralDirectionsAreMeasuredWithoutTransverse(t *testing.T) {
	const rest = "; min u[210]: dot(u, (1 + linspace(0.3, 1, 210).^4)*u)/2"
	o := Options{Method: "consensus", Goal: "converge", K: []int{30}, Alpha: "0.9", KMax: 1}
	if p := onlyPoint(t, Input{Text: "min x: -0.5*x^2" + rest}, o); p.Equilibria != nil {
		t.Errorf("a regular H has %d neutral directions", p.Equilibria.Dimension)
	}
	o.Method = "gd"
	if p := onlyPoint(t, Input{Text: "min x: x*y; min y: 0*y" + rest}, o); p.Equilibria == nil || p.Equilibria.Dimension != 1 {
		t.Errorf("a Jordan block has the equilibria %+v", p.Equilibria)
	}
}

// H is singular but for the rounding of its entries, which a large implicit step magnifies far beyond that of J.
func TestASearchUnderAnImplicitStepKeepsTheNoiseOfH(t *testing.T) {
	const n = 30
	random, b, h := rand.New(rand.NewPCG(3, 4)), mat.NewDense(n, n-1, nil), new(mat.Dense)
	b.Apply(func(int, int, float64) float64 { return random.NormFloat64() }, b)
	h.Mul(b, b.T())
	for _, lr := range []string{"100", "1e4"} {
		o := Options{Method: "pp(lr = " + lr + ")", Top: 3, Goal: "converge", K: []int{5}, Alpha: "0.5", KMax: 1}
		p := onlyPoint(t, Input{Matrix: h, Of: OfField}, o)
		if p.Setting.Verdict != theorems.Undecided || p.Equilibria == nil || p.Equilibria.Dimension != 1 {
			t.Errorf("lr = %s: the setting %s, with the equilibria %+v", lr, p.Setting.Verdict, p.Equilibria)
		}
	}
}
