package graph_test

import (
	"fmt"

	"lacheck/expr/graph"
)

func Example() {
	g := graph.New()
	x := g.Input(graph.Point, 0, graph.Column(2))
	length := g.Reduce(graph.Norm, g.Add(x, g.Int(1)), graph.Scalar())

	m := graph.NewMachine(graph.Floats(), []*graph.Node{length}, 2, 0)
	m.Run(graph.Point, []float64{2, 3})
	fmt.Println(m.Value(0))
	// Output: [5]
}
