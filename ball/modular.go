package ball

import (
	"math/big"
	"math/bits"
	"sync"
)

// modulus is a prime just below 2^56, so that 2^16 products add up within 128 bits.
type modulus uint64

// primeBits is a lower bound on the binary logarithm of a modulus.
const primeBits = 55

var primes struct {
	sync.Mutex
	found []modulus
}

// prime returns the i-th prime below 2^56, from the top.
func prime(i int) modulus {
	primes.Lock()
	defer primes.Unlock()
	candidate := int64(1<<56 + 1)
	if n := len(primes.found); n > 0 {
		candidate = int64(primes.found[n-1])
	}
	for len(primes.found) <= i {
		if candidate -= 2; big.NewInt(candidate).ProbablyPrime(0) { // certain below 2^64
			primes.found = append(primes.found, modulus(candidate))
		}
	}
	return primes.found[i]
}

func (m modulus) mul(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a, b)
	_, r := bits.Div64(hi, lo, uint64(m))
	return r
}

func (m modulus) sub(a, b uint64) uint64 { return a - b + uint64(m)&uint64(int64(a-b)>>63) }

func (m modulus) dot(x, y []uint64) uint64 {
	var hi, lo, carry uint64
	y = y[:len(x)]
	for k, a := range x {
		h, l := bits.Mul64(a, y[k])
		lo, carry = bits.Add64(lo, l, 0)
		hi, _ = bits.Add64(hi, h, carry)
	}
	return bits.Rem64(hi, lo, uint64(m))
}

// inverse needs an a that is not 0.
func (m modulus) inverse(a uint64) uint64 {
	r, nextR, s, nextS := int64(m), int64(a), int64(0), int64(1)
	for nextR != 0 {
		q := r / nextR
		r, nextR, s, nextS = nextR, r-q*nextR, nextS, s-q*nextS
	}
	return uint64(s + int64(m)&(s>>63))
}

func (m modulus) reduce(n *big.Int) uint64 {
	var r uint64
	digits := n.Bits()
	for i := len(digits) - 1; i >= 0; i-- {
		hi, lo := bits.Mul64(r, 1<<(bits.UintSize-1))
		_, r = bits.Div64(hi<<1|lo>>63, lo<<1|uint64(digits[i]), uint64(m))
	}
	if n.Sign() < 0 {
		return m.sub(0, r)
	}
	return r
}

// echelon is Gaussian elimination modulo a prime, one row at a time.
type echelon struct {
	modulus
	columns  [][]uint64 // columns[j][k] is entry j of the k-th reduced row
	pivots   []int      // the column of each reduced row's pivot
	inverses []uint64   // of the pivots
	free     []int      // the other columns, in order
	det      uint64     // once there is a pivot in each leading column, their determinant
	factors  []uint64
}

func newEchelon(m modulus, cols, maxRank int) *echelon {
	e := &echelon{modulus: m, columns: make([][]uint64, cols), free: make([]int, cols), det: 1, factors: make([]uint64, maxRank)}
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
		e.factors[k] = e.mul(e.sub(e.reduce(&row[j]), e.dot(e.factors[:k], e.columns[j])), e.inverses[k])
	}
	first := -1
	for at, j := range e.free {
		e.columns[j][rank] = e.sub(e.reduce(&row[j]), e.dot(e.factors[:rank], e.columns[j]))
		if first < 0 && e.columns[j][rank] != 0 {
			first = at
		}
	}
	if first < 0 {
		return false
	}
	j := e.free[first]
	e.free = append(e.free[:first], e.free[first+1:]...)
	e.pivots, e.inverses = append(e.pivots, j), append(e.inverses, e.inverse(e.columns[j][rank]))
	if e.det = e.mul(e.det, e.columns[j][rank]); first%2 == 1 {
		e.det = e.sub(0, e.det)
	}
	return true
}

// cramer returns det(A) and then det(A)·A⁻¹B row by row, modulo m, for the rows
// of [A B] with A square. It fails if m divides det(A).
func (m modulus) cramer(rows [][]big.Int) ([]uint64, bool) {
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
			x[k] = m.mul(m.sub(e.columns[n+s][k], m.dot(upper[k+1:], x[k+1:])), e.inverses[k])
			out[1+e.pivots[k]*sides+s] = m.mul(x[k], e.det)
		}
	}
	return out, true
}

// remainders rebuilds integers from their residues, by the Chinese remainder theorem.
type remainders struct {
	values  []big.Int // from 0 to product − 1
	product *big.Int
}

func (c remainders) include(m modulus, residues []uint64) {
	inverse := m.inverse(m.reduce(c.product))
	var digit, term big.Int
	for i, r := range residues {
		v := &c.values[i]
		v.Add(v, term.Mul(c.product, digit.SetUint64(m.mul(m.sub(r, m.reduce(v)), inverse))))
	}
	c.product.Mul(c.product, digit.SetUint64(uint64(m)))
}

// signed returns the integers of least size with those residues.
func (c remainders) signed() []big.Int {
	middle := new(big.Int).Rsh(c.product, 1)
	for i := range c.values {
		if v := &c.values[i]; v.Cmp(middle) > 0 {
			v.Sub(v, c.product)
		}
	}
	return c.values
}
