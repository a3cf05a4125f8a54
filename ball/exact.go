package ball

import (
	"math/big"
	"slices"

	"lacheck/internal/modular"
	"lacheck/internal/slice"
)

// exactBudget is about a second of work.
const exactBudget = 1_500_000_000

// primeCost is the cost of finding a modulus.
const primeCost = 50_000

// Rank returns the rank of an exact matrix. It fails if an entry is not exact,
// or if the proof would take more than about a second.
func Rank(a Matrix) (int, bool) {
	if !a.IsExact() {
		return 0, false
	}
	basis, ok := rowBasis(a, &budget{exactBudget})
	return len(basis), ok
}

// eliminationCost is the cost of one echelon form, with entries of that many bits.
func eliminationCost(rows, cols, rank, bitLen int) int64 {
	m, n, r := int64(rows), int64(cols), int64(rank)
	return (m*n*r-(m+n)*r*r/2+r*r*r/3)/2 + m*n*(10+6*words(bitLen)) + 300*r
}

// rowBasis returns the indices of a largest set of independent rows.
//
// Rows that are independent modulo a prime are independent. And if the rank is
// at most r modulo each of some primes, their product divides every minor of
// order r + 1, which is then 0 once the product exceeds Hadamard's bound.
func rowBasis(a Matrix, work *budget) ([]int, bool) {
	full := min(a.Rows, a.Cols)
	if eliminationCost(a.Rows, a.Cols, full, 1)+entryCost*int64(len(a.Data)) > work.left {
		return nil, false
	}
	rows, ok := a.integerRows(work)
	if !ok {
		return nil, false
	}
	norms := slice.Map(rows, integerRow.normBits)
	slices.SortFunc(norms, func(x, y int) int { return y - x })
	numerators := slice.Map(rows, func(row integerRow) []big.Int { return row.num })
	var basis []int
	for used := 0; len(basis) < full; used++ {
		missing := int64(total(norms[:len(basis)+1])/modular.PrimeBits + 1 - used)
		if missing <= 0 {
			break
		}
		cost := primeCost + eliminationCost(a.Rows, a.Cols, len(basis), longest(rows))
		if used > 1 && missing*cost > work.left || !work.spend(cost) {
			return nil, false
		}
		if found := modular.Prime(used).RowBasis(numerators); len(found) > len(basis) {
			basis = found
		}
	}
	return basis, true
}

func total(xs []int) int {
	sum := 0
	for _, x := range xs {
		sum += x
	}
	return sum
}

// system is A·Y = B in integers, where column j of Y is dens[j] times that of the solution wanted.
type system struct {
	rows      [][]big.Int // of [A B]
	dens      []*big.Int
	entryBits int
	boundBits int // det(A) and the entries of det(A)·Y are at most 2^boundBits, by Hadamard's bound
}

func newSystem(a, b Matrix, work *budget) (system, bool) {
	rows, ok := a.integerRows(work)
	if !ok {
		return system{}, false
	}
	cols, ok := b.T().integerRows(work)
	if !ok {
		return system{}, false
	}
	s := system{entryBits: longest(rows)}
	sideBits := 0
	for _, col := range cols {
		for i := range col.num {
			col.num[i].Mul(&col.num[i], rows[i].den)
		}
		// The sum of n sizes is at most n times the Euclidean norm.
		sideBits = max(sideBits, col.normBits()+big.NewInt(int64(len(rows))).BitLen())
		s.dens = append(s.dens, col.den)
	}
	s.boundBits = sideBits
	for i, row := range rows {
		s.boundBits += row.normBits()
		for _, col := range cols {
			row.num = append(row.num, col.num[i])
		}
		s.rows = append(s.rows, row.num)
	}
	return s, true
}

func (s system) primesNeeded() int { return (s.boundBits+1)/modular.PrimeBits + 1 }

func (s system) cost() int64 {
	n, sides := len(s.rows), len(s.dens)
	entries := int64(n) * int64(sides)
	eachPrime := eliminationCost(n, n+sides, n, s.entryBits) + entries*(int64(n)/4+50+4*words(s.boundBits))
	return int64(s.primesNeeded())*eachPrime + entries*gcdCost(s.boundBits)
}

// solve applies Cramer's rule modulo enough primes. It fails if A is singular,
// which shows in as many primes dividing its determinant.
func (s system) solve(p Prec) (Matrix, bool) {
	x := NewMatrix(len(s.rows), len(s.dens))
	c := modular.NewRemainders(1 + len(x.Data))
	for good, bad := 0, 0; good < s.primesNeeded(); {
		m := modular.Prime(good + bad)
		if residues, ok := m.Cramer(s.rows); ok {
			c.Include(m, residues)
			good++
		} else if bad++; bad >= s.primesNeeded() {
			return Matrix{}, false
		}
	}
	values := c.Signed()
	var den big.Int
	for i := range x.Data {
		x.Data[i] = ownRat(new(big.Rat).SetFrac(&values[1+i], den.Mul(&values[0], s.dens[i%x.Cols])), p)
	}
	return x, true
}

// LeastNorm returns the exact solution of a·x = b whose columns have the least
// Euclidean norm, at Double or above. solvable is false if there is no
// solution. ok is false, and nothing is known, where Rank would fail.
func LeastNorm(a, b Matrix) (x Matrix, solvable, ok bool) {
	mustFit(a.Rows == b.Rows, "solve with", a, b)
	if !a.IsExact() || !b.IsExact() {
		return Matrix{}, false, false
	}
	p := max(a.Prec(), b.Prec(), Double)
	if all(b.Data, Real.IsZero) {
		return NewMatrix(a.Cols, b.Cols).WithPrec(p), true, true
	}
	work := &budget{2 * exactBudget}
	basis, ok := rowBasis(a, work)
	if !ok || len(basis) == 0 {
		return Matrix{}, false, ok
	}
	basisRows := func(m Matrix) Matrix { return m.Pick(basis, slice.Count(0, m.Cols)) }
	if x, ok = leastNormOfIndependent(basisRows(a), basisRows(b), p, work); !ok || len(basis) == a.Rows {
		return x, ok, ok
	}
	image, ok := mulExact(a, x, p, work)
	if !ok || !slices.EqualFunc(image.Data, b.Data, Real.Equal) {
		return Matrix{}, false, ok
	}
	return x, true, true
}

// leastNormOfIndependent returns Aᵀ(AAᵀ)⁻¹B, for an A with independent rows.
func leastNormOfIndependent(a, b Matrix, p Prec, work *budget) (Matrix, bool) {
	if a.Rows == a.Cols {
		s, ok := newSystem(a, b, work)
		if !ok || !work.spend(s.cost()+primeCost*int64(s.primesNeeded())) {
			return Matrix{}, false
		}
		return s.solve(p)
	}
	gram, ok := mulExact(a, a.T(), p, work)
	if !ok {
		return Matrix{}, false
	}
	weights, ok := leastNormOfIndependent(gram, b, p, work)
	if !ok {
		return Matrix{}, false
	}
	return mulExact(a.T(), weights, p, work)
}
