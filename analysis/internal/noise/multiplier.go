package noise

import (
	"slices"

	"lacheck/internal/kernel"
)

// A multiplier is a matrix A that others are multiplied by. If it has few entries it is kept as stretches of its diagonals.
type multiplier struct {
	onFloats
	dense
	stretches []stretch
	isSparse  bool
}

// A stretch is the entries (row + i, col + i).
type stretch struct {
	row, col int
	values   []float64
}

func (f onFloats) multiplier(a dense) multiplier {
	const perRow = 6 // entries and stretches, past which a dense product is faster
	m, count := multiplier{onFloats: f, dense: dense{rows: a.rows, cols: a.cols}, isSparse: true}, 0
	for i, x := range a.data {
		row, col := i/a.cols, i%a.cols
		if x == 0 || row > 0 && col > 0 && a.at(row-1, col-1) != 0 {
			continue
		}
		s := stretch{row: row, col: col}
		for ; row < a.rows && col < a.cols && a.at(row, col) != 0; row, col = row+1, col+1 {
			s.values = append(s.values, a.at(row, col))
		}
		if m.stretches, count = append(m.stretches, s), count+len(s.values)+1; count > perRow*max(a.rows, a.cols) {
			return multiplier{onFloats: f, dense: a}
		}
	}
	return m
}

// addLeft sets y += w A x, and returns y.
func (m multiplier) addLeft(y dense, w float64, x dense) dense {
	if !m.isSparse {
		m.left -= productCost(m.rows, m.cols, x.cols)
		kernel.Mul(view(y), w, view(m.dense), view(x), 1)
	}
	for _, s := range m.stretches {
		m.left -= passCost * float64(len(s.values)*x.cols)
		for i, value := range s.values {
			kernel.AddScaled(y.row(s.row+i), w*value, x.row(s.col+i))
		}
	}
	return y
}

// addRight sets y += x Aᵀ, and returns y.
func (m multiplier) addRight(y, x dense) dense {
	if !m.isSparse {
		m.left -= productCost(x.rows, m.cols, m.rows)
		kernel.Mul(view(y), 1, view(x), view(m.dense).T(), 1)
	}
	for _, s := range m.stretches {
		m.left -= passCost * float64(len(s.values)*x.rows)
		constant := slices.Min(s.values) == slices.Max(s.values)
		for i := range x.rows {
			to, from := y.row(i)[s.row:][:len(s.values)], x.row(i)[s.col:][:len(s.values)]
			if constant {
				kernel.AddScaled(to, s.values[0], from)
				continue
			}
			for j, value := range s.values {
				to[j] += value * from[j]
			}
		}
	}
	return y
}
