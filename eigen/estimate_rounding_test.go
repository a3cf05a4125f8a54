package eigen

import (
	"math"
	"math/bits"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
)

// The matrices are exact: short binary fractions in a Hadamard basis.
func TestLargestValueOfAGradedMatrixHasRoomInItsBox(t *testing.T) {
	const n = 256
	order := rand.New(rand.NewPCG(3, 4)).Perm(n)
	q := mat.NewDense(n, n, nil)
	q.Apply(func(i, j int, _ float64) float64 { return float64(1-2*(bits.OnesCount(uint(i&order[j]))%2)) / 16 }, q)
	short := func(x float64) float64 { return math.Round(x*0x1p38) * 0x1p-38 }
	for angle := 0.2; angle < 3; angle += 0.2 {
		var a mat.Dense
		blocks := mat.NewDense(n, n, nil)
		for i := 0; i < n; i += 2 {
			z := cmplx.Rect(math.Pow(1e-11, float64(i)/n), angle)
			re, im := short(real(z)), short(imag(z))
			blocks.Slice(i, i+2, i, i+2).(*mat.Dense).Copy(mat.NewDense(2, 2, []float64{re, im, -im, re}))
		}
		a.Product(q, blocks, q.T())
		e, err := Estimate(&a)
		if err != nil {
			t.Fatal(err)
		}
		want := complex(blocks.At(0, 0), blocks.At(0, 1))
		i := slices.IndexFunc(e.Values(), func(z complex128) bool { return cmplx.Abs(z-want) < 1e-9 })
		if off, radius := cmplx.Abs(e.Values()[i]-want), e.Spectrum([]int{i}, 0)[i].Re.Radius(); !(off < radius/2) {
			t.Errorf("angle %.1f: off by %g, with an estimate of %g", angle, off, radius)
		}
	}
}

// Rounding errors of equal entries do not cancel.
func TestSymmetricMatrixOfOnesHasItsValuesInTheirBoxes(t *testing.T) {
	for _, n := range []int{33, 160, 260} {
		ones := mat.NewDense(n, n, slices.Repeat([]float64{1}, n*n))
		if class := EstimateDefiniteWithin(ones, 0); class != Unknown {
			t.Errorf("n = %d: a singular matrix with no negative value has class %v", n, class)
		}
		s := mustEstimate(t, ones).Spectrum(nil, 0)
		if zeros := count(s, Value.HasZero); zeros != n-1 || !s[n-1].Re.Contains(ball.Int(n)) {
			t.Errorf("n = %d: %d boxes hold 0, and the last is %v", n, zeros, s[n-1].Re)
		}
	}
}
