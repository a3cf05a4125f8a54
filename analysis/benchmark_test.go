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
