package dynamics

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
	"lacheck/eigen"
)

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// randomInstruction keeps a stationary point: z and p stay at it, and the other vectors at 0.
func randomInstruction(random *rand.Rand, inTurn bool) instruction {
	point := func() string { return pick(random, z, z, "p") }
	vector := func() string { return pick(random, "g", "g", "b", "last", "t") }
	number := func() coefficient {
		return pick[coefficient](random, one, minusOne, zero, ratio(2, 1), ratio(1, 2), lr, descent, descent, momentum)
	}
	switch a, choice := number(), random.IntN(15); {
	case choice < 3:
		return combine(vector(), a, vector(), number(), vector())
	case choice < 6:
		return combine(point(), one, point(), a, vector())
	case choice < 8:
		return field(vector(), point())
	case choice == 8:
		return combine(point(), a, point(), arithmetic{one, '-', a}, point())
	case choice == 9:
		return combine(vector(), a, point(), arithmetic{zero, '-', a}, point())
	case choice == 10:
		return pick(random, product, transposedProduct)(vector(), vector())
	case choice == 11:
		return normalize(vector(), vector(), vector())
	case choice == 12 || inTurn:
		return repeat(ratio(2, 1), randomInstruction(random, inTurn), randomInstruction(random, inTurn))
	case choice == 13:
		return pick(random, implicit, solveCoupled)(vector())
	}
	return eachPlayer(randomInstruction(random, true), field("g", z), randomInstruction(random, true))
}

// forRandomMethods adds random instructions to short lists, near which exact facts both hold and fail.
func forRandomMethods(t *testing.T, count uint64, sizes []int, test func(*testing.T, *rand.Rand, *Method)) {
	bodies := [][]instruction{gd.body, adam.body, {eachPlayer(gd.body...)}, {implicit("g"), move(one, "g")},
		builtIn[slices.Index(Names(), "ogd")].body, builtIn[slices.Index(Names(), "cgd")].body, ownMethods["damped"].body}
	for seed := range count {
		random := rand.New(rand.NewPCG(seed, 7))
		d := &definition{name: "random", options: []*option{momentum, beta2, secondMoment}, body: slices.Clone(pick(random, bodies...)),
			states: []state{{"b", startAtZero}, {"last", pick(random, startAtZero, startAtField)}, {"p", startAtZ}}}
		for range pick(random, 1, 1, 2, 3, 6) {
			d.body = slices.Insert(d.body, random.IntN(len(d.body)+1), randomInstruction(random, false))
		}
		choose := func(name string, texts ...string) Option {
			values := []*big.Rat{rat(pick(random, texts...)), rat(pick(random, texts...))}
			return Option{Name: name, Values: values[:pick(random, 1, 1, 2)]}
		}
		m := must(d.newMethod([]Option{choose("lr", "0.1", "0.3", "0.7"), choose("momentum", "0", "0", "0.9", "-1", "0.5"),
			choose("second_moment", "2", "3"), choose("beta2", "0.999999999999")}, sizes))
		t.Run(fmt.Sprint(seed), func(t *testing.T) { test(t, random, m) })
	}
}

func TestRandomMethodsGetOnlyTrueFacts(t *testing.T) {
	const fine = 200
	var unit, proximal, moduli int
	forRandomMethods(t, 600, []int{1, 1}, func(t *testing.T, random *rand.Rand, m *Method) {
		// In a wide box the enclosures rule out nothing, so a fact rests on its derivation alone.
		centre, radius := 0.5+4*random.Float64(), pick(random, 1e-12, 0.4)
		box, x := ball.Around(centre, radius), ball.Float(centre+radius*(random.Float64()-0.5))
		truth := func(block Block, h ...ball.Real) eigen.Spectrum {
			want := must(eigen.Enclose(must(m.Increment(ballMatrix(h, 2).WithPrec(fine))), eigen.General))
			for _, v := range block.Values {
				if !slices.ContainsFunc(want, func(w eigen.Value) bool { return w.Overlaps(v.Complex) }) {
					t.Errorf("%v is not among %v", v.Complex, want)
				}
			}
			return want
		}
		if block, err := m.SingularBlock(box); err == nil {
			v := block.Values[0]
			for _, w := range truth(block, ball.Real{}, x, x.Neg(), ball.Real{}) {
				sum := w.Norm.Add(w.Re)
				if v.Im.IsExact() && v.Re.IsExact() {
					continue // its facts come from its own digits, and say nothing of the others
				}
				if v.OnProximalCircle && !sum.HasZero() || v.OnUnitCircle && !sum.Add(w.Re).HasZero() {
					t.Errorf("%+v states something false of %v", v, w.Complex)
				}
				if v.OnUnitCircle {
					unit++
				} else if v.OnProximalCircle {
					proximal++
				}
			}
		}
		if block, err := m.EigenBlock(eigen.NewValue(ball.Complex{Re: box})); err == nil {
			want := truth(block, x, ball.Real{}, ball.Real{}, ball.Real{})
			if v := block.Values[0]; v.StepNorm != nil {
				moduli++
				if !slices.ContainsFunc(want, func(w eigen.Value) bool {
					return w.Overlaps(v.Complex) && w.Norm.Add(w.Re).Add(w.Re).Add(ball.Int(1)).Overlaps(ball.Rat(v.StepNorm, fine))
				}) {
					t.Errorf("|λ|² is not %v in %v", v.StepNorm, want)
				}
			}
		}
	})
	if min(unit, proximal, moduli) < 10 {
		t.Errorf("too few facts were tried: %d, %d and %d", unit, proximal, moduli)
	}
}

