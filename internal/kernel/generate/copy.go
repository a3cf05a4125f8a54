package main

import "github.com/mmcloughlin/avo/reg"

func transposeRows() {
	target.function("transposeRows", "n int, a *float64, step int, to *float64, toStep int",
		"writes 4 rows of n elements, a multiple of 4, as n rows of 4")
	u := unit{lanes: 4}
	rows, to, step := rowPointers(4), argument("to"), byteStep("toStep")
	even, odd, column := u.register(), u.register(), u.register()
	repeat(argument("n"), 4, func() {
		for _, offset := range []int{0, 16} {
			target.loadHalves(at(rows[0], offset), at(rows[2], offset), even)
			target.loadHalves(at(rows[1], offset), at(rows[3], offset), odd)
			for lane := range 2 {
				target.interleave(lane, even, odd, column)
				target.store(column, at(to, 0), false)
				advanceBy(step, to)
			}
		}
		advance(32, rows...)
	})
	target.finish()
}

func copyRows() {
	target.function("copyRows", "lanes, rows, n int, a *float64, step int, to *float64, toStep int",
		"copies rows of n elements")
	eachUnit(func(u unit) {
		a, step, to, toStep := argument("a"), byteStep("step"), argument("to"), byteStep("toStep")
		entry := u.register()
		repeat(argument("rows"), 1, func() {
			source, destination := integerOf(a), integerOf(to)
			u.sweep(4, []reg.Register{source, destination}, func(index int, partial bool) {
				target.load(at(source, index*u.bytes()), entry, partial)
				target.store(entry, at(destination, index*u.bytes()), partial)
			})
			advanceBy(step, a)
			advanceBy(toStep, to)
		})
		target.finish()
	})
}
