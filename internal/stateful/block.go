package stateful

import (
	"math"
	"math/bits"

	"lacheck/ball"
)

// A block holds the powers of one summand of J, relative to the target.
type block struct {
	Block
	size      int     // rows of the cycle's Jacobian: without the state, if that is reset
	increment *powers // of J/ρ0 − I when accelerating, else of J − I
	exterior  *powers // of all the minors of J, over Growth; made when first needed
}

func (p *Problem) newBlock(b Block) *block {
	size, d := b.D.Rows, b.D
	if p.reset {
		size = b.Params
	}
	if p.accelerating() {
		stretch := p.base.LogTarget(1).Neg().Expm1().At(d.Prec()) // 1/ρ0 − 1
		d = d.Scale(stretch.Add(ball.Int(1))).Add(ball.Identity(d.Rows).Scale(stretch))
	}
	// (I + a)(I + b) − I, so that tiny steps keep their digits.
	compose := func(a, b ball.Matrix) ball.Matrix { return a.Mul(b.Add(ball.Identity(b.Rows))).Add(b) }
	return &block{Block: b, size: size, increment: newPowers(d, compose)}
}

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

// cycle returns the cycle's Jacobian over its target, less I.
func (b *block) cycle(k int, alpha, gamma ball.Real) ball.Matrix {
	m := b.increment.at(k).Slice(0, b.size, 0, b.size)
	for i := range b.Params {
		for j := range b.size {
			m.Set(i, j, m.At(i, j).Mul(alpha))
		}
		m.Set(i, i, m.At(i, i).Add(gamma))
	}
	return m
}

// minorSums[i][j] adds up the principal minors of −E that take i parameters and j states.
type minorSums [maxHurwitz + 1][maxHurwitz + 1]ball.Real

// minors returns the block's minorSums at period k, times some positive number.
// Where Jᵏ is large its minors cancel, so they are then taken from powers of the
// minors of J instead (Cauchy–Binet).
func (b *block) minors(k int) *minorSums {
	principal := make([]ball.Real, 1<<b.size)
	if float64(k)*math.Log(b.Growth) < 8 {
		e := b.increment.at(k)
		for set := range principal {
			principal[set] = signed(e.Minor(uint(set), uint(set)), set)
		}
	} else {
		b.grownMinors(k, principal)
	}
	var sums minorSums
	for set, m := range principal {
		i, j := bits.OnesCount(uint(set&(1<<b.Params-1))), bits.OnesCount(uint(set>>b.Params))
		sums[i][j] = sums[i][j].Add(m)
	}
	return &sums
}

// grownMinors uses det(I − P) = Σ (−1)^|T| det P[T, T] on each principal submatrix.
func (b *block) grownMinors(k int, principal []ball.Real) {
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
	for set := range principal {
		for subset := range set + 1 {
			if subset&^set == 0 {
				principal[set] = principal[set].Add(signed(p.At(subset, subset), subset))
			}
		}
	}
}

// signed returns (−1)^|set| x.
func signed(x ball.Real, set int) ball.Real {
	if bits.OnesCount(uint(set))%2 == 1 {
		return x.Neg()
	}
	return x
}
