package eigen_test

import (
	"fmt"

	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
	"lacheck/eigen"
)

// This matrix has a Jordan block, which float64 alone cannot tell from a slow
// rotation. Its entries are exact, so at Double the eigenvalues are too.
func ExampleEnclose() {
	a := ball.FromDense(mat.NewDense(3, 3, []float64{
		0, 1, 0,
		0, 0, 1,
		2, -5, 4,
	}))
	spectrum, err := eigen.Enclose(a.WithPrec(ball.Double), eigen.General)
	if err != nil {
		panic(err)
	}
	for _, z := range spectrum {
		fmt.Println(z.Re, "real:", z.Im.IsZero())
	}
	// Output:
	// 2 real: true
	// 1 real: true
	// 1 real: true
}

func ExampleEstimate() {
	estimated, err := eigen.Estimate(mat.NewDense(3, 3, []float64{
		0, 2, 3,
		-2, 0, 6,
		-3, -6, 0,
	}))
	if err != nil {
		panic(err)
	}
	z := estimated.Spectrum([]int{0}, 0)[0]
	fmt.Printf("%v + %.6gi\n", z.Re, z.Im.Float64())
	// Output: 0 + 7i
}
