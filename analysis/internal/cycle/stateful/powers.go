package stateful

import (
	"math/bits"

	"lacheck/ball"
	"lacheck/eigen"
)

// compose returns (I + a)(I + b) − I, so that tiny steps keep their digits.
func compose(a, b ball.Matrix) ball.Matrix {
	product := a.Mul(plusIdentity(b))
	for i, x := range b.Data {
		product.Data[i] = product.Data[i].Add(x)
	}
	return product
}

// composeComplex is compose for two real forms, in half the operations.
func composeComplex(a, b ball.Matrix) ball.Matrix {
	n := a.Rows / 2
	return eigen.RealForm(n, func(i, j int) (sum ball.Complex) {
		for l := range n {
			factor := complexAt(b, l, j)
			if l == j {
				factor.Re = factor.Re.Add(ball.Int(1))
			}
			sum = sum.Add(complexAt(a, i, l).Mul(factor))
		}
		return sum.Add(complexAt(b, i, j))
	})
}

func plusIdentity(a ball.Matrix) ball.Matrix {
	sum := a.Slice(0, a.Rows, 0, a.Cols)
	for i := range a.Rows {
		sum.Set(i, i, a.At(i, i).Add(ball.Int(1)))
	}
	return sum
}

// powers composes a matrix with itself k times in O(log k) products, which
// keeps error bounds small, and in one product when k rises step by step.
type powers[M any] struct {
	compose func(a, b M) M
	squares []M        // squares[i] is the power 2ⁱ
	latest  []power[M] // by the lowest set bit of k
}

type power[M any] struct {
	k      int
	matrix M
}

func newPowers[M any](first M, compose func(a, b M) M) *powers[M] {
	return &powers[M]{compose, []M{first}, make([]power[M], 1)}
}

func (p *powers[M]) at(k int) M {
	low := bits.TrailingZeros(uint(k))
	for len(p.squares) <= low {
		last := p.squares[len(p.squares)-1]
		p.squares, p.latest = append(p.squares, p.compose(last, last)), append(p.latest, power[M]{})
	}
	rest := k & (k - 1)
	if rest == 0 {
		return p.squares[low]
	}
	if p.latest[low].k != k {
		matrix := p.compose(p.at(rest), p.squares[low])
		p.latest[low] = power[M]{k, matrix}
	}
	return p.latest[low].matrix
}

// A run is the periods from first to last.
type run struct{ first, last int }

func only(k int) run { return run{k, k} }

// increments are the powers of I + D, less I.
type increments struct {
	*powers[ball.Matrix]
	hulls []ball.Matrix // hulls[i] holds (I + D)ʲ for every j below 2ⁱ
}

func newIncrements(d ball.Matrix, isComplex bool) *increments {
	if isComplex {
		return &increments{powers: newPowers(d, composeComplex)}
	}
	return &increments{powers: newPowers(d, compose)}
}

// over encloses Jᵏ − I for all k of a run. With f its first period, Jᵏ = Jᶠ + JᶠD·(I + J + … + Jᵏ⁻ᶠ⁻¹).
// The factor JᶠD is small once the state has settled, if the steps are.
func (p *increments) over(ks run) ball.Matrix {
	start, d := p.at(ks.first), p.squares[0]
	if ks.first == ks.last {
		return start
	}
	if p.hulls == nil {
		p.hulls = []ball.Matrix{ball.Identity(d.Rows)}
	}
	level := bits.Len(uint(ks.last - ks.first - 1))
	for i := len(p.hulls) - 1; i < level; i++ {
		hull := plusIdentity(p.at(1 << i)).Mul(p.hulls[i])
		for j, x := range p.hulls[i].Data {
			hull.Data[j] = ball.Hull(hull.Data[j], x)
		}
		p.hulls = append(p.hulls, hull)
	}
	return start.Add(plusIdentity(start).Mul(d).Mul(p.hulls[level]).Scale(ball.Interval(0, float64(ks.last-ks.first))))
}
