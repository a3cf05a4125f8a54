package eigen

import (
	"math/big"

	"lacheck/ball"
)

// A circle is the set κ|z|² + 2 Re z = 0, named by its κ.
type circle int

const (
	imaginaryAxis  circle = iota
	unitCircle            // |1 + z| = 1
	proximalCircle        // |1 + z|² = Re(1 + z)
	circleCount
)

// reflect returns the mirror image −z̄/(1 + κz̄) of z, which is z just on the circle.
func (c circle) reflect(z ball.Complex) ball.Complex {
	denominator := z.Conj().Scale(ball.Int(int(c)))
	denominator.Re = denominator.Re.Add(ball.Int(1))
	return z.Conj().Neg().Div(denominator)
}

// image returns (1 + κz)^n p(−z/(1 + κz)), whose roots are the mirror images of p's.
func (c circle) image(p polynomial) polynomial {
	q := newPolynomial(p.degree())
	kappa, term := big.NewInt(int64(c)), new(big.Int)
	for i, coefficient := range p {
		for j := i; j > 0; j-- {
			q[j].Add(q[j], term.Mul(kappa, q[j-1]))
		}
		if i%2 == 0 {
			q[i].Add(q[i], coefficient)
		} else {
			q[i].Sub(q[i], coefficient)
		}
	}
	return q.primitive()
}

// A piece is a square-free polynomial with no root on any circle but its mirrors.
type piece struct {
	polynomial
	mirrors []circle // the circles that reflect its roots onto each other
}

// splitByCircles factors a primitive square-free p into pieces.
func splitByCircles(p polynomial) []piece {
	if p.degree() == 0 {
		return nil
	}
	whole := piece{polynomial: p}
	for c := range circleCount {
		switch mirrored, rest := p.gcd(c.image(p)); mirrored.degree() {
		case 0:
		case p.degree():
			whole.mirrors = append(whole.mirrors, c)
		default:
			return append(splitByCircles(mirrored), splitByCircles(rest)...)
		}
	}
	return []piece{whole}
}

// markCircle records which entries of a spectrum that is its own mirror image
// lie on c: those whose image can be no other entry.
func (s Spectrum) markCircle(c circle) {
	for i, v := range s {
		if !s.meetsOnly(c.reflect(v.Complex), i) {
			continue
		}
		switch c {
		case imaginaryAxis:
			s[i] = v.withRe(ball.Real{})
		case unitCircle:
			s[i].OnUnitCircle = true
		case proximalCircle:
			s[i].OnProximalCircle = true
		}
	}
}
