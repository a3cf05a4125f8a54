package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func transposeRows() {
	function("transposeRows", "n int, a *float64, step int, to *float64, toStep int",
		"writes 4 rows of n elements, a multiple of 4, as n rows of 4")
	u := unit{lanes: 4}
	rows, to, step := rowPointers(4), argument("to"), byteStep("toStep")
	even, odd, column := u.register(), u.register(), u.register()
	repeat(argument("n"), 4, func() {
		for _, offset := range []int{0, 16} {
			for i, r := range []reg.VecPhysical{even, odd} {
				build.VMOVUPD(at(rows[i], offset), r.AsX())
				build.VINSERTF128(operand.U8(1), at(rows[i+2], offset), r, r)
			}
			for _, interleave := range []func(...operand.Op){build.VUNPCKLPD, build.VUNPCKHPD} {
				interleave(odd, even, column)
				build.VMOVUPD(column, at(to, 0))
				build.ADDQ(step, to)
			}
		}
		advance(32, rows...)
	})
	finish()
}

func copyRows() {
	function("copyRows", "lanes, rows, n int, a *float64, step int, to *float64, toStep int",
		"copies rows of n elements")
	eachUnit(func(u unit) {
		a, step, to, toStep := argument("a"), byteStep("step"), argument("to"), byteStep("toStep")
		source, target, entry := build.GP64(), build.GP64(), u.register()
		repeat(argument("rows"), 1, func() {
			build.MOVQ(a, source)
			build.MOVQ(to, target)
			u.sweep(4, []reg.Register{source, target}, func(index int, partial bool) {
				u.load(at(source, index*u.bytes()), entry, partial)
				u.store(entry, at(target, index*u.bytes()), partial)
			})
			build.ADDQ(step, a)
			build.ADDQ(toStep, to)
		})
		finish()
	})
}
