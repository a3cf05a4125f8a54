package eigen

import (
	"math"

	"lacheck/ball"
	"lacheck/internal/slice"
)

// A Noise is what is not known of a matrix, besides the rounding of the work on it.
type Noise struct {
	Relative float64 // of each entry, such as 2^−24; zeros and symmetries are taken as meant
	// Absolute is the 2-norm of a change that need keep no symmetry. Zeros are taken as
	// meant only where they make the matrix block triangular, or let a band be balanced.
	Absolute float64
}

// WidenSingular returns intervals for the singular values of a matrix under the noise, given all those without it.
func (n Noise) WidenSingular(sigmas []ball.Real) []ball.Real {
	return slice.Map(n.widenAll(sigmas), positivePart)
}

// widenAll widens the singular values of a matrix, or the eigenvalues of a symmetric one, by
// Weyl's bound: none moves by more than Relative·‖A‖_F + Absolute.
func (n Noise) widenAll(values []ball.Real) []ball.Real {
	if n == (Noise{}) {
		return values
	}
	e := largestExponent(ball.Matrix{Data: values})
	var squares ball.Real
	for _, x := range values {
		squares = squares.Add(timesPow2(x, -e).Sqr())
	}
	radius := timesPow2(squares.Sqrt().Mul(ball.Float(n.Relative)), e).Add(ball.Float(n.Absolute))
	return slice.Map(values, func(x ball.Real) ball.Real { return x.Widen(radius) })
}

// entry returns an entry of the matrix under the relative noise.
func (n Noise) entry(x ball.Real) ball.Real {
	return x.Mul(ball.Around(1, n.Relative))
}

// relative is the noise without its absolute part.
func (n Noise) relative() Noise { return Noise{Relative: n.Relative} }

// ofNormal widens the eigenvalues of a normal matrix, in place, by the absolute noise (Bauer and Fike).
func (n Noise) ofNormal(s Spectrum) Spectrum {
	for i := 0; i < len(s) && n.Absolute != 0; i++ {
		s[i] = NewValue(widen(s[i].Complex, ball.Around(0, n.Absolute)))
	}
	return s
}

// ofTwoByTwo is ofNormal for any 2×2 matrix. If its Schur form is [[λ, ν], [0, μ]], a change
// ε moves a value by at most ε + √(εν) (Henrici), and at most ε + 2εν/|λ − μ| (Bauer and Fike).
func (n Noise) ofTwoByTwo(a ball.Matrix, s Spectrum) Spectrum {
	if n.Absolute == 0 {
		return s
	}
	size := func(x ball.Real) float64 { return x.Abs().Hi() }
	b, c, diagonal := a.At(0, 1), a.At(1, 0), a.At(0, 0).Sub(a.At(1, 1))
	nu := min(size(b.Sub(c)), math.Hypot(size(diagonal), size(b.Add(c))))
	excess := math.Sqrt(n.Absolute) * math.Sqrt(nu)
	if gap := separation(s[0].Complex, s[1].Complex).Lo(); gap > 0 {
		excess = min(excess, 2*n.Absolute*(nu/gap))
	}
	return Noise{Absolute: n.Absolute + excess}.ofNormal(s)
}
