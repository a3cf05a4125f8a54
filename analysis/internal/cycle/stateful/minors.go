package stateful

import (
	"math"
	"math/bits"

	"lacheck/ball"
	"lacheck/eigen"
)

// width is how many rows of D stand for one: 2 where the block is treated as a complex matrix.
func (b *block) width() int {
	if b.Complex {
		return 2
	}
	return 1
}

// complexAt returns an entry of the complex matrix of which m is the real form.
func complexAt(m ball.Matrix, i, j int) ball.Complex {
	return ball.Complex{Re: m.At(2*i, 2*j), Im: m.At(2*i+1, 2*j)}
}

// minor returns the determinant of the rows and columns in two bit sets, of a matrix in the block's form.
func (b *block) minor(m ball.Matrix, rows, cols uint) ball.Complex {
	if !b.Complex || rows == 0 {
		return ball.Complex{Re: m.Minor(rows, cols)}
	}
	if bits.OnesCount(rows) == 1 {
		return complexAt(m, bits.TrailingZeros(rows), bits.TrailingZeros(cols))
	}
	return complexAt(m, 0, 0).Mul(complexAt(m, 1, 1)).Sub(complexAt(m, 0, 1).Mul(complexAt(m, 1, 0)))
}

// minors adds up, at (i, j), the principal minors of −E that take i parameters and j states,
// times some positive number. Where Jᵏ is large its minors cancel, so they are then taken
// from powers of the minors of J instead (Cauchy–Binet). Only a complex block has imaginary parts.
func (b *block) minors(ks run) (re, im ball.Matrix) {
	size, params := b.sync.Carried/b.width(), b.Params/b.width()
	var all [1 << maxHurwitz]ball.Complex
	if ks.first == ks.last && float64(ks.first)*math.Log(b.Growth) >= 8 {
		b.grownMinors(ks.first, all[:1<<size])
	} else {
		e := b.increment().over(ks)
		for set := range uint(1) << size {
			all[set] = b.minor(e, set, set)
		}
	}
	if b.Complex {
		im = ball.MinorSums(size, params, func(set uint) ball.Real { return all[set].Im })
	}
	return ball.MinorSums(size, params, func(set uint) ball.Real { return all[set].Re }), im
}

// grownMinors uses det (P − I)[S, S] = Σ (−1)^|S − T| det P[T, T], over the subsets T of S.
func (b *block) grownMinors(k int, minors []ball.Complex) {
	if b.exterior == nil {
		b.exterior = newPowers(b.allMinors(), ball.Matrix.Mul)
	}
	p, w := b.exterior.at(k), b.width()
	for set := range minors {
		for subset := range set + 1 {
			if subset&^set != 0 {
				continue
			}
			term := ball.Complex{Re: p.At(w*subset, w*subset)}
			if b.Complex {
				term.Im = p.At(2*subset+1, 2*subset)
			}
			if bits.OnesCount(uint(set^subset))%2 == 1 {
				term = term.Neg()
			}
			minors[set] = minors[set].Add(term)
		}
	}
}

// allMinors returns those of J, by their sets of rows and columns, over about the largest of their eigenvalues.
func (b *block) allMinors() ball.Matrix {
	j := plusIdentity(b.D)
	// Any common factor serves. An irrational one keeps the powers from becoming long rationals.
	growth := ball.Float(math.Log(b.Growth) / float64(b.width())).At(j.Prec()).Exp()
	entry := func(rows, cols int) (z ball.Complex) {
		if bits.OnesCount(uint(rows)) == bits.OnesCount(uint(cols)) {
			z = b.minor(j, uint(rows), uint(cols))
			z.Re, z.Im = z.Re.Div(growth), z.Im.Div(growth)
		}
		return z
	}
	sets := 1 << (j.Rows / b.width())
	if b.Complex {
		return eigen.RealForm(sets, entry)
	}
	all := ball.NewMatrix(sets, sets)
	for i := range all.Data {
		all.Data[i] = entry(i/sets, i%sets).Re
	}
	return all
}
