package eigen

import (
	"context"
	"math"
	"math/big"

	"lacheck/ball"
	"lacheck/internal/slice"
)

// zeroExponent stands for the exponent of 0. A few of them add without overflow.
const zeroExponent = math.MinInt32 / 8

// exponent returns the e with 2^(e−1) ≤ max |x| < 2^e, for a finite x.
func exponent(x ball.Real) int {
	if x.IsZero() {
		return zeroExponent
	}
	if size := max(-x.Lo(), x.Hi()); 0x1p-1000 < size && size < 0x1p1000 {
		_, e := math.Frexp(size)
		return e
	}
	_, size := x.Abs().Bounds()
	return size.MantExp(nil)
}

// log2 returns the binary logarithm of |x|.
func log2(x float64) float64 {
	if x == 0 {
		return math.Inf(-1)
	}
	return math.Log2(math.Abs(x))
}

func complexExponent(z ball.Complex) int {
	return max(exponent(z.Re), exponent(z.Im))
}

func largestExponent(a ball.Matrix) int {
	e := zeroExponent
	for _, x := range a.Data {
		e = max(e, exponent(x))
	}
	return e
}

func width(x ball.Real) ball.Real {
	return x.Upper().Sub(x.Lower())
}

// timesPow2 returns x·2^e, which is exact unless it leaves the range of x's endpoints.
func timesPow2(x ball.Real, e int) ball.Real {
	const stride = 1000
	switch {
	case e == 0 || x.IsZero():
		return x
	case -stride <= e && e <= stride:
		return x.Mul(ball.Float(math.Ldexp(1, e)))
	case x.Prec() > ball.Double:
		return x.Mul(ball.Big(new(big.Float).SetMantExp(big.NewFloat(1), e), x.Prec()))
	}
	return timesPow2(timesPow2(x, e/2), e-e/2)
}

func complexTimesPow2(z ball.Complex, e int) ball.Complex {
	return ball.Complex{Re: timesPow2(z.Re, e), Im: timesPow2(z.Im, e)}
}

// gradingOf is gradingExponents for a matrix of intervals.
func gradingOf(ctx context.Context, a ball.Matrix) []int {
	return gradingExponents(ctx, a.Rows, func(i, j int) float64 {
		x := a.At(i, j)
		if e := exponent(x); !x.IsZero() && max(e, -e) > 1000 {
			return float64(e)
		}
		return log2(max(-x.Lo(), x.Hi()))
	})
}

// balance returns b = 2^−e D⁻¹ a D at precision p, with a diagonal D of powers
// of two that evens out rows and columns. The largest entry of b is about 1.
// The exponents of D start from grading, which a long band needs, or from 0 if that is nil.
func balance(a ball.Matrix, p ball.Prec, grading []int) (b ball.Matrix, e int) {
	n := a.Rows
	exponents, d := slice.Map(a.Data, exponent), make([]int, n)
	copy(d, grading)
	improveBalance(n, exponents, d)
	e = zeroExponent
	for k, size := range exponents {
		e = max(e, size+d[k%n]-d[k/n])
	}
	b = ball.NewMatrix(n, n)
	for k, x := range a.Data {
		b.Data[k] = timesPow2(x.At(p), d[k%n]-d[k/n]-e)
	}
	return b, e
}

// improveBalance is Osborne's iteration in the maximum norm, on the
// exponents of a strongly connected matrix, so that no range can overflow.
func improveBalance(n int, exponents, d []int) {
	const maxSweeps, slack = 100, 4
	for sweep, moved := 0, true; moved && sweep < maxSweeps; sweep++ {
		moved = false
		for i := range d {
			row, col := zeroExponent, zeroExponent
			for j := range d {
				row = max(row, exponents[i*n+j]+d[j]-d[i])
				col = max(col, exponents[j*n+i]+d[i]-d[j])
			}
			if max(row-col, col-row) >= slack {
				d[i] += (row - col) / 2
				moved = true
			}
		}
	}
}
