package autodiff_test

import (
	"maps"
	"slices"
	"testing"

	"lacheck/autodiff"
	"lacheck/ball"
	"lacheck/expr"
	"lacheck/expr/graph"
)

func TestSharedConstantsChangeNoRowAndAreNotOverwritten(t *testing.T) {
	p, err := expr.Compile("rows.game", "A = [[1, 2], [2, 1], [3, 5]]; w = exp([1, 2]); sample a = rows(sqrt(A*pi)); min x[2] max y[2]: sum(tanh(a*w + x)*(w + a*y))", expr.Config{})
	if err != nil {
		t.Fatal(err)
	}
	x := []ball.Real{ball.Float(0.5), ball.Int(-7), ball.Int(2), ball.Float(0.25)}
	for _, prec := range []ball.Prec{ball.Double, 200} {
		roots := []*graph.Node{p.Row(0).Players[0].Body}
		shared := graph.EvaluateConstants(graph.Balls(prec), roots)
		for i := range p.Rows() {
			f, err := autodiff.New(p.Row(i))
			if err != nil {
				t.Fatal(err)
			}
			linearize := func(known graph.Constants[ball.Real]) []ball.Real {
				e, values := f.Ball(prec), make([]ball.Real, 20)
				e.Know(known)
				e.Jacobian(values[:16], x)
				e.Eval(values[16:], x)
				return values
			}
			if got, want := linearize(shared), linearize(nil); !slices.EqualFunc(got, want, ball.Real.Same) {
				t.Errorf("row %d is %v, want %v", i, got, want)
			}
		}
		same := func(a, b []ball.Real) bool { return slices.EqualFunc(a, b, ball.Real.Same) }
		if len(shared) == 0 || !maps.EqualFunc(shared, graph.EvaluateConstants(graph.Balls(prec), roots), same) {
			t.Errorf("the shared constants are now %v", shared)
		}
	}
}
