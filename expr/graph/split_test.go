package graph_test

import (
	"math"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"lacheck/ball"
	"lacheck/expr"
	"lacheck/expr/derive"
	"lacheck/expr/graph"
	"lacheck/internal/slice"
)

// withGradient returns a loss of one variable and its gradient, and a point.
func withGradient(t *testing.T, text string) (roots []*graph.Node, x []float64) {
	roots, x = withDerivatives(t, text)
	return roots[:2], x
}

// withDerivatives is withGradient with the Hessian too.
func withDerivatives(t *testing.T, text string) (roots []*graph.Node, x []float64) {
	p, err := expr.Compile("game", text, expr.Config{})
	if err != nil {
		t.Fatal(err)
	}
	g, loss, input := p.Graph.Extend(), p.Players[0].Body, p.Variables[0].Node
	gradient := derive.Reverse(g, graph.Order(loss), []*graph.Node{input}, []*graph.Node{loss}, []*graph.Node{g.Int(1)})[0]
	pass := derive.NewTangents(g, input.Size())
	pass.SeedIdentity(input)
	pass.Run(graph.Order(gradient))
	for i := range p.Dim() {
		x = append(x, math.Sin(float64(i+1))/2)
	}
	return []*graph.Node{loss, gradient, pass.Block(gradient)}, x
}

func TestLongSumsInPieces(t *testing.T) {
	const data = "u = randn(4*N, seed = 1); R = randn(N, 4, seed = 2); C = randn(4, N, seed = 3); t = tanh(R[:, 0])\n"
	for loss, bounded := range map[string]bool{ // whether the memory stays as the data grows
		"min x: mean(tanh(x*u + 0.3)*x*u)":                                              true,
		"min x: mean((exp(x*u) - mean(exp(x*u)))^2) + x*mean(u^2)":                      true,
		"min w[4]: mean(softplus(-t.*(R@w)))":                                           true,
		"min w[4]: mean(sigmoid(C'@w + w[0]*R[:, 2]))":                                  true,
		"min w[4]: mean(log(1 + (R.*w)^2)) + sum(mean(R.*w, axis = 0)^2)":               true,
		"min W[2, 4]: mean(tanh(W@C).*(W@R'))":                                          true,
		"min W[4, 2]: mean(logsumexp(R@W, axis = 1) - softmax(R@W, axis = 1)[:, 1].*t)": true,
		"min W[2, 4]: mean(norm(W@C + 1, axis = 0).*C[2, :])":                           false,
		"min w[4]: mean(softmax(R.*w, axis = 0).*R)":                                    false,
		"min x: mean(cosh(x*u[1:]).*sinh(x*u)[:-1]) + logsumexp(x*u)":                   false,
	} {
		roots, x := withDerivatives(t, "N = 33001\n"+data+loss)
		floats, balls := graph.NewMachine(graph.Floats(), roots, len(x), 0), graph.NewMachine(graph.Balls(ball.Plain), roots, len(x), 0)
		floats.Run(graph.Point, make([]float64, len(x))) // leaves nothing behind
		floats.Run(graph.Point, x)
		balls.Run(graph.Point, slice.Map(x, ball.Float))
		for i, values := range graph.NodeByNode(roots, x) {
			for j, want := range values {
				got, enclosure, tolerance := floats.Value(i)[j], balls.Value(i)[j], 1e-11*(1+math.Abs(want))
				if !(math.Abs(got-want) < tolerance && math.Abs(enclosure.Float64()-want)+enclosure.Radius() < tolerance) {
					t.Fatalf("%s: derivative %d, entry %d is %v and %v, want %v", loss, i, j, got, enclosure, want)
				}
			}
		}
		larger, _ := withDerivatives(t, "N = 100000\n"+data+loss)
		own := func(roots []*graph.Node) float64 { return graph.Measure(graph.Balls(ball.Plain), roots, len(x), 0).Own }
		if bounded != (own(larger) < 1.5*own(roots)) {
			t.Errorf("%s holds %v numbers, and %v with three times the data", loss, own(roots), own(larger))
		}
	}
}

// The sums over a batch run on several tracks, whatever the number of cores. The last two losses have an earlier sum too,
// and in the third that leaves too little to gain.
func TestShortSumsOnTracks(t *testing.T) {
	const network = "X = randn(6, N, seed = 1); V = randn(48, 48, seed = 2)/7; h = tanh(W@X + W[:, 0:1]); y = tanh(V'@tanh(V@h + 0.1))\n"
	for _, batch := range []string{"512", "777", "5000"} {
		for i, loss := range []string{"mean(y^2)", "mean(softplus(sum(y.*h, axis = 0)))", "mean((y - y@ones(N, 1)/N)^4)", "mean(y)^2 + mean(relu(y))"} {
			roots, x := withGradient(t, "N = "+batch+"\n"+network+"min W[48, 6]: "+loss)
			want := graph.NodeByNode(roots, x)
			var first []float64
			for _, cores := range []int{1, 2, 5} {
				before := runtime.GOMAXPROCS(cores)
				m := graph.NewMachine(graph.Floats(), roots, len(x), 0)
				m.Run(graph.Point, make([]float64, len(x)))
				m.Run(graph.Point, x)
				runtime.GOMAXPROCS(before)
				got := slices.Concat(m.Value(0), m.Value(1))
				if first == nil {
					first = got
				}
				if !slices.Equal(got, first) || !floats.EqualApprox(got, slices.Concat(want...), 1e-12) {
					t.Fatalf("%s on %s samples and %d cores gives other numbers", loss, batch, cores)
				}
			}
			if tracks, crossed := graph.Tracks(roots); tracks < 2 && i != 2 || crossed {
				t.Errorf("%s on %s samples runs on %d tracks, which cross: %v", loss, batch, tracks, crossed)
			}
		}
	}
}

// The first sum is so wide that it gets one track, and the second reads it.
func TestAPassWaitsForTheOneBefore(t *testing.T) {
	roots, _ := withGradient(t, "X = randn(2100, 1100, seed = 1); u = randn(200000, seed = 2); min x: mean(tanh(u*sum(sin(x*X))))")
	if tracks, crossed := graph.Tracks(roots); tracks < 2 || crossed {
		t.Errorf("it runs on %d tracks, which cross: %v", tracks, crossed)
	}
}

func TestAProductWithAConstantCopiesNothing(t *testing.T) {
	roots, x := withGradient(t, "A = randn(2100, 2100, seed = 1); min x[2100]: sum(tanh(A@x))")
	if own := graph.Measure(graph.Floats(), roots, len(x), 0).Own; own > 20*2100 {
		t.Errorf("it holds %v numbers", own)
	}
}

func TestLargeConstantsWait(t *testing.T) {
	roots, x := withDerivatives(t, "min x: x^2*mean(ones(10000, 10000))")
	if size := graph.Measure(graph.Floats(), roots, len(x), 0); size.Own+size.Shared > 100 {
		t.Fatalf("holds %v numbers", size)
	}
	if hessian, _ := graph.Exact(roots[2]); hessian[0].RatString() != "2" {
		t.Errorf("the Hessian is %v, want 2", hessian)
	}
}
