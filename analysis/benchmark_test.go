package analysis

import "testing"

func BenchmarkAnalyze(b *testing.B) {
	UseTunedKernels()
	dense := "A = eye(n) + randn(n, n, seed = 1)/n\nB = randn(n, n, seed = 2)/n\n" +
		"min x[n]: x' * A * y + norm(x)^2/20\nmax y[n]: x' * (A + B) * y - norm(y)^2/20\n"
	for _, c := range []struct {
		name string
		in   Input
		o    Options
	}{
		{"two variables", example(b, "nonlinear"), Options{At: "x=0,y=0"}},
		{"search", example(b, "forsaken"), Options{}},
		{"momentum", example(b, "xy"), Options{Method: "gd(momentum=0.5)"}},
		{"optimistic", example(b, "xy"), Options{Method: "ogd"}},
		{"1000 digits", example(b, "nonlinear"), Options{Digits: 1000}},
		{"proved, 200 variables", Input{Text: dense + "n = 100"}, Options{}},
		{"estimated, 1000 variables", Input{Text: dense + "n = 500"}, Options{}},
		{"bilinear, 2000 variables", example(b, "bilinear"), Options{}},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				onlyPoint(b, c.in, c.o)
			}
		})
	}
}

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
