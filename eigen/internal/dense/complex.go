package dense

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"lacheck/internal/kernel"
)

// A complexVector keeps its real and imaginary parts apart, for the real kernels.
type complexVector struct{ re, im []float64 }

func newComplexVector(n int) complexVector {
	data := make([]float64, 2*n)
	return complexVector{data[:n], data[n:]}
}

func (v complexVector) at(i int) complex128      { return complex(v.re[i], v.im[i]) }
func (v complexVector) set(i int, z complex128)  { v.re[i], v.im[i] = real(z), imag(z) }
func (v complexVector) from(i int) complexVector { return complexVector{v.re[i:], v.im[i:]} }
func (v complexVector) norm() float64            { return math.Hypot(norm(v.re), norm(v.im)) }

// dot conjugates neither vector.
func (v complexVector) dot(w complexVector) complex128 {
	return complex(kernel.Dot(v.re, w.re)-kernel.Dot(v.im, w.im), kernel.Dot(v.re, w.im)+kernel.Dot(v.im, w.re))
}

func (v complexVector) addScaled(z complex128, w complexVector) {
	kernel.AddScaled(v.re, real(z), w.re)
	kernel.AddScaled(v.re, -imag(z), w.im)
	kernel.AddScaled(v.im, imag(z), w.re)
	kernel.AddScaled(v.im, real(z), w.im)
}

// limitGrowth shrinks v if a substitution has made its element i huge, and reports whether it did.
func (v complexVector) limitGrowth(i int) bool {
	s := size(v.at(i))
	if s > 0x1p200 {
		floats.Scale(1/s, v.re)
		floats.Scale(1/s, v.im)
	}
	return s > 0x1p200
}

// size is a cheap norm.
func size(z complex128) float64 { return math.Abs(real(z)) + math.Abs(imag(z)) }

// atLeast replaces a divisor that is too small.
func atLeast(z complex128, floor float64) complex128 {
	if size(z) < floor {
		return complex(floor, 0)
	}
	return z
}
