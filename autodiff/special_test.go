package autodiff

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"lacheck/ball"
	"lacheck/expr"
)

func finite(x []float64) bool {
	return !slices.ContainsFunc(x, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) })
}

func bounded(x []ball.Real) bool {
	return !slices.ContainsFunc(x, func(x ball.Real) bool { return !x.Finite() })
}

func TestJacobiansAtZeroAreExact(t *testing.T) {
	for game, want := range map[string]string{
		"min x max y: sin(x*y) + tanh(x*y) + atan(x*y) + x*sinh(y)":        "0 4 -4 0",
		"min x max y: -log(2 + exp(-x*y)) + 0.001*(-y^2/2 + y^4/4)":        "0 1/3 -1/3 1/1000",
		"min x max y: sigmoid(x)*tanh(y) + softplus(x) + log1p(y)":         "1/4 1/4 -1/4 1",
		"min x max y: abs(x)^2 + abs(y)**2 + abs(x)^3 + relu(y)^3":         "2 0 0 -2",
		"min x max y: sqrt(x^2 + y^2)^2 + x^0*y + x^1*y^1":                 "2 1 -1 -2",
		"min x[2]: 0.1*norm(x)^2 + norm(x)^4 + 2*norm(x)*norm(x)":          "21/5 0 0 21/5",
		"min x[2]: sum(x.^[0, 1]) + sum(x.^[2, 3]) + sqrt(dot(x, x))^2":    "4 0 0 2",
		"min x: softmax([x, 0, 0])[0]":                                     "2/27",
		"min x: logsumexp([x, 0, 0] + 1000)":                               "2/9",
		"min x: (x - 2)^2 + (x - 2)^3 + (x - 2)^-1":                        "-41/4",
		"min x: (1 + 1e-30)*x^2/2":                                         "1000000000000000000000000000001/1000000000000000000000000000000",
		"min x[2]: x' * solve([[3, 1], [1, 2]], x)/2 + 0*abs(x[0])":        "2/5 -1/5 -1/5 3/5",
		"step x: x - 1e-20*y; step y: y + 1e-20*x - 1e-20*sin(y) + 0*x^99": "0 1/100000000000000000000 -1/100000000000000000000 1/100000000000000000000",
	} {
		f := compile(t, game)
		x := make([]float64, f.program.Dim())
		floats := jacobianAt(f.Float(), x)
		for i, b := range jacobianAt(f.Ball(ball.Double), balls(x, 0)) {
			exact, _ := new(big.Rat).SetString(strings.Fields(want)[i])
			if got, ok := b.Exact(); !ok || got.Cmp(exact) != 0 {
				t.Errorf("%s: entry %d is %v, want exactly %v", game, i, b, exact)
			}
			if rounded, _ := exact.Float64(); !(math.Abs(floats[i]-rounded) <= 1e-12*math.Abs(rounded)) {
				t.Errorf("%s: entry %d is %v in float64, want %v", game, i, floats[i], rounded)
			}
		}
	}
}

func TestLargeArguments(t *testing.T) {
	tiny := math.Exp(-60)
	for _, c := range []struct {
		loss    string
		x, v, h float64
	}{
		{"tanh(x)", 800, 0, 0}, {"tanh(x)", -30, 4 * tiny, 8 * tiny},
		{"sigmoid(x)", 800, 0, 0}, {"sigmoid(x)", -800, 0, 0}, {"sigmoid(x)", 60, tiny, -tiny}, {"1/(1 + exp(-x))", -800, 0, 0},
		{"softplus(x)", -800, 0, 0}, {"softplus(x)", 800, 1, 0}, {"softplus(x)", 60, 1, tiny},
		{"log(1 + exp(x))", 800, 1, 0}, {"log(2 + exp(x))", 800, 1, 0}, {"log(2 + exp(x))", 60, 1, 2 * tiny},
		{"log(sigmoid(x))", -800, 1, 0}, {"log(1 - sigmoid(x))", 800, -1, 0},
		{"logsumexp([x, 0])", 800, 1, 0}, {"log(softmax([x, 0]))[0]", -800, 1, 0}, {"expm1(x)", -60, tiny, tiny},
	} {
		f, x := compile(t, "min x: "+c.loss), []float64{c.x}
		e, b := f.Float(), f.Ball(ball.Plain)
		enclosures := append(value(b, balls(x, 0)), jacobianAt(b, balls(x, 0))...)
		for i, got := range append(value(e, x), jacobianAt(e, x)...) {
			want := []float64{c.v, c.h}[i]
			if !(math.Abs(got-want) <= 1e-13*math.Abs(want)) {
				t.Errorf("derivative %d of %s at %v is %v, want %v", i+1, c.loss, c.x, got, want)
			}
			if b := enclosures[i]; !near(b.Lo(), want, 1e-13) || !near(b.Hi(), want, 1e-13) || want != 0 && b.HasZero() {
				t.Errorf("derivative %d of %s at %v is in %v, want %v", i+1, c.loss, c.x, b, want)
			}
		}
	}
}

