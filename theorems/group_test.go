package theorems

import (
	"math/cmplx"
	"math/rand/v2"
	"testing"

	"lacheck/ball"
	"lacheck/eigen"
	"lacheck/internal/slice"
)

func TestGroupsChangeNoResult(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 7))
	verdicts := map[Verdict]int{}
	for trial := range 40 {
		lambdas := make([]complex128, 64+r.IntN(200))
		for i := range lambdas {
			lambdas[i] = cmplx.Rect(1+0.01*float64(trial%3)-0.02*r.Float64()*r.Float64(), 0.05+0.1*r.Float64())
		}
		grouped, single := New(spectrumOf(lambdas...), ball.Plain), New(spectrumOf(lambdas...), ball.Plain)
		single.groups = []group{{places: slice.Count(0, len(single.modes))}}
		for _, k := range []int{1, 2, 5 + r.IntN(30), 35 + r.IntN(20), 60 + r.IntN(1000)} {
			stages := []Stage{{K: k, Alpha: ball.Float(r.Float64())}, {K: 2, Alpha: ball.Float(0.5), Inner: Usual()}}[:1+trial%2]
			got, verdict := grouped.Alpha(k)
			want, wanted := single.Alpha(k)
			if verdicts[verdict]++; verdict != wanted || !got.Max.Same(want.Max) {
				t.Errorf("trial %d, k = %d: α is %v (%v), want %v (%v)", trial, k, got, verdict, want, wanted)
			}
			if got, want := grouped.Schedule(stages), single.Schedule(stages); got.Verdict != want.Verdict || !got.Radius.Same(want.Radius) {
				t.Errorf("trial %d, k = %d: the outcome is %v, want %v", trial, k, got, want)
			}
		}
	}
	if verdicts[Holds] < 20 || verdicts[Fails] < 20 {
		t.Errorf("the verdicts are too alike: %v", verdicts)
	}
}

// Hulls of exact, zero, huge and wide modes may be infinite or undefined, and must then screen nothing that matters.
func TestGroupsKeepAwkwardModes(t *testing.T) {
	r := rand.New(rand.NewPCG(8, 8))
	awkward := []eigen.Spectrum{nil, spectrumOf(0), spectrumOf(1), spectrumOf(-1), spectrumOf(1i), spectrumOf(-1.5), spectrumOf(1e100i), pair("-0.4", "0.8", ball.Double),
		{eigen.NewValue(ball.Complex{Re: ball.Interval(-1.1, -0.9), Im: ball.Interval(-0.1, 0.1)})},
		{eigen.NewValue(ball.Complex{Re: ball.Interval(-0.01, 0.01), Im: ball.Interval(0.09, 0.11)})},
		{eigen.NewValue(ball.Complex{Re: ball.Undefined()})}}
	for trial := range 6 * len(awkward) {
		lambdas := make([]complex128, 64)
		for i := range lambdas {
			lambdas[i] = cmplx.Rect(0.99+0.02*float64(trial%2)-0.02*r.Float64(), 0.05+0.1*r.Float64())
		}
		spectrum, rules := append(spectrumOf(lambdas...), awkward[trial/6]...), Rules{Converge: r.IntN(3) == 0, Local: r.IntN(2) == 0}
		prec, unseen := []ball.Prec{ball.Plain, ball.Double, 128}[trial%3], []float64{0, 0, 0.9, 1.2}[r.IntN(4)]
		grouped, single := rules.Pose(spectrum, unseen, prec), rules.Pose(spectrum, unseen, prec)
		single.groups = []group{{places: slice.Count(0, len(single.modes))}}
		agree := func(x, y ball.Real) bool { return x.Same(y) || !x.Defined() && !y.Defined() }
		for _, k := range []int{1, 2 + r.IntN(60)} {
			got, verdict := grouped.Alpha(k)
			if want, wanted := single.Alpha(k); verdict != wanted || !agree(got.Max, want.Max) {
				t.Errorf("trial %d, k = %d: α is %v (%v), want %v (%v)", trial, k, got, verdict, want, wanted)
			}
			stages := []Stage{{K: k, Alpha: ball.Float(0.5), Inner: [][]Stage{nil, Usual()}[r.IntN(2)]}}
			if got, want := grouped.Schedule(stages), single.Schedule(stages); got.Verdict != want.Verdict || !agree(got.Radius, want.Radius) {
				t.Errorf("trial %d, k = %d: the outcome is %v, want %v", trial, k, got, want)
			}
		}
	}
}
