package theorems

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"lacheck/ball"
	"lacheck/eigen"
)

// boxes returns the spectrum of J − I for boxes of λ, each given as re from, re to, im from, im to.
func boxes(sides ...[4]float64) eigen.Spectrum {
	var s eigen.Spectrum
	for _, b := range sides {
		s = append(s, eigen.NewValue(ball.Complex{Re: ball.Interval(b[0], b[1]).Sub(ball.Int(1)), Im: ball.Interval(b[2], b[3])}))
	}
	return s
}

func TestBetasCoverWideArguments(t *testing.T) {
	slow, fast := ball.Float(0.1), ball.Float(0.3)
	for _, c := range [][2]float64{{0.01, 0.02}, {0, 0.02}, {50, math.Inf(1)}} {
		beta1, beta2 := Betas(ball.Interval(c[0], c[1]), slow, fast)
		for _, end := range c {
			corner := ball.Float(min(end, 1000)).At(100)
			first, _ := Betas(corner, slow, slow)
			_, second := Betas(corner, fast, fast)
			if !beta1.Overlaps(first) || !beta2.Overlaps(second) {
				t.Errorf("c in %v: %v and %v miss %v and %v", c, beta1, beta2, first, second)
			}
		}
	}
}

// contradicts reports that a verdict on an enclosure is untrue of a member.
func contradicts(said, truth Verdict) bool { return said != Undecided && said != truth }

// The truth sits in a corner of each box, where a bound taken on the wrong side shows.
func TestVerdictsCoverTheCorners(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 9))
	forRandomSpectra(t, 250, func(lambdas []complex128, _ *Problem) {
		var exact, wide [][4]float64
		side := func(x float64) (from, to float64) {
			other := x + math.Pow(10, -1.5-3*r.Float64())*float64(2*r.IntN(2)-1)
			return min(x, other), max(x, other)
		}
		for _, l := range lambdas {
			b := [4]float64{real(l), real(l), imag(l), imag(l)}
			exact = append(exact, b)
			if b[0], b[1] = side(real(l)); imag(l) != 0 {
				b[2], b[3] = side(imag(l))
			}
			wide = append(wide, b)
		}
		sharp, p := New(boxes(exact...), ball.Plain), New(boxes(wide...), ball.Plain)
		if p.Goal == UnknownGoal {
			return
		}
		for i, e := range p.Eigenvalues() {
			if contradicts(e.Critical, sharp.Eigenvalues()[i].Critical) {
				t.Errorf("eigenvalue %d is critical: %s", i, e.Critical)
			}
		}
		admissible, doubtful := p.Periods(100)
		for k := 1; k <= 100; k++ {
			truth, verdict := sharp.Alpha(k)
			got, said := p.Alpha(k)
			if contradicts(said, verdict) || !slices.Contains(doubtful, k) && slices.Contains(admissible, k) != (verdict == Holds) ||
				said == Holds && !(got.Min.Overlaps(truth.Min) && got.Max.Overlaps(truth.Max) && got.Min.Less(got.Max)) {
				t.Errorf("k = %d: %s %v, but the truth is %s %v", k, said, got, verdict, truth)
			}
		}
	})
}

func TestAWideAngleStaysInDoubtUnderStrongGrowth(t *testing.T) {
	p := New(boxes([4]float64{1.5, 1.5, 0.59, 0.61}), ball.Plain)
	admissible, doubtful := p.Periods(300)
	for _, im := range []float64{0.59, 0.61} {
		for k := 1; k <= 300; k++ {
			helps := math.Cos(float64(k)*math.Atan2(im, 1.5)) < math.Pow(math.Hypot(1.5, im), -float64(k))
			if !slices.Contains(doubtful, k) && slices.Contains(admissible, k) != helps {
				t.Errorf("k = %d is misjudged at Im λ = %v", k, im)
			}
		}
	}
}

// For λ = 1 + aη² + iη and a tiny η, β1 is 1 + 2a.
func TestPeriodsOfATinyAngle(t *testing.T) {
	const eta = 0x1p-300
	z := ball.Complex{Re: ball.Interval(2.25*eta*eta, 4.25*eta*eta), Im: ball.Float(eta)}
	admissible, doubtful := New(eigen.Spectrum{eigen.NewValue(z)}, ball.Plain).Periods(12)
	if !slices.Equal(admissible, []int{10, 11, 12}) || !slices.Equal(doubtful, []int{6, 7, 8, 9}) {
		t.Errorf("admissible %v, doubtful %v", admissible, doubtful)
	}
}

