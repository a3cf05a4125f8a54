package expr

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"sync"
	"testing"

	"lacheck/ball"
	"lacheck/expr/graph"
)

// loss is the first player's body at the game's own point.
func loss(p *Program) float64 {
	m := graph.NewMachine(graph.Floats(), []*graph.Node{p.Players[0].Body}, p.Dim(), 0)
	m.Run(graph.Point, p.At.Floats())
	return m.Value(0)[0]
}

func TestWithReplacesAConstant(t *testing.T) {
	loads := 0
	load := func(path, key string) (Array, error) { loads++; return testLoader(path, key) }
	const game = `n = 2; c = 1; A = load("A.csv"); min x[n]: c*sum(x) + sum(A); using gd(lr = 1/n)`
	base := mustCompile(t, game, Config{Load: load, Set: []string{"c=10"}, At: "x=n"})
	var group sync.WaitGroup
	for n := int64(1); n < 9; n++ {
		group.Go(func() {
			p, err := base.Over(map[string]ball.Real{"n": ball.Rat(big.NewRat(n, 1), ball.Double)})
			if err != nil || p.Dim() != int(n) || math.Abs(loss(p)-float64(10*n*n+1)) > 1e-12 || p.Using.Options[0].Values[0].Cmp(big.NewRat(1, n)) != 0 {
				t.Errorf("n = %d: got %v, %v", n, p, err)
			}
		})
	}
	group.Wait()
	if again, err := base.Over(map[string]ball.Real{"A": ball.Rat(new(big.Rat), ball.Double)}); err != nil || loss(again) != 40 || loads != 1 {
		t.Errorf("the base game changed, or was loaded %d times: %v", loads, err)
	}
	for name, parts := range map[string]string{"c": "set twice", "x": "a variable|Config.At", "m": "no constant|it defines n, c, A", "n": "whole number"} {
		_, err := base.Over(map[string]ball.Real{name: ball.Rat(big.NewRat(1, 2), ball.Double)})
		expectFault(t, name, err, parts)
	}
}

func TestBilinear(t *testing.T) {
	p, err := Bilinear("A.npy", Array{Shape: []int{2, 3}, Data: []float64{1, 2, 3, 4, 5, 6}}, Config{At: "x=[1,-2], y=A[0]"})
	if err != nil || loss(p) != 14-2*32 || p.Players[1].Text != "x' * A * y" || p.Players[1].Kind != Max || !slices.Equal(p.Constants, []string{"A"}) {
		t.Errorf("got %v, %v", p, err)
	}
	if p, err = Bilinear("b.npy", Array{Shape: []int{2}, Data: []float64{1, 2}}, Config{At: "x=1, y=3"}); err != nil || loss(p) != 9 {
		t.Errorf("a vector: got %v, %v", p, err)
	}
	_, err = Bilinear("nan.npy", Array{Data: []float64{math.NaN()}}, Config{})
	if got := fmt.Sprint(err); got != "nan.npy: A holds a number that is not finite" {
		t.Errorf("got %s", got)
	}
}

func TestNumbers(t *testing.T) {
	for text, want := range map[string]string{"0.1": "[1/10]", " 1/3 ": "[1/3]", "0.05,0.4": "[1/20 2/5]", "[0.05, 0.4]": "[1/20 2/5]", "2^-3": "[1/8]"} {
		if got, err := Numbers("lr", text); fmt.Sprint(got) != want {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
	for text, parts := range map[string]string{"": "lr:1:1: |wanted a number", "pi": "rational", "a": "unknown", "1]), g(y = [2": "end of the text", "[]": "empty", "eye(2)": "a list"} {
		_, err := Numbers("lr", text)
		expectFault(t, text, err, parts)
	}
}
