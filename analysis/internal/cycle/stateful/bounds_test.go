package stateful

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/eigen"
	"lacheck/theorems"
)

// What signs says of wide coefficients must be true of the polynomials between them.
func TestSignsCoverWideCoefficients(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	for range 1500 {
		p := polynomial{ball.Int(2*r.IntN(2) - 1)}
		for range 1 + r.IntN(4) {
			p = p.mul(polynomial{ball.Float(-float64(r.IntN(9)) / 8), ball.Int(1)})
		}
		radius := math.Pow(10, -1-4*r.Float64()) * float64(r.IntN(4))
		for i, c := range p {
			p[i] = ball.Around(c.Float64()+radius*r.NormFloat64(), radius)
		}
		for _, piece := range p.signs(span{ball.Int(0), ball.Int(1)}) {
			for _, share := range []float64{1e-3, 0.25, 0.5, 0.75, 1 - 1e-3} {
				at := ball.Float(piece.from.Float64()*(1-share) + piece.to.Float64()*share)
				value := p.at(at.At(200))
				if piece.from.Less(at) && at.Less(piece.to) && piece.sign != 0 && signOf(value) != piece.sign {
					t.Fatalf("%v is %v at %v, in a piece of sign %d", p, value, at, piece.sign)
				}
			}
		}
	}
}

func TestADoubleRootSplitsARange(t *testing.T) {
	square := polynomial{ball.Float(0.25), ball.Int(-1), ball.Int(1)}
	if got := (region{{span{ball.Int(0), ball.Int(1)}, 1}}).restrict(square).stretches(); len(got) != 2 {
		t.Errorf("(t − 1/2)² is positive on %v", got)
	}
	if got := square.extend(nil, piece{span{ball.Int(0), ball.Float(0.5)}, 1}, piece{span{ball.Float(0.5), ball.Int(1)}, 1}); len(got) != 2 {
		t.Errorf("pieces are joined across a root: %v", got)
	}
}

func TestDoubtIsKeptAndWidensTheEnds(t *testing.T) {
	whole := region{{span{ball.Int(0), ball.Int(1)}, 1}}
	if v := whole.restrict(polynomial{ball.Interval(-1, 1)}).restrict(polynomial{ball.Int(1)}).verdict(); v != theorems.Undecided {
		t.Errorf("a sign in doubt gives %s", v)
	}
	above, below := polynomial{ball.Interval(-0.3, -0.2), ball.Int(1)}, polynomial{ball.Interval(0.7, 0.8), ball.Int(-1)}
	got := whole.restrict(above).restrict(below).stretches()
	if len(got) != 1 || !got[0].from.Contains(ball.Interval(0.2, 0.3)) || !got[0].to.Contains(ball.Interval(0.7, 0.8)) {
		t.Errorf("the ends are %v", got)
	}
}

func TestATieIsSettledOnlyWhereItMustLie(t *testing.T) {
	for _, c := range []struct {
		critical theorems.Verdict
		last     ball.Real
		want     ball.Real
	}{
		{theorems.Holds, ball.Int(1), ball.Int(0)},
		{theorems.Undecided, ball.Int(1), ball.Interval(0, 1)},
		{theorems.Holds, ball.Interval(-1, 1), ball.Interval(0, 1)},
	} {
		conditions := []polynomial{{ball.Interval(-1, 1)}, {c.last}, {ball.Int(1)}}
		if settleTie(conditions, c.critical); !conditions[0][0].Same(c.want) {
			t.Errorf("%+v: %v", c, conditions[0][0])
		}
	}
}

func TestHurwitzConditionsOfACubic(t *testing.T) {
	for constant, want := range map[int]bool{5: true, 6: false} { // (s + 2)(s² + 3) has the constant 6
		q := bivariate{{ball.Int(constant)}, {ball.Int(3)}, {ball.Int(2)}, {ball.Int(1)}}
		if stable := !slices.ContainsFunc(q.conditions(), func(c polynomial) bool { return !c[0].Positive() }); stable != want {
			t.Errorf("s³ + 2s² + 3s + %d is stable: %v", constant, stable)
		}
	}
}

func TestPeriodsStayDecidedUnderStrongGrowth(t *testing.T) {
	s := sample{mat.NewDense(4, 4, []float64{1, -0.5, -0.25, 0, 0.5, 1, 0, -0.25, 0, 1, 0.5, 0, -1, 0, 0, 0.5}), 2, false}
	if _, doubtful, _ := s.problem(t, ball.Plain).Periods(200, 1e4); len(doubtful) > 0 {
		t.Errorf("in doubt: %v", doubtful)
	}
}

// keptState is a block whose one parameter and one state decay on their own.
func keptState(parameter, state ball.Real) *Problem {
	d := ball.Matrix{Rows: 2, Cols: 2, Data: []ball.Real{parameter, {}, {}, state}}
	spectrum := eigen.Spectrum{eigen.NewValue(ball.Complex{Re: parameter}), eigen.NewValue(ball.Complex{Re: state})}
	return New(context.Background(), theorems.New(spectrum, ball.Plain), []Block{{D: d, Params: 1, Growth: 1, Critical: theorems.Holds}}, dynamics.Keep, true)
}

