package game

import (
	"testing"

	"lacheck/ball"
	"lacheck/internal/kernel"
)

const coupled200 = `A = eye(100) + 0.03*randn(100, 100, seed = 1); b = randn(100, seed = 2)
min x[100] max y[100]: x' * A * y + dot(b, x) + sum(softplus(x)) - sum(softplus(y))
at x = 0, y = 0`

// BenchmarkFind times everything after compilation: New, Find, and each point's H at Plain.
func BenchmarkFind(b *testing.B) {
	kernel.Use()
	for _, c := range []struct{ name, text string }{
		{"Eq9At", nonlinear + "at x = 0, y = 0"},
		{"ForsakenAt", forsaken + "at x = 0, y = 0"},
		{"Affine", "min x max y: 0.05*x^2 + x*y - 0.02*y^2 + x"},
		{"Eq9Search", nonlinear},
		{"FortyPoints", lattice},
		{"TripleRoot", "field x: sin(x) - x"},
		{"Ring", "min x, y: (x^2 + y^2 - 1)^2"},
		{"SoftmaxSearch", softmax},
		{"Variables200", coupled200},
	} {
		b.Run(c.name, func(b *testing.B) {
			program := compile(b, c.text).Program
			for b.Loop() {
				g, err := New(program)
				if err != nil {
					b.Fatal(err)
				}
				s, err := g.Find(Options{Prove: true})
				if err != nil {
					b.Fatal(err)
				}
				for _, p := range s.Points {
					p.Enclose(ball.Plain).Jacobian()
				}
			}
		})
	}
}

func BenchmarkEnclose3400(b *testing.B) {
	p := only(b, find(b, "min x max y: -log(2 + exp(-x*y)) + x/100 - y^2; at x = 0, y = 0"))
	for b.Loop() {
		p.Enclose(3400)
	}
}

// BenchmarkBilinear1000 times Eq. 10 from its text to its point and its coupling matrix.
func BenchmarkBilinear1000(b *testing.B) {
	for b.Loop() {
		p := only(b, findWith(b, "A = eye(1000) + 0.01*randn(1000, 1000, seed = 1)\nmin x[1000] max y[1000]: x' * A * y", Options{}))
		if !p.game.Bilinear() {
			b.Fatal("not bilinear")
		}
		p.game.coupling()
	}
}
