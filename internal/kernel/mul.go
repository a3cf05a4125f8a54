package kernel

import (
	"math"

	"lacheck/internal/slice"
)

const (
	tileRows   = 6
	blockDepth = 256     // six rows of a this long stay in the first-level cache
	blockArea  = 1 << 16 // a block of b this large stays in the second
	slabRows   = 8 * tileRows
	mulGrain   = 1 << 17 // multiply-adds that repay another thread
)

func tileCols() int { return lanes * lanes / 2 }

// Mul sets c = alpha a b + beta c. It does not read c if beta is 0. Neither factor may overlap c.
func Mul(c Matrix, alpha float64, a, b Matrix, beta float64) {
	if !c.rowMajor() {
		c, a, b = c.T(), b.T(), a.T()
	}
	p := product{c: c, a: a, b: b, alpha: alpha, beta: beta, diagonal: -c.Rows}
	if p.finishDirectly() {
		return
	}
	m, n, k := c.Rows, c.Cols, a.Cols
	switch work := m * n * max(k, 16); { // a thin product costs what it takes to write c
	case n <= 2 && (a.rowMajor() && k >= 16 || !a.rowMajor() && m >= 16):
		p.byColumns()
	case m <= 2 && (b.rowMajor() && n >= 16 || !b.rowMajor() && k >= 16):
		p.c, p.a, p.b = c.T(), b.T(), a.T()
		p.byColumns()
	case work < 2*mulGrain || threads() == 1:
		p.compute()
	default:
		p.share(work / mulGrain)
	}
}

// MulUpper is Mul for the upper triangle of a square row-major c. It leaves the rest of c undefined.
func MulUpper(c Matrix, alpha float64, a, b Matrix, beta float64) {
	mustFit(c.rowMajor() && c.Rows == c.Cols)
	p := product{c: c, a: a, b: b, alpha: alpha, beta: beta}
	if p.finishDirectly() {
		return
	}
	n := c.Rows
	parts := min(threads(), 1+n*n*a.Cols/(4*mulGrain))
	Parallel(parts, func(part int) {
		lo, hi := triangleSpan(n, tileRows, part, parts)
		p.piece(lo, hi, lo, n).compute()
	})
}

// triangleSpan returns the rows of one of parts near-equal pieces of an upper triangle.
func triangleSpan(n, align, part, parts int) (lo, hi int) {
	cut := func(part int) int {
		below := float64(n) * math.Sqrt(float64(parts-part)/float64(parts))
		return min(n, slice.Chunks(n-int(below), align)*align)
	}
	return cut(part), cut(part + 1)
}

// A product is the assignment c = alpha a b + beta c, wanted where j - i ≥ diagonal.
type product struct {
	c, a, b     Matrix
	alpha, beta float64
	diagonal    int
}

// finishDirectly checks the product, and finishes it if it is no work for the assembly.
func (p *product) finishDirectly() bool {
	a, b, c := &p.a, &p.b, &p.c
	mustFit(a.Rows == c.Rows && b.Cols == c.Cols && a.Cols == b.Rows && a.valid() && b.valid() && c.valid())
	switch {
	case c.empty():
	case a.Cols == 0 || p.alpha == 0:
		for i := range c.Rows {
			scale(p.beta, c.Row(i))
		}
	case lanes == 0:
		ta, lda := a.layout()
		tb, ldb := b.layout()
		_, ldc := c.layout()
		stock.Dgemm(ta, tb, c.Rows, c.Cols, a.Cols, p.alpha, a.Data, lda, b.Data, ldb, p.beta, c.Data, ldc)
	default:
		return false
	}
	return true
}

func (p product) piece(i0, i1, j0, j1 int) product {
	return product{p.c.Slice(i0, i1, j0, j1), p.a.RowRange(i0, i1), p.b.ColRange(j0, j1), p.alpha, p.beta, p.diagonal + i0 - j0}
}

// byColumns does a thin product as matrix-vector products.
func (p *product) byColumns() {
	for j := range p.c.Cols {
		mulStrided(p.c.Data[j*p.c.ColStep:], p.c.RowStep, p.alpha, p.a, p.b.Data[j*p.b.ColStep:], p.b.RowStep, p.beta)
	}
}

