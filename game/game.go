package game

import (
	"context"
	"sync"

	"gonum.org/v1/gonum/mat"

	"lacheck/autodiff"
	"lacheck/ball"
	"lacheck/expr"
	"lacheck/expr/graph"
	"lacheck/internal/slice"
)

// A Game is a program with its field v: each player's gradient of its own loss,
// stacked in file order. It is safe for concurrent use.
type Game struct {
	Program *expr.Program

	ctx     context.Context // of the call that this view serves; see withContext
	precise bool            // that call chose its precision; see affordable
	*shared
}

// shared is what all views of a game have in common.
type shared struct {
	field      *autodiff.Field
	restricted []*graph.Node // the operations that can leave their domain
	mayKink    bool          // some operation may not be smooth within its domain
	mayBeRough bool          // some operation has a kink, a pole or an end of its domain that a point can reach
	operations float64       // about the number of scalar operations in the bodies
	size       size

	affine        func() bool
	bilinear      lazy[bool]
	floatCoupling lazy[*mat.Dense]
	exactAt       func() box // nil without at

	set  *set  // nil without constraints, and on a face
	face *Face // nil unless this is a game on one face; see onFace

	mu       sync.Mutex // guards the evaluators below
	holder   *Game      // the view that holds mu
	float    *Field
	balls    map[ball.Prec]*ballEvaluators
	reserved float64 // bytes, by the large machines of balls
}

// New is NewContext without a context.
func New(p *expr.Program) (*Game, error) { return NewContext(context.Background(), p) }

// NewContext differentiates p. It fails only if p is past a limit, or its field past the memory of ctx.
// That budget also serves its methods that take no context.
func NewContext(ctx context.Context, p *expr.Program) (*Game, error) {
	field, err := autodiff.New(p)
	if err != nil {
		return nil, err
	}
	g := &Game{Program: p, ctx: context.WithoutCancel(ctx), shared: &shared{field: field, balls: map[ball.Prec]*ballEvaluators{}}}
	g.float = g.NewField()
	g.float.float.Poll(g.pollHolder)
	bodies := slice.Map(p.Players, func(player expr.Player) *graph.Node { return player.Body })
	order := graph.Order(bodies...)
	g.size = sizeOf(order, field)
	for _, n := range order {
		g.operations += operations(n)
		g.mayBeRough, g.mayKink = g.mayBeRough || n.MayBeRough(), g.mayKink || !n.SmoothWhereDefined()
		if n.Restricted() {
			g.restricted = append(g.restricted, n)
		}
	}
	if err := g.admitField(); err != nil {
		return nil, err
	}
	g.affine = sync.OnceValue(func() bool { return field.Degree(field.All(), field.All()) <= 1 })
	if p.Set != nil {
		g.set = newSet(p.Set)
	}
	if p.At != nil {
		g.exactAt = sync.OnceValue(func() box { return p.At.Enclose(ball.Double) })
	}
	return g, nil
}

// Changed is the game of p, a variant of g's program, with g's budget.
func (g *Game) Changed(p *expr.Program) (*Game, error) { return NewContext(g.ctx, p) }

// Dim is the number of scalar variables.
func (g *Game) Dim() int {
	if g.face != nil {
		return len(g.face.Free)
	}
	return g.Program.Dim()
}

// Sizes lists each player's number of scalar variables.
func (g *Game) Sizes() []int {
	return slice.Map(g.Program.Players, func(p expr.Player) int {
		if g.face != nil {
			return g.face.freeBefore(p.Offset+p.Size) - g.face.freeBefore(p.Offset)
		}
		return p.Size
	})
}

// Work is [autodiff.Field.Work].
func (g *Game) Work() float64 { return g.field.Work() }

// IsMap reports whether the game is given by step statements. Its field is then
// v = x − F(x), so that F is gradient descent with step size 1.
func (g *Game) IsMap() bool { return g.Program.Players[0].Kind == expr.Step }

// small reports whether high precision and thorough searches cost little.
func (g *Game) small() bool { return g.Program.Dim() <= 16 && g.operations <= 5000 }

// boxCost is about the number of ball operations in enclosing v and H once and solving with H.
func (g *Game) boxCost() float64 {
	n := float64(g.Program.Dim())
	return 400 + 3*g.operations*(n+2) + n*n*(10+min(2*n, 50))
}

// operations weighs a node by its cost, in multiplications.
func operations(n *graph.Node) float64 {
	if n.Stage == graph.Constant {
		return 0
	}
	switch n.Op {
	case graph.MatMul:
		left, _ := n.Factors()
		return float64(n.Size() * left.Shape().Cols)
	case graph.Solve:
		return float64(n.Rows * (n.Size() + n.Args[0].Size()))
	case graph.Softmax, graph.LogSumExp:
		return float64(20 * n.Args[0].Size())
	case graph.Input, graph.Reshape, graph.Gather, graph.Scatter, graph.Concat, graph.Add, graph.Sub, graph.Mul, graph.Sqr:
		return float64(n.Size())
	}
	return float64(5 * n.Size())
}
