package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const tileRows = 6

func tile() {
	function("tile", "lanes, vectors, rows, last, k int, alpha float64, a *float64, aRow, aCol int, b *float64, bRow int, beta float64, c *float64, cRow int",
		"sets c = alpha a b + beta c, without reading c if beta is 0. The tile has up to 6 rows and up to\n"+
			"// lanes/2 vectors of columns, the last with last lanes")
	eachUnit(func(u unit) {
		cases("vectors", []int{4, 3, 2, 1}[4-u.lanes/2:], func(vectors int) { tileOfWidth(u, vectors) })
	})
}

func tileOfWidth(u unit, vectors int) {
	u.setMask(argument("last"))
	var sums [tileRows][]reg.VecPhysical
	for i := range sums {
		sums[i] = u.zeros(vectors)
	}
	prefetchTile(&u, vectors)
	accumulate(u, sums)
	alpha, beta, old := u.register(), u.register(), u.register()
	broadcastArgument("alpha", alpha)
	bits := build.GP64()
	build.MOVQ(broadcastArgument("beta", beta), bits)
	build.SHLQ(operand.U8(1), bits)
	unless(build.JZ, func() {
		storeTile(&u, sums, alpha, func(sum reg.Register, c operand.Mem, partial bool) {
			u.load(c, old, partial)
			build.VFMADD231PD(old, beta, sum)
		})
	})
	storeTile(&u, sums, alpha, func(reg.Register, operand.Mem, bool) {})
}

func broadcastArgument(name string, to reg.Register) operand.Mem {
	p, err := build.Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	build.VBROADCASTSD(p.Addr, to)
	return p.Addr
}

func prefetchTile(u *unit, vectors int) {
	c, step := argument("c"), byteStep("cRow")
	for range tileRows {
		for offset := 0; offset < vectors*u.bytes(); offset += 64 {
			build.PREFETCHT0(at(c, offset))
		}
		build.ADDQ(step, c)
	}
}

// accumulate adds to sums the k outer products of a column of a and a row of b.
func accumulate(u unit, sums [tileRows][]reg.VecPhysical) {
	a, aCol, b, bRow := argument("a"), byteStep("aCol"), argument("b"), byteStep("bRow")
	column := columnEntries(a)
	row, entry := u.registers(len(sums[0])), u.register()
	repeat(argument("k"), 1, func() {
		for j, r := range row {
			u.load(at(b, j*u.bytes()), r, j == len(row)-1)
		}
		for i, from := range column {
			build.VBROADCASTSD(from, entry)
			for j, r := range row {
				build.VFMADD231PD(r, entry, sums[i][j])
			}
		}
		build.ADDQ(aCol, a)
		build.ADDQ(bRow, b)
	})
}

// columnEntries addresses the column of a tile at a. Rows past the last repeat the first.
func columnEntries(a reg.Register) []operand.Mem {
	entries := []operand.Mem{at(a, 0)}
	rows, step, next := argument("rows"), byteStep("aRow"), build.GP64()
	build.XORL(next.As32(), next.As32())
	for i := 1; i < tileRows; i++ {
		offset := build.GP64()
		build.XORL(offset.As32(), offset.As32())
		build.ADDQ(step, next)
		build.CMPQ(rows, operand.U8(i))
		build.CMOVQGT(next, offset)
		entries = append(entries, at(a, 0).Idx(offset, 1))
	}
	return entries
}

// storeTile writes alpha times the sums, after blend, and returns.
func storeTile(u *unit, sums [tileRows][]reg.VecPhysical, alpha reg.Register, blend func(sum reg.Register, c operand.Mem, partial bool)) {
	write := func(ragged bool) {
		c, step, rows, done := argument("c"), byteStep("cRow"), argument("rows"), newLabel()
		for _, row := range sums {
			for j, sum := range row {
				to, partial := at(c, j*u.bytes()), ragged && j == len(row)-1
				build.VMULPD(alpha, sum, sum)
				blend(sum, to, partial)
				u.store(sum, to, partial)
			}
			build.ADDQ(step, c)
			build.DECQ(rows)
			build.JZ(done)
		}
		place(done)
		finish()
	}
	if !u.wide() { // AVX2's masked stores are slow on some processors.
		build.CMPQ(argument("last"), operand.U8(u.lanes))
		unless(build.JNE, func() { write(false) })
	}
	write(true)
}
