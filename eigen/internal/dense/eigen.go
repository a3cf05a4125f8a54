package dense

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"lacheck/internal/kernel"
)

// Eigenvalues is the spectrum of a real matrix.
type Eigenvalues struct {
	Values []complex128 // conjugates are exact and adjacent, the upper one first
	Norm   float64      // the Frobenius norm of the balanced matrix, at most MaxFloat64

	form       packed       // normalized
	normalized []complex128 // the eigenvalues of form
}

// Eigen returns the eigenvalues of the square matrix a, which it may overwrite.
func Eigen(ctx context.Context, a *mat.Dense) (*Eigenvalues, error) {
	h, err := square(a)
	if err != nil {
		return nil, err
	}
	b, err := balance(h)
	if err != nil {
		return nil, err
	}
	if h.RowStep%128 == 0 { // a column would fall on a few cache sets
		h = padded(h.Rows, h.Cols)
		kernel.Copy(h, kernel.Of(a.RawMatrix()))
	}
	hessenberg(ctx, h)
	form, q := pack(h), qr{h: h}
	if err := q.run(ctx); err != nil {
		return nil, err
	}
	e := &Eigenvalues{Norm: min(math.Ldexp(form.norm, b.exponent), math.MaxFloat64), form: form, normalized: q.values()}
	e.Values = slices.Clone(e.normalized)
	if err := restoreComplex(e.Values, b.exponent); err != nil {
		return nil, err
	}
	return e, nil
}

// Condition estimates 1/|y*x| for the unit left and right eigenvectors of Values[i] in the
// balanced matrix. It is huge or +Inf for a defective eigenvalue. It takes O(n²) time and
// O(n) memory, and is safe for concurrent use.
func (e *Eigenvalues) Condition(i int) float64 {
	z := e.normalized[i]
	return e.form.condition(complex(real(z), math.Abs(imag(z))), 0)
}

// Conditions is Condition for several eigenvalues, on all cores where that pays.
func (e *Eigenvalues) Conditions(indices []int) []float64 {
	const sharedFrom, mostParts = 200, 16
	conditions, parts := make([]float64, len(indices)), 1
	if len(e.Values) >= sharedFrom {
		parts = min(len(indices), mostParts)
	}
	kernel.Parallel(parts, func(part int) {
		for k := part; k < len(indices); k += parts {
			conditions[k] = e.Condition(indices[k])
		}
	})
	return conditions
}
