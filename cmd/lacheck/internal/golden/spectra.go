package golden

import (
	"cmp"
	"fmt"
	"math"
	"math/cmplx"

	"lacheck/internal/slice"
)

type eigenvalue struct {
	re, im   entry
	z        complex128
	radius   float64 // of the error disc round z
	measured bool
}

func toEigenvalue(value any) eigenvalue {
	o, _ := value.(object)
	e := eigenvalue{re: entryOf(o, "re"), im: entryOf(o, "im"), radius: toFloat(o["error"]), measured: o["error"] != nil}
	e.z = complex(e.re.middle(), e.im.middle())
	return e
}

// middle is a number, or the middle of its range.
func (e entry) middle() float64 {
	if bounds, _ := e.bounds.([]any); e.value == nil && len(bounds) == 2 {
		return toFloat(bounds[0])/2 + toFloat(bounds[1])/2
	}
	return toFloat(e.value)
}

// spectra pairs each recorded eigenvalue with the nearest one left, since rounding
// can reorder those of equal modulus. Two whose error discs meet have not moved.
func (c comparison) spectra(field string, golden, now entry) {
	goldenList, _ := golden.value.([]any)
	nowList, _ := now.value.([]any)
	before, after := slice.Map(goldenList, toEigenvalue), slice.Map(nowList, toEigenvalue)
	if len(before) != len(after) {
		c.report(field, fmt.Sprint(len(before), " values"), fmt.Sprint(len(after), " values"))
		return
	}
	noise := 0.0 // where no error was measured, it is relative to J − I
	for _, e := range before {
		noise = max(noise, 1e-9*min(1, cmplx.Abs(e.z-1)))
	}
	c.accuracy = c.accuracy.withRightDigits(cmp.Or(c.accuracy.digits, floatDigits)) // a point's digits do not speak of its eigenvalues
	left := slice.Map(after, func(e eigenvalue) complex128 { return e.z })
	for i, e := range before {
		nearest, squared := i, math.Inf(1)
		for j, w := range left {
			if d := real(w-e.z)*real(w-e.z) + imag(w-e.z)*imag(w-e.z); d < squared {
				nearest, squared = j, d
			}
		}
		left[nearest] = complex(math.NaN(), 0)
		match, name := after[nearest], fmt.Sprintf("%s[%d]", field, i)
		if gap := cmplx.Abs(match.z - e.z); gap > 0 && gap <= e.radius+match.radius {
			continue
		}
		if c.accuracy.nearZero = 0; !e.measured || !match.measured {
			c.accuracy.nearZero = noise
		}
		c.walk(name+".re", e.re, match.re)
		c.walk(name+".im", e.im, match.im)
	}
}
