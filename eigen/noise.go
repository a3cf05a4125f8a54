package eigen

import (
	"lacheck/ball"
	"lacheck/internal/slice"
)

// A Noise is what is not known of a matrix, besides the rounding of the work on it.
type Noise struct {
	Relative float64 // of each entry, such as 2^−24; zeros and symmetries are taken as meant
	Absolute float64 // the 2-norm of a change that may touch any entry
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

// widen returns an entry of the matrix under the noise.
func (n Noise) widen(x ball.Real) ball.Real {
	return x.Mul(ball.Around(1, n.Relative)).Add(ball.Around(0, n.Absolute))
}
