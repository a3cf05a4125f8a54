package ball

import "math/big"

// NearestFloat rounds r to the nearest float64, which is infinite if r is too large.
func NearestFloat(r *big.Rat) float64 {
	x, _ := r.Float64()
	return x
}
