// Package sparse finds the entries of a sparse operator from its products, and bounds where its eigenvalues lie.
// Its errors are estimates in float64, as those of eigen.Estimate are.
package sparse

import (
	"cmp"
	"math"
	"slices"
)

// A Matrix holds the entries that are not 0, row by row and by rising column. It never changes.
type Matrix struct {
	Rows, Cols int
	starts     []int // of each row in entries, then their number
	entries    []entry
}

type entry struct {
	row, col int32
	value    float64
}

// newMatrix adds up the entries of each place.
func newMatrix(rows, cols int, entries []entry) *Matrix {
	next, sorted := make([]int, rows+1), make([]entry, len(entries))
	for _, e := range entries {
		next[e.row+1]++
	}
	for i := range rows {
		next[i+1] += next[i]
	}
	for _, e := range entries {
		sorted[next[e.row]] = e
		next[e.row]++
	}
	m, from := &Matrix{Rows: rows, Cols: cols, starts: make([]int, rows+1), entries: sorted[:0]}, 0
	for i, to := range next[:rows] {
		slices.SortFunc(sorted[from:to], func(a, b entry) int { return cmp.Compare(a.col, b.col) })
		for from < to {
			sum := sorted[from]
			for from++; from < to && sorted[from].col == sum.col; from++ {
				sum.value += sorted[from].value
			}
			if sum.value != 0 {
				m.entries = append(m.entries, sum)
			}
		}
		m.starts[i+1] = len(m.entries)
	}
	return m
}

// Entries counts those that are not 0.
func (m *Matrix) Entries() int { return len(m.entries) }

func (m *Matrix) row(i int) []entry { return m.entries[m.starts[i]:m.starts[i+1]] }

// Apply sets dst = m u.
func (m *Matrix) Apply(dst, u []float64) { m.ApplyRows(dst, u, 0, m.Rows) }

// ApplyRows is Apply for the rows from lo to hi − 1.
func (m *Matrix) ApplyRows(dst, u []float64, lo, hi int) {
	k := m.starts[lo]
	for i, end := range m.starts[lo+1 : hi+1] {
		sum := 0.0
		for ; k < end; k++ {
			e := &m.entries[k]
			sum += e.value * u[e.col]
		}
		dst[lo+i] = sum
	}
}

// mapped returns the matrix of the entries that f makes of each of m's. It leaves out those that are 0.
func (m *Matrix) mapped(rows, cols int, f ...func(entry) entry) *Matrix {
	entries := make([]entry, 0, len(f)*len(m.entries))
	for _, e := range m.entries {
		for _, f := range f {
			if e := f(e); e.value != 0 {
				entries = append(entries, e)
			}
		}
	}
	return newMatrix(rows, cols, entries)
}

// T returns the transpose.
func (m *Matrix) T() *Matrix {
	return m.mapped(m.Cols, m.Rows, func(e entry) entry { return entry{e.col, e.row, e.value} })
}

// SymmetricPart returns (m + mᵀ)/2.
func (m *Matrix) SymmetricPart() *Matrix { return m.part(1) }

// part returns (m + sign·mᵀ)/2.
func (m *Matrix) part(sign float64) *Matrix {
	return m.mapped(m.Rows, m.Cols, func(e entry) entry { return entry{e.row, e.col, e.value / 2} },
		func(e entry) entry { return entry{e.col, e.row, sign * e.value / 2} })
}

// slice returns the rows from top and the columns from left, so many of each.
func (m *Matrix) slice(top, rows, left, cols int) *Matrix {
	return m.mapped(rows, cols, func(e entry) entry {
		if e.row, e.col = e.row-int32(top), e.col-int32(left); e.row < 0 || int(e.row) >= rows || e.col < 0 || int(e.col) >= cols {
			return entry{}
		}
		return e
	})
}

// Scaled returns √D m √D for a positive diagonal D. It has the eigenvalues of D m, and keeps the symmetries of m.
func (m *Matrix) Scaled(d []float64) *Matrix {
	return m.mapped(m.Rows, m.Cols, func(e entry) entry {
		return entry{e.row, e.col, e.value * (math.Sqrt(d[e.row]) * math.Sqrt(d[e.col]))}
	})
}

// Norm bounds the 2-norm, of m and of its entries' moduli, by √(‖m‖₁‖m‖∞).
func (m *Matrix) Norm() float64 {
	rows, cols := make([]float64, m.Rows), make([]float64, m.Cols)
	for _, e := range m.entries {
		rows[e.row] += math.Abs(e.value)
		cols[e.col] += math.Abs(e.value)
	}
	return math.Sqrt(slices.Max(rows)) * math.Sqrt(slices.Max(cols))
}
