package game

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"lacheck/ball"
)

func TestFromStart(t *testing.T) {
	for name, c := range map[string]struct {
		text string
		want []float64
	}{
		"already there":          {nonlinear + "at x = 0, y = 0", []float64{0, 0}},
		"nearby":                 {nonlinear + "at x = 0.3, y = -0.2", []float64{0, 0}},
		"Forsaken":               {forsaken + "at x = 0, y = 0", []float64{0.07802666873846, 0.4119338513658}},
		"past a local minimum":   {forsaken + "at x = 1.3, y = 1.3", []float64{0.07802666873846, 0.4119338513658}},
		"Newton would overshoot": {"field x: atan(x - 1); at x = 30", []float64{1}},
		"back into the domain":   {"min x: x - log(x); at x = 50", []float64{1}},
		"singular start":         {"field x: x^3 + y - 2; field y: y - 1; at x = 0, y = 0", []float64{1, 1}},
		"triple root":            {"field x: sin(x) - x; at x = 1", []float64{0}},
		"expanded triple root":   {"field x: x^3 - x^2 + x/3 - 1/27; at x = 1", []float64{1.0 / 3}},
		"softmax":                {softmax + "at x = 0, y = 0", make([]float64, 6)},
		"rows of unlike size":    {"field x: 1e-30*(x^2 - 4); field y: 1e20*(y^3 - 27); at x = 1, y = 1", []float64{2, 3}},
		"isoelastic Cournot":     {"max a: a/(a + b) - a; max b: b/(a + b) - 2*b; at a = 0.1, b = 0.1", []float64{2.0 / 9, 1.0 / 9}},
		"a map":                  {"step x: cos(x); at x = 0", []float64{0.7390851332151607}},
	} {
		t.Run(name, func(t *testing.T) {
			s := find(t, c.text)
			wantPoints(t, s, [][]float64{c.want})
			if p := only(t, s); s.Kind != FromStart || s.Complete || p.Rough != nil || p.Residual > 1e-12 || !p.Enclose(ball.Plain).Proved {
				t.Errorf("got %+v with %+v, want a proved point from a start", s, p)
			}
		})
	}
}

func TestForsakenIsReachedFromEveryStart(t *testing.T) {
	for x := -2.0; x <= 2; x += 0.5 {
		for y := -2.0; y <= 2; y += 0.5 {
			wantPoints(t, find(t, fmt.Sprintf("%sat x = %v, y = %v", forsaken, x, y)), [][]float64{{0.07802666873846, 0.4119338513658}})
		}
	}
}

func TestFindRefusesBadStarts(t *testing.T) {
	const unreached = "no stationary point"
	for text, want := range map[string]string{
		"min x: x - log(x); at x = -1":                            "x = -1 is outside",
		"min x: x^2 + 1/x; at x = 0":                              "outside",
		"field x: x^2 + 1; at x = 0":                              unreached,
		"field x: x^2 + 1e-40; at x = 1":                          unreached,
		"min x: exp(-x); at x = 0":                                unreached,
		"min x: exp(-x); at x = 800":                              unreached,
		"min x: tanh(x); at x = 30":                               unreached,
		"min x: tanh(x); at x = 800":                              unreached,
		"min x: sigmoid(x); at x = 800":                           unreached,
		"field x: 1 - tanh(x); at x = 800":                        unreached,
		"min x max y: exp(x*y)/(1 + exp(x*y)); at x = 10, y = 10": unreached,
		"min x: x^4 + log(y); min y: y^2; at x = 0, y = 0":        "outside",
		"field x: 1/x; at x = 1":                                  unreached,
		"min x: -x - log(x); at x = 1":                            unreached,
		dirac + "at x = 30, y = 30":                               unreached,
		"field x: x - y + exp(-x); field y: x - y; at x = 0, y=0": unreached,
		"min x[40]: sum(exp(-x)); at x = 800":                     unreached,
	} {
		for _, o := range []Options{{Prove: true}, {}} {
			if s, err := compile(t, text).Find(o); err == nil {
				t.Errorf("%s: found %v", text, coordinates(s))
			} else if !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %q, want %q", text, err, want)
			}
		}
	}
}

func TestFindRefusesBadOptions(t *testing.T) {
	for _, o := range []Options{{NoRefine: true}, {Start: []float64{1}}, {Start: []float64{1, math.NaN()}}} {
		if _, err := compile(t, dirac).Find(o); err == nil {
			t.Errorf("%+v was accepted", o)
		}
	}
}

