package linearize

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/eigen"
	"lacheck/internal/kernel"
)

// A Block is a summand of J. A null direction of H is one along which nothing moves under any method,
// schedule or state policy, so it has the eigenvalue 1. J may have that for other reasons too: a Jordan
// block, a step size, or a state that never decays.
type Block struct {
	dynamics.Block
	Null     []int // the places in Values that stand for null directions
	Part     int   // the first variable of the component of H that it is all of, if J is split so
	Possible bool  // it is part of an outline, and may stand for nothing in J

	// Halves, if not nil, covers a block of an outline with two narrower ones.
	Halves func() ([]Block, error)
	// Float is J − I in float64, where a J with state is one block. If that is large and its errors are not bounded, D is left out.
	Float *eigen.Modal

	mostNull int          // that H's own structure leaves room for
	mu       *eigen.Value // the eigenvalue of H, or
	sigma    *ball.Real   // the singular value, that it comes from
	own      *step        // that made it from a component of H

	scaled func(t ball.Real) (Block, error) // in an outline, the block for the field times t
}

// mostInIntervals is the number of rows up to which an estimated block gets its D.
const mostInIntervals = 64

// keep gives an estimated block a copy of its J − I.
func (b *Block) keep(ctx context.Context, d *mat.Dense) {
	own := kernel.Of(d.RawMatrix()).Clone()
	if b.Float = eigen.NewModal(ctx, mat.NewDense(own.Rows, own.Cols, own.Data)); own.Rows <= mostInIntervals {
		b.D = ball.FromDense(d)
	}
}

// Spectrum lists the eigenvalues of J − I, block by block; if transverse, without those of the null directions.
func Spectrum(blocks []Block, transverse bool) eigen.Spectrum {
	all := make(eigen.Spectrum, 0, 2*len(blocks))
	for _, b := range blocks {
		for i, v := range b.Values {
			if !transverse || !slices.Contains(b.Null, i) {
				all = append(all, v)
			}
		}
	}
	return all
}

// Neutral returns the test for an eigenvalue of J − I that is 0, or cannot be told from it although its error is
// small beside the spectrum. One with a wide enclosure is unknown, not neutral.
func Neutral(spectrum eigen.Spectrum) func(eigen.Value) bool {
	most := 1e-4 * size(spectrum)
	return func(v eigen.Value) bool { return v.HasZero() && width(v) <= most }
}

// Wide returns the test for an eigenvalue whose middle would mislead a picture or a search.
func Wide(spectrum eigen.Spectrum) func(eigen.Value) bool {
	most := 1e-2 * size(spectrum)
	return func(v eigen.Value) bool { return width(v) > most }
}

func size(spectrum eigen.Spectrum) (least float64) {
	for _, v := range spectrum {
		least = max(least, v.Re.Abs().Lo(), v.Im.Abs().Lo())
	}
	return least
}

func width(v eigen.Value) float64 { return max(v.Re.Radius(), v.Im.Radius()) }

// markNull picks the eigenvalues that stand for null directions, the best known first.
func (s step) markNull(l *Linearization) {
	type place struct {
		*Block
		index int
	}
	if !slices.ContainsFunc(l.Blocks, func(b Block) bool { return b.mostNull > 0 }) {
		return
	}
	var places []place
	neutral := Neutral(Spectrum(l.Blocks, false))
	if s.Ranged { // all enclosures are wide, so unless NullProved the caller must check the count
		neutral = eigen.Value.HasZero
	}
	for i, b := range l.Blocks {
		for j, v := range b.Values {
			if b.mostNull > 0 && neutral(v) {
				places = append(places, place{&l.Blocks[i], j})
			}
		}
	}
	if places == nil {
		return
	}
	slices.SortStableFunc(places, func(a, b place) int { return cmp.Compare(width(a.Values[a.index]), width(b.Values[b.index])) })
	nullity := s.nullity(l.Blocks, len(places))
	for _, p := range places {
		if l.Null < nullity.most && len(p.Null) < p.mostNull {
			p.Null, l.Null = append(p.Null, p.index), l.Null+1
		}
	}
	l.NullProved = nullity == count{l.Null, l.Null}
}