func TestASettingIsJudgedAgainstTheGoal(t *testing.T) {
	// λ = −1/2 and 1/8, so the cycle has 1 − 3α/2 and 1/8.
	outcome, _ := keptState(ball.Float(-1.5), ball.Float(-0.875)).Schedule([]theorems.Stage{{K: 1, Alpha: ball.Float(0.5)}})
	if outcome.Verdict != theorems.Holds || !outcome.Radius.Contains(ball.Float(0.25)) || outcome.Radius.Radius() > 1e-12 {
		t.Errorf("accelerating gives %+v", outcome)
	}
	if outcome, _ = keptState(ball.Around(-2, 1e-3), ball.Float(-0.875)).Schedule([]theorems.Stage{{K: 1, Alpha: ball.Float(0.5)}}); outcome.Verdict != theorems.Undecided {
		t.Errorf("a radius that may be 1 gives %+v", outcome)
	}
}

// After a reset α = 1 is not the base method, so a radius near the target there is no known tie.
func TestAResetSettlesNoTie(t *testing.T) {
	p := keptState(ball.Around(-1.5, 1e-3), ball.Float(-0.5))
	ranges, _ := New(t.Context(), p.base, []Block{p.blocks[0].Block}, dynamics.Reset, true).Alpha(1)
	if len(ranges) != 1 || ranges[0].Max.IsExact() {
		t.Errorf("the ranges are %v", ranges)
	}
}

func TestAScaleThatOverflowsLeavesDoubt(t *testing.T) {
	p := keptState(ball.Float(-0x1p-1070), ball.Float(-0.5))
	if _, verdict := p.Alpha(1); !p.accelerating() || verdict != theorems.Undecided {
		t.Errorf("goal %s, verdict %s", p.base.Goal, verdict)
	}
}

// The parameters halve at each step, while the states, which are reset, double.
func TestASampledRangeReachesItsEnd(t *testing.T) {
	j := mat.DenseCopyOf(mat.NewDiagDense(6, []float64{0.5, 0.5, 0.5, 2, 2, 2}))
	if ranges, _ := (sample{j, 3, true}).problem(t, ball.Plain).Alpha(1); len(ranges) != 1 || !ranges[0].Max.Equal(ball.Int(1)) {
		t.Errorf("the ranges are %v", ranges)
	}
}

// Without a proof too, a block of intervals stands for all its members. Its first parameter sets the radius, 1 + αd.
func TestAWideBlockIsNotTakenForItsMiddle(t *testing.T) {
	p := sample{mat.DenseCopyOf(mat.NewDiagDense(6, []float64{0.5, -0.5, -0.5, 0.1, 0.1, 0.1})), 3, false}.problem(t, ball.Plain)
	b := p.blocks[0].Block
	b.D.Set(0, 0, ball.Interval(-0.75, -0.25))
	outcome, _ := New(t.Context(), p.base, []Block{b}, p.state, false).Schedule([]theorems.Stage{{K: 1, Alpha: ball.Float(0.5)}})
	if !outcome.Radius.Contains(ball.Interval(0.625, 0.875)) {
		t.Errorf("the radius is %v", outcome.Radius)
	}
}

// Among many wide blocks only some get all the care, which must not show in the radius.
func TestManyWideBlocksGiveTheRadiusOfTheSlowest(t *testing.T) {
	r, stages := rand.New(rand.NewPCG(4, 4)), []theorems.Stage{{K: 40, Alpha: ball.Float(0.5)}}
	for _, width := range []float64{1e-11, 1e-6, 1e-3} {
		p, want := anySample(r).problem(t, ball.Plain), ball.Int(0)
		var blocks []Block
		for range 3 * mostBinding {
			b := anySample(r).problem(t, ball.Plain).blocks[0].Block
			b.D = b.D.Map(func(x ball.Real) ball.Real { return x.Widen(ball.Float(width)) })
			own, _ := New(t.Context(), p.base, []Block{b}, p.state, true).Schedule(stages)
			blocks, want = append(blocks, b), ball.Max(want, own.Radius)
		}
		got, _ := New(t.Context(), p.base, blocks, p.state, true).Schedule(stages)
		if !(math.Abs(got.Radius.Lo()-want.Lo())+math.Abs(got.Radius.Hi()-want.Hi()) < 1e-14*want.Hi()) {
			t.Errorf("width %g: the radius is %v, want %v", width, got.Radius, want)
		}
	}
}

// A block of so many rows has only float64, and keeps none of its powers.
func TestALargeEstimatedBlockHasThePowersOfItsParts(t *testing.T) {
	const copies = mostKeptRows/2 + 1
	s := randomSample(rand.New(rand.NewPCG(5, 5)), 1)
	p, d := s.problem(t, ball.Plain), mat.NewDense(2*copies, 2*copies, nil)
	for i := range 4 * copies {
		d.Set(i/2%2*copies+i/4, i%2*copies+i/4, p.blocks[0].D.Data[i%4].Float64())
	}
	large := p.newBlock(Block{Float: eigen.NewModal(t.Context(), d), Params: copies})
	for _, k := range []int{3, 15} {
		if got, want := large.floatPower(k).At(7, copies+7), p.blocks[0].floatPower(k).At(0, 1); !(math.Abs(got/want-1) < 1e-12) {
			t.Errorf("k = %d: an entry is %v, want %v", k, got, want)
		}
	}
}