func TestStartReplacesAtAndSearch(t *testing.T) {
	for _, place := range []string{"at x = 1", "search x in [0, 5]"} {
		wantPoints(t, findWith(t, "field x: x^2 - 4\n"+place, Options{Start: []float64{-1}}), [][]float64{{-2}})
	}
}

func TestNoRefine(t *testing.T) {
	s := findWith(t, "field x: x^2 - 4; at x = 0.1", Options{NoRefine: true})
	p := only(t, s)
	e := p.Enclose(ball.Double)
	if s.Kind != AsGiven || math.Abs(p.Residual-3.99) > 1e-15 || !e.Proved || !e.X[0].Equal(rational("0.1")) ||
		!e.Field()[0].Equal(rational("-3.99")) || !e.Jacobian().At(0, 0).Equal(rational("0.2")) {
		t.Errorf("got %+v enclosed by %v", p, e.X)
	}
}

func TestKinkIsNeverProved(t *testing.T) {
	for _, text := range []string{
		"min x max y: x*y - abs(y); at x = 0, y = 0",
		"field x: 2*x + abs(x); at x = 0",
		"field x: x + relu(x - 0.1) - 0.1; at x = 0.1",
		"min x[2]: norm(x); at x = 0",
		"field x: sqrt(x); at x = 0",
	} {
		for _, o := range []Options{{Prove: true}, {NoRefine: true}} {
			if p := only(t, findWith(t, text, o)); p.Rough == nil || p.Enclose(ball.Plain).Proved || p.Enclose(300).Proved {
				t.Errorf("%s: got %+v, want an unproved kink", text, p)
			}
		}
	}
}

func TestPoleIsNoPoint(t *testing.T) {
	s, err := compile(t, "field x: tan(x); at x = pi/2").Find(Options{Prove: true})
	if err == nil && only(t, s).Residual > 1e-9 {
		t.Errorf("found %v", coordinates(s))
	}
}

const coupled = `A = eye(60) + 0.03*randn(60, 60, seed = 1); b = randn(60, seed = 2)
min x[60] max y[60]: x' * A * y + dot(b, x) + sum(softplus(x)) - sum(softplus(y))
`

func TestRoutesAgreeOnALargerGame(t *testing.T) {
	proved := only(t, find(t, coupled+"at x = 0, y = 0")).Enclose(ball.Plain)
	if !proved.Proved || box(proved.X).radius() > 1e-12 {
		t.Fatalf("proved %v to a radius of %g", proved.Proved, box(proved.X).radius())
	}
	for _, o := range []Options{{}, {MatrixFree: true}} {
		for _, place := range []string{"at x = 0, y = 0", ""} {
			p := only(t, findWith(t, coupled+place, o))
			if e := p.Enclose(ball.Plain); !near(p.X, box(proved.X).floats(), 1e-11) || !e.Proved || !box(e.X).overlaps(proved.X) {
				t.Errorf("%+v %q: another point, or no proof", o, place)
			}
		}
	}
}

func TestFieldDoesNotAllocate(t *testing.T) {
	f := compile(t, forsaken).NewField()
	x, u, dst := []float64{0.5, 0.25}, []float64{1, 2}, make([]float64, 2)
	if n := testing.AllocsPerRun(10, func() {
		f.Eval(dst, x)
		f.Product(dst, x, u)
		f.TransposedProduct(dst, x, u)
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
	if h := f.Jacobian(x); !near(dst, []float64{h.At(0, 0) + 2*h.At(1, 0), h.At(0, 1) + 2*h.At(1, 1)}, 1e-15) {
		t.Errorf("H'u = %v with H = %v", dst, h)
	}
}

func TestIterativeSolvesShareOneAllowance(t *testing.T) {
	products, left := 0, 7
	scaled := func(dst, u []float64) {
		products++
		for i := range u {
			dst[i] = u[i] * float64(i+1)
		}
	}
	a := operator{cols: 50, apply: scaled, transpose: scaled, stepsLeft: &left}
	for range 2 {
		a.leastSquares(slices.Repeat([]float64{1}, 50), 0)
	}
	if left != 0 || products != 2*7+2 {
		t.Errorf("%d products with %d steps left, want 16 and none", products, left)
	}
}
