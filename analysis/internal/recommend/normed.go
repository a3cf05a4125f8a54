package recommend

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
	"lacheck/internal/kernel"
)

// A normed matrix is any square one within err of mid. Norms are spectral. A product of two costs one
// of float64 matrices, where one of intervals costs several, and its error does not grow with the rows.
type normed struct {
	mid  *mat.Dense
	abs  float64 // bounds the norm of |mid|, and so of mid
	err  float64
	size float64 // bounds the norm of the matrix itself
}

// up covers the rounding of a sum of nonnegative products, of up to a million terms in a row, and their underflow. NaN gives +Inf.
func up(x float64) float64 {
	if math.IsNaN(x) {
		return math.Inf(1)
	}
	return x*(1+1e-9) + 1e-150
}

// newNormed uses ‖A‖² ≤ ‖A‖₁‖A‖∞, and the Frobenius norm.
func newNormed(mid *mat.Dense, err float64) normed {
	n := mid.RawMatrix().Rows
	var squares, widest float64
	columns := make([]float64, n)
	for i := range n {
		var row float64
		own := mid.RawRowView(i)
		for j, x := range own {
			row, columns[j] = row+math.Abs(x), columns[j]+math.Abs(x)
		}
		squares, widest = squares+kernel.Dot(own, own), max(widest, row)
	}
	abs := up(math.Sqrt(min(squares, widest*floats.Max(columns))))
	return normed{mid, abs, up(err), up(abs + err)}
}

func normedOf(a ball.Matrix) normed {
	mid := a.Mid()
	radii := mat.NewDense(a.Rows, a.Cols, nil)
	for i, x := range a.Data {
		radii.RawMatrix().Data[i] = x.Sub(ball.Float(mid.RawMatrix().Data[i])).Abs().Hi()
	}
	return newNormed(mid, newNormed(radii, 0).abs)
}

// leadingOnes returns the diagonal matrix of n rows whose first entries are 1.
func leadingOnes(n, ones int) normed {
	d := mat.NewDense(n, n, nil)
	for i := range ones {
		d.Set(i, i, 1)
	}
	return newNormed(d, 0)
}

func (a normed) rows() int { return a.mid.RawMatrix().Rows }

func (a normed) mul(b normed) normed {
	mid := kernel.New(a.rows(), a.rows())
	kernel.Mul(mid, 1, kernel.Of(a.mid.RawMatrix()), kernel.Of(b.mid.RawMatrix()), 0)
	return a.product(b, mid)
}

// gram returns aᵀa, in half the time of a product.
func (a normed) gram() normed {
	mid, factor := kernel.New(a.rows(), a.rows()), kernel.Of(a.mid.RawMatrix())
	kernel.MulUpper(mid, 1, factor.T(), factor, 0)
	kernel.Mirror(mid)
	return a.product(a, mid)
}

// product bounds a b or aᵀb, given that of their middles. Rounding has changed it by at most n·2⁻⁵²·|a||b|.
func (a normed) product(b normed, mid kernel.Matrix) normed {
	c := newNormed(mat.NewDense(mid.Rows, mid.Cols, mid.Data), a.size*b.err+a.err*(b.size+b.err)+float64(a.rows())*0x1p-52*a.abs*b.abs)
	c.size = min(c.size, up(a.size*b.size))
	return c
}

// combine returns Σ weights[i]·terms[i].
func combine(weights []ball.Real, terms ...normed) normed {
	sum := mat.NewDense(terms[0].rows(), terms[0].rows(), nil)
	var err, size float64
	for i, t := range terms {
		mid, most := weights[i].Float64(), weights[i].Abs().Hi()
		if i == 0 { // reading a new page would have it mapped twice
			floats.ScaleTo(sum.RawMatrix().Data, mid, t.mid.RawMatrix().Data)
		} else {
			kernel.AddScaled(sum.RawMatrix().Data, mid, t.mid.RawMatrix().Data)
		}
		err += most*t.err + (weights[i].Sub(ball.Float(mid)).Abs().Hi()+float64(len(terms))*0x1p-52*most)*t.abs
		size += most * t.size
	}
	c := newNormed(sum, err)
	c.size = min(c.size, up(size))
	return c
}

// norm tightens size by ‖A‖^(2m) = ‖(AᵀA)ᵐ‖, for m = 1, 2, 4, …, in that many products or until it is below enough.
// It also returns the products that it took.
func (a normed) norm(products int, enough float64) (bound float64, taken int) {
	power, factor := newNormed(a.mid, 0), 1.0 // ‖mid‖ = factor·‖power‖^(2^−taken)
	root := func(x float64) float64 {
		for range taken {
			x = math.Sqrt(x)
		}
		return x
	}
	for bound = a.size; taken < products && bound >= enough && !math.IsInf(bound, 1); {
		factor = up(factor * root(power.size))
		power = combine([]ball.Real{ball.Int(1).Div(ball.Float(power.size))}, power).gram()
		taken++
		bound = min(bound, up(factor*root(power.size)+a.err))
	}
	return bound, taken
}

// A basis is a matrix V with an estimate W of its inverse. With E = I − WV, the true one is (I + F)W, where ‖F‖ ≤ ‖E‖/(1 − ‖E‖).
type basis struct {
	vectors, inverse normed
	defect           float64 // bounds ‖F‖
}

func newBasis(v, w *mat.Dense) (basis, bool) {
	vectors, inverse := newNormed(v, 0), newNormed(w, 0)
	e := combine([]ball.Real{ball.Int(1), ball.Int(-1)}, leadingOnes(vectors.rows(), vectors.rows()), inverse.mul(vectors)).size
	return basis{vectors, inverse, 2 * e}, e < 0.5
}

// of returns V⁻¹aV.
func (b basis) of(a normed) normed {
	c := b.inverse.mul(a).mul(b.vectors)
	c.err, c.size = up(c.err+b.defect*c.size), up(c.size*(1+b.defect))
	return c
}

// condition bounds ‖V‖‖V⁻¹‖.
func (b basis) condition() float64 { return up(b.vectors.size * b.inverse.size * (1 + b.defect)) }
