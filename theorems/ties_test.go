package theorems

import (
	"math"
	"slices"
	"testing"

	"lacheck/ball"
	"lacheck/eigen"
)

func TestExactTiesAreSettled(t *testing.T) {
	onCircle := pair("-1/2", "0", 128) // λ = exp(±iπ/3)
	for i := range onCircle {
		onCircle[i].Im, onCircle[i].Norm = decimal("3/4", 128).Sqrt(), ball.Int(1)
	}
	for _, c := range []struct {
		name        string
		spectrum    eigen.Spectrum
		first, last int64
		excluded    int
	}{
		{"Re λ = 1", pair("0", "0.1", 128), 2, 55, 1},
		{"Re 1/λ = 1", pair("-1/101", "10/101", 128), 2, 55, 1},
		{"λ⁶ = 1", onCircle, 1, 5, 6},
	} {
		p := New(c.spectrum, 128)
		r := p.Theorem4()
		if p.Goal == Accelerate {
			r = p.Theorem5()
		}
		if r.Verdict != Holds || r.Narrowed || r.First.Int64() != c.first || r.Last.Int64() != c.last || p.Admissible(c.excluded) != Fails ||
			!r.Beta1.Equal(ball.Int(c.excluded)) && !r.Beta2.Equal(ball.Int(c.excluded)) {
			t.Errorf("%s: %+v", c.name, r)
		}
	}
}

func TestDoubtIsUndecided(t *testing.T) {
	box := func(re, im ball.Real) eigen.Spectrum {
		return eigen.Spectrum{eigen.NewValue(ball.Complex{Re: re, Im: im})}
	}
	p := New(box(ball.Around(-0.2, 1e-9), ball.Around(0.6, 1e-9)), ball.Plain)
	if p.Goal != UnknownGoal || p.Theorem4().Verdict != Undecided || p.Theorem5().Verdict != Undecided || p.Admissible(3) != Holds {
		t.Errorf("a radius that may be 1 gives %s, %+v", p.Goal, p.Theorem4())
	}
	p = New(box(ball.Float(0.1), ball.Around(1e-8, 2e-8)), ball.Plain)
	if r := p.Theorem4(); r.Verdict != Undecided || r.Assumptions[1].Witness != 0 {
		t.Errorf("an eigenvalue that may be real gives %+v", r)
	}
	p = New(box(ball.Around(0, 1e-12), ball.Float(0.1)), ball.Plain)
	if _, doubtful := p.Periods(10); !slices.Equal(doubtful, []int{1}) || !p.Theorem4().Narrowed {
		t.Errorf("an unproved tie at k = 1 leaves %v in doubt", doubtful)
	}
}

func TestRealCriticalEigenvalues(t *testing.T) {
	for _, lambda := range []complex128{1, 1.5, 0.75} {
		p := New(spectrumOf(0.5i, lambda), ball.Plain)
		admissible, doubtful := p.Periods(50)
		if i, found := p.Obstacle(); !found || i != 2 || admissible != nil || doubtful != nil {
			t.Errorf("λ = %v leaves %v and %v", lambda, admissible, doubtful)
		}
	}
	p := New(spectrumOf(-1.5, 0.5), ball.Plain)
	if admissible, _ := p.Periods(6); p.Theorem4().Verdict != Fails || !slices.Equal(admissible, []int{1, 3, 5}) {
		t.Errorf("λ = −1.5 leaves %v", admissible)
	}
}

func TestBoundsBeyondTheRangeOfFloat64(t *testing.T) {
	grows, _ := New(spectrumOf(-2), ball.Plain).Alpha(5001) // 2/(1 + 2⁵⁰⁰¹)
	near(t, "ln αmax", grows.Max.Log(), -5000*math.Ln2, 1e-9)
	shrinks, _ := New(spectrumOf(-0.5), ball.Plain).Alpha(5001) // 1 − 2r/(1 + r) with r = 2⁻⁵⁰⁰¹
	near(t, "ln(1 − αmin)", ball.Int(1).Sub(shrinks.Min).Log(), -5000*math.Ln2, 1e-9)
}

func TestPartOfASpectrum(t *testing.T) {
	leading := 1 / complex(1, 0.0583981735103817)
	const k, unseen = 37, 0.9895
	alphas, verdict := (Rules{}).Pose(spectrumOf(leading), unseen, ball.Plain).Alpha(k)
	if verdict != Holds {
		t.Fatal(verdict)
	}
	near(t, "αmin", alphas.Min, (1-math.Pow(0.9982991757314, k))/(1-math.Pow(unseen, k)), 1e-9)

	blind := (Rules{}).Pose(spectrumOf(complex(1, 0.3)), math.Inf(1), ball.Plain)
	if blind.Theorem4().Verdict != Undecided || blind.setting(6, ball.Float(0.5)).Verdict != Undecided || blind.setting(6, ball.Float(0.8)).Verdict != Fails {
		t.Error("a partial list must refute a setting, and prove none")
	}
}
