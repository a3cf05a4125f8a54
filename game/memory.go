package game

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"lacheck/autodiff"
	"lacheck/ball"
	"lacheck/expr/graph"
	"lacheck/internal/memory"
)

const (
	// fieldsAtOnce is how many float64 evaluators are alive together, in Newton's method, in
	// the estimate of its error and in the analysis. Each has about vectorsPerField of the point's length.
	fieldsAtOnce, vectorsPerField = 3, 8
	// denseCopies counts H, its scaled copy, and the two more that a singular H needs.
	denseCopies = 4
	// muchData is the size of a game's nodes, beyond dataPerEntry for each entry of H, from which one
	// evaluation in rationals or at high precision takes seconds.
	muchData, dataPerEntry = 1 << 18, 16
	// muchTangent is the same for the derivatives of the nodes that vary, beyond tangentPerEntry.
	muchTangent, tangentPerEntry = 1 << 23, 64
	// fieldNodeBytes is the memory of a node of v, with those that it gives rise to in three derivatives.
	fieldNodeBytes = 3000
)

// size counts what a game's graph holds.
type size struct {
	nodes, numbers, varying float64 // of the bodies; the last are the numbers that are not constant
	fieldNodes              float64 // of v, that are not constant
}

func sizeOf(order []*graph.Node, field *autodiff.Field) size {
	varying := slices.DeleteFunc(slices.Clone(order), func(n *graph.Node) bool { return n.Stage == graph.Constant })
	return size{float64(len(order)), graph.Numbers(order), graph.Numbers(varying), float64(field.Nodes())}
}

// MuchData reports that the game's data makes any precision above float64 take seconds or minutes.
// Finding and proving its points then keep to float64; an [Enclosure] still has the precision that is asked for.
func (g *Game) MuchData() bool {
	n := float64(g.Program.Dim())
	return g.size.numbers+g.size.nodes > muchData+dataPerEntry*n*n || g.size.varying*n > muchTangent+tangentPerEntry*n*n
}

// affordable is the precision at which this view evaluates what is asked at p. A lower one only widens an enclosure.
func (g *Game) affordable(p ball.Prec) ball.Prec {
	if p != ball.Plain && !g.precise && (g.MuchData() || !memory.Fits(g.ctx, g.baseBytes()+g.enclosedBytes(p)+2*g.size.numbers*ballBytes(p))) {
		return ball.Plain
	}
	return p
}

// withPrecision is withContext for work whose precision the caller chose.
func withPrecision[R any](ctx context.Context, g *Game, work func(*Game) R) (R, error) {
	return withContext(ctx, g, func(g *Game) R {
		g.precise = true
		return work(g)
	})
}

// unlimited is the context of a method that has no way to report a refusal.
func unlimited() context.Context { return memory.With(context.Background(), math.MaxInt) }

// ballBytes is the memory of one ball at precision p, with room for the garbage of computing it.
func ballBytes(p ball.Prec) float64 {
	switch p {
	case ball.Plain:
		return 40
	case ball.Double:
		return 200
	}
	return 400 + float64(p)/2
}

// admitField refuses a game whose field does not fit in memory.
func (g *Game) admitField() error {
	bytes := graph.NodeBytes * (g.size.nodes + g.size.fieldNodes)
	if !g.light() {
		bytes += g.floatBytes(g.field.ValueFootprint())
	}
	return memory.Admit(g.ctx, "evaluating this game", bytes)
}

// light reports that no float64 evaluator of v, or of products with H, comes near the least budget.
func (g *Game) light() bool { return g.size.numbers < 1<<21 }

// floatBytes is the memory of the game with its float64 evaluators, given the footprint of one.
func (g *Game) floatBytes(f graph.Footprint) float64 {
	f.Own = fieldsAtOnce * (f.Own + vectorsPerField*float64(g.Program.Dim()))
	return 8 * (f.Own + f.Shared)
}

// baseBytes is the memory of the game with evaluators of v and of products with H.
func (g *Game) baseBytes() float64 {
	graphs := graph.NodeBytes*g.size.nodes + fieldNodeBytes*g.size.fieldNodes
	if g.light() || !memory.Fits(g.ctx, graphs) { // measuring builds one of them
		return graphs + 8*g.size.numbers
	}
	return graphs + g.floatBytes(g.field.ProductFootprint())
}

// fitsDense reports whether Newton's method has the memory to form and factor the blocks of H.
func (g *Game) fitsDense() bool {
	entries := float64(g.Dim()) * float64(g.Dim())
	if sizes := g.Sizes(); g.Bilinear() {
		entries = float64(sizes[0]) * float64(sizes[1])
	}
	return memory.Fits(g.ctx, g.baseBytes()+8*denseCopies*entries)
}

// enclosedBytes is the memory of an enclosure of H, and of a solve with it.
func (g *Game) enclosedBytes(p ball.Prec) float64 {
	n := float64(g.Program.Dim())
	return (2*ballBytes(ball.Plain) + ballBytes(p)) * n * n
}

// FitsProof reports whether enclosures of v and H in float64 have the memory that they need.
func (g *Game) FitsProof(ctx context.Context) bool {
	return g.light() || memory.Fits(ctx, g.baseBytes()+g.field.BallFootprint().Own*ballBytes(ball.Plain))
}

// AdmitBoxFields refuses so many evaluators from [Game.NewBoxField] at once, unless they fit in the memory of ctx.
func (g *Game) AdmitBoxFields(ctx context.Context, count int) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	each := g.field.BallFootprint().Own * ballBytes(ball.Plain)
	return memory.Admit(ctx, "following boxes of starts in this game", g.baseBytes()+g.reserved+float64(count)*each)
}

// admit abandons work that needs so many bytes beyond baseBytes, unless they fit.
func (g *Game) admit(work string, bytes float64) {
	if err := memory.Admit(g.ctx, work, g.baseBytes()+bytes); err != nil {
		panic(cancelled{err})
	}
}

// ifItFits returns what prove does, or false if that is refused its memory.
func (g *Game) ifItFits(prove func(*Game) bool) bool {
	proved, err := withContext(g.ctx, g, prove)
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		panic(cancelled{err})
	}
	return proved
}

// reserveBalls counts one more machine on balls. They all last as long as the game. The caller holds g.mu.
func (g *Game) reserveBalls(p ball.Prec, f graph.Footprint) {
	work := "bounding this game's field"
	if p > ball.Double {
		work += fmt.Sprintf(" at %d bits", p)
	}
	bytes := g.reserved + f.Own*ballBytes(p)
	g.admit(work, bytes)
	g.reserved = bytes
}
