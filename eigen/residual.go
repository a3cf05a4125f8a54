package eigen

import (
	"context"
	"errors"
	"math"
	"slices"

	"lacheck/ball"
	"lacheck/internal/slice"
)

const (
	// stepBits is the length of a correction that is found in float64.
	stepBits = 50
	// Below 2^leastPlain, the terms of a correction would underflow in float64.
	leastPlain = -900
)

// A residualBasis is a basis X, rough eigenvalues Λ and the residual R = MX − XΛ, all exact, where M is the
// middle of A. Then X⁻¹AX = Λ + X⁻¹(R + (A − M)X). The second term is small, so float64 encloses it to
// many places, and only R needs long numbers. That serves while float64 can prove X regular.
type residualBasis struct {
	middle              *ball.Fixed
	rest                ball.Matrix // A lies in middle + rest·2^unit
	unit                int
	x, lambda, residual *ball.Fixed
	near                ball.Matrix // holds x, in float64
	mate                pairing
}

// refineByResiduals is refineBasis for a matrix whose eigenvectors are a basis in float64. Each step
// gains some 40 bits. It returns the best that it proved, if anything, and whether no better is to be had.
func refineByResiduals(ctx context.Context, a ball.Matrix, p ball.Prec) (best Spectrum, done bool) {
	b, ok := newResidualBasis(ctx, a, p)
	for least, stalls := math.MaxInt, 0; ok; {
		size, nonzero := b.residual.Exponent()
		if size = max(size, b.unit); !nonzero {
			size = b.unit
		}
		if stalls++; size < least-8 {
			least, stalls = size, 0
		}
		m, uncertain, regular := b.transform(ctx, size, p+guardBits)
		if !regular {
			break
		}
		if uncertain || size-stepBits <= -int(p) || stalls == maxStalls {
			s, _ := m.spectrum()
			best = narrower(best, s)
			if done = exponent(s.totalWidth()) <= -int(p) || uncertain && m.explains(s, p); done || stalls == maxStalls {
				break
			}
		}
		ok = b.correct(ctx, m, size) == nil
	}
	return best, done
}

func newResidualBasis(ctx context.Context, a ball.Matrix, p ball.Prec) (*residualBasis, bool) {
	values, x, mate, ok := eigenvectors(ctx, perturb(a.Mid(), leastPerturbation/8))
	if !ok {
		return nil, false
	}
	b := &residualBasis{unit: -int(p) - guardBits/2, mate: mate}
	b.middle, b.rest = a.Split(b.unit)
	b.x = fixed(ball.FromDense(x), -stepBits)
	b.lambda = fixed(mate.realForm(slice.Map(values, func(z complex128) ball.Complex {
		return ball.Complex{Re: ball.Float(real(z)), Im: ball.Float(imag(z))}
	})), -stepBits)
	return b, b.rest.Finite() && b.computeResidual(ctx) == nil
}

// fixed returns a matrix within about 2^unit of the middle of a.
func fixed(a ball.Matrix, unit int) *ball.Fixed {
	mid, _ := a.Split(unit)
	return mid
}

// realForm returns the matrix that multiplies each vector by its value.
func (mate pairing) realForm(values []ball.Complex) ball.Matrix {
	a := ball.NewMatrix(len(mate), len(mate))
	for i, z := range values {
		a.Set(i, mate[i], z.Im)
		a.Set(i, i, z.Re)
	}
	return a
}

func (b *residualBasis) computeResidual(ctx context.Context) error {
	b.residual = ball.NewFixed(len(b.mate), len(b.mate))
	if err := b.residual.AddProduct(ctx, b.middle, b.x); err != nil {
		return err
	}
	return b.residual.SubProduct(ctx, b.x, b.lambda)
}

// smallPrec is the least precision that holds numbers of about 2^size.
func smallPrec(size int) ball.Prec {
	if size < leastPlain {
		return 64
	}
	return ball.Plain
}

// transform encloses X⁻¹AX, given the size of R, with Λ at precision p. It fails if X is not proved
// regular. The result is uncertain if it owes its width to that of A, and not to float64.
func (b *residualBasis) transform(ctx context.Context, size int, p ball.Prec) (m transformed, uncertain, ok bool) {
	b.near = b.x.Enclose(0)
	spread := b.rest.MulContext(ctx, b.near).Map(func(x ball.Real) ball.Real { return timesPow2(x, b.unit-size) })
	t, ok := ball.SolveResidual(ctx, b.near, b.residual.Enclose(-size).Add(spread))
	if !ok {
		return m, false, false
	}
	for k, x := range t.Data {
		t.Data[k] = timesPow2(x.At(smallPrec(size)), size)
	}
	for k, x := range b.lambda.Enclose(0).Data {
		if !x.IsZero() {
			t.Data[k] = t.Data[k].Add(b.lambda.At(k/t.Cols, k%t.Cols, p))
		}
	}
	return transformed{t, b.mate}, largestExponent(spread) > -stepBits || size == b.unit, true
}

// correct takes one step from m, the transformed matrix for a residual of that size. A step
// to X + D and Λ′ changes R by MD − DΛ′ + X(Λ − Λ′), in which D and Λ − Λ′ are short.
func (b *residualBasis) correct(ctx context.Context, m transformed, size int) error {
	c := newCorrection(m, smallPrec(size))
	within, mate, across := c.factors(ctx)
	for i := range across.Rows {
		across.Set(i, i, across.At(i, i).Sub(ball.Int(1)))
	}
	step := b.near.Map(point).MulContext(ctx, across.WithPrec(c.prec))
	if !step.Finite() || !within.Finite() {
		return errNotFinite
	}
	d := fixed(step, max(largestExponent(step), size)-stepBits)
	change, lambda := b.lambda, fixed(b.mate.realForm(c.centres), size-stepBits)
	change.Sub(lambda)
	err := errors.Join(b.residual.AddProduct(ctx, b.middle, d), b.residual.SubProduct(ctx, d, lambda), b.residual.AddProduct(ctx, b.x, change))
	b.x.Add(d)
	if b.lambda, b.mate = lambda, mate; err != nil || slices.EqualFunc(within.Data, ball.Identity(within.Rows).Data, ball.Real.Same) {
		return err
	}
	x := b.x
	b.x = ball.NewFixed(within.Rows, within.Cols)
	return errors.Join(b.x.AddProduct(ctx, x, fixed(within, -stepBits)), b.computeResidual(ctx))
}
