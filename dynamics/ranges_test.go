package dynamics

import (
	"math/big"
	"slices"
	"testing"

	"lacheck/ball"
	"lacheck/eigen"
)

// Each range starts at the option's own value, often 0 or 1, where a method of one number drops terms and states.
func TestARangedMethodEnclosesEachOfItsValues(t *testing.T) {
	h := ball.Matrix{Rows: 2, Cols: 2, Data: []ball.Real{ball.Float(0.25), ball.Int(1), ball.Float(-1.5), ball.Float(0.5)}}
	forEachCall(t, []int{1, 1}, func(t *testing.T, m *Method) {
		for _, o := range m.allOptions() {
			for _, players := range []int{1, 2} {
				if o.whole || o == beta2 {
					continue
				}
				lower := m.Option(o.name)[:players]
				raised := func(by string) []*big.Rat {
					return append(slices.Clone(lower[:players-1]), new(big.Rat).Add(lower[players-1], rat(by)))
				}
				ranged, err := m.With(Option{Name: o.name, Values: lower, Upper: raised("0.05")})
				if err != nil { // Nesterov without momentum
					continue
				}
				inside := must(m.With(Option{Name: o.name, Values: raised("0.03")}))
				wide, thin := must(ranged.Increment(h)), must(inside.Increment(h))
				if !slices.EqualFunc(wide.Data, thin.Data, ball.Real.Overlaps) {
					t.Errorf("%v has J − I in %v, but %v has %v", ranged, wide.Data, inside, thin.Data)
				}
				block := must(ranged.SingularBlock(ball.Float(1.5)))
				for _, v := range must(inside.SingularBlock(ball.Float(1.5))).Values {
					if !slices.ContainsFunc(block.Values, func(w eigen.Value) bool {
						return w.Overlaps(v.Complex) && (v.OnUnitCircle || !w.OnUnitCircle) && (v.OnProximalCircle || !w.OnProximalCircle)
					}) {
						t.Errorf("%v has the eigenvalues %v, but %v has %v", ranged, block.Values, inside, v)
					}
				}
			}
		}
	})
}

func TestExactFactsHoldOnARangeOnlyIfThroughout(t *testing.T) {
	for upper, onCircle := range map[string]bool{"1.9": true, "2.1": false} { // |λ| = 1 while lr σ ≤ 2
		m := must(method("gd_alt", 1, 1).With(Option{Name: "lr", Values: []*big.Rat{rat("1.8")}, Upper: []*big.Rat{rat(upper)}}))
		if v := must(m.SingularBlock(ball.Int(1))).Values[0]; v.OnUnitCircle != onCircle {
			t.Errorf("%v: on the unit circle = %v", m, v.OnUnitCircle)
		}
	}
}
