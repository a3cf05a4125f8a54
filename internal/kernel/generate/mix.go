package main

import "github.com/mmcloughlin/avo/operand"

var mixOrders = []int{3, 4, 2}

func mixRows() {
	target.function("mixRows", "lanes, order, n int, q, a *float64, step int",
		"sets a = q' a for order rows of n elements. The rows of q are 4 apart")
	eachUnit(func(u unit) {
		cases("order", mixOrders, func(order int) { mixRowsOfOrder(u, order) })
	})
}

func mixRowsOfOrder(u unit, order int) {
	rows, q := rowPointers(order), argument("q")
	old, sum := u.registers(order), u.register()
	entry := func(i, j int) operand.Mem { return at(q, 8*(4*i+j)) }
	resident := u.wide() || order < 4 // whether q fits in the registers
	held := u.registers(1)
	if resident {
		held = append(held, u.registers(order*order-1)...)
		for i, r := range held {
			target.loadFactor(entry(i/order, i%order), r)
		}
	}
	u.sweep(1, rows, func(_ int, partial bool) {
		for i, row := range rows {
			target.load(at(row, 0), old[i], partial)
		}
		for j, row := range rows {
			for i := range rows {
				weight := held[0]
				if resident {
					weight = held[i*order+j]
				} else {
					target.loadFactor(entry(i, j), weight)
				}
				multiplyAdd(old[i], weight, sum, i == 0)
			}
			target.store(sum, at(row, 0), partial)
		}
	})
	target.finish()
}

func mixColumns() {
	target.function("mixColumns", "order, n int, q, a *float64, step int",
		"sets a = a q for n rows of order elements. The rows of q are 4 apart")
	cases("order", mixOrders, func(order int) {
		u := unit{lanes: 4}
		q, a, step := argument("q"), argument("a"), byteStep("step")
		rows, entry, sum := u.registers(order), u.register(), u.register()
		for i, r := range rows {
			target.load(at(q, 32*i), r, false)
		}
		repeat(argument("n"), 1, func() {
			for i, r := range rows {
				target.loadFactor(at(a, 8*i), entry)
				multiplyAdd(r, entry, sum, i == 0)
			}
			target.storeFirst(order, sum, at(a, 0))
			advanceBy(step, a)
		})
		target.finish()
	})
}
