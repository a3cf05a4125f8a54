package expr_test

import (
	"fmt"

	"lacheck/expr"
)

func ExampleCompile() {
	p, err := expr.Compile("toy.game", "min x[2] max y: sum(x)*y\nat x = [1, 2], y = 1/4\nusing eg(lr = 0.05)", expr.Config{})
	if err != nil {
		panic(err)
	}
	fmt.Println(p.Players[0].Text, p.At.Floats(), p.Using.Name, p.Using.Options[0].Values)
	// Output: sum(x)*y [1 2 0.25] eg [1/20]
}

func ExampleError() {
	_, err := expr.Compile("toy.game", "eps = 0.1\nmin x max y: x*y + esp*y^2", expr.Config{})
	fmt.Println(err)
	// Output:
	// toy.game:2:20: unknown name `esp`
	//     min x max y: x*y + esp*y^2
	//                        ^
	// hint: did you mean `eps`?
}
