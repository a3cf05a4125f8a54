package game

import (
	"math"
	"slices"

	"lacheck/ball"
	"lacheck/expr"
	"lacheck/internal/parallel"
	"lacheck/internal/slice"
)

// A set is where the variables of a game stay.
type set struct {
	*expr.Set
	inSimplex []bool
	enclosed  parallel.Memo[ball.Prec, [2]box]
}

func newSet(s *expr.Set) *set {
	inSimplex := make([]bool, len(s.Lo))
	for _, v := range s.Simplices {
		for i := range v.Size {
			inSimplex[v.Offset+i] = true
		}
	}
	return &set{Set: s, inSimplex: inSimplex}
}

// ends encloses the corners of s.Box. The caller must not modify them.
func (s *set) ends(p ball.Prec) (lo, hi box) {
	both, _ := s.enclosed.Get(p, func() ([2]box, error) { return [2]box{s.Box.Lo.Enclose(p), s.Box.Hi.Enclose(p)}, nil })
	return both[0], both[1]
}

// hasLower and hasUpper report whether variable i has that bound. An entry of a simplex needs no upper one.
func (s *set) hasLower(i int) bool { return !math.IsInf(s.Lo[i], 0) }
func (s *set) hasUpper(i int) bool { return !math.IsInf(s.Hi[i], 0) && !s.inSimplex[i] }

func (s *set) bounded() bool { return slice.Finite(s.Lo) && slice.Finite(s.Hi) }

// searched returns the corners of the box around the part of s in a search statement, which may be nil.
func (s *set) searched(search *expr.Box, p ball.Prec) (lo, hi box) {
	least, most := s.ends(p)
	if search == nil {
		return least, most
	}
	lo, hi = search.Lo.Enclose(p), search.Hi.Enclose(p)
	for i := range lo {
		if s.hasLower(i) {
			lo[i] = ball.Max(lo[i], least[i])
		}
		if s.hasUpper(i) || s.inSimplex[i] {
			hi[i] = ball.Min(hi[i], most[i])
		}
	}
	return lo, hi
}

// project moves rows lo to hi − 1 of x, which hold whole variables, to the nearest point of s.
func (s *set) project(x []float64, lo, hi int) {
	for _, v := range s.Simplices {
		if lo <= v.Offset && v.Offset < hi {
			entries := x[v.Offset : v.Offset+v.Size]
			shift := simplexShift(entries)
			for i := range entries {
				entries[i] -= shift
			}
		}
	}
	for i := lo; i < hi; i++ {
		x[i] = min(max(x[i], s.Lo[i]), s.Hi[i])
	}
}

// simplexShift returns the τ with Σ max(x − τ, 0) = 1. Each round takes it as if the entries
// above the last τ were all that count; it only rises, and ends when they are (Michelot, 1986).
func simplexShift(x []float64) float64 {
	shift := slices.Max(x) - 1
	for counted := len(x) + 1; ; {
		sum, count := 0.0, 0
		for _, entry := range x {
			if entry > shift {
				sum, count = sum+entry, count+1
			}
		}
		if count == 0 { // 1 is lost in rounding, or x is not finite
			return math.NaN()
		} else if count >= counted {
			return shift
		}
		shift, counted = (sum-1)/float64(count), count
	}
}

// Project moves rows lo to hi − 1 of x, which hold whole players, to the nearest point
// that meets the game's constraints. It does not allocate.
func (f *Field) Project(x []float64, lo, hi int) {
	if s := f.game.set; s != nil {
		s.project(x, lo, hi)
	}
}

// ProjectTangent sets u to P′(x) u, where P is the projection of all rows. At a kink, a bound counts as held.
func (f *Field) ProjectTangent(u, x []float64) {
	s := f.game.set
	if s == nil {
		return
	}
	for i, at := range x {
		if !s.inSimplex[i] && (at <= s.Lo[i] || at >= s.Hi[i]) {
			u[i] = 0
		}
	}
	for _, v := range s.Simplices {
		x, u := x[v.Offset:v.Offset+v.Size], u[v.Offset:v.Offset+v.Size]
		shift, sum, count := simplexShift(x), 0.0, 0.0
		for i := range x {
			if x[i] > shift {
				sum, count = sum+u[i], count+1
			}
		}
		for i := range x {
			if u[i] -= sum / count; x[i] <= shift {
				u[i] = 0
			}
		}
	}
}
