package game

import (
	"context"
	"fmt"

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
)

// MuchData reports that the game's data makes any precision above float64 take seconds or minutes.
// Finding and proving its points then keep to float64; an [Enclosure] still has the precision that is asked for.
func (g *Game) MuchData() bool {
	n := float64(g.Program.Dim())
	return g.numbers > muchData+dataPerEntry*n*n
}

// affordable is the precision at which this view evaluates what is asked at p. A lower one only widens an enclosure.
func (g *Game) affordable(p ball.Prec) ball.Prec {
	if !g.precise && g.MuchData() {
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

// ballBytes is the memory of one ball at precision p, with room for the garbage of computing it.
func ballBytes(p ball.Prec) float64 {
	if p == ball.Plain {
		return 40
	}
	return 400 + float64(p)/2
}

// AdmitRun refuses a game whose field does not fit in memory, for a base run and a Lookahead run side by side.
func (g *Game) AdmitRun(ctx context.Context) error {
	if g.light() {
		return nil
	}
	return memory.Admit(ctx, "evaluating this game", g.floatBytes(g.field.ValueFootprint()))
}

// light reports that no float64 evaluator of v, or of products with H, comes near the least budget.
func (g *Game) light() bool { return g.numbers < 1<<21 }

// floatBytes is the memory of the game with its float64 evaluators, given the footprint of one.
func (g *Game) floatBytes(f graph.Footprint) float64 {
	f.Own = fieldsAtOnce * (f.Own + vectorsPerField*float64(g.Program.Dim()))
	return f.Bytes(8)
}

// baseBytes is the memory of the game with evaluators of v and of products with H.
func (g *Game) baseBytes() float64 {
	if g.light() {
		return 8 * g.numbers
	}
	return g.floatBytes(g.field.ProductFootprint())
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
	return g.light() || memory.Fits(ctx, g.baseBytes()+g.field.BallFootprint().Bytes(ballBytes(ball.Plain)))
}

// admit abandons work that needs so many bytes beyond baseBytes, unless they fit.
func (g *Game) admit(work string, bytes float64) {
	if err := memory.Admit(g.ctx, work, g.baseBytes()+bytes); err != nil {
		panic(cancelled{err})
	}
}

// reserveBalls counts one more machine on balls. They all last as long as the game. The caller holds g.mu.
func (g *Game) reserveBalls(p ball.Prec, f graph.Footprint) {
	work := "bounding this game's field"
	if p > ball.Double {
		work += fmt.Sprintf(" at %d bits", p)
	}
	bytes := g.reserved + f.Bytes(ballBytes(p))
	g.admit(work, bytes)
	g.reserved = bytes
}
