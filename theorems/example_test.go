package theorems_test

import (
	"fmt"

	"lacheck/ball"
	"lacheck/eigen"
	"lacheck/theorems"
)

// Gradient descent with step size 1/8 on x·y has the eigenvalues 1 ± i/8.
func Example() {
	shifted := ball.Complex{Im: ball.Float(0.125)}
	p := theorems.New(eigen.Spectrum{eigen.NewValue(shifted), eigen.NewValue(shifted.Conj())}, ball.Plain)
	r := p.Theorem4()
	fmt.Println(p.Goal, r.Verdict, r.First, r.Last)

	alphas, _ := p.Alpha(2)
	fmt.Printf("k = 2: α below %.6f\n", alphas.Max.Float64()) // 2/(4 + 1/64)
	// Output:
	// stabilize holds 2 44
	// k = 2: α below 0.498054
}
