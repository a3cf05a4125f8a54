package main

import "github.com/mmcloughlin/avo/reg"

func chaseRows() {
	target.function("chaseRows", "lanes, count int, terms, a, ahead *float64, step int",
		"applies count ≥ 1 reflectors, of 5 terms each, to rows 0 to 2 of a, then to rows 1 to 3, and so on.\n"+
			"// The rows have 3·lanes/4 vectors and no gaps. For each it prefetches from ahead, which moves on by step")
	eachUnit(func(u unit) {
		vectors := 3 * u.lanes / 4
		count, terms, a, ahead, step := argument("count"), argument("terms"), argument("a"), argument("ahead"), byteStep("step")
		factors, sum := u.registers(5), u.register()
		rows := [3][]reg.VecPhysical{u.registers(vectors), u.registers(vectors), u.registers(vectors)}
		// A row stays in its registers for three reflectors, so the loop has three turns.
		eachOfTwoRows := func(turn int, do func(r reg.VecPhysical, bytes int)) {
			for i := range 2 * vectors {
				do(rows[(turn+i/vectors)%3][i%vectors], i*u.bytes())
			}
		}
		eachOfTwoRows(0, func(r reg.VecPhysical, bytes int) { target.load(at(a, bytes), r, false) })
		top := newLabel()
		target.place(top)
		for turn := range 3 {
			for i, f := range factors {
				target.loadFactor(at(terms, 8*i), f)
			}
			target.prefetch(at(ahead, 0))
			for j := range vectors {
				x, y, z := rows[turn][j], rows[(turn+1)%3][j], rows[(turn+2)%3][j]
				target.load(at(a, (2*vectors+j)*u.bytes()), z, false)
				target.scale(z, factors[1], sum)
				target.addVector(x, sum)
				target.addScaled(y, factors[0], sum)
				target.addScaled(sum, factors[3], y)
				target.addScaled(sum, factors[4], z)
				target.addScaled(sum, factors[2], x)
				target.store(x, at(a, j*u.bytes()), false)
			}
			advance(vectors*u.bytes(), a)
			advance(8*len(factors), terms)
			advanceBy(step, ahead)
			target.addConstant(-1, count)
			if turn == 2 {
				target.jumpIf(test{count, atLeast, 1}, top)
			}
			unless(test{count, atLeast, 1}, func() {
				eachOfTwoRows(turn+1, func(r reg.VecPhysical, bytes int) { target.store(r, at(a, bytes), false) })
				target.finish()
			})
		}
		target.finish()
	})
}
