package dynamics

import (
	"math/big"
	"math/rand/v2"
	"slices"

	"lacheck/internal/modular"
	"lacheck/internal/slice"
)

// redundant reports that J has an eigenvalue other than 0 which no run shows, on any game: its mode is never
// excited from the states' start, or never reaches z. With W the start and C the rows of z, those that do show number
// the rank of the Hankel matrix of C Jᵗ W, t ≥ N, where J is N×N; and all of them number the rank of Jᴺ.
//
// The ranks are taken modulo a prime, on a random H. What is redundant is always found so, and chance can only add to it.
func (m *Method) redundant() bool {
	if m.States() == 0 || m.Ranged() { // a range is checked at the values that are sampled from it
		return false
	}
	owner := append([]int{0}, slice.Count(0, min(len(m.sizes), 4))...)
	n, random := len(owner), rand.New(rand.NewPCG(1, 1))
	h := slice.Map(make([]residue, n*n), func(residue) residue { return residue(random.Uint64N(uint64(prime))) })
	t := &tangents[residue]{algebra: closedForms[residue]{}, h: h, numbers: convert(m.exact, residueOf), owner: owner, seeds: n}
	m = m.FromStart() // W and Cᵀ are then the first n columns of I
	j, _ := t.increment(m, m.linearProgram())
	size := t.columns
	power := make([]residue, len(j))
	for i := range size {
		j[i*size+i], power[i*size+i] = j[i*size+i].Add(1), 1
	}
	advance := func(u []residue) []residue {
		next := make([]residue, len(u))
		t.multiply(next, j, u, size)
		return next
	}
	for range size {
		power = advance(power)
	}
	var columns []residue // Jᵗ W
	for row := range slices.Chunk(power, size) {
		columns = append(columns, row[:n]...)
	}
	hankel := make([][]residue, n*size)
	for step := range 2*size - 1 {
		for i := max(0, step-size+1) * n; i < min(step+1, size)*n; i++ {
			hankel[i] = append(hankel[i], columns[i%n*n:][:n]...)
		}
		columns = advance(columns)
	}
	return rank(hankel) < rank(slices.Collect(slices.Chunk(power, size)))
}

func rank(rows [][]residue) int {
	return len(prime.RowBasis(slice.Map(rows, func(row []residue) []big.Int {
		return slice.Map(row, func(x residue) big.Int { return *new(big.Int).SetUint64(uint64(x)) })
	})))
}

// A residue is an integer modulo the prime, as a [number] for the machine of tangents.
type residue uint64

// prime is the largest [modular.Modulus].
const prime modular.Modulus = 1<<56 - 5

func residueOf(r *big.Rat) residue {
	return residue(prime.Reduce(r.Num())).Div(residue(prime.Reduce(r.Denom())))
}

func (x residue) Add(y residue) residue { return (x + y) % residue(prime) }
func (x residue) Sub(y residue) residue { return residue(prime.Sub(uint64(x), uint64(y))) }
func (x residue) Mul(y residue) residue { return residue(prime.Mul(uint64(x), uint64(y))) }
func (x residue) Div(y residue) residue { return x.Mul(residue(prime.Inverse(uint64(y)))) }
func (x residue) Defined() bool         { return true }
func (x residue) HasZero() bool         { return x == 0 }
