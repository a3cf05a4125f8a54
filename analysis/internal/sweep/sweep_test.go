package sweep

import (
	"slices"
	"testing"

	"lacheck/analysis/internal/source"
	"lacheck/ball"
	"lacheck/internal/slice"
	"lacheck/report"
)

func TestSweepValues(t *testing.T) {
	for _, c := range []struct {
		so   Options
		want []float64
	}{
		{Options{Vary: "a=-0.3:0.3", Values: 7}, []float64{-0.3, -0.2, -0.1, 0, 0.1, 0.2, 0.3}},
		{Options{Vary: "a = 100 : 1e-2", Values: 5, Log: true}, []float64{0.01, 0.1, 1, 10, 100}},
		{Options{Vary: "a=3,1/4,3,-1"}, []float64{-1, 0.25, 3}},
		{Options{Vary: "a=0:pi", Values: 3}, []float64{0, 1.57, 3.14159265358979}},
		{Options{Vary: "a=2*pi/3,1/3,sqrt(2),sin(pi),-exp(-100)"}, []float64{-3.72007597602084e-44, 0, 1.0 / 3, 1.4142135623731, 2.0943951023932}},
	} {
		axes, err := c.so.axes(t.Context(), new(source.Game), lineValues)
		if err != nil {
			t.Fatalf("%+v: %v", c.so, err)
		}
		if got := slice.Map(axes[0].values, ball.NearestFloat); !slices.Equal(got, c.want) {
			t.Errorf("%+v: %v", c.so, got)
		}
	}
}

func TestWindowsInDoubtGetNoAnswer(t *testing.T) {
	for _, r := range []report.Ranges{{UndecidedK: [][2]int{{1, 2}}}, {Basis: report.Sampled}} {
		if got := answer(someWindow(&r), "some", "none"); got != "" {
			t.Errorf("%+v has the answer %q", r, got)
		}
	}
}
