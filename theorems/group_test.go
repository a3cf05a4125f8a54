package theorems

import (
	"math/cmplx"
	"math/rand/v2"
	"testing"

	"lacheck/ball"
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
