package dense

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"lacheck/internal/kernel"
	"lacheck/internal/slice"
)

const panelRows = 48

// packed is a normalized Hessenberg matrix in half the memory.
type packed struct {
	rows   [][]float64 // row i starts at column i-1, and the first row with a spare zero
	panels []matrix    // the same rows, panelRows at a time, from the column where the first starts
	norm   float64
}

func pack(h matrix) packed {
	n := h.Rows
	count, parts := slice.Chunks(n, panelRows), kernel.Parts(n, 200)
	p, norms := packed{rows: make([][]float64, n), panels: make([]matrix, count)}, make([]float64, count)
	kernel.Parallel(parts, func(part int) { // most of the time goes to new pages
		for k := part; k < count; k += parts {
			top := k * panelRows
			panel := kernel.New(min(panelRows, n-top), n-top+1)
			for r := range panel.Rows {
				i := top + r
				p.rows[i] = panel.Row(r)[r:]
				copy(p.rows[i][max(0, 1-i):], h.Row(i)[max(0, i-1):])
			}
			p.panels[k], norms[k] = panel, norm(panel.Data)
		}
	})
	p.norm = floats.Norm(norms, 2)
	return p
}

// start returns a fixed vector of random numbers in [-1, 1].
func (p *packed) start() complexVector {
	b, random := newComplexVector(len(p.rows)), rand.NewPCG(1, 1)
	for i := range b.re {
		b.re[i] = float64(int64(random.Uint64())) * 0x1p-63
	}
	return b
}

func (p *packed) load(i int, row []float64) { copy(row, p.rows[i][len(p.rows[i])-len(row):]) }

// resolvent estimates the norm of (H - zI)⁻¹, from above more often than not.
func (p *packed) resolvent(z complex128) float64 {
	const safety = 8
	b := p.start()
	if solveTransposed(b, z, negligible, p.load) {
		return math.Inf(1)
	}
	return safety * b.norm()
}

// condition returns |x||y|/|y'x| after a step of inverse iteration on each side, from one
// start. The shift keeps a distance from z, at least that of rounding, so that it
// favours no member of a cluster.
func (p *packed) condition(z complex128, distance float64) float64 {
	distance = max(distance, 4*epsilon*p.norm, negligible)
	z += complex(0.6*distance, 0.8*distance)
	x, y := p.start(), p.start()
	slices.Reverse(x.re)
	solveTransposed(y, z, epsilon*distance, p.load)
	solveTransposed(x, z, epsilon*distance, p.mirrored())
	slices.Reverse(x.re)
	slices.Reverse(x.im)
	return max(1, x.norm()*y.norm()/cmplx.Abs(x.dot(y)))
}

// mirrored loads, in order, the rows of H' mirrored in its antidiagonal, which is Hessenberg
// too. They are columns of H, so it gathers several at once, and reads each cache line once.
func (p *packed) mirrored() func(i int, row []float64) {
	const batch = 16
	n := len(p.rows)
	gathered := make([][batch]float64, n) // by row of H, each ending in the batch's first column
	return func(i int, row []float64) {
		if i%batch == 0 {
			for r := range len(row) {
				last := n - i - r // the place of column n-1-i in row r
				part := p.rows[r][max(0, last-batch+1) : last+1]
				copy(gathered[r][batch-len(part):], part)
			}
		}
		place := batch - 1 - i%batch
		for r := range row {
			row[len(row)-1-r] = gathered[r][place]
		}
	}
}

// solveTransposed overwrites b with (H - zI)'⁻¹ b, or reports that it had to shrink that. It eliminates
// with row pivoting and uses each row of the triangular factor at once, so that none is stored.
// load(i, row) fills row with the end of row i of H.
func solveTransposed(b complexVector, z complex128, floor float64, load func(i int, row []float64)) (shrunk bool) {
	n := len(b.re)
	pivot, other := newComplexVector(n), newComplexVector(n)
	factors, swapped := make([]complex128, n), make([]bool, n)
	loadOther := func(i int) {
		start := max(0, i-1)
		load(i, other.re[start:])
		clear(other.im[start:])
		other.set(i, other.at(i)-z)
	}
	loadOther(0)
	for i := range n {
		pivot, other = other, pivot
		if i+1 < n {
			loadOther(i + 1)
			if swapped[i] = size(other.at(i)) > size(pivot.at(i)); swapped[i] {
				pivot, other = other, pivot
			}
		}
		diagonal := atLeast(pivot.at(i), floor)
		b.set(i, b.at(i)/diagonal)
		shrunk = b.limitGrowth(i) || shrunk
		b.from(i+1).addScaled(-b.at(i), pivot.from(i+1))
		factors[i] = other.at(i) / diagonal
		other.from(i+1).addScaled(-factors[i], pivot.from(i+1))
	}
	for i := n - 2; i >= 0; i-- {
		upper, lower := b.at(i)-factors[i]*b.at(i+1), b.at(i+1)
		if swapped[i] {
			upper, lower = lower, upper
		}
		b.set(i, upper)
		b.set(i+1, lower)
	}
	return shrunk
}
