package schedule

import (
	"math"
	"math/big"
	"testing"

	"lacheck/dynamics"
)

// spiral is the field v(x, y) = (x/10 + y, y/10 − x).
type spiral struct{}

func (s spiral) Eval(dst, x []float64)     { s.Product(dst, x, x) }
func (spiral) Product(dst, _, u []float64) { dst[0], dst[1] = u[0]/10+u[1], u[1]/10-u[0] }
func (spiral) TransposedProduct(dst, _, u []float64) {
	dst[0], dst[1] = u[0]/10-u[1], u[1]/10+u[0]
}

// forEachRun tests each method under each policy. start returns a run from x with k = 5 and α = 0.5, resumed from a state if one is given.
func forEachRun(t *testing.T, test func(t *testing.T, start func(x []float64, saved ...dynamics.State) *Run)) {
	momentum := []dynamics.Option{{Name: "momentum", Values: []*big.Rat{big.NewRat(2, 5)}}}
	for _, call := range []struct {
		name    string
		options []dynamics.Option
	}{{"gd", nil}, {"gd", momentum}, {"gd_alt", nil}, {"gd_alt", momentum}, {"eg", nil}, {"pp", nil}, {"ogd", nil},
		{"sga", nil}, {"consensus", nil}, {"cgd", nil}, {"adam", nil}, {"adam_alt", nil}} {
		for _, state := range []dynamics.Policy{dynamics.Keep, dynamics.Reset, dynamics.Pullback} {
			t.Run(call.name+" "+string(state), func(t *testing.T) {
				m, err := dynamics.New(call.name, call.options, []int{1, 1})
				check(t, err)
				test(t, func(x []float64, saved ...dynamics.State) *Run {
					base, err := m.NewRun(spiral{}, x)
					check(t, err)
					for _, s := range saved {
						check(t, base.Restore(s))
					}
					return Schedule{[]Stage{{K: 5, Alpha: Rate(big.NewRat(1, 2))}}, state}.Start(base, len(x))
				})
			})
		}
	}
}

func check(t *testing.T, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

func twoCycles(t *testing.T, r *Run) {
	for range 10 {
		check(t, r.Step())
	}
}

func TestRestoreResumesARunUnderLookahead(t *testing.T) {
	forEachRun(t, func(t *testing.T, start func([]float64, ...dynamics.State) *Run) {
		whole := start([]float64{0.5, -0.4})
		twoCycles(t, whole)
		resumed := start(whole.base.Point()[:2], whole.base.State())
		twoCycles(t, whole)
		twoCycles(t, resumed)
		for i, want := range whole.base.Point()[:2] {
			if got := resumed.base.Point()[i]; !(math.Abs(got-want) <= 1e-10*math.Abs(want)) {
				t.Errorf("resumed to %v, want %v", got, want)
			}
		}
	})
}

func TestStepAllocatesNothingUnderLookahead(t *testing.T) {
	forEachRun(t, func(t *testing.T, start func([]float64, ...dynamics.State) *Run) {
		r := start([]float64{0.5, -0.4})
		if count := testing.AllocsPerRun(1, func() { twoCycles(t, r) }); count != 0 {
			t.Errorf("%v allocations", count)
		}
	})
}
