package stateful

import (
	"gonum.org/v1/gonum/mat"

	"lacheck/ball"
)

// widePowers encloses the powers of an I + D with wide entries, whose widths repeated squaring would blow up.
// In the real eigenbasis V of its middle, D = Λ + E with Λ block diagonal. Block by block, then,
//
//	‖(I + Λ + E)ᵏ − (I + Λ)ᵏ‖ ≤ (|I + Λ| + ‖E‖)ᵏ − |I + Λ|ᵏ,
//
// where the right side is a matrix of the blocks' norms.
type widePowers struct {
	v, inverse    ball.Matrix
	group         []int // the block of each row
	middle        *powers[ball.Matrix]
	outer, centre *powers[ball.Matrix] // of the two terms on the right, less I
}

// isWide reports that the entries of a matrix in float64 are wider than rounding makes them.
func isWide(d ball.Matrix) bool {
	var width, size float64
	for _, x := range d.Data {
		width, size = max(width, x.Radius()), max(size, x.Abs().Hi())
	}
	return d.Prec() == ball.Plain && width > 1e-12*size && d.Finite() && size <= 1e100
}

// newWidePowers returns nil where D is narrow, or has no basis of eigenvectors.
func newWidePowers(d ball.Matrix) *widePowers {
	var decomposed mat.Eigen
	if !isWide(d) || !decomposed.Factorize(d.Mid(), mat.EigenRight) {
		return nil
	}
	var vectors mat.CDense
	decomposed.VectorsTo(&vectors)
	n, w := d.Rows, &widePowers{v: ball.NewMatrix(d.Rows, d.Rows)}
	lambda, moduli := ball.NewMatrix(n, n), []ball.Real{}
	for j, z := range decomposed.Values(nil) {
		re, im := ball.Float(real(z)), ball.Float(imag(z))
		lambda.Set(j, j, re)
		part := func(x complex128) float64 { return real(x) }
		if imag(z) < 0 { // the second of a pair
			part = func(x complex128) float64 { return -imag(x) }
			lambda.Set(j-1, j, im.Neg())
			lambda.Set(j, j-1, im)
		} else {
			moduli = append(moduli, ball.Complex{Re: re.Add(ball.Int(1)), Im: im}.Abs().Upper().Sub(ball.Int(1)))
		}
		w.group = append(w.group, len(moduli)-1)
		for i := range n {
			w.v.Set(i, j, ball.Float(part(vectors.At(i, j))))
		}
	}
	var regular bool
	identity := ball.Identity(n)
	identity.Set(0, 0, ball.Around(1, 0x1p-52)) // an exact system would be solved in rationals
	if w.inverse, regular = ball.Solve(w.v, identity); !regular {
		return nil
	}
	squares, centre := ball.NewMatrix(len(moduli), len(moduli)), ball.NewMatrix(len(moduli), len(moduli))
	for i, e := range w.inverse.Mul(d).Mul(w.v).Sub(lambda).Data {
		g, h := w.group[i/n], w.group[i%n]
		squares.Set(g, h, squares.At(g, h).Add(e.Sqr()))
	}
	for g, m := range moduli {
		centre.Set(g, g, m)
	}
	outer := centre.Add(squares.Map(func(x ball.Real) ball.Real { return x.Sqrt().Upper() }))
	w.middle, w.outer, w.centre = newPowers(lambda, compose), newPowers(outer, compose), newPowers(centre, compose)
	return w
}

// narrow tightens an enclosure of (I + D)ᵏ − I.
func (w *widePowers) narrow(power ball.Matrix, k int) ball.Matrix {
	n, bound := power.Rows, w.outer.at(k).Sub(w.centre.at(k))
	inBasis := w.middle.at(k).Slice(0, n, 0, n)
	for i, x := range inBasis.Data {
		inBasis.Data[i] = x.Widen(bound.At(w.group[i/n], w.group[i%n]).Abs())
	}
	other := w.v.Mul(inBasis).Mul(w.inverse)
	for i, x := range other.Data {
		other.Data[i] = ball.Narrow(x, power.Data[i])
	}
	return other
}
