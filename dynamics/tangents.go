package dynamics

import (
	"slices"
	"sort"
)

// An algebra does the arithmetic of row-major matrices of T. The zero value of T is the number 0.
type algebra[T any] interface {
	add(x, y T) T
	// combine sets dst = a u + b w.
	combine(dst []T, a T, u []T, b T, w []T)
	// multiply sets dst = h u, where u has n rows.
	multiply(dst, h, u []T, n int)
	// solve replaces b by a⁻¹ b, where a is n×n and may be overwritten. It reports whether a is regular.
	solve(a, b []T, n int) bool
}

// tangents is the machine of the linear view, where v(x) = H x. A register holds a block of tangents,
// one to a column. The first seeds columns start from a unit parameter, and any others from a unit state.
// The machine holds x less its start, so that a tiny step is never added to a 1.
type tangents[T any] struct {
	algebra[T]
	h            []T // n×n
	coefficients []coefficients[T]
	owner        []int // of each row, ascending
	gain         []T   // of each row
	seeds        int

	n, columns int
	lo, hi     int // the rows being written
	moved      []T
	hasMoved   bool
	registers  [registerCount][]T
}

// increment runs one base step, and returns the columns of D = J − I that belong to the first seeds
// parameters and to their state.
func (t *tangents[T]) increment(m *Method) ([]T, error) {
	t.n, t.hi = len(t.owner), len(t.owner)
	t.columns = t.seeds * (1 + m.States())
	d := make([]T, t.n*t.columns*(1+m.States()))
	t.moved = d[:t.n*t.columns]
	if m.stateful {
		t.registers[state] = d[t.n*t.columns:]
		t.addToStateSeeds(one)
	}
	if err := m.step(t); err != nil {
		return nil, err
	}
	if m.stateful {
		t.addToStateSeeds(minusOne)
	}
	return d, nil
}

func (t *tangents[T]) addToStateSeeds(c coefficient) {
	for i := range t.seeds {
		entry := &t.row(t.registers[state], i)[t.seeds+i]
		*entry = t.add(*entry, t.value(c, i))
	}
}

func (t *tangents[T]) block(r register) []T {
	if t.registers[r] == nil {
		t.registers[r] = make([]T, t.n*t.columns)
	}
	return t.registers[r]
}

func (t *tangents[T]) row(block []T, i int) []T { return block[i*t.columns : (i+1)*t.columns] }

func (t *tangents[T]) value(c coefficient, row int) T { return t.coefficients[t.owner[row]][c] }

func (t *tangents[T]) rowsOf(player int) (lo, hi int) {
	return sort.SearchInts(t.owner, player), sort.SearchInts(t.owner, player+1)
}

func (t *tangents[T]) turn(player int) { t.lo, t.hi = t.rowsOf(player) }

func (t *tangents[T]) field(dst register) {
	out := t.block(dst)
	if t.hasMoved {
		t.multiplyRows(out, t.h, t.moved)
	} else {
		clear(out[t.lo*t.columns : t.hi*t.columns])
	}
	t.addFieldAtStart(out)
}

func (t *tangents[T]) fieldAhead(dst register, c coefficient, u register) {
	t.combineRows(t.block(shift), one, t.moved, c, t.block(u))
	t.product(dst, shift)
	t.addFieldAtStart(t.block(dst))
}

// addFieldAtStart adds H times the unit parameters, which needs no product.
func (t *tangents[T]) addFieldAtStart(out []T) {
	for i := t.lo; i < t.hi; i++ {
		row, unit := t.row(out, i)[:t.seeds], t.value(one, i)
		t.algebra.combine(row, unit, row, unit, t.h[i*t.n:][:t.seeds])
	}
}

func (t *tangents[T]) product(dst, u register) { t.multiplyRows(t.block(dst), t.h, t.block(u)) }

func (t *tangents[T]) transposedProduct(dst, u register) {
	transposed := make([]T, len(t.h))
	for i := range t.n {
		for j := range t.n {
			transposed[i*t.n+j] = t.h[j*t.n+i]
		}
	}
	t.multiplyRows(t.block(dst), transposed, t.block(u))
}

func (t *tangents[T]) multiplyRows(dst, h, u []T) {
	t.multiply(dst[t.lo*t.columns:t.hi*t.columns], h[t.lo*t.n:t.hi*t.n], u, t.n)
}

func (t *tangents[T]) combine(dst register, a coefficient, u register, b coefficient, w register) {
	t.combineRows(t.block(dst), a, t.block(u), b, t.block(w))
}

func (t *tangents[T]) combineRows(dst []T, a coefficient, u []T, b coefficient, w []T) {
	for i := t.lo; i < t.hi; i++ {
		t.algebra.combine(t.row(dst, i), t.value(a, i), t.row(u, i), t.value(b, i), t.row(w, i))
	}
}

func (t *tangents[T]) scale(row []T, by T) {
	var nothing T
	t.algebra.combine(row, by, row, nothing, row)
}

func (t *tangents[T]) normalize(u, _ register) {
	for i := t.lo; i < t.hi; i++ {
		t.scale(t.row(t.block(u), i), t.gain[i])
	}
}

func (t *tangents[T]) solveCoupled(u register) error {
	coupling := slices.Clone(t.h)
	for i, player := range t.owner {
		lo, hi := t.rowsOf(player)
		clear(coupling[i*t.n+lo : i*t.n+hi])
	}
	return t.solveShifted(coupling, u)
}

func (t *tangents[T]) implicit(dst register) error {
	t.field(dst)
	t.combine(dst, descent, dst, zero, dst)
	return t.solveShifted(slices.Clone(t.h), dst)
}

// solveShifted replaces u by (I + Λ a)⁻¹ u, and overwrites a.
func (t *tangents[T]) solveShifted(a []T, u register) error {
	for i := range t.n {
		row := a[i*t.n : (i+1)*t.n]
		t.scale(row, t.value(lr, i))
		row[i] = t.add(row[i], t.value(one, i))
	}
	if !t.solve(a, t.block(u), t.n) {
		return ErrSingular
	}
	return nil
}

func (t *tangents[T]) move(c coefficient, u register) {
	t.combineRows(t.moved, one, t.moved, c, t.block(u))
	t.hasMoved = true
}
