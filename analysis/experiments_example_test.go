package analysis_test

import (
	"fmt"
	"log"

	"lacheck/analysis"
)

func ExampleSimulate() {
	s, err := analysis.Simulate(analysis.Input{Text: "min x max y: x*y"},
		analysis.Options{K: []int{10}, Alpha: "0.5"}, analysis.SimulateOptions{From: "x=1,y=1", Steps: 2000})
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range s.Runs() {
		fmt.Printf("%s: %s at rate %.6f, predicted %.6f\n", r.Name(), r.Ending, *r.Measured, r.Predicted.Float64())
	}
	// Output:
	// base: diverging at rate 1.004988, predicted 1.004988
	// lookahead: converged at rate 0.989614, predicted 0.989614
}

func ExampleCompare() {
	c, err := analysis.Compare(analysis.Input{Text: "min x max y: x*y"}, analysis.Options{LR: "0.1"}, analysis.CompareOptions{NoTuning: true})
	if err != nil {
		log.Fatal(err)
	}
	first := c.Given[0]
	fmt.Println(first.Method, "with k =", first.Lookahead.K)
	// Output: gd_alt with k = 31
}

func ExampleSweep() {
	s, err := analysis.Sweep(analysis.Input{Text: "min x max y: x*y"}, analysis.Options{Method: "ogd"}, analysis.SweepOptions{Vary: "lr=0.1:1"})
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range s.Changes {
		fmt.Printf("%s: from %s to %s at lr = %.6f\n", c.Question, c.Below, c.Above, c.At)
	}
	// Output: goal: from accelerate to stabilize at lr = 0.577350
}
