package dynamics

import (
	"errors"
	"math"
	"math/big"
	"math/cmplx"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
	"lacheck/eigen"
)

func around(z complex128, radius float64) eigen.Value {
	v := ball.Complex{Re: ball.Around(real(z), radius)}
	if imag(z) != 0 {
		v.Im = ball.Around(imag(z), radius)
	}
	return eigen.NewValue(v)
}

func exactValue(re, im string, p ball.Prec) eigen.Value {
	return eigen.NewValue(ball.Complex{Re: ball.Rat(rat(re), p), Im: ball.Rat(rat(im), p)})
}

// checkBlocks compares blocks with the general route: the eigenvalues of D, and the radius of each cycle.
func checkBlocks(t *testing.T, m *Method, h *mat.Dense, blocks []Block) {
	t.Helper()
	d := must(m.EstimateIncrement(h))
	left := eigenvalues(d)
	for _, block := range blocks {
		for _, v := range block.Values {
			i := slices.IndexFunc(left, func(z complex128) bool { return cmplx.Abs(z-v.Complex128()) < 1e-7 })
			if i < 0 || max(v.Re.Radius(), v.Im.Radius()) > 1e-9 {
				t.Fatalf("%v is wide, or not among %v", v.Complex, left)
			}
			checkFacts(t, v, left[i])
			left = slices.Delete(left, i, i+1)
		}
	}
	if len(left) > 0 {
		t.Errorf("the blocks miss %v", left)
	}
	for _, la := range wrappers(4, 0.6) {
		got := 0.0
		for _, block := range blocks {
			got = max(got, radius(cycle(block.D.Mid(), block.Params, la)))
		}
		checkClose(t, "the radius of the cycle", got, radius(cycle(d, m.dim(), la)), 1e-9)
	}
}

func checkFacts(t *testing.T, v eigen.Value, z complex128) {
	t.Helper()
	square := math.Pow(cmplx.Abs(1+z), 2)
	if v.OnUnitCircle && math.Abs(square-1) > 1e-7 || v.OnProximalCircle && math.Abs(square-real(1+z)) > 1e-7 ||
		math.Abs(v.Norm.Float64()-real(z*cmplx.Conj(z))) > 1e-7 {
		t.Errorf("%+v states something false of %v", v, z)
	}
}

func TestEigenBlocksEqualTheGeneralRoute(t *testing.T) {
	for seed := range uint64(5) {
		h := randomMatrix(seed, 5, 5)
		check := func(t *testing.T, m *Method) {
			scale, ok := m.RowScale(ball.Plain)
			if !ok {
				if _, err := m.EigenBlock(around(1, 0)); err == nil {
					t.Error("an eigenvalue alone was enough")
				}
				return
			}
			scaled := mat.DenseCopyOf(h)
			for i, s := range scale {
				scaled.RowView(i).(*mat.VecDense).ScaleVec(s.Float64(), h.RowView(i))
			}
			var blocks []Block
			for _, mu := range eigenvalues(scaled) {
				if imag(mu) >= 0 {
					blocks = append(blocks, must(m.EigenBlock(around(mu, 1e-14))))
				}
			}
			checkBlocks(t, m, h, blocks)
		}
		forEachCall(t, []int{3, 2}, check)
		check(t, method("ogd lr=0.05,0.2", 3, 2).FromStart())
		check(t, method("three_states lr=0.05,0.2", 3, 2).FromStart())
		check(t, must(method("adam lr=0.1,0.3", 3, 2).Freeze([]float64{1, 2, 0.5, 9, 3})))
	}
}

func TestRowScale(t *testing.T) {
	for call, want := range map[string]bool{
		"gd lr=1,2 momentum=0.5": true, "pp lr=1,2": true, "ogd lr=1,2": true, "adam eps=1,2 second_moment=1": true,
		"eg lr=1,2 extrapolation=3,6": true, "eg lr=1,2 extrapolation=3": false, "gd momentum=0.5,0.1": false,
		"gd_alt": false, "sga": false, "consensus": false, "cgd": false, "adam beta1=0.5,0.1": false,
		"three_states lr=1,2": true, "complex_momentum turn=0.1,0.2": false, "gd momentum=0.5 nesterov=1,0": false, "gd momentum=0,0.5": false,
	} {
		if scale, ok := method(call, 1, 1).RowScale(ball.Plain); ok != want || (scale != nil) != want {
			t.Errorf("%s: %v, %v", call, scale, ok)
		}
	}
	if scale, ok := method("adam second_moment=2", 1, 1).RowScale(ball.Plain); scale != nil || !ok {
		t.Errorf("equal rates give %v, %v", scale, ok)
	}
}

