package linearize

import (
	"cmp"
	"slices"

	"lacheck/ball"
	"lacheck/dynamics"
	"lacheck/eigen"
)

// A Block is a summand of J. A null direction of H is one along which nothing moves under any method,
// schedule or state policy, so it has the eigenvalue 1. J may have that for other reasons too: a Jordan
// block, a step size, or a state that never decays.
type Block struct {
	dynamics.Block
	Null []int // the places in Values that stand for null directions

	mostNull int // that H's own structure leaves room for
}

// Spectrum lists the eigenvalues of J − I, block by block; if transverse, without those of the null directions.
func Spectrum(blocks []Block, transverse bool) (all eigen.Spectrum) {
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
	var size float64
	for _, v := range spectrum {
		size = max(size, v.Re.Abs().Lo(), v.Im.Abs().Lo())
	}
	return func(v eigen.Value) bool { return v.HasZero() && width(v) <= 1e-4*size }
}

func width(v eigen.Value) float64 { return max(v.Re.Radius(), v.Im.Radius()) }

// markNull picks the eigenvalues that stand for null directions, the best known first.
func (s step) markNull(l *Linearization) {
	type place struct {
		*Block
		index int
	}
	var places []place
	neutral := Neutral(Spectrum(l.Blocks, false))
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
	most, known := s.nullity(l.Blocks)
	for _, p := range places {
		if l.Null < most && len(p.Null) < p.mostNull {
			p.Null, l.Null = append(p.Null, p.index), l.Null+1
		}
	}
	l.NullProved = known && l.Null == most
}

// nullity returns the dimension of H's null space if that is known, and else a bound on it.
func (s step) nullity(blocks []Block) (most int, known bool) {
	if s.kind == singular && !slices.ContainsFunc(blocks, func(b Block) bool { return b.mostNull == 2 }) {
		for _, b := range blocks {
			most += b.mostNull
		}
		return most, true
	}
	if s.accuracy.Prove && s.kind >= spectral {
		rank, err := s.point.rank.Get(s.accuracy, func() (int, error) {
			h, err := s.jacobian().Enclose(s.ctx, s.accuracy)
			if rank, exact := ball.Rank(h); exact {
				return rank, err
			}
			return -1, err
		})
		if err == nil && rank >= 0 {
			return s.dim - rank, true
		}
	}
	return s.dim, false
}
