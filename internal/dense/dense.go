// Package dense computes eigenvalues and singular values of dense real matrices in float64.
package dense

import (
	"errors"
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/mat"
)

var (
	errNotFinite     = errors.New("the matrix has a NaN or infinite entry")
	errNoConvergence = errors.New("the eigenvalue iteration did not converge")
)

func check(a *mat.Dense) error {
	r, _ := a.Dims()
	for i := range r {
		for _, x := range a.RawRowView(i) {
			if x-x != 0 {
				return errNotFinite
			}
		}
	}
	return nil
}

// Eigenvalues is the spectrum of a real matrix.
type Eigenvalues struct {
	Values      []complex128 // conjugates are exact and adjacent, the upper one first
	Norm        float64      // Frobenius norm
	left, right mat.CDense
}

// Eigen returns the eigenvalues of a, which it may overwrite.
func Eigen(a *mat.Dense) (*Eigenvalues, error) {
	if err := check(a); err != nil {
		return nil, err
	}
	var f mat.Eigen
	if !f.Factorize(a, mat.EigenBoth) {
		return nil, errNoConvergence
	}
	e := &Eigenvalues{Values: f.Values(nil), Norm: a.Norm(2)}
	f.VectorsTo(&e.right)
	f.LeftVectorsTo(&e.left)
	return e, nil
}

// Condition returns 1/|y*x| for the unit left and right eigenvectors of Values[i].
func (e *Eigenvalues) Condition(i int) float64 {
	var s complex128
	for k := range e.Values {
		s += cmplx.Conj(e.left.At(k, i)) * e.right.At(k, i)
	}
	return 1 / cmplx.Abs(s)
}

// Vectors returns the eigenvalues and right eigenvectors of a, in LAPACK's real packed form.
func Vectors(a *mat.Dense) (values []complex128, x *mat.Dense, err error) {
	e, err := Eigen(a)
	if err != nil {
		return nil, nil, err
	}
	n := len(e.Values)
	x = mat.NewDense(n, n, nil)
	for j, z := range e.Values {
		for i := range n {
			if imag(z) < 0 {
				x.Set(i, j, imag(e.right.At(i, j-1)))
			} else {
				x.Set(i, j, real(e.right.At(i, j)))
			}
		}
	}
	return e.Values, x, nil
}

// Symmetric returns the eigenvalues of a symmetric matrix, ascending. It may overwrite a.
func Symmetric(a *mat.Dense) ([]float64, error) {
	if err := check(a); err != nil {
		return nil, err
	}
	n, _ := a.Dims()
	var f mat.EigenSym
	if !f.Factorize(mat.NewSymDense(n, mat.DenseCopyOf(a).RawMatrix().Data), false) {
		return nil, errNoConvergence
	}
	return f.Values(nil), nil
}

// Singular returns the singular values of a, descending, with an error estimate for each.
func Singular(a *mat.Dense) (values, errs []float64, err error) {
	if err := check(a); err != nil {
		return nil, nil, err
	}
	var f mat.SVD
	if !f.Factorize(a, mat.SVDNone) {
		return nil, nil, errNoConvergence
	}
	values = f.Values(nil)
	for range values {
		errs = append(errs, 0x1p-50*math.Sqrt(float64(len(values)))*values[0])
	}
	return values, errs, nil
}
