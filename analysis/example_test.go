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
