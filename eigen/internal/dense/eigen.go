package dense

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"lacheck/internal/kernel"
	"lacheck/internal/parallel"
	"lacheck/internal/slice"
)

// Eigenvalues is the spectrum of a real matrix.
type Eigenvalues struct {
	Values []complex128 // conjugates are exact and adjacent, the upper one first
	Norm   float64      // the Frobenius norm of the balanced matrix, at most MaxFloat64
	Gain   float64      // the most by which balancing has enlarged a change in the matrix

	exponent        int          // form is the balanced matrix over 2^exponent
	clusterDistance float64      // the normalized distance within which values count as one, if more than rounding
	form            packed       // normalized
	normalized      []complex128 // the eigenvalues of form
	conditions      parallel.Memo[int, float64]
}

// Values returns the eigenvalues of the square matrix a, which it may overwrite. Conjugates are as in [Eigenvalues].
func Values(ctx context.Context, a *mat.Dense) ([]complex128, error) {
	q, b, err := prepare(a)
	if err == nil {
		err = q.decompose(ctx, func() {})
	}
	if err != nil {
		return nil, err
	}
	values := q.values()
	return values, restoreComplex(values, b.exponent)
}

// prepare balances a for the QR algorithm.
func prepare(a *mat.Dense) (q qr, b balancing, err error) {
	if q.h, err = square(a); err != nil {
		return q, b, err
	}
	if b, err = balance(q.h); q.h.RowStep%128 == 0 { // a column would fall on a few cache sets
		q.h = kernel.Padded(q.h.Rows, q.h.Cols)
		kernel.Copy(q.h, kernel.Of(a.RawMatrix()))
	}
	return q, b, err
}

// Eigen is Values with what it takes to estimate their errors. It works in the random basis that Sample needs.
func Eigen(ctx context.Context, a *mat.Dense) (*Eigenvalues, error) {
	q, b, err := prepare(a)
	if err != nil {
		return nil, err
	}
	if q.h.Rows >= SampledFrom {
		randomizeStart(q.h)
	}
	return q.eigenvalues(ctx, b)
}

func (q *qr) eigenvalues(ctx context.Context, b balancing) (*Eigenvalues, error) {
	var form packed
	if err := q.decompose(ctx, func() { form = pack(q.h) }); err != nil {
		return nil, err
	}
	e := &Eigenvalues{Norm: min(math.Ldexp(form.norm, b.exponent), math.MaxFloat64), Gain: b.gain(), exponent: b.exponent, form: form, normalized: q.values()}
	e.Values = slices.Clone(e.normalized)
	if err := restoreComplex(e.Values, b.exponent); err != nil {
		return nil, err
	}
	return e, nil
}

// Known returns the spectrum of a Hessenberg matrix, which it keeps and does not balance, given its
// eigenvalues and the size of the change by which it is uncertain.
func Known(h kernel.Matrix, values []complex128, change float64) *Eigenvalues {
	h = h.Clone()
	exponent, _ := normalize(h)
	e := &Eigenvalues{Values: values, Gain: 1, clusterDistance: math.Ldexp(change, -exponent), exponent: exponent, form: pack(h)}
	e.Norm = min(math.Ldexp(e.form.norm, exponent), math.MaxFloat64)
	e.normalized = slice.Map(values, e.normalize)
	return e
}

func (e *Eigenvalues) normalize(z complex128) complex128 {
	return complex(math.Ldexp(real(z), -e.exponent), math.Ldexp(imag(z), -e.exponent))
}

// Resolvent estimates the norm of (A - zI)⁻¹ for the balanced matrix, in O(n²) time.
func (e *Eigenvalues) Resolvent(z complex128) float64 {
	return math.Ldexp(e.form.resolvent(e.normalize(z)), -e.exponent)
}

// Condition estimates 1/|y*x| for the unit left and right eigenvectors of Values[i] in the
// balanced matrix. It is huge or +Inf for a defective eigenvalue. It takes O(n²) time and
// O(n) memory, once, and is safe for concurrent use.
func (e *Eigenvalues) Condition(i int) float64 {
	condition, _ := e.conditions.Get(i, func() (float64, error) {
		z := e.normalized[i]
		return e.form.condition(complex(real(z), math.Abs(imag(z))), e.clusterDistance), nil
	})
	return condition
}

// Conditions is Condition for several eigenvalues, on all cores where that pays. Once ctx has ended, it leaves zeros.
func (e *Eigenvalues) Conditions(ctx context.Context, indices []int) []float64 {
	const leastShared, mostParts = 200, 16
	conditions, parts := make([]float64, len(indices)), 1
	if len(e.Values) >= leastShared {
		parts = min(len(indices), mostParts)
	}
	kernel.Parallel(parts, func(part int) {
		for k := part; k < len(indices) && ctx.Err() == nil; k += parts {
			conditions[k] = e.Condition(indices[k])
		}
	})
	return conditions
}
