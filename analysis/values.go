package analysis

import (
	"fmt"
	"strings"

	"lacheck/expr"
	"lacheck/expr/graph"
	"lacheck/internal/slice"
)

// MaxShown limits the numbers in the value of one of SimulateOptions.Show.
const MaxShown = 1000

// A Value is a formula's value where a run ends.
type Value struct {
	Name    string     `json:"name"`
	Numbers []*float64 `json:"value"` // by row; nil where it is undefined or infinite
}

type formula struct {
	name string
	node *graph.Node
}

// objectives returns the players' losses and utilities, a zero-sum one once.
func (m *model) objectives() []formula {
	var list []formula
	program := m.game.Program
	for i, p := range program.Players {
		objective, scalar := map[expr.Kind]string{expr.Min: "loss", expr.Max: "utility"}[p.Kind]
		if !scalar || 0 <= p.Partner && p.Partner < i {
			continue
		}
		owner := program.Variables[p.Variables.From].Name
		if p.Variables.To > p.Variables.From+1 {
			owner += ", …"
		}
		list = append(list, formula{objective + " of " + owner, p.Body})
	}
	return list
}

// formulas returns the objectives, and then the given texts.
func (m *model) formulas(texts []string) ([]formula, error) {
	list := m.objectives()
	for _, text := range texts {
		node, err := m.game.Program.Expression("--show", text)
		if err != nil {
			return nil, err
		}
		if node.Size() > MaxShown {
			return nil, fmt.Errorf("--show %s has %d numbers, past the limit of %d", text, node.Size(), MaxShown)
		}
		list = append(list, formula{strings.TrimSpace(text), node})
	}
	return list, nil
}

func evaluate(formulas []formula, x []float64) []Value {
	machine := graph.NewMachine(graph.Floats(), slice.Map(formulas, func(f formula) *graph.Node { return f.node }), len(x), 0)
	machine.Run(graph.Point, x)
	values := make([]Value, len(formulas))
	for i, f := range formulas {
		values[i] = Value{f.name, slice.Map(machine.Value(i), finiteOrNil)}
	}
	return values
}
