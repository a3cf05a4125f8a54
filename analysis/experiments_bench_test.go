package analysis

import "testing"

// BenchmarkSimulate takes b.N steps in each of the two runs, so that an allocation in a step would show.
func BenchmarkSimulate(b *testing.B) {
	in := example(b, "forsaken")
	b.ReportAllocs()
	s, err := Simulate(in, Options{Method: "gd", K: []int{5}, Alpha: "0.5"}, SimulateOptions{From: "x=1,y=1", Steps: b.N})
	if err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(float64(s.Base.Steps+s.Lookahead.Steps)/b.Elapsed().Seconds(), "steps/s")
}

func BenchmarkCompare(b *testing.B) {
	in := example(b, "nonlinear")
	for b.Loop() {
		if _, err := Compare(in, Options{}, CompareOptions{}); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkSweep(b *testing.B) {
	in := example(b, "nonlinear")
	for _, c := range []struct{ name, method, vary string }{
		{"lr", "gd", "lr=0.01:1"},
		{"constant", "gd", "eps=-0.1:0.1"},
		{"momentum", "gd", "momentum=-0.9:0.9"},
		{"lr-with-momentum", "gd_alt(momentum=-0.5)", "lr=0.01:1"},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				if _, err := Sweep(in, Options{Method: c.method}, SweepOptions{Vary: c.vary, Values: 1000}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
