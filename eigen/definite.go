package eigen

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
)

// Definiteness classifies a symmetric matrix by its least eigenvalue.
type Definiteness int

const (
	// Unknown says that the error bounds leave the sign open.
	Unknown Definiteness = iota
	// Positive says that the matrix is positive definite.
	Positive
	// Indefinite says that it has a negative eigenvalue.
	Indefinite
	// Semidefinite says that its least eigenvalue is exactly 0.
	Semidefinite
)

// Definite proves the class of every symmetric matrix in a, or returns Unknown.
func Definite(a ball.Matrix) Definiteness {
	if a.Rows != a.Cols || !a.Finite() {
		return Unknown
	}
	n := a.Rows
	diagonal := make([]ball.Real, n)
	for i := range diagonal {
		diagonal[i] = a.At(i, i)
	}
	if hasNegativeMinor(diagonal, func(i, j int) bool { return !a.At(i, j).HasZero() }) {
		return Indefinite
	}
	scaled, d := ball.NewMatrix(n, n), equilibration(diagonal)
	for k, x := range a.Data {
		scaled.Data[k] = timesPow2(x, d[k/n]+d[k%n])
	}
	if n > fewRows { // cheaper proofs come first
		rounded := scaled.WithPrec(ball.Plain)
		if exceedsASquare(rounded) {
			return Positive
		}
		if scaled.Prec() > ball.Plain {
			if class := definiteBySpectrum(rounded); class != Unknown {
				return class
			}
		}
	}
	return definiteBySpectrum(scaled)
}

// exceedsASquare proves an equilibrated a positive definite, as UᵀU plus a matrix whose diagonal is
// positive and dominant. U is a Cholesky factor of a, lowered by more than the errors can add up to.
func exceedsASquare(a ball.Matrix) bool {
	n, widest := a.Rows, 0.0
	for _, x := range a.Data {
		widest = max(widest, x.Hi()-x.Lo())
	}
	u := shifted(a.Mid(), -float64(n)*(2*widest+float64(n)*0x1p-50))
	if _, ok := lapack64.Potrf(asSymmetric(u).RawSymmetric()); !ok {
		return false
	}
	for i := range n {
		clear(u.RawRowView(i)[:i])
	}
	factor := ball.FromDense(u)
	square := factor.T().Mul(factor)
	for i := range n {
		margin := a.At(i, i).Sub(square.At(i, i))
		for j := range n {
			if j != i {
				margin = margin.Sub(a.At(i, j).Sub(square.At(i, j)).Abs())
			}
		}
		if !margin.Positive() {
			return false
		}
	}
	return true
}

func definiteBySpectrum(a ball.Matrix) Definiteness {
	spectrum, err := Enclose(a, Symmetric)
	if err != nil {
		return Unknown
	}
	return spectrum.definiteness()
}

// EstimateDefiniteWithin is the class of every symmetric matrix within a 2-norm
// of absolute of a's symmetric part, with estimated errors. It keeps a.
func EstimateDefiniteWithin(a *mat.Dense, absolute float64) Definiteness {
	switch {
	case absolute == 0:
		return estimateDefinite(a)
	case estimateDefinite(shifted(a, -absolute)) == Positive:
		return Positive
	case estimateDefinite(shifted(a, absolute)) == Indefinite:
		return Indefinite
	}
	return Unknown
}

// shifted returns a + cI.
func shifted(a *mat.Dense, c float64) *mat.Dense {
	b := mat.DenseCopyOf(a)
	for i := range min(b.RawMatrix().Rows, b.RawMatrix().Cols) {
		b.Set(i, i, b.At(i, i)+c)
	}
	return b
}

// estimateDefinite is Definite with estimated errors. It reads the symmetric
// part of a, and keeps a.
func estimateDefinite(a *mat.Dense) Definiteness {
	n, cols := a.Dims()
	if n != cols || !isFinite(a) {
		return Unknown
	}
	diagonal := make([]ball.Real, n)
	for i := range diagonal {
		diagonal[i] = ball.Float(a.At(i, i))
	}
	entry := func(i, j int) float64 { return a.At(i, j)/2 + a.At(j, i)/2 }
	if hasNegativeMinor(diagonal, func(i, j int) bool { return entry(i, j) != 0 }) {
		return Indefinite
	}
	scaled, d := mat.NewDense(n, n, nil), equilibration(diagonal)
	scaled.Apply(func(i, j int, _ float64) float64 { return math.Ldexp(entry(i, j), d[i]+d[j]) }, scaled)
	if clearlyPositive(scaled) {
		return Positive
	}
	estimated, err := Estimate(scaled)
	if err != nil {
		return Unknown
	}
	return estimated.Spectrum(nil, 0).definiteness()
}

// hasNegativeMinor looks for a negative diagonal entry, or a zero one in a row that is not zero.
func hasNegativeMinor(diagonal []ball.Real, nonzero relation) bool {
	return slices.ContainsFunc(diagonal, ball.Real.Negative) || !everyPair(len(diagonal), func(i, j int) bool {
		return !diagonal[i].IsZero() && !diagonal[j].IsZero() || !nonzero(i, j)
	})
}

// equilibration returns the exponents of a D that brings the diagonal of DAD
// near 1. The eigenvalues keep their signs (Sylvester).
func equilibration(diagonal []ball.Real) []int {
	d := make([]int, len(diagonal))
	for i, x := range diagonal {
		if x.Positive() {
			d[i] = -exponent(x) / 2
		}
	}
	return d
}

// clearlyPositive reports whether an equilibrated matrix keeps a Cholesky
// factor when its diagonal is lowered by more than rounding can explain.
func clearlyPositive(a *mat.Dense) bool {
	n, _ := a.Dims()
	lowered := shifted(a, -backwardError(n)*float64(n))
	_, ok := lapack64.Potrf(asSymmetric(lowered).RawSymmetric())
	return ok
}

func (s Spectrum) definiteness() Definiteness {
	some := func(is func(ball.Real) bool) bool {
		return slices.ContainsFunc(s, func(v Value) bool { return is(v.Re) })
	}
	every := func(is func(ball.Real) bool) bool {
		return !some(func(x ball.Real) bool { return !is(x) })
	}
	switch {
	case some(ball.Real.Negative):
		return Indefinite
	case every(ball.Real.Positive):
		return Positive
	case some(ball.Real.IsZero) && every(ball.Real.NonNegative):
		return Semidefinite
	}
	return Unknown
}
