package ball

import (
	"math"
	"math/bits"

	"lacheck/internal/memory"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
)

// midRadius is a matrix as midpoints and radii in float64, each without gaps between rows.
type midRadius struct {
	mid, radius blas64.General // the radius has no data if it is 0
}

func (m midRadius) points() bool { return m.radius.Data == nil }

func (m midRadius) radiusAt(at int) float64 {
	if m.points() {
		return 0
	}
	return m.radius.Data[at]
}

func newGeneral(r, c int) blas64.General { return general(r, c, c, memory.Zeros[float64](r*c)) }

func (a Matrix) midRadius() midRadius {
	m := midRadius{mid: newGeneral(a.Rows, a.Cols)}
	for i, x := range a.Data {
		if x.lo == x.hi {
			m.mid.Data[i] = x.lo
			continue
		}
		if m.points() {
			m.radius = newGeneral(a.Rows, a.Cols)
		}
		mid := x.plain().Float64()
		m.mid.Data[i], m.radius.Data[i] = mid, max(addUp(x.hi, -mid), addUp(mid, -x.lo))
	}
	return m
}

// aroundOrWhole is Around, but the whole line after an overflow.
func aroundOrWhole(mid, radius float64) Real {
	if math.Abs(mid)+radius <= math.MaxFloat64 {
		return Real{lo: addDown(mid, -radius), hi: addUp(mid, radius)}
	}
	return wholeLine()
}

// grid returns a power of 2 that divides every entry of a matrix of points, and one that exceeds them all.
func (m midRadius) grid() (fine, coarse int) {
	fine, coarse = math.MaxInt16, math.MinInt16
	for _, x := range m.mid.Data {
		if x != 0 {
			fraction, e := math.Frexp(math.Abs(x))
			fine = min(fine, e-53+bits.TrailingZeros64(uint64(fraction*(1<<53))))
			if coarse = max(coarse, e); coarse-fine > 53 {
				break
			}
		}
	}
	return fine, coarse
}

// productIsExact reports whether every partial sum of a·b is a float64, as with small integers.
func productIsExact(a, b midRadius) bool {
	if !a.points() || !b.points() {
		return false
	}
	aFine, aCoarse := a.grid()
	bFine, bCoarse := b.grid()
	fine, coarse := aFine+bFine, aCoarse+bCoarse+bits.Len(uint(a.mid.Cols))
	return coarse-fine <= 53 && fine >= -1074 && coarse <= 1024
}

// mul encloses the product of A ± R and B ± S with inner dimension n as
//
//	fl(AB) ± (|A|(γ|B| + S) + R(|B| + S) + nη),   γ = nu/(1 − nu).
//
// In any order of summation, fused or not, a term meets at most n roundings,
// and loses at most η, the least positive float64, to underflow. It uses up a and b.
func (a midRadius) mul(b midRadius) midRadius {
	c := midRadius{mid: newGeneral(a.mid.Rows, b.mid.Cols)}
	blas64.Gemm(blas.NoTrans, blas.NoTrans, 1, a.mid, b.mid, 0, c.mid)
	if !productIsExact(a, b) {
		c.radius = newGeneral(a.mid.Rows, b.mid.Cols)
		boundError(c.radius, a, b)
	}
	return c
}

// mulFloat is a·b in float64, by the BLAS.
func mulFloat(a, b Matrix, p Prec) Matrix {
	product, c := a.midRadius().mul(b.midRadius()), NewMatrix(a.Rows, b.Cols)
	ext := Real{}.tagged(p).ext
	for i, m := range product.mid.Data {
		c.Data[i] = aroundOrWhole(m, product.radiusAt(i))
		c.Data[i].ext = ext
	}
	rows, _ := a.nonzeros()
	_, cols := b.nonzeros()
	c.zeroUnlessMet(rows, cols, p)
	return c
}

// gamma bounds the relative error that n roundings can cause or hide.
func gamma(n int) float64 {
	nu := float64(float64(n) * unitRoundoff)
	return divUp(nu, addDown(1, -nu))
}

// boundError stores the radius of a product in dst, which is 0, and overwrites the midpoints of a and b.
func boundError(dst blas64.General, a, b midRadius) {
	n := a.mid.Cols
	for i, x := range a.mid.Data {
		a.mid.Data[i] = math.Abs(x)
	}
	if !a.points() {
		sizes := newGeneral(b.mid.Rows, b.mid.Cols)
		for i, x := range b.mid.Data {
			sizes.Data[i] = addUp(math.Abs(x), b.radiusAt(i))
		}
		blas64.Gemm(blas.NoTrans, blas.NoTrans, 1, a.radius, sizes, 0, dst)
	}
	g := gamma(n)
	for i, x := range b.mid.Data {
		b.mid.Data[i] = addUp(mulUp(g, math.Abs(x)), b.radiusAt(i))
	}
	blas64.Gemm(blas.NoTrans, blas.NoTrans, 1, a.mid, b.mid, 1, dst)
	// The radius is itself a rounded sum, of 2n terms that are not negative.
	growth, underflow := addUp(1, gamma(2*n)), float64(float64(3*n)*tiniest)
	for i, r := range dst.Data {
		dst.Data[i] = mulUp(addUp(r, underflow), growth)
	}
}