func TestSingularBlocksEqualTheGeneralRoute(t *testing.T) {
	for seed, sizes := range [][]int{{2, 3}, {3, 2}, {3, 3}} {
		rows, columns := sizes[0], sizes[1]
		a, h := randomMatrix(uint64(seed), rows, columns), mat.NewDense(rows+columns, rows+columns, nil)
		a.Scale(math.Pow(3, float64(seed)), a)
		h.Slice(0, rows, rows, rows+columns).(*mat.Dense).Copy(a)
		h.Slice(rows, rows+columns, 0, rows).(*mat.Dense).Scale(-1, a.T())
		var svd mat.SVD
		svd.Factorize(a, mat.SVDNone)
		forEachCall(t, sizes, func(t *testing.T, m *Method) {
			var blocks []Block
			for _, sigma := range svd.Values(nil) {
				blocks = append(blocks, must(m.SingularBlock(ball.Around(sigma, 1e-15))))
			}
			if rows != columns {
				blocks = append(blocks, must(m.NullBlock(slices.Index(sizes, 3), ball.Plain)))
			}
			checkBlocks(t, m, h, blocks)
		})
	}
}

// blocksAt returns the blocks of a singular value and, where the method has them, of three kinds of eigenvalue.
func blocksAt(m *Method, p ball.Prec) []Block {
	blocks := []Block{must(m.SingularBlock(ball.Rat(rat("0.7"), p)))}
	if _, ok := m.RowScale(p); ok {
		for _, mu := range [][2]string{{"0.3", "0"}, {"0", "1.3"}, {"0.2", "0.9"}} {
			blocks = append(blocks, must(m.EigenBlock(exactValue(mu[0], mu[1], p))))
		}
	}
	return blocks
}

func TestValuesAreTightPartByPart(t *testing.T) {
	forEachCall(t, []int{1, 1}, func(t *testing.T, m *Method) {
		for _, m := range []*Method{m, must(m.With(Option{Name: "lr", Values: []*big.Rat{rat("1e-9")}}))} {
			plain, fine := blocksAt(m, ball.Plain), blocksAt(m, 400)
			for i := range fine {
				for _, want := range fine[i].Values {
					j := slices.IndexFunc(plain[i].Values, func(v eigen.Value) bool {
						return v.Re.Overlaps(want.Re) && v.Im.Overlaps(want.Im) && v.Norm.Overlaps(want.Norm)
					})
					if j < 0 || want.Re.Upper().Sub(want.Re.Lower()).Hi() > 1e-100 {
						t.Fatalf("%v: %v is wide, or not in %v", m, want, plain[i].Values)
					}
					// Only blocks of up to 6 rows promise relative accuracy.
					if got := plain[i].Values[j]; plain[i].D.Rows <= 6 && want.Norm.Hi() < 1e-12 && !(tight(got.Re) && tight(got.Im)) {
						t.Errorf("%v: %v has lost its relative accuracy", m, got.Complex)
					}
				}
			}
		}
	})
}

func tight(x ball.Real) bool { return x.Radius() <= 1e-11*math.Abs(x.Float64()) }

func TestWideBoxesContainEveryImage(t *testing.T) {
	forEachCall(t, []int{1, 1}, func(t *testing.T, m *Method) {
		if _, ok := m.RowScale(ball.Plain); !ok {
			return
		}
		// The second centre is a double root for gd with momentum 0.5.
		for _, centre := range []float64{0, 15 - 10*math.Sqrt2, 2} {
			const r = 0.01
			box := must(m.EigenBlock(eigen.NewValue(ball.Complex{Re: ball.Around(centre, r), Im: ball.Around(0, r)})))
			for _, offset := range []complex128{r, -r, r * 1i, -r - r*1i, r + r*1i, 0} {
				mu := around(complex(centre, 0)+offset*0.999, 0)
				for _, want := range must(m.EigenBlock(mu)).Values[:1+m.States()] {
					if !slices.ContainsFunc(box.Values[:1+m.States()], func(v eigen.Value) bool { return v.Overlaps(want.Complex) }) {
						t.Errorf("the image %v of %v is not in %v", want.Complex, mu.Complex, box.Values)
					}
				}
			}
		}
	})
}

func TestZeroStaysZero(t *testing.T) {
	forEachCall(t, []int{1, 1}, func(t *testing.T, m *Method) {
		blocks := []Block{must(m.SingularBlock(ball.Real{})), must(m.NullBlock(1, ball.Plain))}
		if block, err := m.EigenBlock(eigen.Value{}); err == nil {
			blocks = append(blocks, block)
		}
		for _, block := range blocks {
			moving := slices.DeleteFunc(slices.Clone(block.Values), func(v eigen.Value) bool { return v.Re.IsZero() && v.Im.IsZero() })
			if len(block.Values)-len(moving) != block.Params {
				t.Errorf("%v should have %d exact zeros", block.Values, block.Params)
			}
		}
	})
}

