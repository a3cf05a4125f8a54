package eigen

import (
	"context"
	"fmt"
	"testing"

	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
	"lacheck/internal/kernel"
)

type workload struct {
	n    int
	prec ball.Prec
}

func benchmarkEach(b *testing.B, run func(ball.Matrix) error, workloads ...workload) {
	kernel.Use()
	for _, w := range workloads {
		b.Run(fmt.Sprintf("n=%d/prec=%d", w.n, w.prec), func(b *testing.B) {
			a := ball.FromDense(gaussian(seeded(1), w.n, w.n)).WithPrec(w.prec)
			for b.Loop() {
				if err := run(a); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkEnclose(b *testing.B) {
	benchmarkEach(b, func(a ball.Matrix) error { _, err := Enclose(a, General); return err },
		workload{2, ball.Plain}, workload{4, ball.Plain}, workload{100, ball.Plain}, workload{200, ball.Plain}, workload{1000, ball.Plain},
		workload{2, ball.Double}, workload{4, ball.Double}, workload{40, ball.Double}, workload{100, 128}, workload{10, 3400})
}

func BenchmarkEncloseSingular(b *testing.B) {
	benchmarkEach(b, func(a ball.Matrix) error { _, err := EncloseSingularContext(context.Background(), a); return err },
		workload{100, ball.Plain}, workload{1000, ball.Plain}, workload{100, 128})
}

func BenchmarkEstimate(b *testing.B) {
	kernel.Use()
	a := gaussian(seeded(1), 2000, 2000)
	for b.Loop() {
		e, err := Estimate(mat.DenseCopyOf(a))
		if err != nil {
			b.Fatal(err)
		}
		e.Spectrum([]int{0}, 0)
	}
}