func TestRandomMethodsAgreeWithTheirRuns(t *testing.T) {
	forRandomMethods(t, 600, []int{2, 1}, func(t *testing.T, random *rand.Rand, m *Method) {
		const n, small = 3, 1e-7
		f := curved{randomMatrix(random.Uint64(), n, n), 0.5}
		f.h.Scale(0.3, f.h)
		j := cycle(must(m.EstimateIncrement(f.h)), n, nil)
		size, _ := j.Dims()
		r := must(m.NewRun(f, make([]float64, n)))
		saved := r.State()
		if m.Adaptive() { // late in a run, whose second moment hardly moves
			moment := m.Option("second_moment")
			first, second := ball.NearestFloat(moment[0]), ball.NearestFloat(moment[1])
			saved.Updates, saved.SecondMoment = []int{math.MaxInt / 2, math.MaxInt / 2}, []float64{first, first, second}
		}
		differences := mat.NewDense(size, size, nil)
		for column := range size {
			for _, offset := range []float64{small, -small} {
				if err := r.Restore(saved); err != nil {
					t.Fatal(err)
				}
				clear(r.Point())
				r.Point()[column] = offset
				advance(t, r, 1)
				for i, x := range r.Point() {
					differences.Set(i, column, differences.At(i, column)+x/(2*offset))
				}
			}
		}
		if !mat.EqualApprox(j, differences, 1e-6) {
			t.Errorf("J is\n%v\nand the run gives\n%v", mat.Formatted(j), mat.Formatted(differences))
		}
		checkLinearRun(t, m, f, make([]float64, n))

		var left, right mat.Dense
		left.Mul(j, addStarts(m, f.h))
		right.Mul(addStarts(m, f.h), cycle(must(m.FromStart().Increment(ball.FromDense(f.h))).Mid(), n, nil))
		if !mat.EqualApprox(&left, &right, 1e-10) {
			t.Error("FromStart does not measure the states from their start")
		}
	})
}

// Traces of powers fix the eigenvalues of a cycle, and unlike them lose no digits where it is defective.
func TestRandomMethodsSplitIntoTheirBlocks(t *testing.T) {
	scaledCases := 0
	forRandomMethods(t, 1000, []int{2, 1}, func(t *testing.T, random *rand.Rand, m *Method) {
		if m = m.FromStart(); m.Adaptive() && random.IntN(2) == 0 {
			m = must(m.Freeze([]float64{1, 5, 2}))
		}
		scale, ok := m.RowScale(ball.Plain)
		if !ok {
			return
		}
		h := randomMatrix(random.Uint64(), 3, 3)
		h.Scale(0.3, h)
		rows := mat.DenseCopyOf(h)
		for i, s := range scale {
			rows.RowView(i).(*mat.VecDense).ScaleVec(s.Float64(), h.RowView(i))
		}
		scaledCases += len(scale) / 3
		var blocks []Block
		for _, mu := range eigenvalues(rows) {
			if imag(mu) >= 0 {
				blocks = append(blocks, must(m.EigenBlock(around(mu, 1e-15))))
			}
		}
		d := must(m.EstimateIncrement(h))
		for _, la := range wrappers(3, 0.6) {
			var power mat.Dense
			power.Pow(cycle(d, 3, la), 2)
			want, got := power.Trace(), 0.0
			for _, block := range blocks {
				var power mat.Dense
				power.Pow(cycle(block.D.Mid(), block.Params, la), 2)
				got += power.Trace()
			}
			if math.Abs(got-want) > 1e-9*(1+power.Norm(2)) {
				t.Errorf("with %v the blocks have the trace %v, and J has %v", la, got, want)
			}
		}
	})
	if scaledCases < 50 {
		t.Errorf("only %d methods had a row scale", scaledCases)
	}
}
