package dynamics

import (
	"slices"
	"sort"

	"lacheck/internal/memory"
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

// tangents is the machine of the linear view, where v(x) = H x. A register holds a block of tangents, one to a
// column. The first seeds columns start from a unit parameter, and each further seeds from a unit state.
type tangents[T any] struct {
	algebra[T]
	h       []T   // n×n
	numbers [][]T // of each coefficient, for each player
	owner   []int // of each row, ascending
	gain    []T   // of each row
	seeds   int
	held    bool // the rows are at a bound, so a projection takes them to 0; otherwise it leaves them alone

	n, columns    int
	one, minusOne T
	registers     []tangent[T]
	moved         bool // z has been written
}

// A tangent is its block plus, if it is a point, the start of z. A tiny step is thus never added to a 1.
type tangent[T any] struct {
	block   []T
	isPoint bool
}

// increment runs a step, and returns the columns of D = J − I that belong to the first seeds parameters and
// to their states.
func (t *tangents[T]) increment(m *Method, program []operation) ([]T, error) {
	t.n, t.columns, t.moved = len(t.owner), t.seeds*len(m.kept), false
	t.one, t.minusOne = t.numbers[m.index(one)][0], t.numbers[m.index(minusOne)][0]
	t.registers = make([]tangent[T], len(m.registers))
	size := t.n * t.columns
	d := memory.Zeros[T](size * len(m.kept))
	for k, r := range m.kept {
		t.registers[r] = tangent[T]{d[k*size:][:size], k == 0}
		if k > 0 {
			t.addToDiagonal(r, k, 0, t.n, t.one)
		}
	}
	for i := range program {
		if err := t.run(m, &program[i]); err != nil {
			return nil, err
		}
	}
	for k, r := range m.kept {
		t.convertRows(r, 0, t.n, t.registers[r].isPoint, k == 0)
		if k > 0 {
			t.addToDiagonal(r, k, 0, t.n, t.minusOne)
		}
	}
	return d, nil
}

func (t *tangents[T]) run(m *Method, op *operation) (err error) {
	lo, hi, isPoint := 0, t.n, false
	if op.player != allPlayers {
		if lo, hi = t.rowsOf(op.player); lo == hi {
			return nil
		}
	}
	switch op.kind {
	case combineKind, normalizeKind:
		isPoint = t.combineRows(op, lo, hi)
	case fieldKind, productKind:
		t.product(op, t.h, lo, hi)
	case transposedKind:
		t.product(op, t.transposed(), lo, hi)
	case coupledKind, implicitKind:
		err = t.solveShifted(op, t.numbers[m.index(lr)], t.numbers[m.index(descent)])
		if t.held { // d = P(…) − z, and z has not moved
			t.addToDiagonal(op.dst, 0, lo, hi, t.minusOne)
		}
	case projectKind:
		if isPoint = t.registers[op.dst].isPoint && !t.held; t.held {
			clear(t.rows(op.dst, lo, hi))
		}
	}
	if dst := &t.registers[op.dst]; hi-lo == t.n {
		dst.isPoint = isPoint
	} else {
		t.convertRows(op.dst, lo, hi, isPoint, dst.isPoint)
	}
	t.moved = t.moved || op.dst == 0
	return err
}

// transposed returns Hᵀ. It reads H in strips of rows, which stay in the cache.
func (t *tangents[T]) transposed() []T {
	const strip = 16
	transposed := memory.Zeros[T](len(t.h))
	for from := 0; from < t.n; from += strip {
		for i := range t.n {
			for j := from; j < min(from+strip, t.n); j++ {
				transposed[i*t.n+j] = t.h[j*t.n+i]
			}
		}
	}
	return transposed
}

// rows returns rows lo to hi − 1 of a register's block.
func (t *tangents[T]) rows(r, lo, hi int) []T {
	if t.registers[r].block == nil {
		t.registers[r].block = memory.Zeros[T](t.n * t.columns)
	}
	return t.registers[r].block[lo*t.columns : hi*t.columns]
}

func (t *tangents[T]) rowsOf(player int) (lo, hi int) {
	return sort.SearchInts(t.owner, player), sort.SearchInts(t.owner, player+1)
}

// addToDiagonal adds x times the start of the k-th kept register to some rows of register r.
func (t *tangents[T]) addToDiagonal(r, k, lo, hi int, x T) {
	for i := lo; i < min(hi, t.seeds); i++ {
		entry := &t.rows(r, i, i+1)[k*t.seeds+i]
		*entry = t.add(*entry, x)
	}
}

// convertRows moves the start of z into or out of some rows of a block.
func (t *tangents[T]) convertRows(r, lo, hi int, wasPoint, isPoint bool) {
	if wasPoint && !isPoint {
		t.addToDiagonal(r, 0, lo, hi, t.one)
	} else if isPoint && !wasPoint {
		t.addToDiagonal(r, 0, lo, hi, t.minusOne)
	}
}

// combineRows reports whether the rows that it wrote are those of a point.
func (t *tangents[T]) combineRows(op *operation, lo, hi int) (isPoint bool) {
	u, w := t.registers[op.u].isPoint, t.registers[op.w].isPoint
	isPoint = u && w && op.sumIsOne || u && !w && op.aIsOne || !u && w && op.bIsOne
	for i := lo; i < hi; i++ {
		a, b := t.numbers[op.a][t.owner[i]], t.numbers[op.b][t.owner[i]]
		if op.kind == normalizeKind {
			a = t.gain[i]
		}
		t.combine(t.rows(op.dst, i, i+1), a, t.rows(op.u, i, i+1), b, t.rows(op.w, i, i+1))
		switch {
		case isPoint:
		case u && w:
			t.addToDiagonal(op.dst, 0, i, i+1, t.add(a, b))
		case u:
			t.addToDiagonal(op.dst, 0, i, i+1, a)
		case w:
			t.addToDiagonal(op.dst, 0, i, i+1, b)
		}
	}
	return isPoint
}

// product sets some rows of dst = h u. The start of z needs no multiplication.
func (t *tangents[T]) product(op *operation, h []T, lo, hi int) {
	dst, u := t.rows(op.dst, lo, hi), t.rows(op.u, 0, t.n)
	if op.dst == op.u {
		u = slices.Clone(u)
	}
	if op.u == 0 && !t.moved {
		clear(dst)
	} else {
		t.multiply(dst, h[lo*t.n:hi*t.n], u, t.n)
	}
	for i := lo; i < hi && t.registers[op.u].isPoint; i++ {
		row := t.rows(op.dst, i, i+1)[:t.seeds]
		t.combine(row, t.one, row, t.one, h[i*t.n:][:t.seeds])
	}
}

// solveShifted sets dst = (I + Λ B)⁻¹ dst, or dst = −(I + Λ H)⁻¹ Λ H z for an implicit step.
func (t *tangents[T]) solveShifted(op *operation, rates, descents []T) error {
	var nothing T
	a := slices.Clone(t.h)
	if op.kind == implicitKind {
		t.product(op, t.h, 0, t.n)
	} else {
		t.convertRows(op.dst, 0, t.n, t.registers[op.dst].isPoint, false)
	}
	for i, player := range t.owner {
		row := a[i*t.n:][:t.n]
		if side := t.rows(op.dst, i, i+1); op.kind == implicitKind {
			t.combine(side, descents[player], side, nothing, side)
		} else {
			lo, hi := t.rowsOf(player)
			clear(row[lo:hi])
		}
		t.combine(row, rates[player], row, nothing, row)
		row[i] = t.add(row[i], t.one)
	}
	if !t.solve(a, t.rows(op.dst, 0, t.n), t.n) {
		return ErrSingular
	}
	return nil
}
