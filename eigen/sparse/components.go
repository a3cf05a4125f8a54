package sparse

import (
	"encoding/binary"
	"hash/maphash"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"lacheck/internal/slice"
)

// A Component is a diagonal block that no entry links to the other rows, with its copies.
type Component struct {
	Rows    []int // of the first copy, ascending
	Copies  int
	Error   float64 // the most by which a copy differs, in the Frobenius norm
	entries []entry
}

// Dense returns the block in a new matrix.
func (c Component) Dense() *mat.Dense {
	d := mat.NewDense(len(c.Rows), len(c.Rows), nil)
	for _, e := range c.entries {
		d.Set(int(e.row), int(e.col), e.value)
	}
	return d
}

// Components splits a square matrix into its smallest blocks. Those that differ only by rounding, and whose rows are alike one by one, are copies.
func (m *Matrix) Components(alike func(i, j int) bool) (all []Component) {
	linked, place := slice.Count(0, m.Rows), make([]int32, m.Rows) // linked leads to the first row of a block
	root := func(i int) int {
		for linked[i] != i {
			i, linked[i] = linked[i], linked[linked[i]]
		}
		return i
	}
	for _, e := range m.entries {
		a, b := root(int(e.row)), root(int(e.col))
		linked[max(a, b)] = min(a, b)
	}
	blocks := make([]Component, m.Rows) // by first row
	for i := range linked {
		b := &blocks[root(i)]
		place[i], b.Rows = int32(len(b.Rows)), append(b.Rows, i)
	}
	for _, e := range m.entries {
		b := &blocks[root(int(e.row))]
		b.entries = append(b.entries, entry{place[e.row], place[e.col], e.value})
	}
	seed, latest := maphash.MakeSeed(), map[uint64]int{}
	for _, b := range slices.DeleteFunc(blocks, func(b Component) bool { return b.Rows == nil }) {
		var rounded []byte
		for _, e := range b.entries {
			rounded = binary.LittleEndian.AppendUint32(rounded, math.Float32bits(float32(e.value)))
		}
		key := maphash.Bytes(seed, rounded)
		i, found := latest[key]
		if found && slices.EqualFunc(all[i].Rows, b.Rows, alike) {
			if distance, near := all[i].distance(b); near {
				all[i].Copies, all[i].Error = all[i].Copies+1, max(all[i].Error, distance)
				continue
			}
		}
		b.Copies = 1
		latest[key], all = len(all), append(all, b)
	}
	return all
}

// distance reports whether two blocks have entries in the same places, which differ by no more than those of a probe can.
func (c Component) distance(d Component) (distance float64, near bool) {
	var size float64
	near = slices.EqualFunc(c.entries, d.entries, func(a, b entry) bool {
		distance, size = math.Hypot(distance, a.value-b.value), math.Hypot(size, a.value)
		return a.row == b.row && a.col == b.col
	})
	return distance, near && distance <= rounding*size
}