func TestKinksAndPolesAreNeverSilent(t *testing.T) {
	for _, game := range []string{
		"min x max y: x*y - abs(y)", "min x max y: relu(x)*y", "min x: relu(x)^2", "min x: abs(x)^1.5", "min x: x*abs(x)",
		"min x: sqrt(x)", "min x[2]: norm(x)", "min x[2]: norm(x, 1)", "min x[2]: sum(relu([[1, 2], [3, 4]] @ x))",
		"field x: abs(x)", "field x: relu(x)", "field x[2]: norm(x)*[1, 1]", "field x: sqrt(x)", "field x: 1/x",
	} {
		f := compile(t, game)
		n, e := f.program.Dim(), f.Float()
		x, u, direct, transposed := make([]float64, n), slices.Repeat([]float64{1}, n), make([]float64, n), make([]float64, n)
		e.Product(direct, x, u)
		e.TransposedProduct(transposed, x, u)
		if h := jacobianAt(e, x); finite(h) || finite(direct) || finite(transposed) {
			t.Errorf("%s: H = %v, H u = %v and H'u = %v at the kink", game, h, direct, transposed)
		}
		for _, radius := range []float64{0, 1} {
			if h := jacobianAt(f.Ball(ball.Double), balls(x, radius)); bounded(h) {
				t.Errorf("%s: H = %v within %v of the kink", game, h, radius)
			}
		}
		if h := jacobianAt(e, u); !finite(h) || !bounded(jacobianAt(f.Ball(ball.Plain), balls(u, 0.1))) {
			t.Errorf("%s: no Jacobian away from the kink", game)
		}
	}
}

func TestGradientsOverWideBoxes(t *testing.T) {
	for _, c := range []struct {
		game   string
		lo, hi float64
	}{
		{"min x: abs(x)", -1, 1}, {"min x: relu(x)", 0, 1}, {"min x[2]: norm(x)", -1, 1}, {"min x: relu(x)^2", 0, 2000},
		{"min x: tanh(x)", 0, 1}, {"min x: sigmoid(x)", 0, 0.25}, {"min x: atan(x)", 0, 1}, {"min x: log(2 + exp(x))", 0, 1},
		{"min x[3]: logsumexp(x)", 0, 1}, {"min x: x^3/3", 0, 1e6}, {"field x: 0.5*x*x", 0, 5e5},
	} {
		f := compile(t, c.game)
		v := value(f.Ball(ball.Plain), balls(make([]float64, f.program.Dim()), 1000))[0]
		if !near(v.Lo(), c.lo, 1e-5) || !near(v.Hi(), c.hi, 1e-5) {
			t.Errorf("%s: v is in %v, want [%v, %v]", c.game, v, c.lo, c.hi)
		}
	}
}

func TestDomain(t *testing.T) {
	for _, c := range []struct {
		loss   string
		lo, hi float64
		want   Membership
	}{
		{"log(x)", 1, 2, Inside}, {"log(x)", -2, 0, Outside}, {"log(x)", -1, 1, Unknown}, {"x + 0*log(x)", -2, -1, Outside},
		{"sqrt(x)", 0, 1, Inside}, {"sqrt(x)", -1, 0, Unknown}, {"sqrt(x)^2", -2, -1, Outside}, {"log1p(x)", -2, -1, Outside},
		{"1/x", 0, 0, Outside}, {"1/x", -1, 1, Unknown}, {"x^-2", 0, 0, Outside}, {"x^1.5", -2, -1, Outside}, {"x^3", -2, -1, Inside},
		{"tan(x)", 1, 2, Unknown}, {"sum(log([3, 1] + x))", -2, -1.5, Outside}, {"exp(exp(x))", 800, 900, Inside},
		{"sum(solve(diag([x, 1]), [1, 1]))", 0, 0, Outside}, {"sum(solve(diag([x, 1]), [1, 1]))", 1, 1.1, Inside},
	} {
		if got := compile(t, "min x: "+c.loss).Domain(ball.Double, func() {}).Locate([]ball.Real{ball.Interval(c.lo, c.hi)}); got != c.want {
			t.Errorf("%s on [%v, %v]: %v, want %v", c.loss, c.lo, c.hi, got, c.want)
		}
	}
}

