package stateful

import (
	"math/cmplx"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"lacheck/analysis/internal/schedule"
	"lacheck/ball"
	"lacheck/eigen"
	"lacheck/internal/memory"
)

// A block holds the powers of one summand of J, relative to the target. Each kind is made when first needed.
type block struct {
	Block
	sync      schedule.Sync              // it carries the rows of the cycle's Jacobian
	increment func() *increments         // of J/ρ0 − I when accelerating, else of J − I
	wide      func() *widePowers         // of the same
	estimated func() *powers[*mat.Dense] // of the same, in plain float64
	exterior  *powers[ball.Matrix]       // of all the minors of J, over Growth
	shifted   []complex128               // see values
	realForm  *block                     // see asReal
}

func (p *Problem) newBlock(b Block) *block {
	b.Complex = b.Complex && b.Rows() <= maxHurwitz && b.Neutral == 0
	relative := sync.OnceValue(func() ball.Matrix {
		if !p.accelerating() {
			return b.D
		}
		stretch := p.stretch().At(b.D.Prec())
		return b.D.Scale(stretch.Add(ball.Int(1))).Add(ball.Identity(b.Rows()).Scale(stretch))
	})
	return &block{Block: b, sync: schedule.NewSync(p.state, b.Params, b.Rows()),
		increment: sync.OnceValue(func() *increments { return newIncrements(relative(), b.Complex) }),
		estimated: sync.OnceValue(func() *powers[*mat.Dense] {
			d, n := b.mid(), b.Rows()
			if stretch := p.stretch().Float64(); stretch != 0 {
				d = mat.NewDense(n, n, floats.ScaleTo(memory.Zeros[float64](n*n), 1+stretch, d.RawMatrix().Data))
				for i := range n {
					d.Set(i, i, d.At(i, i)+stretch)
				}
			}
			return newPowers(d, composeFloats)
		}),
		wide: sync.OnceValue(func() *widePowers { return newWidePowers(relative()) })}
}

// asReal returns a complex block as one of twice the rows. They share their powers.
func (b *block) asReal() *block {
	if b.realForm == nil {
		b.realForm = new(*b)
		b.realForm.Complex, b.realForm.exterior = false, nil
	}
	return b.realForm
}

// values estimates the eigenvalues of what increment is made of. They are infinite if that fails.
func (b *block) values() []complex128 {
	if b.shifted == nil {
		var err error
		if b.shifted, err = eigen.Approximate(mat.DenseCopyOf(b.floatPower(1))); err != nil {
			b.shifted = []complex128{cmplx.Inf()}
		}
	}
	return b.shifted
}

// stretch returns 1/ρ0 − 1 when accelerating, and else 0.
func (p *Problem) stretch() ball.Real { return p.logUnit(1).Neg().Expm1() }

// power encloses E, with more care for a block that stands for a range of J. The caller must not change it.
func (b *block) power(k int) ball.Matrix {
	if b.wide() == nil {
		return b.increment().at(k)
	}
	return b.wide().narrow(b.increment().at(k), k)
}
