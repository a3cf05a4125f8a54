package game

import (
	"slices"
	"sync"
	"testing"

	"lacheck/ball"
)

func TestEncloseIsTightAndHoldsTheRoot(t *testing.T) {
	const exact ball.Prec = 4000
	two := ball.Int(2).At(exact)
	for text, want := range map[string]box{
		"field x: x^2 - 2; field y: exp(y) - x^2; at x = 1, y = 1":             {two.Sqrt(), two.Log()},
		"field x: sin(x); at x = 3":                                            {ball.Pi(exact)},
		"min x max y: pi*x*y - x + y":                                          {ball.Int(-1).Div(ball.Pi(exact)), ball.Int(1).Div(ball.Pi(exact))},
		"field x: x^2 - 2000*x + 1000000 - 2e-6; at x = 1001":                  {two.Sqrt().Div(ball.Int(1000)).Add(ball.Int(1000))},
		"field x: x^3; field y: y^2 - 2 + x; at x = 1, y = 1":                  {ball.Int(0), two.Sqrt()},
		"min x max y, z: x*(y + z - pi)":                                       {ball.Int(0), ball.Pi(exact).Div(two), ball.Pi(exact).Div(two)},
		"field x[20]: x^2 - 2; at x = 1":                                       slices.Repeat(box{two.Sqrt()}, 20),
		"field x: x+y^2-2; field y: x+y^2-2+1e-20*(y^2-3); at x=-1, y=sqrt(3)": {ball.Int(-1), ball.Int(3).At(exact).Sqrt()},
	} {
		p := only(t, find(t, text))
		for _, prec := range []ball.Prec{ball.Plain, ball.Double, 128, 400, 3400} {
			e := p.Enclose(prec)
			x := box(e.X)
			if !e.Proved || !x.contains(want) || x.accuracy() < int(max(prec, ball.Double))-6 || !near(x.floats(), p.X, 1e-12) {
				t.Errorf("%s at %d bits: proved %v, %v with %d correct bits", text, prec, e.Proved, x.at(ball.Plain), x.accuracy())
			}
		}
	}
}

func TestSnapping(t *testing.T) {
	for _, c := range []struct {
		text string
		prec ball.Prec
		want []string // "" where the coordinate must stay an interval
	}{
		{nonlinear + "at x = 0.1, y = 0.1", ball.Plain, []string{"0", "0"}},
		{"field x: 9*x^2 - 1; at x = 1", ball.Double, []string{"1/3"}},
		{"field x: (7*x - 2)^3; at x = 1", ball.Double, []string{"2/7"}},
		{"field x: (x - 0.123456789123)^3; at x = 0.123456789123", ball.Double, []string{"0.123456789123"}},
		{"field x: (x - 1)*(x - 1 - 1e-9); at x = 2", 128, []string{"1.000000001"}},
		{"field x: sin(x)*exp(y); field y: y^2 - 2 + x; at x = 0.1, y = 1", ball.Plain, []string{"0", ""}},
		{"field x: (3*x - 1)*y; field y: y^2 - 2 + x; at x = 0.3, y = 1", ball.Double, []string{"1/3", ""}},
		{"field x: exp(x) - 1 - 1e-40; at x = 0", ball.Double, []string{""}},
		{"field x: x^2 - 1 - 1e-70; field y: y^2 - 2; at x = 1, y = 1", 128, []string{"", ""}},
	} {
		e := only(t, find(t, c.text)).Enclose(c.prec)
		if !e.Proved || !slices.EqualFunc(e.X, c.want, func(x ball.Real, want string) bool {
			return want == "" && !x.IsExact() || want != "" && x.Equal(rational(want))
		}) {
			t.Errorf("%s: proved %v, %v, want %q", c.text, e.Proved, e.X, c.want)
		}
	}
}

func TestRationalPointHasRationalJacobian(t *testing.T) {
	h := only(t, find(t, softmax+"at x = 0, y = 0")).Enclose(ball.Double).Jacobian()
	if !h.IsExact() || !h.At(0, 4).Equal(rational("1/9")) {
		t.Errorf("H = %v", h.Data)
	}
}

