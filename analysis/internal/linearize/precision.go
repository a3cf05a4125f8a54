package linearize

import (
	"math"

	"lacheck/ball"
)

// Precisions lists those of a proof, in the order in which they are tried; digits is 0 unless some
// are asked for. The cost of high precision grows with the cube of the size, so large games stop earlier.
func (r Route) Precisions(digits int) []ball.Prec {
	if digits > 0 {
		bits := ball.Prec(float64(digits)*math.Log2(10)) + 80
		precisions := []ball.Prec{bits, 2*bits + 200, 4*bits + 400}[:max(1, min(3, 120/r.dim))]
		if digits <= 10 && r.Rows > SmallRows {
			return append([]ball.Prec{ball.Plain}, precisions...) // float64 often has that many
		}
		return precisions
	}
	switch {
	case r.Rows <= SmallRows:
		return []ball.Prec{ball.Plain, 128, 400}
	case r.Rows <= 64:
		return []ball.Prec{ball.Plain, ball.Double, 128}
	case r.Rows <= ProvedByDefault:
		return []ball.Prec{ball.Plain, ball.Double}
	}
	return []ball.Prec{ball.Plain}
}
