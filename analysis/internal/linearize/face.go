package linearize

import (
	"slices"

	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/game"
)

// onFace returns the route for the coordinates of a face. With strictly positive multipliers, J is block
// triangular: the method without projections along the face, and a small block for each held variable.
// The direction across a simplex's sum has no block, since the fast and the slow weights both keep that sum.
func (r Route) onFace(f *game.Face) (_ Route, err error) {
	if r.dim = len(f.Free); r.dim == 0 {
		r.kind, r.large = vertex, false
		return r, nil
	}
	if r.Method, err = r.Method.OnFace(f.Free); err != nil {
		return r, err
	}
	r.Rows, r.sizes = r.rowsOfJ(), r.Method.Sizes()
	if _, scalable := r.Method.RowScale(ball.Plain); r.kind != leading && scalable {
		r.kind, r.Rows = spectral, r.dim
	} else if r.kind != leading {
		r.kind = whole
	}
	r.large = r.large && (r.kind == leading || r.Rows > quickRows)
	return r, nil
}

// whyNotOnFace says why steps near a point may not follow its face, or returns "".
func (r Route) whyNotOnFace(f *game.Face) string {
	holdsAnEntry := func(rows [2]int) bool {
		return slices.ContainsFunc(f.Held, func(b game.Bound) bool { return rows[0] <= b.Variable && b.Variable < rows[1] })
	}
	switch {
	case slices.ContainsFunc(f.Simplices(), func(rows [2]int) bool { return !r.Method.SameGain(rows[0], rows[1]) }):
		return "Adam's second moment differs within a simplex, so the projected step need not rest at this point"
	case r.Method.Adaptive() && slices.ContainsFunc(f.Simplices(), holdsAnEntry):
		return "Adam scales the field at the zeros of a simplex to the same size as elsewhere, so nothing keeps them at 0"
	case len(f.Held) > 0 && !r.Method.KeepsBounds():
		return "the method is not proved to keep a variable at its bound in every step, so the step may have a kink"
	}
	return ""
}

// heldBlocks returns the block of each held variable.
func (r Route) heldBlocks(f *game.Face, p ball.Prec) ([]Block, error) {
	blocks := make([]Block, len(f.Held))
	for i, bound := range f.Held {
		b, err := r.Method.HeldBlock(bound.Variable, p)
		if err != nil {
			return nil, err
		}
		blocks[i] = Block{Block: b}
	}
	return blocks, nil
}

// Held returns the blocks of the variables that are held at a bound. They are the last of Blocks.
func (l Linearization) Held() []Block { return l.Blocks[len(l.Blocks)-l.held:] }

// distinct leaves out each block that is the same as the one before.
func distinct(blocks []Block) []Block {
	return slices.CompactFunc(slices.Clone(blocks), func(a, b Block) bool { return slices.EqualFunc(a.D.Data, b.D.Data, ball.Real.Same) })
}

// constantPiece is a block that does not move with the field.
func constantPiece(b Block) Piece {
	b.D = b.D.WithPrec(ball.Plain)
	return smallPiece(ball.Int(1), b.D.Rows, func(ball.Real) (Block, error) { return b, nil })
}

var _ dynamics.Projector = (*game.Field)(nil)
