package eigen

import (
	"math"
	"testing"
)

func TestRadiusAtLeast(t *testing.T) {
	const n = 5000
	// 0.9 I plus a shift has the radius 0.9, though its powers grow like 1.9ᵐ.
	shift := RadiusAtLeast(t.Context(), func(dst, u []float64) {
		for i := range u {
			if dst[i] = 0.9 * u[i]; i > 0 {
				dst[i] += u[i-1]
			}
		}
	}, n, 500)
	band := RadiusAtLeast(t.Context(), func(dst, u []float64) {
		for i := range u {
			dst[i] = 1.01 * math.Cos(float64(i)/n) * u[i]
		}
	}, n, 500)
	if shift > 0.9 || band > 1.01 || band < 1 {
		t.Errorf("the bounds are %v for a radius of 0.9, and %v for 1.01", shift, band)
	}
}
