package autodiff_test

import (
	"fmt"

	"lacheck/autodiff"
	"lacheck/expr"
)

func Example() {
	p, err := expr.Compile("toy.game", "min x max y: x^2*y", expr.Config{})
	if err != nil {
		panic(err)
	}
	f, err := autodiff.New(p)
	if err != nil {
		panic(err)
	}
	e, x := f.Float(), []float64{3, 2}
	v, h := make([]float64, 2), make([]float64, 4)
	e.Eval(v, x)
	e.Jacobian(h, x)
	fmt.Println(v, h, f.Degree(f.All(), f.All()))
	// Output: [12 -9] [4 6 -6 0] 2
}
