package ball_test

import (
	"fmt"
	"math/big"

	"lacheck/ball"
)

func Example() {
	tenth := ball.Rat(big.NewRat(1, 10), ball.Double)
	modulus := ball.Int(1).Add(tenth.Sqr())
	fmt.Println(modulus)
	fmt.Println(modulus.At(100).Log())
	fmt.Println(ball.Interval(-1, 3).Sqr(), ball.Interval(-1, 3).Log())
	// Output:
	// 1.01
	// [0.0099503308531680828482153575442589, 0.0099503308531680828482153575442713]
	// [0, 9] undefined
}

func ExampleSolve() {
	a := ball.Matrix{Rows: 2, Cols: 2, Data: []ball.Real{ball.Int(2), ball.Int(1), ball.Int(1), ball.Int(2)}}
	inverse, ok := ball.Solve(a.WithPrec(ball.Double), ball.Identity(2))
	fmt.Println(inverse.Data, ok)
	// Output: [2/3 -1/3 -1/3 2/3] true
}
