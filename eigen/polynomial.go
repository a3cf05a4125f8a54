package eigen

import (
	"math/big"
	"slices"

	"lacheck/internal/slice"
)

// A polynomial has integer coefficients, from the constant up to a nonzero
// leading one. Operations never modify their operands' coefficients.
type polynomial []*big.Int

func newPolynomial(degree int) polynomial {
	p := make(polynomial, degree+1)
	for i := range p {
		p[i] = new(big.Int)
	}
	return p
}

func (p polynomial) degree() int { return len(p) - 1 }

func (p polynomial) bitLen() int {
	n := 0
	for _, c := range p {
		n = max(n, c.BitLen())
	}
	return n
}

// primitive drops leading zeros and the common factor of a nonzero p.
func (p polynomial) primitive() polynomial {
	for p[p.degree()].Sign() == 0 {
		p = p[:p.degree()]
	}
	content := new(big.Int)
	for _, c := range p {
		content.GCD(nil, nil, content, c)
	}
	return slice.Map(p, func(c *big.Int) *big.Int { return new(big.Int).Quo(c, content) })
}

func (p polynomial) derivative() polynomial {
	q := newPolynomial(p.degree() - 1)
	for i := range q {
		q[i].Mul(p[i+1], big.NewInt(int64(i+1)))
	}
	return q
}

// divide returns p/q for a primitive q, and whether the division is exact.
func (p polynomial) divide(q polynomial) (polynomial, bool) {
	if q.degree() > p.degree() {
		return nil, false
	}
	rest, quotient := newPolynomial(p.degree()), newPolynomial(p.degree()-q.degree())
	for i, c := range p {
		rest[i].Set(c)
	}
	term := new(big.Int)
	for i, c := range slices.Backward(quotient) {
		if c.QuoRem(rest[i+q.degree()], q[q.degree()], term); term.Sign() != 0 {
			return nil, false
		}
		for j, d := range q {
			rest[i+j].Sub(rest[i+j], term.Mul(c, d))
		}
	}
	return quotient, rest.bitLen() == 0
}

// gcd returns the greatest common divisor g of two primitive polynomials, and
// p/g. It reads a candidate from the digits of gcd(p(ξ), q(ξ)) in base ξ. Once ξ
// exceeds twice the coefficients by 2, a candidate that divides both is the
// answer (Char, Geddes and Gonnet), and some ξ gives one.
func (p polynomial) gcd(q polynomial) (g, cofactor polynomial) {
	for k := uint(max(p.bitLen(), q.bitLen()) + 3); ; k *= 2 {
		g = fromDigits(new(big.Int).GCD(nil, nil, p.atPow2(k), q.atPow2(k)), k).primitive()
		cofactor, ok := p.divide(g)
		if _, both := q.divide(g); ok && both {
			return g, cofactor
		}
	}
}

// atPow2 returns p(2^k).
func (p polynomial) atPow2(k uint) *big.Int {
	value := new(big.Int)
	for _, c := range slices.Backward(p) {
		value.Lsh(value, k).Add(value, c)
	}
	return value
}

// fromDigits returns the p with p(2^k) = value and coefficients up to 2^(k−1) in size.
func fromDigits(value *big.Int, k uint) polynomial {
	var p polynomial
	half := new(big.Int).Lsh(big.NewInt(1), k-1)
	for value.Sign() != 0 {
		rest := new(big.Int).Add(value, half)
		rest.Rsh(rest, k)
		digit := new(big.Int).Lsh(rest, k)
		p, value = append(p, digit.Sub(value, digit)), rest
	}
	return p
}

// squareFree returns coprime square-free factors of a primitive p: the one at
// index i has the roots of multiplicity i+1.
func (p polynomial) squareFree() []polynomial {
	if p.degree() == 0 {
		return nil
	}
	var factors []polynomial
	repeated, distinct := p.gcd(p.derivative().primitive())
	for distinct.degree() > 0 {
		remaining, factor := distinct.gcd(repeated)
		factors = append(factors, factor)
		repeated, _ = repeated.divide(remaining)
		distinct = remaining
	}
	return factors
}

// characteristic returns det(zI − B) for an n×n integer matrix, by Berkowitz's
// method: each leading block's polynomial is the last one's times a series.
func characteristic(n int, b []*big.Int) polynomial {
	p := polynomial{big.NewInt(1)} // leading coefficient first
	term := new(big.Int)
	for k := range n {
		series, next := borderSeries(n, b, k), newPolynomial(k+1)
		for i, c := range p {
			for j, s := range series[:len(next)-i] {
				next[i+j].Add(next[i+j], term.Mul(c, s))
			}
		}
		p = next
	}
	slices.Reverse(p)
	return p
}

// borderSeries returns 1, −d, −r·c, −r·M·c, −r·M²·c, … for the leading block
// [[M, c], [r, d]] of k+1 rows.
func borderSeries(n int, b []*big.Int, k int) []*big.Int {
	series := []*big.Int{big.NewInt(1), new(big.Int).Neg(b[k*n+k])}
	v, next, term := make([]big.Int, k+1), make([]big.Int, k+1), new(big.Int)
	for i := range k {
		v[i].Set(b[i*n+k])
	}
	for range k {
		for i := range next {
			sum := next[i].SetInt64(0)
			for j, entry := range b[i*n : i*n+k] {
				if entry.Sign() != 0 {
					sum.Add(sum, term.Mul(entry, &v[j]))
				}
			}
		}
		series = append(series, new(big.Int).Neg(&next[k]))
		v, next = next, v
	}
	return series
}
