package game

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"lacheck/autodiff"
	"lacheck/expr/graph"
	"lacheck/internal/memory"
	"lacheck/internal/slice"
)

// A Field evaluates v and H = ∇v in float64. It is not safe for concurrent
// use: make one for each goroutine.
type Field struct {
	game       *Game
	float      *autodiff.Evaluator[float64] // of the whole game
	onFace     *faceField                   // nil unless game is that of a face
	restricted *graph.Machine[float64]
}

// NewField returns a new evaluator of the game's field.
func (g *Game) NewField() *Field {
	f := &Field{game: g, float: g.field.Float()}
	if g.face != nil {
		f.onFace = newFaceField(g.face, f.float)
	}
	return f
}

// polledField is NewField for the work of this view.
func (g *Game) polledField() *Field {
	f := g.NewField()
	f.float.Poll(g.poll)
	f.float.Reserve(func(size graph.Footprint) { // the constants of v are counted already
		g.admit("differentiating this game", 8*(size.Own+max(0, size.Shared-g.size.numbers)))
	})
	return f
}

// Jacobian returns H(x) in a new matrix. At a kink or a pole some entries are not finite.
func (g *Game) Jacobian(ctx context.Context, x []float64) (*mat.Dense, error) {
	return withContext(ctx, g, func(g *Game) *mat.Dense { return g.polledField().Jacobian(x) })
}

// Eval sets dst to v(x). After the first call it does not allocate.
func (f *Field) Eval(dst, x []float64) {
	if f.onFace != nil {
		f.onFace.eval(dst, x)
	} else {
		f.float.Eval(dst, x)
	}
}

// Product sets dst to H(x) u. After the first call it does not allocate, and
// what depends on x alone is kept until x changes.
func (f *Field) Product(dst, x, u []float64) {
	if f.onFace != nil {
		f.onFace.product(dst, x, u)
	} else {
		f.float.Product(dst, x, u)
	}
}

// TransposedProduct sets dst to H(x)' u, in the manner of Product.
func (f *Field) TransposedProduct(dst, x, u []float64) {
	if f.onFace != nil {
		f.onFace.transposedProduct(dst, x, u)
	} else {
		f.float.TransposedProduct(dst, x, u)
	}
}

// Jacobian returns H(x) in a new matrix. At a kink or a pole some entries are not finite.
func (f *Field) Jacobian(x []float64) *mat.Dense {
	if f.onFace != nil {
		return f.onFace.jacobian(x)
	}
	h := mat.NewDense(len(x), len(x), memory.Zeros[float64](len(x)*len(x)))
	f.float.Jacobian(h.RawMatrix().Data, x)
	return h
}

func (f *Field) operator(x []float64) operator {
	return operator{
		cols:      len(x),
		apply:     func(dst, u []float64) { f.Product(dst, x, u) },
		transpose: func(dst, u []float64) { f.TransposedProduct(dst, x, u) },
	}
}

// inDomain reports whether the players' bodies seem defined at x. The field may
// exist where they do not, as 1/x does for log x.
func (f *Field) inDomain(x []float64) bool {
	nodes := f.game.restricted
	if len(nodes) == 0 {
		return true
	}
	if f.onFace != nil {
		x = f.onFace.moveTo(x)
	}
	if f.restricted == nil {
		g := f.game.Program.Graph.Extend()
		f.restricted = graph.NewMachine(graph.Floats(), slice.Map(nodes, func(n *graph.Node) *graph.Node {
			if n.Size() < muchData {
				return n
			}
			return g.SumTo(g.Apply(graph.Abs, n), graph.Scalar()) // is NaN just where an element is, and needs no memory
		}), len(x), 0)
	}
	f.restricted.Run(graph.Point, x)
	for i := range nodes {
		if slices.ContainsFunc(f.restricted.Value(i), math.IsNaN) {
			return false
		}
	}
	return true
}

// evalInDomain is Eval, and reports whether the game is defined at x with a finite field.
func (f *Field) evalInDomain(dst, x []float64) bool {
	f.Eval(dst, x)
	return slice.Finite(dst) && f.inDomain(x)
}

// Residual returns max |v(x)| or, with constraints, max |x − P(x − v(x))|. It is not finite unless v(x) is.
func (f *Field) Residual(x []float64) float64 {
	v := make([]float64, len(x))
	if f.Eval(v, x); f.game.set != nil && slice.Finite(v) {
		moved := floats.SubTo(make([]float64, len(x)), x, v)
		f.Project(moved, 0, len(x))
		floats.SubTo(v, x, moved)
	}
	return slice.MaxAbs(v)
}

func (g *Game) residual(x []float64) (r float64) {
	g.withFloat(func(f *Field) { r = f.Residual(x) })
	return r
}

// A StrictField is a Field that has no value where the game has none, as 1/x does have where log x has not.
type StrictField struct {
	*Field
	Everywhere bool // the game is proved to be defined
}

// NewStrictField returns a new evaluator of the game's field within its domain.
func (g *Game) NewStrictField() StrictField { return StrictField{g.NewField(), g.DefinedEverywhere()} }

// Eval sets dst to v(x), or to NaN outside the domain.
func (f StrictField) Eval(dst, x []float64) {
	if f.Field.Eval(dst, x); !f.Everywhere && !f.inDomain(x) {
		for i := range dst {
			dst[i] = math.NaN()
		}
	}
}
