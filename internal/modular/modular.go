// Package modular does exact linear algebra on integers, one prime at a time.
package modular

import (
	"math/big"
	"math/bits"
	"sync"
)

// A Modulus is a prime just below 2^56, so that 2^16 products add up within 128 bits.
type Modulus uint64

// PrimeBits is a lower bound on the binary logarithm of a Modulus.
const PrimeBits = 55

var primes struct {
	sync.Mutex
	found []Modulus
}

// Prime returns the i-th prime below 2^56, from the top.
func Prime(i int) Modulus {
	primes.Lock()
	defer primes.Unlock()
	candidate := int64(1<<56 + 1)
	if n := len(primes.found); n > 0 {
		candidate = int64(primes.found[n-1])
	}
	for len(primes.found) <= i {
		if candidate -= 2; big.NewInt(candidate).ProbablyPrime(0) { // certain below 2^64
			primes.found = append(primes.found, Modulus(candidate))
		}
	}
	return primes.found[i]
}

// Mul returns a·b. Like the other operations, it takes and gives residues, from 0 to m − 1.
func (m Modulus) Mul(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a, b)
	_, r := bits.Div64(hi, lo, uint64(m))
	return r
}

// Sub returns a − b.
func (m Modulus) Sub(a, b uint64) uint64 { return a - b + uint64(m)&uint64(int64(a-b)>>63) }

func (m Modulus) dot(x, y []uint64) uint64 {
	var hi, lo, carry uint64
	y = y[:len(x)]
	for k, a := range x {
		h, l := bits.Mul64(a, y[k])
		lo, carry = bits.Add64(lo, l, 0)
		hi, _ = bits.Add64(hi, h, carry)
	}
	return bits.Rem64(hi, lo, uint64(m))
}

// Inverse returns 1/a, or 0 for 0.
func (m Modulus) Inverse(a uint64) uint64 {
	r, nextR, s, nextS := int64(m), int64(a), int64(0), int64(1)
	for nextR != 0 {
		q := r / nextR
		r, nextR, s, nextS = nextR, r-q*nextR, nextS, s-q*nextS
	}
	return uint64(s + int64(m)&(s>>63))
}

// Reduce returns the residue of n.
func (m Modulus) Reduce(n *big.Int) uint64 {
	var r uint64
	digits := n.Bits()
	for i := len(digits) - 1; i >= 0; i-- {
		hi, lo := bits.Mul64(r, 1<<(bits.UintSize-1))
		_, r = bits.Div64(hi<<1|lo>>63, lo<<1|uint64(digits[i]), uint64(m))
	}
	if n.Sign() < 0 {
		return m.Sub(0, r)
	}
	return r
}

// echelon is Gaussian elimination modulo a prime, one row at a time.
type echelon struct {
	Modulus
	columns  [][]uint64 // columns[j][k] is entry j of the k-th reduced row
	pivots   []int      // the column of each reduced row's pivot
	inverses []uint64   // of the pivots
	free     []int      // the other columns, in order
	det      uint64     // once there is a pivot in each leading column, their determinant
	factors  []uint64
}

func newEchelon(m Modulus, cols, maxRank int) *echelon {
	e := &echelon{Modulus: m, columns: make([][]uint64, cols), free: make([]int, cols), det: 1, factors: make([]uint64, maxRank)}
	data := make([]uint64, cols*maxRank)
	for j := range cols {
		e.columns[j], e.free[j] = data[j*maxRank:(j+1)*maxRank], j
	}
	return e
}

// add reduces a row by those before it, and keeps it if it is independent of
// them. Its pivot is the first entry that is not 0.
func (e *echelon) add(row []big.Int) bool {
	rank := len(e.pivots)
	for k, j := range e.pivots {
		e.factors[k] = e.Mul(e.Sub(e.Reduce(&row[j]), e.dot(e.factors[:k], e.columns[j])), e.inverses[k])
	}
	first := -1
	for at, j := range e.free {
		e.columns[j][rank] = e.Sub(e.Reduce(&row[j]), e.dot(e.factors[:rank], e.columns[j]))
		if first < 0 && e.columns[j][rank] != 0 {
			first = at
		}
	}
	if first < 0 {
		return false
	}
	j := e.free[first]
	e.free = append(e.free[:first], e.free[first+1:]...)
	e.pivots, e.inverses = append(e.pivots, j), append(e.inverses, e.Inverse(e.columns[j][rank]))
	if e.det = e.Mul(e.det, e.columns[j][rank]); first%2 == 1 {
		e.det = e.Sub(0, e.det)
	}
	return true
}

// RowBasis returns the indices of a largest set of rows that are independent modulo m.
func (m Modulus) RowBasis(rows [][]big.Int) (basis []int) {
	most := min(len(rows), len(rows[0]))
	e := newEchelon(m, len(rows[0]), most)
	for i := 0; i < len(rows) && len(basis) < most; i++ {
		if e.add(rows[i]) {
			basis = append(basis, i)
		}
	}
	return basis
}

// Cramer returns det(A) and then det(A)·A⁻¹B row by row, modulo m, for the rows
// of [A B] with A square. It fails if m divides det(A).
func (m Modulus) Cramer(rows [][]big.Int) ([]uint64, bool) {
	n := len(rows)
	sides := len(rows[0]) - n
	e := newEchelon(m, n+sides, n)
	for k, row := range rows {
		if !e.add(row) || e.pivots[k] >= n {
			return nil, false
		}
	}
	out := make([]uint64, 1+n*sides)
	out[0] = e.det
	solved := make([]uint64, n*sides) // for each side, in the order of the pivots
	upper := make([]uint64, n)
	for k := n - 1; k >= 0; k-- {
		for l := k + 1; l < n; l++ {
			upper[l] = e.columns[e.pivots[l]][k]
		}
		for s := range sides {
			x := solved[s*n : (s+1)*n]
			x[k] = m.Mul(m.Sub(e.columns[n+s][k], m.dot(upper[k+1:], x[k+1:])), e.inverses[k])
			out[1+e.pivots[k]*sides+s] = m.Mul(x[k], e.det)
		}
	}
	return out, true
}

// Remainders rebuilds integers from their residues, by the Chinese remainder theorem.
type Remainders struct {
	values  []big.Int // from 0 to product − 1
	product *big.Int
}

// NewRemainders begins with count integers of which nothing is known.
func NewRemainders(count int) Remainders { return Remainders{make([]big.Int, count), big.NewInt(1)} }

// Include takes in their residues modulo a further prime.
func (c Remainders) Include(m Modulus, residues []uint64) {
	inverse := m.Inverse(m.Reduce(c.product))
	var digit, term big.Int
	for i, r := range residues {
		v := &c.values[i]
		v.Add(v, term.Mul(c.product, digit.SetUint64(m.Mul(m.Sub(r, m.Reduce(v)), inverse))))
	}
	c.product.Mul(c.product, digit.SetUint64(uint64(m)))
}

// Signed returns the integers of least size with those residues.
func (c Remainders) Signed() []big.Int {
	middle := new(big.Int).Rsh(c.product, 1)
	for i := range c.values {
		if v := &c.values[i]; v.Cmp(middle) > 0 {
			v.Sub(v, c.product)
		}
	}
	return c.values
}
