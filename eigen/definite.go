package eigen

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
	"lacheck/internal/slice"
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
	u, lowered := a.Mid(), float64(n)*(2*widest+float64(n)*0x1p-50)
	for i := range n {
		u.Set(i, i, u.At(i, i)-lowered)
	}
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
		return estimateDefinite(a, 0)
	case estimateDefinite(a, -absolute) == Positive:
		return Positive
	case estimateDefinite(a, absolute) == Indefinite:
		return Indefinite
	}
	return Unknown
}

// estimateDefinite is Definite with estimated errors. It reads the symmetric
// part of a + cI, and keeps a.
func estimateDefinite(a *mat.Dense, c float64) Definiteness {
	n, cols := a.Dims()
	if n != cols || !isFinite(a) {
		return Unknown
	}
	diagonal := make([]ball.Real, n)
	for i := range diagonal {
		if diagonal[i] = ball.Float(a.At(i, i) + c); !diagonal[i].Finite() {
			return Unknown
		}
	}
	raw := a.RawMatrix()
	entry := func(i, j int) float64 { return raw.Data[i*raw.Stride+j] }
	if hasNegativeMinor(diagonal, func(i, j int) bool { return entry(i, j) != -entry(j, i) }) {
		return Indefinite
	}
	scaled, d := mat.NewDense(n, n, nil), slice.Map(equilibration(diagonal), func(e int) float64 { return math.Ldexp(1, e) })
	fill := func(lowered float64) {
		for i := range d {
			row := scaled.RawRowView(i)
			for j := range row {
				if sum := entry(i, j) + entry(j, i); math.Abs(sum) < 1 { // halving a subnormal number would round it
					row[j] = sum * d[i] * d[j] / 2
				} else { // the sum may have overflowed
					row[j] = (entry(i, j)/2 + entry(j, i)/2) * d[i] * d[j]
				}
			}
			row[i] = (a.At(i, i)+c)*d[i]*d[i] - lowered
		}
	}
	fill(backwardError(n) * float64(n)) // by more than rounding can explain
	if _, ok := lapack64.Potrf(asSymmetric(scaled).RawSymmetric()); ok {
		return Positive
	}
	fill(0)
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