func TestARadiusThatMayBeZero(t *testing.T) {
	p := New(boxes([4]float64{-0.1, 0.1, -0.1, 0.1}), ball.Plain)
	if !math.IsInf(p.LogRadius().Lo(), -1) || p.Theorem5().Assumptions[0].Verdict != Undecided {
		t.Errorf("ln ρ0 = %v, %+v", p.LogRadius(), p.Theorem5())
	}
	if r := New(spectrumOf(0), ball.Plain).Theorem5(); r.Assumptions[0].Verdict != Fails {
		t.Errorf("a radius of 0 gives %+v", r)
	}
}

func TestWhatMayBeCriticalRefutesNothing(t *testing.T) {
	for name, s := range map[string]eigen.Spectrum{
		"a radius that may be 1":   boxes([4]float64{0.9, 1.1, 0, 0}),
		"a modulus that may be 1":  boxes([4]float64{0.9, 1.1, 0, 0}, [4]float64{0, 0, 2, 2}),
		"a modulus that may be ρ0": boxes([4]float64{0.4, 0.6, 0, 0}, [4]float64{0, 0, 0.5, 0.5}),
		"an angle that may be 0":   boxes([4]float64{1.5, 1.5, -0.1, 0.1}),
	} {
		p := New(s, ball.Plain)
		if _, found := p.Obstacle(); found || p.Theorem4().Verdict.Or(p.Theorem5().Verdict) != Undecided {
			t.Errorf("%s: obstacle %v, theorems %s and %s", name, found, p.Theorem4().Verdict, p.Theorem5().Verdict)
		}
	}
}

func TestOnlyEqualBoxesMerge(t *testing.T) {
	p := New(boxes([4]float64{0, 0.1, 0.2, 1.5}, [4]float64{0, 0.1, 1.2, 1.5}), ball.Plain)
	if p.Goal != Stabilize {
		t.Errorf("the goal is %s", p.Goal)
	}
}

func TestNoOneMemberOfAClusterIsCertainlyCritical(t *testing.T) {
	cluster := [4]float64{0.5, 0.6, 0.1, 0.2}
	if e := New(boxes(cluster, cluster, cluster, cluster), ball.Plain).Eigenvalues()[0]; e.Critical != Undecided {
		t.Errorf("critical: %s", e.Critical)
	}
}

func TestAlgebraicPowersAreExact(t *testing.T) {
	m, power := New(pair("1", "1", 128), 128).modes[0], complex(1, 0)
	for k := 1; k <= 20; k++ {
		power *= 2 + 1i
		if re, norm := m.algebraicPower(k); !re.Equal(ball.Float(real(power))) || !norm.Equal(ball.Int(5).PowInt(k)) {
			t.Errorf("(2 + i)^%d gives %v and %v", k, re, norm)
		}
	}
}

func TestExactFactsAboutABox(t *testing.T) {
	unit, proximal := boxes([4]float64{0.599, 0.601, 0.799, 0.801}), boxes([4]float64{0.499, 0.501, 0.499, 0.501})
	unit[0].OnUnitCircle, proximal[0].OnProximalCircle = true, true
	if p := New(unit, ball.Plain); p.Goal != Stabilize {
		t.Errorf("on the unit circle the goal is %s", p.Goal)
	}
	if v := New(proximal, ball.Plain).Admissible(1); v != Fails {
		t.Errorf("on the proximal circle k = 1 %s", v)
	}
	tied := boxes([4]float64{0.539, 0.541, 0.719, 0.721}, [4]float64{0.719, 0.721, 0.539, 0.541})
	tied[0].StepNorm, tied[1].StepNorm = big.NewRat(81, 100), big.NewRat(81, 100)
	if e := New(tied, ball.Double).Eigenvalues(); e[0].Critical.And(e[1].Critical) != Holds {
		t.Errorf("equal moduli give %+v", e)
	}
}

