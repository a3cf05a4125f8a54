package theorems

import (
	"math"
	"math/cmplx"
	"slices"
)

// Deciding picks, from approximate eigenvalues of J − I, the few on which the
// verdicts turn, so that only their errors need measuring: the one of largest
// modulus, the nearest to the unit circle and to 1, and the critical ones with
// the smallest and largest angle.
func Deciding(shifted []complex128) []int {
	excess := func(z complex128) float64 { return 2*real(z) + real(z)*real(z) + imag(z)*imag(z) } // |λ|² − 1
	least := func(score func(complex128) float64) int {
		best, lowest := 0, math.Inf(1)
		for i, z := range shifted {
			if s := score(z); s < lowest && imag(z) >= 0 {
				best, lowest = i, s
			}
		}
		return best
	}
	top := least(func(z complex128) float64 { return -excess(z) })
	criticalAngle := func(sign float64) int {
		return least(func(z complex128) float64 {
			if excess(z) < min(0, excess(shifted[top])) {
				return math.Inf(1)
			}
			return sign * cmplx.Phase(1+z)
		})
	}
	picks := []int{top, least(cmplx.Abs), least(func(z complex128) float64 { return math.Abs(excess(z)) }),
		criticalAngle(1), criticalAngle(-1)}
	slices.Sort(picks)
	return slices.Compact(picks)
}
