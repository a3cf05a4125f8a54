package ball

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"

	"lacheck/internal/slice"
)

// An inverse is a float64 matrix R, near the inverse of every member A of a matrix, which it proves regular.
//
// D = A⁻¹B satisfies D = RB + ED with E = I − RA. If the row sums e_i of |E| are all
// below 1, then A is regular and |D − RB|_ij ≤ e_i·max|(RB)_·j|/(1 − max e).
type inverse struct {
	r       blas64.General
	factors []float64 // at least e_i/(1 − max e)
}

// invertFloat returns an estimate of the inverse of a.
func invertFloat(a blas64.General) (blas64.General, bool) {
	r, pivots := general(a.Rows, a.Cols, a.Cols, slices.Clone(a.Data)), make([]int, a.Rows)
	if !lapack64.Getrf(r, pivots) {
		return r, false
	}
	scratch := make([]float64, 64*a.Rows)
	lapack64.Getri(r, pivots, scratch, len(scratch))
	return r, slice.Finite(r.Data)
}

// newInverse bounds |E| by |I − fl(RM)| + |R|(γ|M| + S) + nη for A = M ± S, as in [midRadius.mul].
// Only row sums are needed, so the second term takes products with a vector.
func newInverse(ctx context.Context, a midRadius) (inverse, bool) {
	r, ok := invertFloat(a.mid)
	if !ok || ctx.Err() != nil {
		return inverse{}, false
	}
	n := r.Rows
	product := newGeneral(n, n)
	blas64.Gemm(blas.NoTrans, blas.NoTrans, 1, r, a.mid, 0, product)
	errors, g := make([]float64, n), gamma(n)
	for i := range errors {
		if errors[i] = mulUp(g, sumOfSizes(rowOf(a.mid, i))); !a.points() {
			errors[i] = addUp(errors[i], sumOfSizes(rowOf(a.radius, i)))
		}
	}
	sums, worst := make([]float64, n), 0.0
	for i := range sums {
		row := rowOf(product, i)
		row[i] = max(addUp(row[i], -1), addUp(1, -row[i]))
		var rounding float64
		for k, x := range rowOf(r, i) {
			rounding += math.Abs(x) * errors[k]
		}
		sums[i] = addUp(sumOfSizes(row), mulUp(addUp(rounding, float64(float64(n+1)*float64(n)*tiniest)), addUp(1, g)))
		worst = max(worst, sums[i])
	}
	if !(worst < 1) {
		return inverse{}, false
	}
	return inverse{r, slice.Map(sums, func(e float64) float64 { return divUp(e, addDown(1, -worst)) })}, true
}

func rowOf(a blas64.General, i int) []float64 { return a.Data[i*a.Stride:][:a.Cols] }

// sumOfSizes bounds Σ|x|.
func sumOfSizes(xs []float64) float64 {
	var sum float64
	for _, x := range xs {
		sum += math.Abs(x)
	}
	return mulUp(sum, addUp(1, gamma(len(xs))))
}

// estimate returns R times the middle of b.
func (v inverse) estimate(b Matrix) Matrix {
	var x mat.Dense
	x.Mul(mat.NewDense(b.Rows, b.Rows, v.r.Data), b.Mid())
	return FromDense(&x)
}

// times encloses A⁻¹B, and uses up both v and b. Each column has about the relative error of R, so B should be a residual.
func (v inverse) times(b midRadius) Matrix {
	cols := b.mid.Cols
	nonzero, spread := make([]bool, cols), make([]float64, cols)
	for i := range b.mid.Rows {
		for j, x := range rowOf(b.mid, i) {
			nonzero[j] = nonzero[j] || x != 0 || !b.points() && b.radius.Data[i*cols+j] != 0
		}
	}
	z := midRadius{mid: v.r}.mul(b)
	for i := range v.factors {
		for j, x := range rowOf(z.mid, i) {
			spread[j] = max(spread[j], addUp(math.Abs(x), z.radiusAt(i*cols+j)))
		}
	}
	d := NewMatrix(z.mid.Rows, cols)
	for i, factor := range v.factors {
		for j, x := range rowOf(z.mid, i) {
			if nonzero[j] {
				d.Data[i*cols+j] = aroundOrWhole(x, addUp(z.radiusAt(i*cols+j), mulUp(factor, spread[j])))
			}
		}
	}
	return d
}

// SolveResidual is SolveContext in float64 for a b that is a residual: the error in each column of
// the result is not a few roundings, but that of an inverse of a. It takes a third of the time.
func SolveResidual(ctx context.Context, a, b Matrix) (Matrix, bool) {
	mustFit(a.Rows == a.Cols && a.Rows == b.Rows, "solve with", a, b)
	v, ok := newInverse(ctx, a.midRadius())
	if !ok {
		return Matrix{}, false
	}
	x := v.times(b.midRadius())
	return x, x.Finite()
}

// Similar encloses X⁻¹AX in float64, as Λ + X⁻¹(AX − XΛ). Any square Λ will do, and the
// nearer it is, the narrower the result. It fails unless X is proved regular and the result is finite.
func Similar(ctx context.Context, a Matrix, x *mat.Dense, lambda []Entry) (Matrix, bool) {
	basis := midRadius{mid: mat.DenseCopyOf(x).RawMatrix()}
	v, ok := newInverse(ctx, basis)
	if !ok {
		return Matrix{}, false
	}
	residual := a.midRadius().mul(basis)
	if residual.points() {
		residual.radius = newGeneral(a.Rows, a.Cols)
	}
	for i := range a.Rows {
		factors, mids, radii := x.RawRowView(i), rowOf(residual.mid, i), rowOf(residual.radius, i)
		for _, e := range lambda {
			term := float64(factors[e.Row] * e.Value)
			mids[e.Col] -= term
			// Each of the two roundings is at most u times its result, or η.
			radii[e.Col] = addUp(radii[e.Col], addUp(mulUp(unitRoundoff, addUp(math.Abs(term), math.Abs(mids[e.Col]))), tiniest))
		}
	}
	if ctx.Err() != nil {
		return Matrix{}, false
	}
	t := v.times(residual)
	for _, e := range lambda {
		t.Set(e.Row, e.Col, t.At(e.Row, e.Col).Add(Float(e.Value)))
	}
	return t, t.Finite()
}

// An Entry is a term of a sparse matrix.
type Entry struct {
	Row, Col int
	Value    float64
}
