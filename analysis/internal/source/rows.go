package source

import (
	"lacheck/autodiff"
	"lacheck/ball"
	"lacheck/expr"
	"lacheck/expr/graph"
	"lacheck/internal/slice"
)

// A Sampled point is one of a game that is the mean over some rows. Near it, the field of row i is bᵢ + Hᵢ δ.
type Sampled interface {
	// EstimateRow returns Hᵢ by rows, and bᵢ. Some entries are not finite where that row has a kink.
	EstimateRow(i int) (h, b []float64, err error)
	// EncloseRow is EstimateRow for every point in x.
	EncloseRow(i int, x []ball.Real, p ball.Prec) (h, b []ball.Real, err error)
}

// Rows returns the number of rows in the sample of a source, or 0 if it has none.
func Rows(s Source) int {
	if g, isGame := s.(*Game); isGame {
		return g.Program.Rows()
	}
	return 0
}

// RowField returns the field of one row of the game's sample.
func (g *Game) RowField(i int) (*autodiff.Field, error) { return autodiff.New(g.Program.Row(i)) }

func (p *gamePoint) EstimateRow(i int) (h, b []float64, err error) {
	return linearizeRow(p, i, p.point.X, (*autodiff.Field).Float)
}

func (p *gamePoint) EncloseRow(i int, x []ball.Real, prec ball.Prec) (h, b []ball.Real, err error) {
	data, _ := p.samples.Get(prec, func() (graph.Constants[ball.Real], error) {
		return graph.EvaluateConstants(graph.Balls(prec), slice.Map(p.game.Program.Row(0).Players, func(player expr.Player) *graph.Node { return player.Body })), nil
	})
	return linearizeRow(p, i, x, func(f *autodiff.Field) *autodiff.Evaluator[ball.Real] {
		e := f.Ball(prec)
		e.Know(data)
		return e
	})
}

func linearizeRow[T comparable](p *gamePoint, i int, x []T, evaluator func(*autodiff.Field) *autodiff.Evaluator[T]) (h, b []T, err error) {
	field, err := autodiff.New(p.game.Program.Row(i))
	if err != nil {
		return nil, nil, err
	}
	e, h, b := evaluator(field), make([]T, len(x)*len(x)), make([]T, len(x))
	e.Jacobian(h, x)
	e.Eval(b, x)
	return h, b, nil
}
