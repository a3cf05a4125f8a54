package stateful

import (
	"math"
	"math/bits"
	"slices"
	"sync"

	"lacheck/analysis/internal/schedule"
	"lacheck/ball"
	"lacheck/eigen"
)

// A block holds the powers of one summand of J, relative to the target.
type block struct {
	Block
	isRealForm bool               // of a complex matrix, with no eigenvalue to leave out
	sync       schedule.Sync      // it carries the rows of the cycle's Jacobian
	increment  *powers            // of J/ρ0 − I when accelerating, else of J − I
	wide       func() *widePowers // of the same
	exterior   *powers            // of all the minors of J, over Growth; made when first needed
}

func (p *Problem) newBlock(b Block) *block {
	d := b.D
	if p.accelerating() {
		stretch := p.base.LogTarget(1).Neg().Expm1().At(d.Prec()) // 1/ρ0 − 1
		d = d.Scale(stretch.Add(ball.Int(1))).Add(ball.Identity(d.Rows).Scale(stretch))
	}
	return &block{Block: b, isRealForm: b.Params%2 == 0 && b.Neutral == 0 && isRealForm(b.D), sync: schedule.NewSync(p.state, b.Params, d.Rows), increment: newPowers(d, compose),
		wide: sync.OnceValue(func() *widePowers { return newWidePowers(d) })}
}

func isRealForm(d ball.Matrix) bool {
	return d.Rows%2 == 0 && slices.EqualFunc(d.Data, eigen.RealForm(d.Rows/2, func(i, j int) ball.Complex {
		return ball.Complex{Re: d.At(2*i, 2*j), Im: d.At(2*i+1, 2*j)}
	}).Data, ball.Real.Same)
}

// compose returns (I + a)(I + b) − I, so that tiny steps keep their digits.
func compose(a, b ball.Matrix) ball.Matrix { return a.Mul(b.Add(ball.Identity(b.Rows))).Add(b) }

// powers composes a matrix with itself k times in O(log k) products, which
// keeps error bounds small, and in one product when k rises step by step.
type powers struct {
	compose func(a, b ball.Matrix) ball.Matrix
	squares []ball.Matrix // squares[i] is the power 2ⁱ
	latest  map[int]power // by the lowest set bit of k
}

type power struct {
	k      int
	matrix ball.Matrix
}

func newPowers(first ball.Matrix, compose func(a, b ball.Matrix) ball.Matrix) *powers {
	return &powers{compose, []ball.Matrix{first}, map[int]power{}}
}

func (p *powers) at(k int) ball.Matrix {
	low := bits.TrailingZeros(uint(k))
	for len(p.squares) <= low {
		last := p.squares[len(p.squares)-1]
		p.squares = append(p.squares, p.compose(last, last))
	}
	rest := k & (k - 1)
	if rest == 0 {
		return p.squares[low]
	}
	if p.latest[low].k != k {
		p.latest[low] = power{k, p.compose(p.at(rest), p.squares[low])}
	}
	return p.latest[low].matrix
}

// power returns a copy of E, on the rows that the sync carries.
func (b *block) power(k int) ball.Matrix {
	return b.increment.at(k).Slice(0, b.sync.Carried, 0, b.sync.Carried)
}

// tightPower is power, with more care for a block that stands for a range of J.
func (b *block) tightPower(k int) ball.Matrix {
	if b.wide() == nil {
		return b.power(k)
	}
	return b.wide().narrow(b.increment.at(k), k).Slice(0, b.sync.Carried, 0, b.sync.Carried)
}

// minors adds up, at (i, j), the principal minors of −E that take i parameters and j states,
// times some positive number. Where Jᵏ is large its minors cancel, so they are then taken
// from powers of the minors of J instead (Cauchy–Binet).
func (b *block) minors(k int) ball.Matrix {
	if float64(k)*math.Log(b.Growth) >= 8 {
		return ball.MinorSums(b.sync.Carried, b.Params, b.grownMinor(k))
	}
	e := b.increment.at(k)
	return ball.MinorSums(b.sync.Carried, b.Params, func(set uint) ball.Real { return e.Minor(set, set) })
}

// grownMinor uses det (P − I)[S, S] = Σ (−1)^|S − T| det P[T, T], over the subsets T of S.
func (b *block) grownMinor(k int) func(set uint) ball.Real {
	if b.exterior == nil {
		j := b.D.Add(ball.Identity(b.D.Rows))
		// Any common factor serves. An irrational one keeps the powers from becoming long rationals.
		growth := ball.Float(math.Log(b.Growth)).At(j.Prec()).Exp()
		all := ball.NewMatrix(1<<j.Rows, 1<<j.Rows)
		for rows := range all.Rows {
			for cols := range all.Cols {
				if bits.OnesCount(uint(rows)) == bits.OnesCount(uint(cols)) {
					all.Set(rows, cols, j.Minor(uint(rows), uint(cols)).Div(growth))
				}
			}
		}
		b.exterior = newPowers(all, ball.Matrix.Mul)
	}
	p := b.exterior.at(k)
	return func(set uint) (sum ball.Real) {
		for subset := range set + 1 {
			if term := p.At(int(subset), int(subset)); subset&^set == 0 && bits.OnesCount(set^subset)%2 == 1 {
				sum = sum.Sub(term)
			} else if subset&^set == 0 {
				sum = sum.Add(term)
			}
		}
		return sum
	}
}
