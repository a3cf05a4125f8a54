package ball

import (
	"math"
	"math/bits"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
)

// midRadius is a matrix as midpoints and radii in float64.
type midRadius struct {
	mid, radius blas64.General
	points      bool // every radius is 0
}

func newGeneral(r, c int) blas64.General { return general(r, c, c, make([]float64, r*c)) }

func (a Matrix) midRadius() midRadius {
	m := midRadius{newGeneral(a.Rows, a.Cols), newGeneral(a.Rows, a.Cols), true}
	for i, x := range a.Data {
		if x.lo == x.hi {
			m.mid.Data[i] = x.lo
			continue
		}
		mid := x.plain().Float64()
		m.mid.Data[i], m.radius.Data[i], m.points = mid, max(addUp(x.hi, -mid), addUp(mid, -x.lo)), false
	}
	return m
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
	if !a.points || !b.points {
		return false
	}
	aFine, aCoarse := a.grid()
	bFine, bCoarse := b.grid()
	fine, coarse := aFine+bFine, aCoarse+bCoarse+bits.Len(uint(a.mid.Cols))
	return coarse-fine <= 53 && fine >= -1074 && coarse <= 1024
}

// mulFloat encloses the product of A ± R and B ± S with inner dimension n as
//
//	fl(AB) ± (|A|(γ|B| + S) + R(|B| + S) + nη),   γ = nu/(1 − nu).
//
// In any order of summation, fused or not, a term meets at most n roundings,
// and loses at most η, the least positive float64, to underflow.
func mulFloat(a, b Matrix, p Prec) Matrix {
	left, right := a.midRadius(), b.midRadius()
	mid := newGeneral(a.Rows, b.Cols)
	blas64.Gemm(blas.NoTrans, blas.NoTrans, 1, left.mid, right.mid, 0, mid)
	radius := newGeneral(a.Rows, b.Cols)
	if !productIsExact(left, right) {
		boundError(radius, left, right)
	}
	c := NewMatrix(a.Rows, b.Cols)
	for i, m := range mid.Data {
		x, r := wholeLine(), radius.Data[i]
		if math.Abs(m)+r <= math.MaxFloat64 {
			x = Real{lo: addDown(m, -r), hi: addUp(m, r)}
		}
		c.Data[i] = x.tagged(p)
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

// boundError stores the radius of mulFloat in dst, and overwrites the midpoints of a and b.
func boundError(dst blas64.General, a, b midRadius) {
	n := a.mid.Cols
	for i, x := range a.mid.Data {
		a.mid.Data[i] = math.Abs(x)
	}
	g := gamma(n)
	for i, x := range b.mid.Data {
		size, s := math.Abs(x), b.radius.Data[i]
		b.mid.Data[i], b.radius.Data[i] = addUp(mulUp(g, size), s), addUp(size, s)
	}
	blas64.Gemm(blas.NoTrans, blas.NoTrans, 1, a.mid, b.mid, 0, dst)
	if !a.points {
		blas64.Gemm(blas.NoTrans, blas.NoTrans, 1, a.radius, b.radius, 1, dst)
	}
	// The radius is itself a rounded sum, of 2n terms that are not negative.
	growth, underflow := addUp(1, gamma(2*n)), float64(float64(3*n)*tiniest)
	for i, r := range dst.Data {
		dst.Data[i] = mulUp(addUp(r, underflow), growth)
	}
}
