package dynamics_test

import (
	"fmt"
	"log"
	"math/big"

	"lacheck/ball"
	"lacheck/dynamics"
)

// On min x max y: x*y, alternating gradient descent neither converges nor diverges.
func ExampleMethod_SingularBlock() {
	lr := dynamics.Option{Name: "lr", Values: []*big.Rat{big.NewRat(1, 2)}}
	method, err := dynamics.New("gd_alt", []dynamics.Option{lr}, []int{1, 1})
	if err != nil {
		log.Fatal(err)
	}
	block, err := method.SingularBlock(ball.Int(1))
	if err != nil {
		log.Fatal(err)
	}
	z := block.Values[0]
	fmt.Println(method, "has Re λ =", 1+z.Re.Float64(), "and |λ| = 1:", z.OnUnitCircle)
	// Output: gd_alt(lr = 0.5) has Re λ = 0.875 and |λ| = 1: true
}
