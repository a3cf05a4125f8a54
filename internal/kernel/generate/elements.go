package main

import "github.com/mmcloughlin/avo/reg"

func multiplyElements() {
	target.function("multiplyElements", "lanes, add, n int, a, b, zeros, to *float64",
		"sets to = a ⊙ b, or adds that to it, for n elements. zeros is a vector of −0, with which a fused sum rounds as a product does")
	eachUnit(func(u unit) {
		cases("add", []int{0, 1}, func(add int) {
			a, b, zeros, to := argument("a"), argument("b"), argument("zeros"), argument("to")
			own := u
			x, y, result := own.register(), own.register(), own.register()
			own.sweep(2, []reg.Register{a, b, to}, func(index int, partial bool) {
				offset := index * u.bytes()
				target.load(at(a, offset), x, partial)
				target.load(at(b, offset), y, partial)
				target.load(at(zeros, 0), result, false)
				target.addProduct(x, y, result)
				if add == 1 {
					target.load(at(to, offset), x, partial)
					target.addVector(x, result)
				}
				target.store(result, at(to, offset), partial)
			})
			target.finish()
		})
	})
}