func TestDegree(t *testing.T) {
	for loss, want := range map[string][2]int{ // of v in all variables, and of x's part in x
		"sum(x) + sum(y)":                         {0, 0},
		"x' * solve([[2, 1], [1, 3]], y)/sqrt(2)": {1, 0},
		"trace(outer(x, y)) + 0*sum(exp(y))":      {1, 0},
		"x[0]*y[1] + norm(x)^2 + mean(y^2)":       {1, 1},
		"dot(x, y)^3":                             {5, 2},
		"dot(x, sin(y))":                          {NotPolynomial, 0},
		"sum(x/y)":                                {NotPolynomial, 0},
		"norm(x)*y[0]":                            {NotPolynomial, NotPolynomial},
		"((dot(x, y)^99999)^99999)^99999":         {NotPolynomial, NotPolynomial},
	} {
		f, x := compile(t, "min x[2] max y[2]: "+loss), expr.Span{To: 1}
		if got := [2]int{f.Degree(f.All(), f.All()), f.Degree(x, x)}; got != want {
			t.Errorf("%s has degrees %v, want %v", loss, got, want)
		}
	}
}

func TestCouplingIsTheGamesOwnMatrix(t *testing.T) {
	a := []float64{1, 2, 3, 4, 5, 6}
	load := func(_, _ string) (expr.Array, error) { return expr.Array{Shape: []int{2, 3}, Data: a}, nil }
	for _, loss := range []string{"x' * A * y", "dot(x, A @ y) + sum(x)", "y' * A' * x", "sum((A' @ x) * y)"} {
		p, err := expr.Compile("test", `A = load("A"); min x[2] max y[3]: `+loss, expr.Config{Load: load})
		if err != nil {
			t.Fatal(err)
		}
		f, err := New(p)
		if err != nil {
			t.Fatal(err)
		}
		if got := f.Float().Block(p.Players[0].Variables, p.Players[1].Variables, make([]float64, 5)); &got[0] != &a[0] {
			t.Errorf("%s: the coupling %v is not A itself", loss, got)
		}
	}
}

func TestNoAllocation(t *testing.T) {
	for _, game := range []string{nonlinear, "min x[3] max W[3, 3]: logsumexp(tanh(W @ W @ x)) + sum(softmax(W, axis = 0) @ relu(x))"} {
		f := compile(t, game)
		n, e := f.program.Dim(), f.Float()
		x, dst, h := uniform(rand.New(rand.NewPCG(1, 2)), n, 0, 1), make([]float64, n), make([]float64, n*n)
		if count := testing.AllocsPerRun(10, func() {
			x[0] += 0.01
			e.Eval(dst, x)
			e.Product(dst, x, x)
			e.TransposedProduct(dst, x, x)
			e.Jacobian(h, x)
		}); count > 0 {
			t.Errorf("%s: %v allocations", game, count)
		}
	}
}

func TestLongSum(t *testing.T) {
	const terms = 100_000
	var text strings.Builder
	text.WriteString("min x max y: 0")
	for i := 1; i <= terms; i++ {
		fmt.Fprintf(&text, " + %d*x*y", 1+i%10)
	}
	const total = terms / 10 * 55
	expectNear(t, "H", jacobianAt(compile(t, text.String()).Float(), []float64{1, 1}), []float64{0, total, -total, 0}, 0)
}

func TestElementsWrittenOutOneByOne(t *testing.T) {
	const n = 600
	var text strings.Builder
	fmt.Fprintf(&text, "min x[%d]: 0", n)
	want := make([]float64, n*n)
	for i := range n - 1 {
		fmt.Fprintf(&text, " + x[%d]*x[%d]", i, i+1)
		want[i*n+i+1], want[(i+1)*n+i] = 1, 1
	}
	expectNear(t, "H", jacobianAt(compile(t, text.String()).Float(), make([]float64, n)), want, 0)
}

func TestGradientsPastTheLimit(t *testing.T) {
	text := "s = sum(outer(a, a)); min a[1000]: s"
	for i := range 300 {
		text += fmt.Sprintf("; min b%d: b%[1]d*s", i)
	}
	p, err := expr.Compile("test", text, expr.Config{})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := New(p); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("got %v, want a limit", err)
	}
}

func TestEvaluatorsRunConcurrently(t *testing.T) {
	f := compile(t, forsaken)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			e, x, got := f.Float(), []float64{0, 0}, make([]float64, 2)
			e.Product(got, x, []float64{1, 0})
			if h := e.Block(f.All(), f.All(), x); !slices.Equal(got, []float64{0.5, -1}) || !slices.Equal(h, []float64{0.5, 1, -1, 0.5}) {
				t.Errorf("H = %v, with first column %v", h, got)
			}
		})
	}
	group.Wait()
}
