package eigen

import (
	"errors"
	"math/big"

	"lacheck/ball"
)

// Value encloses one eigenvalue z. An Im of exactly 0 proves z real, an Re of
// exactly 0 proves it imaginary, and both make it a zero mode.
type Value struct {
	ball.Complex
	// Norm is |z|². For a rational matrix it and Re are exact where they are
	// rational and z is a root of a rational linear or quadratic factor.
	Norm ball.Real
	// OnUnitCircle proves |λ| = 1 for λ = 1 + z.
	OnUnitCircle bool
	// OnProximalCircle proves |λ|² = Re λ, that is Re 1/λ = 1, for λ = 1 + z.
	OnProximalCircle bool
	// StepNorm, if not nil, is |λ|² for λ = 1 + z, where that is known exactly although z is not.
	StepNorm *big.Rat
	// Unchecked marks an estimate whose condition number was sampled, not measured.
	Unchecked bool
}

// Spectrum lists eigenvalues with multiplicity, both conjugates present. The
// true eigenvalues can be matched one to one with the entries; each member of
// a cluster carries the cluster's whole box.
type Spectrum []Value

// Structure is what the caller knows about every matrix that it means.
type Structure int

const (
	// General promises nothing.
	General Structure = iota
	// Symmetric promises a symmetric matrix, or one diagonally similar to it.
	Symmetric
)

var (
	errNotFinite = errors.New("the matrix has an entry that is not finite")
	errNotSquare = errors.New("the matrix is not square")
)

// NewValue returns z with its Norm and the facts that exact parts of z prove.
func NewValue(z ball.Complex) Value {
	return withNorm(z, z.Norm())
}

// NewValueWithNorm is NewValue, given a second enclosure of |z|².
func NewValueWithNorm(z ball.Complex, norm ball.Real) Value {
	return withNorm(z, ball.Narrow(z.Norm(), norm))
}

func withNorm(z ball.Complex, norm ball.Real) Value {
	v := Value{Complex: z, Norm: norm}
	if z.Re.IsExact() && norm.IsExact() {
		sum := norm.Add(z.Re)
		v.OnProximalCircle = sum.IsZero()
		v.OnUnitCircle = sum.Add(z.Re).IsZero()
	}
	return v
}

func realValue(x ball.Real) Value {
	return NewValue(ball.Complex{Re: x})
}

// Conjugate returns the mirror image of v in the real axis, with the same facts.
func (v Value) Conjugate() Value {
	v.Im = v.Im.Neg()
	return v
}

// withRe returns v, given that its real part is re.
func (v Value) withRe(re ball.Real) Value {
	v.Re = re
	w := withNorm(v.Complex, ball.Narrow(v.Norm, v.Complex.Norm()))
	w.OnUnitCircle = w.OnUnitCircle || v.OnUnitCircle
	w.OnProximalCircle = w.OnProximalCircle || v.OnProximalCircle
	return w
}

// at returns s, rounded outward in place to precision p.
func (s Spectrum) at(p ball.Prec) Spectrum {
	for i := range s {
		v := &s[i]
		v.Re, v.Im, v.Norm = v.Re.At(p), v.Im.At(p), v.Norm.At(p)
	}
	return s
}

// meeting returns the indices of the entries that overlap z.
func (s Spectrum) meeting(z ball.Complex) []int {
	var found []int
	for i := range s {
		if s[i].Overlaps(z) {
			found = append(found, i)
		}
	}
	return found
}

// meetsOnly reports whether z overlaps entry i and no other. An eigenvalue
// known to lie in z is then the one that entry i encloses.
func (s Spectrum) meetsOnly(z ball.Complex, i int) bool {
	found := s.meeting(z)
	return len(found) == 1 && found[0] == i
}

// Same reports that two values have the same enclosures and the same exact facts.
func (v Value) Same(w Value) bool {
	return v.Re.Same(w.Re) && v.Im.Same(w.Im) && v.Norm.Same(w.Norm) &&
		v.OnUnitCircle == w.OnUnitCircle && v.OnProximalCircle == w.OnProximalCircle && v.StepNorm == w.StepNorm
}
