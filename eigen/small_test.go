package eigen

import (
	"math/rand/v2"
	"slices"
	"testing"

	"lacheck/ball"
)

// The matrix is a triangular one with the planted diagonal, under the similarities that add row 0 to each other row.
func TestEncloseComplexFindsPlantedValues(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 60 {
		n, radius := 1+trial%4, []float64{0, 1e-13, 3}[trial%3]
		var a [4][4]complex128
		var want []complex128
		for i := range n {
			for j := i; j < n; j++ {
				a[i][j] = complex(float64(4*j+random.IntN(3)-6), float64(random.IntN(9)-4))
			}
			want = append(want, a[i][i])
		}
		for i := 1; i < n; i++ {
			for j := range n {
				a[i][j] += a[0][j]
			}
			for j := range n {
				a[j][0] -= a[j][i]
			}
		}
		got, err := EncloseComplex(n, func(i, j int) ball.Complex {
			return ball.Complex{Re: ball.Around(real(a[i][j]), radius), Im: ball.Around(imag(a[i][j]), radius)}
		})
		for _, z := range want {
			if err != nil || len(got) != n || !slices.ContainsFunc(got, func(v Value) bool {
				return v.Overlaps(ball.Complex{Re: ball.Float(real(z)), Im: ball.Float(imag(z))}) && (radius > 1 || v.Re.Radius() < 1e-8)
			}) {
				t.Fatalf("%v is not tightly in %v (%v)", z, got, err)
			}
		}
	}
}
