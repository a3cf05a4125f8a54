package autodiff

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"lacheck/ball"
	"lacheck/expr"
	"lacheck/internal/kernel"
)

const (
	nonlinear = "eps = 0.001\nmin x max y: -log(2 + exp(-x*y)) + eps*(-y^2/2 + y^4/4)\nat x = 0, y = 0"
	forsaken  = "p(t) = t^2/4 - t^4/2 + t^6/6\nmin x max y: x*(y - 0.45) + p(x) - p(y)"
	dense     = `n = 500
A = randn(n, n, seed = 1)/20; B = randn(n, n, seed = 2)/20; C = randn(n, n, seed = 3)/20
min x[n]: x' * A * y + sum(softplus(C @ x)) + dot(x, x)/2
min y[n]: tanh(x)' * B * y + sum(y^4)/4`
)

// gan has two networks with two hidden layers each, and 52,000 parameters.
func gan(activation string) string {
	return fmt.Sprintf(`h = 156; n = 256
Z = randn(n, 8, seed = 1); X = randn(n, 2, seed = 2)
G = %[1]s(%[1]s(Z @ W1 + b1) @ W2 + b2) @ W3 + b3
D(P) = %[1]s(%[1]s(P @ V1 + c1) @ V2 + c2) @ v3 + c3
min W1[8, h], b1[h], W2[h, h], b2[h], W3[h, 2], b3[2]: mean(softplus(-D(G)))
min V1[2, h], c1[h], V2[h, h], c2[h], v3[h], c3: mean(softplus(-D(X))) + mean(softplus(D(G)))`, activation)
}

func bilinear(n int) string {
	return fmt.Sprintf("n = %d; A = randn(n, n, seed = 1)\nmin x[n] max y[n]: x' * A * y", n)
}

func BenchmarkCompileAndDifferentiate(b *testing.B) {
	for b.Loop() {
		compile(b, nonlinear)
	}
}

func BenchmarkSmall(b *testing.B) {
	for name, text := range map[string]string{"nonlinear": nonlinear, "forsaken": forsaken} {
		f, x := compile(b, text), []float64{0.3, 0.7}
		b.Run(name+"/field", func(b *testing.B) {
			e, v := f.Float(), make([]float64, 2)
			for b.Loop() {
				e.Eval(v, x)
			}
		})
		b.Run(name+"/box field and Jacobian", func(b *testing.B) {
			e, box, v, h := f.Ball(ball.Plain), balls(x, 0.01), make([]ball.Real, 2), make([]ball.Real, 4)
			for b.Loop() {
				e.Eval(v, box)
				e.Jacobian(h, box)
			}
		})
	}
}

func BenchmarkDenseJacobian(b *testing.B) {
	kernel.Use()
	x, h := uniform(rand.New(rand.NewPCG(1, 2)), 1000, -1, 1), make([]float64, 1000*1000)
	for b.Loop() {
		compile(b, dense).Float().Jacobian(h, x)
	}
}

func BenchmarkCoupling(b *testing.B) {
	f, x := compile(b, bilinear(2000)), make([]float64, 4000)
	for b.Loop() {
		f.Float().Block(expr.Span{To: 1}, expr.Span{From: 1, To: 2}, x)
	}
}

func BenchmarkGAN(b *testing.B) {
	kernel.Use()
	for _, activation := range []string{"tanh", "relu"} {
		f, r := compile(b, gan(activation)), rand.New(rand.NewPCG(1, 2))
		n, e := f.program.Dim(), f.Float()
		x, u, dst := uniform(r, n, -0.2, 0.2), uniform(r, n, -1, 1), make([]float64, n)
		b.Run(activation+"/field", func(b *testing.B) {
			for b.Loop() {
				e.Eval(dst, x)
			}
		})
		b.Run(activation+"/product", func(b *testing.B) {
			for b.Loop() {
				e.Product(dst, x, u)
			}
		})
	}
}
