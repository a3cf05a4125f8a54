package dense

import (
	"math"

	"lacheck/internal/kernel"
	"lacheck/internal/slice"
)

// magnitude returns e such that the largest entry of a lies in [2^(e-1), 2^e), or 0 for a zero matrix.
func magnitude(a matrix) (e int, err error) {
	x := 0.0
	for i := range a.Rows {
		x = max(x, slice.MaxAbs(a.Row(i)))
	}
	if !(x <= math.MaxFloat64) {
		return 0, errNotFinite
	}
	_, e = math.Frexp(x)
	return e, nil
}

// normalize divides a by 2^e if that is needed to keep products of a few entries in range.
func normalize(a matrix) (e int, err error) {
	if e, err = excess(a); e != 0 {
		for i := range a.Rows {
			rescale(a.Row(i), -e)
		}
	}
	return e, err
}

// excess is the magnitude of a, or 0 if that is moderate.
func excess(a matrix) (e int, err error) {
	squares := 0.0
	for i := range a.Rows {
		squares += kernel.Dot(a.Row(i), a.Row(i))
	}
	if 0x1p-80*float64(a.Rows*a.Cols) < squares && squares < 0x1p78 { // which is quicker to find
		return 0, nil
	}
	if e, err = magnitude(a); -40 <= e && e <= 40 {
		e = 0
	}
	return e, err
}

// rescale multiplies x by 2^e.
func rescale(x []float64, e int) {
	if e == 0 {
		return
	}
	for i := range x {
		x[i] = math.Ldexp(x[i], e)
	}
}

// restore undoes normalize on results.
func restore(x []float64, e int) error {
	rescale(x, e)
	if _, err := magnitude(kernel.Shape(x, 1, len(x))); err != nil {
		return errOverflow
	}
	return nil
}

// restoreComplex is restore for complex results.
func restoreComplex(z []complex128, e int) error {
	for i := range z {
		parts := [2]float64{real(z[i]), imag(z[i])}
		if err := restore(parts[:], e); err != nil {
			return err
		}
		z[i] = complex(parts[0], parts[1])
	}
	return nil
}

func norm(x []float64) float64 { return math.Sqrt(kernel.Dot(x, x)) }
