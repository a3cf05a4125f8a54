package krylov

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"lacheck/eigen/internal/dense"
	"lacheck/internal/kernel"
)

const (
	epsilon = 0x1p-52

	// maxOverlap is the loss of orthogonality that calls for another pass. The decomposition
	// holds whatever the loss, which only changes the residuals by that fraction.
	maxOverlap = 1e-11
)

// An arnoldi is a Krylov decomposition A V = V H + v b' with k orthonormal vectors in V.
type arnoldi struct {
	ctx      context.Context
	apply    func(dst, u []float64)
	basis    kernel.Matrix // V', then v
	h        kernel.Matrix // H, then b'
	k        int
	products int
	norm     float64 // the largest |A u| seen

	random  *rand.Rand
	sketch  []float64 // a random combination of the basis: one dot product measures an overlap with all of it
	weights []float64
}

// newArnoldi overwrites basis, which has a row for each vector.
func newArnoldi(ctx context.Context, apply func(dst, u []float64), basis kernel.Matrix) *arnoldi {
	n, size := basis.Cols, basis.Rows-1
	return &arnoldi{
		ctx:     ctx,
		apply:   apply,
		basis:   basis,
		h:       kernel.New(size+1, size),
		random:  rand.New(rand.NewPCG(1, 2)),
		sketch:  make([]float64, n),
		weights: make([]float64, size+1),
	}
}

// lean reports that the basis is kept short. Each step reads it twice, which pays only
// in a long search if it is far larger than a cache.
func (a *arnoldi) lean() bool {
	const cached = 1 << 22 // numbers
	size := a.h.Cols
	return size*a.basis.Cols > cached && size < a.basis.Cols && a.products < 3*size
}

// full reports that it is time to restart.
func (a *arnoldi) full() bool { return a.k == a.h.Cols || a.lean() && a.k >= a.h.Cols*2/3 }

// complete reports whether V spans the whole space.
func (a *arnoldi) complete() bool { return a.k == a.basis.Cols }

// noise is the rounding error of a product and its projection.
func (a *arnoldi) noise() float64 { return 16 * epsilon * a.norm }

// step adds a vector to V, for one product. If the span has become invariant, it goes on in a new direction.
func (a *arnoldi) step() error {
	if err := a.ctx.Err(); err != nil {
		return err
	}
	k := a.k
	w := a.basis.Row(k + 1)
	a.apply(w, a.basis.Row(k))
	a.products++
	size := length(w)
	if !(size <= math.MaxFloat64) {
		return ErrNotFinite
	}
	a.norm = max(a.norm, size)
	a.k++
	// Near the identity most of w lies along the last vectors. Removing that first, which is
	// cheap, leaves little to cancel in the full pass.
	column := make([]float64, a.k)
	a.project(w, max(0, k-1), column)
	rest := a.orthogonalize(w, column)
	for i, x := range column {
		a.h.Set(i, k, x)
	}
	if rest <= a.noise()/4 || a.complete() {
		a.redirect()
	} else {
		a.h.Set(a.k, k, rest)
		a.setNext(w, rest)
	}
	return nil
}

// project removes from w its part along the vectors of V from first on, and adds the coefficients to column.
func (a *arnoldi) project(w []float64, first int, column []float64) {
	v, weights := a.basis.RowRange(first, a.k), a.weights[first:a.k]
	kernel.Downward.MulVec(weights, 1, v, w, 0)
	kernel.Upward.MulVec(w, -1, v.T(), weights, 1)
	floats.Add(column[first:], weights)
}

// orthogonalize projects V out of w and returns the length left, or 0 if w lies in the span.
func (a *arnoldi) orthogonalize(w, column []float64) float64 {
	for range 4 {
		a.project(w, 0, column)
		if rest := length(w); math.Abs(kernel.Dot(a.sketch, w)) <= maxOverlap*rest {
			return rest
		}
	}
	return 0
}

// setNext makes w, of the given length, the vector v.
func (a *arnoldi) setNext(w []float64, length float64) {
	if length < 0x1p-1000 { // its inverse may overflow
		floats.Scale(0x1p100, w)
		length *= 0x1p100
	}
	floats.Scale(1/length, w)
	kernel.AddScaled(a.sketch, a.random.NormFloat64(), w)
}

// redirect drops the residual v b' and continues from a random vector.
func (a *arnoldi) redirect() {
	clear(a.h.Row(a.k))
	if a.complete() {
		return
	}
	a.resketch(a.k)
	w, column := a.basis.Row(a.k), make([]float64, a.k)
	dense.FillRandom(w, a.random)
	a.project(w, 0, column)
	a.project(w, 0, column)
	a.setNext(w, length(w))
}

func (a *arnoldi) resketch(vectors int) {
	weights := a.weights[:vectors]
	dense.FillRandom(weights, a.random)
	kernel.MulVec(a.sketch, 1, a.basis.RowRange(0, vectors).T(), weights, 0)
}

// truncate keeps the first k vectors of V, which must span an invariant subspace of H, and drops the residual.
func (a *arnoldi) truncate(k int) {
	a.clearFrom(k)
	a.redirect()
}

func (a *arnoldi) clearFrom(k int) {
	for i := range k {
		clear(a.h.Row(i)[k:])
	}
	clear(a.h.Data[k*a.h.RowStep:])
	a.k = k
}

// restart replaces the vectors from r.first on by the first keep Schur vectors of r.
func (a *arnoldi) restart(r *ritz, keep int) {
	first, end := r.first, r.first+keep
	zt := r.Zt.RowRange(0, keep)
	kernel.Transform(a.basis.RowRange(first, a.k), zt)
	copy(a.basis.Row(end), a.basis.Row(a.k))
	kernel.Transform(a.h.Slice(0, first, first, a.k).T(), zt)
	a.clearFrom(end)
	kernel.Copy(a.h.Slice(first, end, first, end), r.T.Slice(0, keep, 0, keep))
	copy(a.h.Row(end)[first:end], r.spike)
	a.resketch(end + 1)
}

func length(x []float64) float64 {
	if squares := kernel.Dot(x, x); 0x1p-900 < squares && squares < 0x1p900 {
		return math.Sqrt(squares)
	}
	return floats.Norm(x, 2)
}