func TestWhatAPartialSpectrumCannotShow(t *testing.T) {
	for _, c := range []struct {
		leading complex128
		unseen  float64
		goal    Goal
	}{{1 + 1i, 1.2, Stabilize}, {0.5 + 0.5i, 0.8, Accelerate}, {0.5 + 0.5i, math.Inf(1), UnknownGoal}} {
		p := (Rules{}).Pose(spectrumOf(c.leading), c.unseen, ball.Plain)
		if admissible, _ := p.Periods(20); p.Goal != c.goal || admissible != nil || p.Theorem4().Verdict.Or(p.Theorem5().Verdict) != Undecided {
			t.Errorf("%+v: goal %s, admissible %v", c, p.Goal, admissible)
		}
	}
}

// At k = 4, λ = 0.8 exp(iπ/4) alone admits α above 0.419, and a real 0.79 only α above 0.967.
func TestOnlyASeenEigenvalueRefutesASetting(t *testing.T) {
	p := (Rules{}).Pose(spectrumOf(complex(0.8/math.Sqrt2, 0.8/math.Sqrt2)), 0.79, ball.Plain)
	for alpha, want := range map[float64]Verdict{0.4: Fails, 0.7: Undecided, 0.97: Holds} {
		if got := p.setting(4, ball.Float(alpha)).Verdict; got != want {
			t.Errorf("α = %v %s, want %s", alpha, got, want)
		}
	}
	if got := (Rules{}).Pose(spectrumOf(0), math.Inf(1), ball.Plain).setting(4, ball.Float(0.5)).Verdict; got != Undecided {
		t.Errorf("beside a known 0 the setting %s", got)
	}
}

func TestAnIntervalInDoubtIsNarrowed(t *testing.T) {
	// β1 lies around 1 and β2 around 56, but neither is known to be that integer.
	r := New(boxes([4]float64{1 - 1e-4, 1 + 1e-4, 0.0997, 0.1}), ball.Plain).Theorem4()
	if !r.Narrowed || r.First.Int64() != 2 || r.Last.Int64() != 55 || r.Beta1.IsExact() || r.Beta2.IsExact() {
		t.Errorf("wide ends give %+v", r)
	}
	r = New(append(spectrumOf(1.01+0.1i), boxes([4]float64{0.959999, 0.960001, 0.28, 0.28})...), ball.Plain).Theorem4()
	if r.Verdict != Holds || !r.Narrowed {
		t.Errorf("an angle that may not count gives %+v", r)
	}
}

// The radius is within 1e-19 of its target here, and the set of α is (0, 1 − 1/k) or (1/k, 1).
func TestCloseCallsAreDecidedByTheRange(t *testing.T) {
	const eta = 0x1p-33
	for _, c := range []struct {
		re, alpha float64
		want      Verdict
	}{{0, 0.7, Holds}, {0, 0.8, Fails}, {-eta * eta, 0.3, Holds}, {-eta * eta, 0.2, Fails}} {
		z := ball.Complex{Re: ball.Float(c.re), Im: ball.Float(eta)}
		if got := New(eigen.Spectrum{eigen.NewValue(z)}, ball.Plain).setting(4, ball.Float(c.alpha)).Verdict; got != c.want {
			t.Errorf("%+v: %s", c, got)
		}
	}
	// 1 − α + αλ is 1/2 or −1/2 at the ends of (1/3, 1).
	if got := New(pair("-3/2", "0", 128), 128).setting(1, decimal("1/3", 128)).Verdict; got != Fails {
		t.Errorf("an exact tie with the base method %s", got)
	}
}

func TestConvergingIsNotEnoughWhenTheGoalIsUnknown(t *testing.T) {
	if got := New(boxes([4]float64{0, 0, 0.99, 1.01}), ball.Plain).setting(2, ball.Float(0.5)).Verdict; got != Undecided {
		t.Errorf("the setting %s", got)
	}
}

func TestEachAssumptionOfACorollaryCounts(t *testing.T) {
	p := New(pair("0", "0.1", 128), 128)
	for b, want := range map[Bilinear]Verdict{
		{true, false, "gd", true, true, p}:  Holds,
		{false, false, "gd", true, true, p}: Fails,
		{true, false, "eg", true, true, p}:  Fails,
		{true, false, "gd", false, true, p}: Fails,
		{true, false, "gd", true, false, p}: Undecided,
	} {
		if got := b.Corollary7().Verdict; got != want {
			t.Errorf("%+v: %s, want %s", b, got, want)
		}
	}
}