func TestExactFacts(t *testing.T) {
	sigma := ball.Around(0.7, 1e-9)
	singular := func(call string, sigma ball.Real) Block { return must(method(call, 1, 1).SingularBlock(sigma)) }
	mapped := func(call string, mu eigen.Value) Block { return must(method(call, 1, 1).EigenBlock(mu)) }
	imaginary := eigen.NewValue(ball.Complex{Im: sigma})
	// 1 ± i√2, of which only the real part and the norm are rational.
	quadratic := eigen.Value{Complex: ball.Complex{Re: ball.Int(1).At(ball.Double), Im: ball.Int(2).Sqrt()}, Norm: ball.Int(3)}
	has := func(re, norm string) func(eigen.Value) bool {
		return func(v eigen.Value) bool {
			return v.Re.Equal(ball.Rat(rat(re), ball.Double)) && v.Norm.Equal(ball.Rat(rat(norm), ball.Double))
		}
	}
	stepNorm := func(want string) func(eigen.Value) bool {
		return func(v eigen.Value) bool { return v.StepNorm != nil && v.StepNorm.Cmp(rat(want)) == 0 }
	}
	reZero := func(v eigen.Value) bool { return v.Re.IsZero() }
	isReal := func(v eigen.Value) bool { return v.Im.IsZero() }
	unit := func(v eigen.Value) bool { return v.OnUnitCircle }
	proximal := func(v eigen.Value) bool { return v.OnProximalCircle }
	neither := func(v eigen.Value) bool { return !v.OnUnitCircle && !v.OnProximalCircle }
	for i, c := range []struct {
		block Block
		fact  func(eigen.Value) bool
	}{
		{singular("gd lr=0.1,0.3", sigma), reZero},
		{mapped("gd", imaginary), reZero},
		{mapped("eg", around(0.3, 1e-9)), isReal},
		{mapped("ogd", around(0.3, 1e-9)), isReal},
		{singular("gd_alt lr=0.1,0.3 steps=2,5", sigma), unit},
		{singular("gd_alt", ball.Interval(0, 1e-9)), unit},
		{singular("adam_alt beta1=0 second_moment=2", sigma), unit},
		{singular("gd_alt lr=3", sigma), neither},
		{singular("eg lr=1", ball.Int(1).At(ball.Double)), unit},
		{singular("pp lr=0.1,0.3", sigma), proximal},
		{mapped("pp", imaginary), proximal},
		{mapped("pp", around(1e-20+1i, 1e-30)), neither},
		{singular("cgd lr=0.1,0.3", sigma), proximal},
		{singular("ogd", sigma), proximal},
		{singular("ogd lr=0.8", sigma), neither},
		{singular("ogd", ball.Interval(0, 1e-9)), proximal},
		{singular("cgd", ball.Around(1e12, 1)), proximal},
		{singular("gd_alt steps=1000 lr=1e-4", sigma), unit},
		{singular("gd_alt lr=1e-300", sigma), unit},
		{singular("ogd lr=1e-300", sigma), proximal},
		{singular("cgd lr=1e-300", sigma), proximal},
		{singular("gd momentum=-1", sigma), unit},
		{mapped("gd momentum=0.9", around(1, 1e-9)), stepNorm("0.9")},
		{mapped("adam beta1=0.5 second_moment=2", around(9, 1e-9)), stepNorm("0.5")},
		{mapped("gd momentum=0.9 nesterov=1", around(1, 1e-9)), func(v eigen.Value) bool { return v.StepNorm == nil }},
		{mapped("gd", quadratic), has("-0.1", "0.03")},
		{mapped("pp lr=1", quadratic), has("-2/3", "1/2")},
		{mapped("eg lr=1", quadratic), has("-2", "6")},
		{singular("gd lr=0.1,0.3", ball.Int(2).At(ball.Double)), has("0", "0.12")},
		{singular("gd_alt", ball.Int(1).At(ball.Double)), has("-0.005", "0.01")},
		{mapped("gd momentum=0.9", exactValue("1", "0", ball.Double)), has("-0.1", "0.1")},
		{mapped("gd", eigen.Value{Unchecked: true}), func(v eigen.Value) bool { return v.Unchecked }},
	} {
		for _, v := range c.block.Values {
			if !c.fact(v) {
				t.Errorf("case %d: %+v", i, v)
			}
		}
	}
}

func TestSingularEigenBlock(t *testing.T) {
	for _, mu := range []eigen.Value{exactValue("-10", "0", ball.Double), around(-10+1e-9i, 1e-6)} {
		if _, err := method("pp", 1).EigenBlock(mu); !errors.Is(err, ErrSingular) {
			t.Errorf("%v: %v", mu.Complex, err)
		}
	}
}

func BenchmarkSingularBlock(b *testing.B) {
	for _, call := range []string{"gd", "eg", "pp", "gd_alt", "cgd", "gd momentum=0.5", "gd_alt momentum=-0.5"} {
		b.Run(call, func(b *testing.B) {
			m := method(call, 1, 1)
			for b.Loop() {
				must(m.SingularBlock(ball.Around(0.7, 1e-15)))
			}
		})
	}
}