func TestUnprovedPointCarriesItsError(t *testing.T) {
	e := only(t, find(t, "field x: x^4 - 4*x^2 + 4; at x = 1")).Enclose(200)
	if e.Proved || !e.X[0].Contains(ball.Int(2).At(200).Sqrt()) || e.X[0].Radius() > 1e-5 || !e.Jacobian().At(0, 0).HasZero() {
		t.Errorf("proved %v, %v", e.Proved, e.X)
	}
}

// The verifier must not trust the guess that it is given.
func TestIsolateFromSpoiledGuesses(t *testing.T) {
	anywhere := box{ball.Interval(-1e9, 1e9)}
	root := box{ball.Int(2).At(300).Sqrt()}
	for _, p := range []ball.Prec{ball.Plain, widePrec} {
		for _, guess := range []float64{1.4142, 1.5, 40} {
			if c, ok := compile(t, "field x: x^2 - 2").isolate([]float64{guess}, anywhere, p); !ok || !c.box.contains(root) {
				t.Errorf("from %v: %v, %v", guess, ok, c.box)
			}
			for _, text := range []string{"field x: x^2 + 1e-30", "field x: exp(-x)", "min x: (x - 1)^2 + 1e-9*log(x - 50)"} {
				if c, ok := compile(t, text).isolate([]float64{guess}, anywhere, p); ok {
					t.Errorf("%s: proved a root in %v", text, c.box)
				}
			}
		}
	}
}

func TestPinStaysInItsRegion(t *testing.T) {
	g := compile(t, "field x: x*(x - 1); field y: y^2 - 2")
	for _, c := range []struct {
		x    int
		y    ball.Real
		want bool
	}{{0, ball.Interval(1.4, 1.5), true}, {0, ball.Interval(1.5, 1.6), false}, {1, ball.Interval(1.4, 1.5), false}} {
		region := box{ball.Interval(-0.1, 0.1), c.y}
		if _, ok := g.pin(certificate{box: region, region: region}, box{ball.Int(c.x), c.y}); ok != c.want {
			t.Errorf("x = %d, y in %v: pinned %v", c.x, c.y, ok)
		}
	}
}

func TestConcurrentEnclosuresAgree(t *testing.T) {
	p := only(t, find(t, forsaken))
	want := p.Enclose(200).Jacobian()
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			if got := p.Enclose(200).Jacobian(); !slices.EqualFunc(got.Data, want.Data, ball.Real.Same) {
				t.Errorf("H = %v, want %v", got.Data, want.Data)
			}
		})
	}
	group.Wait()
}

func TestNash(t *testing.T) {
	for text, want := range map[string]Nash{
		"min x max y: x^2 + x*y - y^2":             Strict,
		"min x max y: x^2 + 3*x*y + y^2":           NotNash,
		"min x max y: x*y":                         Degenerate,
		"min x: x*y; min y: x*y + y^2":             Degenerate,
		"min x, y: x^2 + 3*x*y + y^2; min z: z^2":  NotNash,
		"min x: x*y; min y: x*y - y^2":             NotNash,
		"min x, y: (0.1*x + 0.3*y)^2; max z: -z^2": Degenerate,
		"field x: y; field y: -x":                  NoLosses,
		"step x: x/2":                              NoLosses,
		forsaken + "at x = 0, y = 0":               NotNash,
	} {
		p := only(t, find(t, text))
		if got, settled := p.game.Nash(p.Enclose(ball.Double).Jacobian()); got != want || !settled {
			t.Errorf("%s: %q, settled %v, want %q", text, got, settled, want)
		}
		if got := p.game.EstimateNashWithin(p.game.NewField().Jacobian(p.X), 0); got != want {
			t.Errorf("%s: estimated %q, want %q", text, got, want)
		}
	}
}

func TestNashInDoubtIsNotSettled(t *testing.T) {
	p := only(t, find(t, "min x max y: (0.3 - 0.1 - 0.2 + sin(pi))*x^2 + x*y - y^2"))
	if got, settled := p.game.Nash(p.Enclose(ball.Double).Jacobian()); got != Degenerate || settled {
		t.Errorf("%q, settled %v", got, settled)
	}
}