// Share cuts the longer side of a matrix into at most so many pieces, and calls work on the rows and columns of each, on all cores.
// One shape is always cut alike, so a core meets the same piece again.
func Share(rows, cols, most int, work func(i0, i1, j0, j1 int)) {
	parts, width := min(threads(), most), max(tileCols(), 8)
	Parallel(parts, func(part int) {
		i0, i1, j0, j1 := 0, rows, 0, cols
		if rows >= 8*parts*tileRows || rows >= cols || cols < parts*width {
			i0, i1 = Span(rows, tileRows, part, parts)
		} else {
			j0, j1 = Span(cols, width, part, parts)
		}
		if i0 < i1 {
			work(i0, i1, j0, j1)
		}
	})
}

// share is apart from Mul so that a small product allocates nothing.
func (p product) share(parts int) {
	Share(p.c.Rows, p.c.Cols, parts, func(i0, i1, j0, j1 int) { p.piece(i0, i1, j0, j1).compute() })
}

// compute does the product on this thread, one cache-sized block of b at a time.
func (p product) compute() {
	m, n, k := p.c.Rows, p.c.Cols, p.a.Cols
	if p.c.empty() {
		return
	}
	if p.b.rowMajor() && (k-1)*p.b.RowStep+n <= blockArea/4 { // b is as good as packed
		p.tiles(0, p.a, p.b, tileCols())
		return
	}
	depth := slice.Chunks(k, slice.Chunks(k, blockDepth))
	panels := min(slice.Chunks(n, tileCols()), blockArea*lanes/8/max(depth, 64)/tileCols())
	width := panels * tileCols()
	space := borrow((width + slabRows) * depth)
	defer space.release()
	for j := 0; j < n; j += width {
		end := min(n, j+width)
		whole := p.piece(0, min(m, end-p.diagonal), j, end)
		for l := 0; l < k; l += depth {
			block := whole
			block.a, block.b = whole.a.ColRange(l, min(k, l+depth)), whole.b.RowRange(l, min(k, l+depth))
			block.packed(space.data[:width*depth], space.data[width*depth:])
			whole.beta = 1
		}
	}
}

// packed copies b into contiguous panels one tile wide, and multiplies. A transposed a
// with long rows would miss the cache at every step, so it is copied too, by slabs.
func (p *product) packed(panels, slab []float64) {
	m, n, k, width := p.c.Rows, p.c.Cols, p.a.Cols, tileCols()
	for j := 0; j < n; j += width {
		w := min(width, n-j)
		Copy(Matrix{panels[j*k:], k, w, width, 1}, p.b.ColRange(j, j+w))
	}
	b := Matrix{panels, k, n, width, 1}
	if p.a.ColStep*k <= blockArea {
		p.tiles(0, p.a, b, k*width)
		return
	}
	for i := 0; i < m; i += slabRows {
		rows := min(slabRows, m-i)
		a := Shape(slab, k, rows).T()
		Copy(a, p.a.RowRange(i, i+rows))
		p.tiles(i, a, b, k*width)
	}
}

// tiles computes the rows of c from top on that a gives. Each panel of b starts panelStep after the last.
func (p *product) tiles(top int, a, b Matrix, panelStep int) {
	c, width, shift := &p.c, tileCols(), lanes/4+1
	for i := 0; i < a.Rows; i += tileRows {
		rows, left, out := min(tileRows, a.Rows-i), &a.Data[i*a.RowStep], c.Data[(top+i)*c.RowStep:]
		for j, panel := 0, 0; j < c.Cols; j, panel = j+width, panel+panelStep {
			if j+width-top-i <= p.diagonal {
				continue
			}
			last := min(width, c.Cols-j) - 1
			tile(lanes, last>>shift+1, rows, last&(lanes-1)+1, a.Cols, p.alpha,
				left, a.RowStep, a.ColStep, &b.Data[panel], b.RowStep, p.beta, &out[j], c.RowStep)
		}
	}
}
