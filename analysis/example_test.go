package analysis_test

import (
	"fmt"
	"log"

	"lacheck/analysis"
)

func ExampleAnalyze() {
	game := analysis.Input{Text: `
		eps = 0.001
		min x max y: -log(2 + exp(-x*y)) + eps*(-y^2/2 + y^4/4)`}
	report, err := analysis.Analyze(game, analysis.Options{K: []int{5}})
	if err != nil {
		log.Fatal(err)
	}
	p := report.Points[0]
	fmt.Println(p.Goal, p.Theorem4.Verdict, p.Evidence)
	fmt.Println("β:", p.Theorem4.Beta1, p.Theorem4.Beta2, "k:", p.Theorem4.Periods())
	fmt.Println("α below", p.Alpha[0].Max, "at k = 5")
	// Output:
	// stabilize holds proved
	// β: 0.909986 176.083 k: 1 to 176
	// α below 0.817595 at k = 5
}

// With K and Alpha, the report's verdict is on that one setting.
func ExampleAnalyze_setting() {
	options := analysis.Options{Method: "gd(lr = 0.1, momentum = 0.5)", K: []int{5}, Alpha: "0.5"}
	report, err := analysis.Analyze(analysis.Input{Text: "min x max y: x*y"}, options)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Verdict, report.Points[0].Setting.Radius)
	// Output: holds 0.979857
}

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
