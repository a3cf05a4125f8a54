package noise

import (
	"context"
	"slices"
)

// A budget is the work that is left, in multiplications. Counting them, and not time, makes results the same on every machine.
type budget struct {
	ctx  context.Context
	left float64
	// slack is how many times the usual error an operator may make for now. An iteration
	// raises it as its residual falls, since each later vector then counts for less.
	slack     float64
	workspace // of the draw that is being applied
}

// What a product costs besides its multiplications, and how many times more it does on balls.
const callCost, entryCost, ballCost = 4000, 40, 20

// passCost is that of an entry in a sum of matrices.
const passCost = 8

func productCost(rows, inner, cols int) float64 {
	return callCost + float64(rows*cols)*float64(entryCost+inner)
}

func (b *budget) spent() bool { return b.left <= 0 || b.ctx.Err() != nil }

// A workspace hands out matrices of zeros, whose memory it uses again after a rewind.
type workspace struct {
	held [][]float64
	used int
}

func (w *workspace) rewind() { w.used = 0 }

func (w *workspace) zeros(rows, cols int) dense {
	if w.used++; w.used > len(w.held) {
		w.held = append(w.held, nil)
	}
	data := slices.Grow(w.held[w.used-1][:0], rows*cols)[:rows*cols]
	clear(data)
	w.held[w.used-1] = data
	return dense{rows, cols, data}
}
