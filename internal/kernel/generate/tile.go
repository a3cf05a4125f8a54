package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const tileRows = 6

func tile() {
	target.function("tile", "lanes, vectors, rows, last, k int, alpha float64, a *float64, aRow, aCol int, b *float64, bRow int, beta float64, c *float64, cRow int",
		"sets c = alpha a b + beta c, without reading c if beta is 0. The tile has up to 6 rows and up to\n"+
			"// lanes/2 vectors of columns, the last with last lanes")
	eachUnit(func(u unit) {
		cases("vectors", []int{4, 3, 2, 1}[4-u.lanes/2:], func(vectors int) {
			target.masked(u, argument("last"), u.lanes, func(u unit) { tileOfWidth(u, vectors) })
		})
	})
}

func tileOfWidth(u unit, vectors int) {
	var sums [tileRows][]reg.VecPhysical
	for i := range sums {
		sums[i] = u.zeros(vectors)
	}
	target.scope(func() { prefetchTile(&u, vectors) })
	target.scope(func() { accumulate(u, sums) })
	alpha, beta, old := u.register(), u.register(), u.register()
	target.loadFactor(target.parameter("alpha"), alpha)
	target.loadFactor(target.parameter("beta"), beta)
	bits := argument("beta")
	target.shiftLeft(1, bits) // drops the sign
	unless(test{bits, equal, 0}, func() {
		storeTile(&u, sums, alpha, func(sum reg.VecPhysical, c operand.Mem, partial bool) {
			target.load(c, old, partial)
			target.addScaled(old, beta, sum)
		})
	})
	storeTile(&u, sums, alpha, func(reg.VecPhysical, operand.Mem, bool) {})
}

func prefetchTile(u *unit, vectors int) {
	c, step := argument("c"), byteStep("cRow")
	for range tileRows {
		for offset := 0; offset < vectors*u.bytes(); offset += 64 {
			target.prefetch(at(c, offset))
		}
		advanceBy(step, c)
	}
}

// accumulate adds to sums the k outer products of a column of a and a row of b.
func accumulate(u unit, sums [tileRows][]reg.VecPhysical) {
	a, aCol, b, bRow := argument("a"), byteStep("aCol"), argument("b"), byteStep("bRow")
	column := columnEntries(a)
	row, entry := u.registers(len(sums[0])), u.register()
	repeat(argument("k"), 1, func() {
		for j, r := range row {
			target.load(at(b, j*u.bytes()), r, j == len(row)-1)
		}
		for i, from := range column {
			target.loadFactor(from, entry)
			for j, r := range row {
				target.addScaled(r, entry, sums[i][j])
			}
		}
		advanceBy(aCol, a)
		advanceBy(bRow, b)
	})
}

// columnEntries addresses the column of a tile at a. Rows past the last repeat the first.
func columnEntries(a reg.Register) []operand.Mem {
	entries := []operand.Mem{at(a, 0)}
	rows, step, next := argument("rows"), byteStep("aRow"), integerOf(operand.I32(0))
	for i := 1; i < tileRows; i++ {
		offset := integerOf(operand.I32(0))
		advanceBy(step, next)
		target.moveIf(test{rows, atLeast, i + 1}, next, offset)
		entries = append(entries, at(a, 0).Idx(offset, 1))
	}
	return entries
}

// storeTile writes alpha times the sums, after blend, and returns.
func storeTile(u *unit, sums [tileRows][]reg.VecPhysical, alpha reg.VecPhysical, blend func(sum reg.VecPhysical, c operand.Mem, partial bool)) {
	write := func(ragged bool) {
		c, step, rows, done := argument("c"), byteStep("cRow"), argument("rows"), newLabel()
		for i, row := range sums {
			for j, sum := range row {
				to, partial := at(c, j*u.bytes()), ragged && j == len(row)-1
				target.scale(sum, alpha, sum)
				blend(sum, to, partial)
				target.store(sum, to, partial)
			}
			advanceBy(step, c)
			target.jumpIf(test{rows, equal, i + 1}, done)
		}
		target.place(done)
		target.finish()
	}
	if target.slowMasks(*u) {
		unless(test{argument("last"), unequal, u.lanes}, func() { write(false) })
	}
	write(true)
}
