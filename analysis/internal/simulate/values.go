package simulate

import (
	"math"
	"slices"
	"strings"

	"lacheck/expr"
	"lacheck/expr/graph"
	"lacheck/internal/option"
	"lacheck/internal/slice"
	"lacheck/report"
)

// MaxShown limits the numbers in the value of one of SimulateOptions.Show.
const MaxShown = 1000

type formula struct {
	name string
	node *graph.Node
}

// objectives returns the players' losses and utilities, a zero-sum one once.
func (e *experiment) objectives() []formula {
	var list []formula
	program := e.game.Program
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

// compileFormulas returns the objectives, and then the given texts.
func (e *experiment) compileFormulas(texts []string) ([]formula, error) {
	list := e.objectives()
	for _, text := range texts {
		node, err := e.game.Program.Expression(option.Spell(e.ctx, "{SimulateOptions.Show}"), text)
		if err != nil {
			return nil, err
		}
		if node.Size() > MaxShown {
			return nil, option.Errorf(e.ctx, "{SimulateOptions.Show} %s has %d numbers, past the limit of %d", text, node.Size(), MaxShown)
		}
		list = append(list, formula{strings.TrimSpace(text), node})
	}
	return list, nil
}

// evaluate gives each formula its own machine, as the nodes of two texts do not mix.
func evaluate(formulas []formula, x []float64) []report.Value {
	return slice.Map(formulas, func(f formula) report.Value {
		machine := graph.NewMachine(graph.Floats(), []*graph.Node{f.node}, len(x), 0)
		machine.Run(graph.Point, x)
		return report.Value{Name: f.name, Numbers: slice.Map(machine.Value(0), finiteOrNil)}
	})
}

// definedAt reports that the field and the players' objectives are finite at x.
func (e *experiment) definedAt(x []float64) bool {
	return finiteOrNil(e.residual(x)) != nil &&
		!slices.ContainsFunc(evaluate(e.objectives(), x), func(v report.Value) bool { return v.Numbers[0] == nil })
}

// residual is [game.Field.Residual].
func (e *experiment) residual(x []float64) float64 { return e.game.NewField().Residual(x) }

// projected returns the nearest point to x that meets the constraints.
func (e *experiment) projected(x []float64) []float64 {
	x = slices.Clone(x)
	e.game.NewField().Project(x, 0, len(x))
	return x
}

// affine reports that a step is an affine map.
func (e *experiment) affine() bool { return e.game.Affine() && !e.game.Info().Constrained }

// finiteOrNil returns nil for what JSON cannot hold.
func finiteOrNil(x float64) *float64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return nil
	}
	return &x
}
